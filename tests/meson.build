cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  message('cmocka is missing, so the tests are left out')
  subdir_done()
endif

areas = ['storage', 'grammar', 'functions', 'binder', 'operators', 'kernels', 'engine', 'saves']
if sdl.found()
  areas += ['runner', 'query', 'wad', 'released', 'fidelity', 'game', 'client', 'bench', 'server', 'web', 'layout',
    'fuzz']
endif
foreach area : areas
  if import('fs').is_file(area / 'meson.build')
    subdir(area)
  endif
endforeach
