# Lemon reads one file, and names its output after it.
whole_grammar = custom_target(input: ['sql.y', 'statements.y', 'blocks.y'], output: 'lemon.y',
  command: ['cat', '@INPUT@'], capture: true)
parser = custom_target(input: whole_grammar, output: ['lemon.c', 'lemon.h'],
  command: [find_program('lemon'), '-q', '-l', '@INPUT@'])

core_sources += [parser, files('build.c', 'build_block.c', 'build_expr.c', 'build_literal.c', 'build_query.c',
  'build_statement.c', 'height.c', 'keywords.c', 'parse.c', 'token.c', 'upgrade.c', 'unsupported.c')]
