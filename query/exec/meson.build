core_sources += files('faults.c', 'instructions.c', 'link.c', 'parallel.c', 'pipelines.c', 'sinks.c', 'slots.c',
  'subplans.c', 'thread_pool.c',  'workspace.c')
