foreach name : ['saves', 'history', 'durability']
  test('engine-' + name, executable('test_' + name, 'test_' + name + '.c', '../engine/fixture.c',
    c_args: '-DKEPT_SAVES="@0@"'.format(meson.current_source_dir()),
    dependencies: [colonnade_dependency, cmocka]), timeout: 300)
endforeach
test('saved and rewound games', find_program('games.py'), args: [colonnade], timeout: 120, suite: 'long')
test('reloaded and saved mods', find_program('mods.py'), args: [colonnade], timeout: 120)
test('examples of docs/save-format.md', find_program('../query/manual.py'),
  args: [colonnade, files('../../docs/save-format.md'), '-iwad', 'freedoom2.wad', '-warp', '1'])
