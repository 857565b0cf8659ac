doom_sql += files(
  'hands.sql',
  'handling.sql',
  'firing.sql', 'cycling.sql',
)
