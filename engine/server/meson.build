# The server is a library of its own, so that libcolonnade needs none of these.
server_dependencies = [colonnade_dependency, dependency('openssl'), dependency('libdeflate'), dependency('libidn')]
libserver = static_library('colonnade-server',
  files('delta.c', 'feed.c', 'formats.c', 'links.c', 'listener.c', 'login.c', 'packed.c', 'prepared.c',
    'queries.c', 'replies.c', 'scram.c', 'wire.c'),
  dependencies: server_dependencies)
server_dependency = declare_dependency(link_with: libserver, dependencies: server_dependencies)
