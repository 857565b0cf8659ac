core_sources += files('append.c', 'blueprint.c', 'catalog_tables.c', 'command.c', 'database.c', 'ddl.c',
  'ddl_alter.c', 'ddl_code.c', 'ddl_drop.c', 'ddl_role.c', 'ddl_table.c', 'describe.c', 'directory.c',
  'explain.c', 'inputs.c', 'object.c', 'report.c', 'result.c', 'rights.c', 'routine.c', 'rows.c',
  'schedule.c', 'session.c', 'settings.c', 'statement.c', 'steps.c', 'syntax.c', 'transaction.c', 'utility.c',
  'values.c', 'virtual.c', 'write.c')
core_sources += files('copy.c', 'copy_from.c', 'csv.c')
core_sources += files('history.c', 'save.c', 'save_capture.c', 'save_codec.c', 'save_file.c', 'save_outline.c',
  'save_rows.c')
core_sources += files('pg_catalog.c')
core_sources += files('inbox.c')
core_sources += files('streaming.c')
