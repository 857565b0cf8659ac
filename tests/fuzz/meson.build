# Under ./fuzz the targets link with libFuzzer. In any other build they only run their seeds.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
seeds = find_program('seeds.py')

foreach name : ['sql', 'wad', 'png', 'umapinfo', 'demo', 'audio', 'csv', 'value', 'save', 'wire', 'feed']
  target = executable('fuzz_' + name, name + '.c', 'fuzz.c', is_fuzzing ? [] : 'replay.c',
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [], dependencies: [client_dependency, server_dependency, dependency('libpq')])
  test('fuzz seeds for ' + name, seeds, args: [name, meson.current_build_dir() / 'seeds' / name, colonnade, target],
    timeout: 120)
endforeach
