doom_sql += files(
  'arithmetic.sql',
  'trigonometry.sql',
  'game.sql',
  'dice.sql',
  'ruleset.sql',
  'rules.sql',
  'map.sql',
  'components.sql',
  'players.sql',
  'intents.sql',
  'inventory.sql',
  'tic.sql',
)
