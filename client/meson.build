client_dependencies = [game_dependency, server_dependency, sdl]
foreach library : ['SDL2_mixer', 'SDL2_ttf', 'fontconfig', 'libedit', 'libpng', 'libpq', 'libwebsockets']
  client_dependencies += dependency(library, include_type: 'system')
endforeach

client_sources = files('chars.c', 'demos.c', 'folders.c', 'frames.c', 'game_info.c', 'host.c', 'picture.c',
  'replay.c', 'report.c', 'serve.c')
client_sources += files('audio/audio.c', 'audio/mus.c', 'audio/sound.c')
client_sources += files('cli/arguments.c', 'cli/flags.c', 'cli/operands.c', 'cli/serve_flags.c')
client_sources += files('console/channel.c', 'console/commands.c', 'console/complete.c', 'console/console.c',
  'console/describe.c', 'console/history.c', 'console/print.c', 'console/prompt.c', 'console/splitter.c',
  'console/terminal.c')
client_sources += files('input/buttons.c', 'input/devices.c', 'input/held.c', 'input/input.c')
client_sources += files('own/assets.c', 'own/input_log.c', 'own/own_game.c')
client_sources += files('overlay/console_thread.c', 'overlay/editor.c', 'overlay/font.c', 'overlay/overlay.c',
  'overlay/panel.c', 'overlay/watch_thread.c')
client_sources += files('play/drops.c', 'play/layout.c')
client_sources += files('play/keys.c', 'play/play.c', 'play/render_thread.c', 'play/requests.c', 'play/saves.c',
  'play/statements.c', 'play/tic_thread.c')
client_sources += files('remote/connect.c', 'remote/feed.c', 'remote/link.c', 'remote/remote_input.c',
  'remote/remote_player.c', 'remote/remote_sounds.c', 'remote/sound_files.c', 'remote/tunnel.c')
client_sources += files('window/display.c', 'window/event_loop.c', 'window/governor.c', 'window/settings.c',
  'window/shared_state.c', 'window/window.c')
subdir('web')

libclient = static_library('client', client_sources, dependencies: client_dependencies)
client_dependency = declare_dependency(link_with: libclient, dependencies: client_dependencies)
