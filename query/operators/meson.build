core_sources += files('accumulator.c', 'aggregator.c', 'buffer.c', 'frames.c', 'grouper.c', 'join_table.c', 'key_grid.c',
  'portable.c', 'radix.c', 'row_set.c', 'sliding.c', 'sorter.c', 'windower.c')
avx2_sources += files('avx2.c')
