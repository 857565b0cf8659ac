doom_sql += files(
  'screen.sql',
  'level.sql',
  'camera.sql',
  'segs.sql',
  'walls.sql',
  'columns.sql',
  'planes.sql',
  'sprites.sql',
  'masked.sql',
  'status.sql',
  'overlay.sql',
  'frame.sql',
)
