core_sources += files('accounts.c', 'append.c', 'blueprint.c', 'catalog_tables.c', 'command.c', 'copy.c',
  'copy_from.c', 'csv.c', 'database.c', 'ddl.c', 'ddl_alter.c', 'ddl_code.c', 'ddl_drop.c', 'ddl_role.c',
  'ddl_table.c', 'derived.c', 'describe.c', 'directory.c', 'explain.c', 'history.c', 'inbox.c', 'inputs.c', 'load.c',
  'meaning.c', 'object.c', 'pg_catalog.c', 'pin.c', 'redo.c', 'referential.c', 'report.c', 'result.c', 'rights.c',
  'routine.c', 'rows.c', 'save.c', 'save_capture.c', 'save_codec.c', 'save_file.c', 'save_outline.c', 'save_rows.c',
  'schedule.c', 'session.c', 'settings.c', 'statement.c', 'steps.c', 'streaming.c', 'syntax.c', 'transaction.c',
  'truncate.c', 'utility.c', 'values.c', 'virtual.c', 'write.c')
