core_sources += files('agenda.c', 'crew.c', 'explain.c', 'faults.c', 'levels.c', 'program.c', 'sharing.c', 'slots.c',
  'stages.c', 'steps.c', 'tasks.c', 'twins.c', 'workspace.c')
