project('colonnade', 'c', version: '0.1.0', license: 'GPL-2.0-or-later', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wshadow',
  '-Wno-missing-field-initializers', '-ffp-contract=off', language: 'c')

cc = meson.get_compiler('c')
root = include_directories('.')
core_dependencies = [cc.find_library('m'), dependency('threads')]

# Each room adds its files to core_sources, and those that need AVX2 to avx2_sources.
core_sources = []
avx2_sources = []
subdir('storage')
subdir('grammar')
subdir('query')
subdir('engine')

avx2_objects = []
if host_machine.cpu_family() == 'x86_64' and avx2_sources.length() > 0
  avx2_objects = static_library('colonnade-avx2', avx2_sources, include_directories: root,
    c_args: ['-mavx2', '-mbmi2', '-mpopcnt', '-O3'])
endif
libcolonnade = static_library('colonnade', core_sources, include_directories: root,
  link_whole: avx2_objects, dependencies: core_dependencies)
colonnade_dependency = declare_dependency(link_with: libcolonnade, include_directories: root,
  dependencies: core_dependencies)

subdir('game')
subdir('client')
colonnade = executable('colonnade', 'client/main.c', dependencies: client_dependency, install: true)
subdir('bench')
colonnade_bench = executable('colonnade-bench', bench_sources, dependencies: client_dependency)
subdir('tests')
