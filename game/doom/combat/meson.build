doom_sql += files('sight.sql', 'aiming.sql', 'hitscans.sql', 'missiles.sql', 'blasts.sql', 'damage.sql', 'death.sql')
