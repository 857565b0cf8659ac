test('files of version 0.1.0', find_program('released.py'), args: [colonnade], timeout: 180, suite: 'long')
test('names that were free in version 0.1.0', find_program('taken.py'), args: [colonnade], timeout: 120)
