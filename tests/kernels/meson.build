foreach name : ['compile', 'kernels', 'ranges', 'threads', 'verifier']
  test('query/' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [colonnade_dependency, cmocka]),
    suite: 'query', timeout: 120)
endforeach
