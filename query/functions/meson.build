core_sources += files('bytes.c', 'encoding.c', 'family.c', 'format.c', 'function.c', 'input.c', 'like.c', 'math.c',
  'md5.c', 'regex.c', 'text.c')
