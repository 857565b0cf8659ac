doom_sql += files('entries.sql', 'rules.sql', 'texts.sql', 'surfaces.sql', 'applying.sql')
