doom_sql += files('files.sql', 'pictures.sql', 'map.sql')
