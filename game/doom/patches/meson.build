doom_sql += files('entries.sql', 'rules.sql', 'texts.sql', 'applying.sql')
