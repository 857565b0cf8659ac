sql_runner = executable('runner', 'answer.c', 'main.c', 'record.c', 'trial.c', dependencies: client_dependency)

sql_tests = meson.project_source_root() / 'tests' / 'sql'
test('sql', sql_runner, args: [sql_tests], env: {'COLONNADE_COMPILE': 'unrested'}, timeout: 300, priority: 1)
# The language's tests run each statement once, so nothing in them would get hot.
test('sql, all compiled', sql_runner, args: [sql_tests / 'engine', sql_tests / 'plan', sql_tests / 'query'],
  env: {'COLONNADE_COMPILE': 'at-once'}, timeout: 300)
test('sql planned ahead, without SIMD', sql_runner, args: ['--warm', '--no-simd', sql_tests], timeout: 300,
  suite: 'long', priority: 1)
test('the runner notices faults', find_program('test_runner.sh'), args: [sql_runner])
