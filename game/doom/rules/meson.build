doom_sql += files(
  'sequences.sql',
  'weapon_states.sql',
  'creature_states.sql',
  'scenery_states.sql',
  'states.sql',
  'creatures.sql',
  'scenery.sql',
)
