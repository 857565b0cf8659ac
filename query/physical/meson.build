core_sources += files('explain.c', 'plan.c', 'statistics.c', 'verify.c')
