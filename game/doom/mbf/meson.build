doom_sql += files(
  'actions.sql',
  'flags.sql',
  'tracers.sql',
  'jumps.sql',
  'salvos.sql',
  'attacks.sql',
  'weapons.sql',
  'searches.sql',
  'friends.sql',
  'steps.sql',
  'contacts.sql',
  'bouncing.sql',
)
