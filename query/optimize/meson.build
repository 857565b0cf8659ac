core_sources += files('algebra.c', 'arms.c', 'columns.c', 'decorrelate.c', 'emit.c', 'estimates.c', 'expressions.c',
  'facts.c', 'integers.c', 'joins.c', 'lists.c', 'nodes.c', 'order.c', 'plan_query.c', 'planner.c', 'queries.c',
  'registers.c', 'scopes.c', 'sinks.c', 'subqueries.c', 'tables.c', 'terms.c', 'verdict.c')
