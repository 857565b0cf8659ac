foreach name, sources : {'model': ['test_model.c', 'model.c'], 'store': ['test_store.c'],
                         'machine': ['test_machine.c'], 'base': ['test_base.c']}
  test('storage-' + name, executable('test_storage_' + name, sources, dependencies: [colonnade_dependency, cmocka]))
endforeach
