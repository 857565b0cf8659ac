client_dependencies = [game_dependency, server_dependency, sdl]
foreach library : ['SDL2_mixer', 'SDL2_ttf', 'fontconfig', 'libedit', 'libpng', 'libpq']
  client_dependencies += dependency(library, include_type: 'system')
endforeach

client_sources = files('arguments.c', 'chars.c', 'flags.c', 'folders.c', 'heap.c', 'host.c', 'picture.c', 'replay.c',
  'report.c', 'serve.c', 'serve_flags.c', 'suggest.c', 'utf8.c')
client_sources += files('audio/audio.c', 'audio/mus.c', 'audio/sound.c')
client_sources += files('console/channel.c', 'console/commands.c', 'console/complete.c', 'console/console.c',
  'console/describe.c', 'console/history.c', 'console/print.c', 'console/prompt.c', 'console/splitter.c',
  'console/terminal.c')
client_sources += files('overlay/clerk.c', 'overlay/editor.c', 'overlay/font.c', 'overlay/overlay.c',
  'overlay/panel.c', 'overlay/watcher.c')
client_sources += files('remote/connect.c', 'remote/guest.c', 'remote/link.c')
client_sources += files('window/buttons.c', 'window/devices.c', 'window/director.c', 'window/display.c',
  'window/errands.c', 'window/input.c', 'window/keys.c', 'window/painter.c', 'window/play.c', 'window/requests.c',
  'window/saves.c', 'window/screen.c', 'window/settings.c', 'window/stage.c', 'window/venue.c')

libclient = static_library('client', client_sources, dependencies: client_dependencies)
client_dependency = declare_dependency(link_with: libclient, dependencies: client_dependencies)
