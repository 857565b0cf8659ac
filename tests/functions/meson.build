test('functions', executable('test_functions', 'test_functions.c', dependencies: [colonnade_dependency, cmocka]))
