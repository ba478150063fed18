subdir('basics')
subdir('cpp')
subdir('luajit')

wanted = get_option('examples')
cglm_dep = dependency('cglm', required: wanted, include_type: 'system')
sdl2_dep = dependency('sdl2', version: '>=2.0.22', required: wanted, include_type: 'system')
stb_dep = dependency('stb', required: wanted, include_type: 'system')
epoxy_dep = dependency('epoxy', required: wanted, include_type: 'system')
render_libraries = [cglm_dep, sdl2_dep, stb_dep, epoxy_dep,
  dependency('assimp', required: wanted, include_type: 'system'),
  dependency('libsquish', required: wanted, include_type: 'system')]

can_draw = add_languages('cpp', native: false, required: wanted)
foreach library : render_libraries
  can_draw = can_draw and library.found()
endforeach
if can_draw
  subdir('render')
  subdir('battle')
  subdir('embed')
  subdir('sprites')
  subdir('viewer')
endif

ode_dep = dependency('ode', required: wanted, include_type: 'system')
can_host = can_draw and ode_dep.found() and get_option('loader') and get_option('files')
if can_host
  subdir('physics')
  subdir('project')
  subdir('player')
  subdir('sample')
endif

imgui_dep = dependency('imgui', required: wanted, include_type: 'system')
can_edit = can_host and imgui_dep.found()
if can_edit
  subdir('editor')
endif
