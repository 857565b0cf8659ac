doom_sql += files(
  'surroundings.sql',
  'movers.sql',
  'triggers.sql',
  'teleporters.sql',
  'stairs.sql',
  'lights.sql',
  'sectors.sql',
  'surfaces.sql',
  'scenery.sql',
  'bosses.sql',
  'unknowns.sql',
)
