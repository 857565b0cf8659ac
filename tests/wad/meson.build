foreach name : ['files', 'formats', 'maps', 'episodes', 'demos', 'freedoom']
  test('wad-' + name, executable('test_wad_' + name, 'test_' + name + '.c', 'workshop.c',
    dependencies: [game_dependency, cmocka]), timeout: 120)
endforeach
