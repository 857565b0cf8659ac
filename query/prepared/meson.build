core_sources += files('emptiness.c', 'plan_queue.c', 'prepared_query.c', 'sieve.c')
