test('grammar', executable('test_grammar', 'test_grammar.c', dependencies: [colonnade_dependency, cmocka]))
