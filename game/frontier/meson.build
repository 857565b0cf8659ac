frontier_sql += files('metadata.sql', 'land.sql', 'beings.sql', 'growth.sql', 'turn.sql', 'play.sql', 'saves.sql',
  'order.sql')
