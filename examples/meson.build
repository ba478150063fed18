subdir('basics')

sdl2_dep = dependency('sdl2', version: '>=2.0.18', required: get_option('examples'), include_type: 'system')
stb_dep = dependency('stb', required: get_option('examples'), include_type: 'system')
if sdl2_dep.found() and stb_dep.found()
  subdir('render')
  subdir('sprites')
endif
