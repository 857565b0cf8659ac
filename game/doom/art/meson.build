doom_sql += files('colours.sql', 'textures.sql', 'sprites.sql', 'pictures.sql')
