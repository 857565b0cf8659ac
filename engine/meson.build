# The rooms, from the bottom up. tests/layout holds them in this order.
core_sources += files(
  'rows/rows.c')
core_sources += files(
  'catalog/catalog.c', 'catalog/describe.c', 'catalog/object.c', 'catalog/rights.c', 'catalog/search_path.c',
  'catalog/shared_arena.c', 'catalog/system_order.c')
core_sources += files(
  'session/accounts.c', 'session/commit.c', 'session/report.c', 'session/savepoints.c', 'session/session.c',
  'session/settings.c', 'session/snapshot.c', 'session/timings.c', 'session/transaction.c', 'session/watchdog.c',
  'session/writer_lock.c')
core_sources += files(
  'dml/command.c', 'dml/inbox.c', 'dml/inputs.c', 'dml/referential.c', 'dml/streaming.c', 'dml/truncate.c',
  'dml/with.c', 'dml/write.c')
core_sources += files(
  'routine/compile.c', 'routine/interpret.c', 'routine/routine.c', 'routine/schedule.c')
core_sources += files(
  'ddl/alter_table.c', 'ddl/ddl.c', 'ddl/drop.c', 'ddl/enum.c', 'ddl/grant.c', 'ddl/meaning.c', 'ddl/pin_columns.c',
  'ddl/role.c', 'ddl/routine.c', 'ddl/system.c', 'ddl/table.c', 'ddl/table_definition.c', 'ddl/view.c',
  'ddl/comment.c', 'ddl/temporary.c')
core_sources += files(
  'persist/baseline.c', 'persist/capture.c', 'persist/checkpoint.c', 'persist/data_file.c', 'persist/derived.c',
  'persist/dump.c', 'persist/dump_diff.c', 'persist/history.c', 'persist/load.c', 'persist/load_rows.c',
  'persist/migrate.c', 'persist/misfits.c', 'persist/mod_undo.c', 'persist/mods.c',
  'persist/redo_log.c', 'persist/save.c', 'persist/save_codec.c', 'persist/save_file.c',
  'persist/saved_rows.c', 'persist/taken_names.c')
core_sources += files(
  'system_views/catalog_tables.c', 'system_views/objects.c', 'system_views/virtual.c')
core_sources += files(
  'utility/copy.c', 'utility/copy_binary.c', 'utility/copy_from.c', 'utility/csv.c', 'utility/explain.c',
  'utility/utility.c')
core_sources += files(
  'api/append.c', 'api/database.c', 'api/result.c', 'api/scatter.c', 'api/script.c', 'api/statement.c',
  'api/upcalls.c', 'api/postgres_views.c')
core_sources += custom_target(input: ['system_views/pg_catalog.sql', 'system_views/information_schema.sql'],
  output: 'postgres_script.c', capture: true,
  command: ['sh', '-c', 'echo "const char postgres_script[] = {"; od -An -v -td1 "$@" | sed "s/[0-9] /&,/g; s/$/,/"; echo "0};"',
    'embed', '@INPUT@'])
