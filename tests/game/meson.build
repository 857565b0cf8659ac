test('soak', find_program('soak.sh'), args: [colonnade, '350', 'E1M3', 'MAP12', 'MAP30'], timeout: 120, suite: 'long')
test('the journal and the tour', find_program('journal.py'), args: [colonnade], timeout: 120)
