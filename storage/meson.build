core_sources += files('base/arena.c', 'base/attempt.c', 'base/error.c', 'base/files.c', 'base/listen.c',
  'base/machine.c', 'base/memory.c', 'base/spelling.c', 'base/sql_state.c', 'base/utf8.c')
core_sources += files('array.c', 'changes.c', 'check.c', 'define.c', 'delete.c', 'foreign.c', 'fork.c', 'history.c', 'index.c',
  'insert.c', 'log.c', 'lookup.c', 'snapshot.c', 'store.c', 'table_store.c', 'texts.c', 'types.c', 'undo.c',
  'update.c', 'violation.c')
