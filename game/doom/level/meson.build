doom_sql += files('grid.sql', 'rays.sql', 'loading.sql', 'spawning.sql', 'choosing.sql', 'starting.sql')
