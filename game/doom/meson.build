# The order in which the SQL is installed. A file may use whatever comes before it. This has no effect on the order
# in which systems run, which order.sql gives.
foreach folder : [
  'wad',
  'schema',
  'rules',
  'level',
  'movement',
  'combat',
  'monsters',
  'world',
  'items',
  'weapons',
  'flow',
  'turns',
  'patches',
  'mbf',
  'art',
  'render',
  'screens',
  'api',
]
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
doom_sql += files('contract.sql', '../host/lockstep.sql', 'single_rows.sql', 'saves.sql',
  'descriptions.sql', 'order.sql')
