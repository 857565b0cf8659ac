# Debian's drivers are for Debian's Python, which need not be the first on the path.
driver_python = find_program('/usr/bin/python3', 'python3')
foreach name : ['protocol', 'rights', 'match', 'frontier', 'spectators', 'data', 'round_trips', 'isolation', 'tools']
  test('server-' + name, driver_python, args: ['-B', files(name + '.py'), colonnade], timeout: 180,
    suite: name in ['match', 'round_trips'] ? 'long' : [])
endforeach
host_example = executable('host-example', meson.project_source_root() / 'docs' / 'examples' / 'host.c', server_header,
  include_directories: ['../../engine', '../..'], link_with: shared_server)
test('server-lockstep', driver_python, args: ['-B', files('lockstep.py'), colonnade], timeout: 180,
  env: {'HOST_EXAMPLE': host_example.full_path()}, depends: host_example)
