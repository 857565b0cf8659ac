core_sources += files('calls.c', 'compile.c', 'faults.c', 'fragment.c', 'fuse.c',
  'instructions.c', 'link.c', 'parallel.c', 'pipelines.c', 'sinks.c', 'slots.c',
  'subplans.c', 'thread_pool.c',  'workspace.c')
