sdl = dependency('sdl2', include_type: 'system')
client_dependencies = [game_dependency, sdl, dependency('libpng'), dependency('libedit', include_type: 'system')]

client_sources = files('arguments.c', 'buffer.c', 'flags.c', 'folders.c', 'host.c', 'picture.c', 'replay.c',
  'report.c', 'suggest.c', 'utf8.c')
client_sources += files('console/commands.c', 'console/complete.c', 'console/console.c', 'console/describe.c',
  'console/history.c', 'console/print.c', 'console/prompt.c', 'console/terminal.c')

libclient = static_library('client', client_sources, dependencies: client_dependencies)
client_dependency = declare_dependency(link_with: libclient, dependencies: client_dependencies)
