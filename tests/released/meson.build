test('files of version 0.1.0', find_program('released.py'), args: [colonnade], timeout: 180)
