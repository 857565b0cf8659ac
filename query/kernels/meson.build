core_sources += files('portable.c')
avx2_sources += files('avx2.c', 'tiles_avx2.c')
avx512_sources += files('avx512.c', 'tiles_avx512.c')
