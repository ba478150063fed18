ogre_dep = dependency('OGRE', version: ['>=1.12', '<1.13'], required: false, include_type: 'system')
bites_dep = dependency('OGRE-Bites', required: false, include_type: 'system')
if not ogre_dep.found() or not bites_dep.found()
  subdir_done()
endif

embed_deps = [battle_dep, render_dep, ogre_dep, bites_dep]
embed = executable('weft-embed', 'main.cpp', 'options.c', battle_history, battle_arguments,
  c_args: '-D_POSIX_C_SOURCE=200809L',
  cpp_args: ['-DOGRE_PLUGINS="@0@"'.format(ogre_dep.get_variable('plugindir')),
             '-DEMBED_MEDIA="@0@"'.format(meson.current_source_dir() / 'media'),
             # OGRE-Bites includes these, and does not say so.
             '-isystem' + ogre_dep.get_variable('includedir') / 'OGRE/RTShaderSystem'],
  # The time goes to OGRE and to the battle, which are optimised.
  override_options: ['optimization=0'],
  # Its headers are slow to compile, so a build with sanitizers makes it only when it is named.
  build_by_default: get_option('b_sanitize') == 'none',
  dependencies: embed_deps)
