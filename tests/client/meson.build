test('client parts', executable('test_parts', 'test_parts.c', dependencies: [client_dependency, cmocka]))

foreach name : ['commands', 'games', 'picture', 'player', 'starting', 'window']
  test(name, find_program('python3'), args: [files(name + '.py'), colonnade], timeout: 300,
    suite: name in ['commands', 'player', 'window'] ? 'long' : [])
endforeach
