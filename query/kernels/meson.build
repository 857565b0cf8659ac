core_sources += files('portable.c')
avx2_sources += files('avx2.c')
