core_sources += files('code.c', 'formulas.c', 'gathers.c', 'generate.c', 'homes.c', 'loop.c', 'picks.c', 'x86.c')
