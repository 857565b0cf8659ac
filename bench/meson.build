bench_sources = files('bench.c', 'crowd.c', 'draft.c', 'frontier.c', 'growth.c', 'headlines.c', 'horde.c', 'play.c', 'main.c', 'micro.c', 'motion.c', 'peers.c',
  'process.c', 'profile.c', 'proxy.c', 'scene.c', 'server.c', 'soak.c', 'start.c', 'suite.c', 'tpch.c', 'visitor.c',
  'walk.c')
first_frame = shared_module('first-frame', 'first_frame.c', name_prefix: '', include_directories: root,
  override_options: ['b_sanitize=none'])
no_present = shared_module('no-present', 'no_present.c', name_prefix: '', override_options: ['b_sanitize=none'],
  dependencies: dependency('sdl2', include_type: 'system').partial_dependency(compile_args: true, includes: true))
foreach name : ['tpch_queries.sql', 'tpch_tables.sql']
  configure_file(input: name, output: name, copy: true)
endforeach
configure_file(input: '../docs/examples/gym.py', output: 'gym.py', copy: true)
