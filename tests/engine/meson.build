foreach name : ['api', 'threads', 'allocation', 'copy', 'churn', 'growth', 'scatter', 'warming']
  test('engine-' + name, executable('test_engine_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [colonnade_dependency, cmocka]), timeout: 120)
endforeach

test('the C example', executable('fireworks', meson.project_source_root() / 'docs' / 'examples' / 'fireworks.c',
  include_directories: '../../engine', link_with: shared_colonnade))

foreach page : ['schema', 'modding', 'console', 'tic', 'rules', 'boom']
  test('examples of docs/' + page + '.md', find_program('../query/manual.py'),
    args: [colonnade, files('../../docs/' + page + '.md'), '-iwad', 'freedoom2.wad', '-warp', '1'])
endforeach
test('the example queries', colonnade,
  args: ['sql', '-iwad', 'freedoom2.wad', '-warp', '1', '-f', files('../../docs/examples/queries.sql')])
foreach page : ['roles', 'copy']
  test('examples of docs/' + page + '.md', find_program('../query/manual.py'),
    args: [colonnade, files('../../docs/' + page + '.md'), '--bare'])
endforeach
