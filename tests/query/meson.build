test('agreement with PostgreSQL', find_program('differential.py'), args: [colonnade, '--count', '800'], timeout: 300)

manual = find_program('manual.py')
test('examples of docs/sql.md', manual, args: [colonnade, files('../../docs/sql.md'), '--bare'])

test('sqllogictest', find_program('sqllogictest.sh'), args: [sql_runner], timeout: 300, suite: 'long')
test('limits of size and depth', find_program('limits.py'), args: [colonnade], timeout: 300)
