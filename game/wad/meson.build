game_sources += files('archive.c', 'art.c', 'batch.c', 'dehacked.c', 'demo.c', 'file.c', 'game.c', 'map.c',
  'names.c', 'nodes.c', 'png.c', 'report.c', 'search.c', 'sources.c', 'tables.c', 'text.c', 'umapinfo.c')
game_sources += files('demo_header.c', 'features.c', 'unzip.c')
