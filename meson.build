project('colonnade', 'c', version: '0.2.0', license: 'GPL-2.0-or-later', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'b_ndebug=true', 'libdir=lib'])

add_project_arguments('-D_GNU_SOURCE', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wshadow',
  '-Wno-missing-field-initializers', '-ffp-contract=off', '-fno-semantic-interposition', language: 'c')

cc = meson.get_compiler('c')
root = include_directories('.')
core_dependencies = [cc.find_library('m'), dependency('threads')]

# Each room adds its files to core_sources, and those that need SIMD to avx2_sources or avx512_sources.
core_sources = []
avx2_sources = []
avx512_sources = []
subdir('storage')
subdir('grammar')
subdir('query')
subdir('engine')

simd_objects = []
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi2', '-mpopcnt', '-O3']
  simd_objects += static_library('colonnade-avx2', avx2_sources, include_directories: root, c_args: avx2_flags)
  simd_objects += static_library('colonnade-avx512', avx512_sources, include_directories: root,
    c_args: avx2_flags + ['-mavx512vl', '-mavx512bw', '-mavx512dq', '-mprefer-vector-width=512'])
endif
libcolonnade = static_library('colonnade', core_sources, include_directories: root,
  link_whole: simd_objects, dependencies: core_dependencies)
colonnade_dependency = declare_dependency(link_with: libcolonnade, include_directories: root,
  dependencies: core_dependencies)

# The installed library offers colonnade.h and nothing else.
exports = meson.current_source_dir() / 'engine' / 'colonnade.map'
shared_colonnade = shared_library('colonnade', link_whole: libcolonnade, dependencies: core_dependencies,
  link_args: '-Wl,--version-script=' + exports, link_depends: exports, version: meson.project_version(),
  install: true)
install_headers('engine/colonnade.h')
import('pkgconfig').generate(shared_colonnade, description: 'A small column store with entities and systems')

sdl = dependency('sdl2', include_type: 'system', required: false)
if not sdl.found()
  warning('SDL2 is missing, so only the library and its tests are built')
  colonnade = disabler() # which leaves out each test that runs the program
  subdir('tests')
  subdir_done()
endif

subdir('game')
subdir('engine/server')
# It holds the database too, since the server uses more of that than the database's own library offers.
server_header = custom_target(input: 'engine/server/server.h', output: 'colonnade_server.h', capture: true,
  command: ['sed', 's|engine/colonnade.h|colonnade.h|', '@INPUT@'], install: true, install_dir: get_option('includedir'))
shared_server = shared_library('colonnade-server', link_whole: [libserver, libcolonnade],
  dependencies: server_dependencies, link_args: '-Wl,--version-script=' + exports, link_depends: exports,
  version: meson.project_version(), install: true)
import('pkgconfig').generate(libraries: '-L${libdir} -lcolonnade-server', name: 'colonnade-server',
  description: 'Colonnade with its server for PostgreSQL clients')
subdir('client')
colonnade = executable('colonnade', 'client/main.c', dependencies: client_dependency, install: true)
install_man('docs/colonnade.6')
install_data('client/colonnade.desktop', install_dir: get_option('datadir') / 'applications')

subdir('bench')
colonnade_bench = executable('colonnade-bench', bench_sources, dependencies: client_dependency,
  link_depends: [first_frame, no_present])
subdir('tests')
