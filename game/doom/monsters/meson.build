doom_sql += files(
  'traits.sql',
  'states.sql',
  'voices.sql',
  'hearing.sql',
  'looking.sql',
  'walking.sql',
  'resurrection.sql',
  'chasing.sql',
  'attacks.sql',
  'souls.sql',
  'fire.sql',
  'brain.sql',
)
