# Each folder of a game adds its SQL files to that game's list, in the order in which they are installed.
contract_sql = files('host/contract.sql')
doom_sql = contract_sql
subdir('doom')
frontier_sql = contract_sql
subdir('frontier')

embed = executable('embed', 'embed.c', native: true)
doom_scripts = custom_target('doom_scripts', input: doom_sql, output: 'doom_scripts.c',
  command: [embed, '@OUTPUT@', 'doom_scripts', '@INPUT@'])
frontier_scripts = custom_target('frontier_scripts', input: frontier_sql, output: 'frontier_scripts.c',
  command: [embed, '@OUTPUT@', 'frontier_scripts', '@INPUT@'])

own_game_scripts = custom_target('own_game_scripts', input: [contract_sql, 'host/own.sql', 'host/lobby.sql',
  'host/network.sql', 'host/beside.sql', 'host/lockstep.sql'],
  output: 'own_game_scripts.c', command: [embed, '@OUTPUT@', 'own_game_scripts', '@INPUT@'])

game_sources = files('scripts.c')
subdir('wad')

game_dependencies = [colonnade_dependency, dependency('zlib'), dependency('libpng'), dependency('libzip'),
  dependency('libdeflate')]
libgame = static_library('game', game_sources, doom_scripts, frontier_scripts, own_game_scripts,
  dependencies: game_dependencies)
game_dependency = declare_dependency(link_with: libgame, dependencies: game_dependencies)
