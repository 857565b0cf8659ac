doom_sql += files('../../host/lobby.sql', 'match.sql', 'seats.sql', 'controls.sql', 'referee.sql', '../../host/beside.sql',
  'api.sql', 'screen.sql', 'explorer.sql', 'rights.sql')
