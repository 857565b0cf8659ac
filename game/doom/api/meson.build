doom_sql += files('match.sql', 'seats.sql', 'referee.sql', 'api.sql', 'rights.sql')
