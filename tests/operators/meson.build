operators_fixture = static_library('operators-fixture', 'fixture.c', dependencies: [colonnade_dependency, cmocka])

foreach name : ['aggregator', 'join_table', 'sorter', 'windower']
  test('operators/' + name, executable('test_' + name, name + '_test.c', link_with: operators_fixture,
    dependencies: [colonnade_dependency, cmocka]), suite: 'operators', timeout: 120)
endforeach
