test('layout', find_program('python3'), args: [files('layout.py'), meson.project_source_root(), libcolonnade])
