foreach part : ['0', '1']
  test('fidelity-' + part, find_program('fidelity.py'),
    args: ['check', '--program', colonnade, '--parts', '2', '--part', part], timeout: 180, suite: 'long')
  test('fidelity-doom-' + part, find_program('fidelity.py'),
    args: ['check', '--program', colonnade, '--order', 'doom', '--parts', '2', '--part', part], timeout: 180,
    suite: part == '0' ? [] : 'long')
endforeach
test('order', find_program('order.py'), args: [colonnade])
