core_sources += files('array.c', 'array_forms.c', 'array_functions.c', 'binary.c', 'bytes.c', 'convert.c', 'decimal.c',
  'encoding.c', 'family.c', 'format.c', 'function.c', 'input.c', 'like.c', 'math.c', 'md5.c',
  'numeric.c', 'numeric_functions.c', 'regex.c', 'text.c', 'timestamp.c')
