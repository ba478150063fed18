# A game is compiled as its host was, since a sanitizer has to see both. Ccache may rewrite the paths in messages.
game_compiler = []
foreach word : meson.get_compiler('c').cmd_array()
  game_compiler += word.endswith('ccache') ? [] : word
endforeach
if get_option('b_sanitize') != 'none'
  game_compiler += '-fsanitize=' + get_option('b_sanitize')
endif

project_library = static_library('project',
  'build.c', 'code.c', 'component.c', 'crash.c', 'diagnostics.c', 'play.c', 'project.c', 'recovery.c', 'scene.c',
  'sources.c', 'system.c',
  c_args: ['-D_GNU_SOURCE', '-DGAME_COMPILER="@0@"'.format(' '.join(game_compiler)),
           '-DWEFT_ROOT="@0@"'.format(meson.project_source_root())],
  dependencies: [render_dep, physics_dep])

# A game calls the host's Weft, so a host has all of it, and exports it.
project_dep = declare_dependency(
  link_with: project_library,
  link_whole: weft_static,
  link_args: '-rdynamic',
  dependencies: [render_dep, physics_dep])

game_entry = files('game.c')
