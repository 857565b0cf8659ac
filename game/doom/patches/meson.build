doom_sql += files('entries.sql', 'rules.sql', 'texts.sql', 'surfaces.sql', 'maps.sql', 'applying.sql')
