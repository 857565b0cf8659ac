test('benchmarks', find_program('python3'), args: [files('quick.py'), colonnade_bench], depends: colonnade,
  timeout: 180, suite: 'long')
