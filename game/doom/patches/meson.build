doom_sql += files('entries.sql', 'names.sql', 'rules.sql', 'pointers.sql', 'flags.sql', 'additions.sql', 'texts.sql', 'surfaces.sql',
  'maps.sql', 'applying.sql')
