core_sources += files('code.c', 'formulas.c', 'gathers.c', 'generate.c', 'homes.c', 'loop.c', 'x86.c')
