doom_sql += files(
  'messages.sql',
  'faces.sql',
  'exits.sql', 'statdump.sql',
  'rebirth.sql',
  'tallies.sql',
  'sounds.sql',
  'edits.sql',
)
