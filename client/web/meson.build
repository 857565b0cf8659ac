# The page's own files, and those of Debian's CodeMirror, are built into the program.
web_files = files('pages/index.html', 'pages/icon.svg', 'pages/page.css', 'pages/play.css', 'pages/explorer.css')
foreach name : ['answer', 'devices', 'dom', 'door', 'editor', 'entity', 'feed', 'frame', 'grid', 'live', 'main', 'map',
  'match', 'midi', 'owner', 'picture', 'play', 'plots', 'query', 'sound', 'tables', 'tic', 'touch', 'waterfall', 'wire']
  web_files += files('pages' / name + '.js')
endforeach
foreach name : ['lib/codemirror.js', 'lib/codemirror.css', 'mode/sql/sql.js', 'addon/hint/show-hint.js',
  'addon/hint/show-hint.css', 'addon/edit/matchbrackets.js', 'addon/runmode/runmode.js']
  web_files += files('/usr/share/javascript/codemirror' / name)
endforeach

client_sources += custom_target('web_files', input: web_files, output: 'web_files.c',
  command: [embed, '@OUTPUT@', 'web_files', '@INPUT@'])
client_sources += files('links.c', 'relay.c', 'site.c', 'visitors.c')
