core_sources += files('explain.c', 'faults.c', 'levels.c', 'program.c', 'stages.c', 'steps.c', 'tasks.c',
  'workspace.c')
