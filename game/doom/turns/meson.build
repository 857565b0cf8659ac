doom_sql += files('turns.sql', 'nesting.sql', 'volleys.sql', 'starts.sql', 'remains.sql', 'doubles.sql', 'overruns.sql')
