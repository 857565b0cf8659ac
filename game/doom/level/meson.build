doom_sql += files('grid.sql', 'rays.sql', 'loading.sql', 'controls.sql', 'spawning.sql', 'choosing.sql', 'starting.sql')
