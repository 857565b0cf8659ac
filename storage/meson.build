core_sources += files('arena.c', 'array.c', 'define.c', 'delete.c', 'error.c', 'files.c', 'changes.c', 'machine.c', 'foreign.c', 'fork.c',
  'history.c', 'index.c', 'insert.c', 'log.c', 'lookup.c', 'memory.c', 'snapshot.c', 'store.c', 'table_store.c',
  'texts.c', 'types.c', 'undo.c', 'update.c', 'violation.c')
