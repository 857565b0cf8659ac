foreach name : ['doors', 'pages']
  test('web-' + name, driver_python, args: ['-B', files(name + '.py'), colonnade], timeout: 240, priority: 1,
    suite: name == 'pages' ? 'long' : [])
endforeach
