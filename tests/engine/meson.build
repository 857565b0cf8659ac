foreach name : ['api', 'threads', 'allocation', 'copy']
  test('engine-' + name, executable('test_engine_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [colonnade_dependency, cmocka]), timeout: 120)
endforeach

test('the C example', executable('fireworks', meson.project_source_root() / 'docs' / 'examples' / 'fireworks.c',
  dependencies: colonnade_dependency))
