core_sources += files('arena.c', 'error.c', 'memory.c', 'types.c')
