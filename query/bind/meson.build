core_sources += files('aggregates.c', 'arrays.c', 'bind.c', 'binder.c', 'builtins.c', 'calls.c', 'casts.c',
  'comparisons.c', 'ctes.c', 'expr.c', 'from.c', 'insert.c', 'joins.c', 'make.c', 'ordering.c', 'phases.c', 'query.c',
  'routines.c', 'scope.c', 'select.c', 'series.c', 'spelling.c', 'unsupported.c', 'volatility.c',
  'postgres_forms.c', 'windows.c', 'write.c')
