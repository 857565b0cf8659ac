doom_sql += files(
  'collision.sql',
  'moves.sql',
  'momentum.sql',
  'sliding.sql',
  'stops.sql',
  'gravity.sql',
  'player.sql',
  'arrivals.sql',
  'teleports.sql',
  'refitting.sql',
)
