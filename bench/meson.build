bench_sources = files('bench.c', 'crowd.c', 'draft.c', 'horde.c', 'main.c', 'peers.c', 'process.c', 'profile.c',
  'scene.c', 'walk.c')
bench_sources += files('frontier.c', 'micro.c')
bench_sources += files('server.c', 'soak.c')
