# The order in which the game's SQL is installed. A file may use whatever comes before it.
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
  'patches',
  'art',
  'render',
  'screens',
  'api',
]
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
