doom_sql += files(
  'gifts.sql',
  'pickups.sql',
  'powers.sql',
  'outfit.sql',
)
