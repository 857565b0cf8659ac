# Debian's drivers are for Debian's Python, which need not be the first on the path.
driver_python = find_program('/usr/bin/python3', 'python3')
foreach name : ['protocol', 'rights', 'match', 'frontier', 'spectators', 'data', 'round_trips', 'isolation']
  test('server-' + name, driver_python, args: ['-B', files(name + '.py'), colonnade], timeout: 180)
endforeach
