cmocka = dependency('cmocka', required: false)

if cmocka.found()
  foreach area : ['storage', 'grammar', 'functions', 'binder', 'operators', 'kernels', 'engine', 'runner', 'query',
                  'wad', 'saves', 'released', 'game', 'client', 'bench', 'server', 'layout', 'fuzz']
    if import('fs').is_file(area / 'meson.build')
      subdir(area)
    endif
  endforeach
else
  message('cmocka is missing, so the tests are left out')
endif
