battle_dep = declare_dependency(
  link_with: static_library('battle', battle_sources, dependencies: transform_dep),
  compile_args: '-DBATTLE_ASSETS="@0@"'.format(battle_assets),
  dependencies: transform_dep)
battle_history = files('history.c')
battle_arguments = files('arguments.c')

# The build directory is the one place that is sure to be writable and outside version control.
battle = executable('weft-battle', 'main.c', 'options.c', 'overlay.c', battle_history, battle_arguments,
  c_args: ['-D_POSIX_C_SOURCE=200809L', '-DDEFAULT_SCREENSHOT="@0@"'.format(meson.current_build_dir() / 'battle.png')],
  dependencies: [battle_dep, render_dep])

# `ninja battle-art` makes the models and images in assets/ again.
battle_art = executable('weft-battle-art', 'art/images.c', 'art/main.c', 'art/models.c',
  dependencies: [cglm_dep, stb_dep, math_dep])
run_target('battle-art', command: [battle_art, battle_assets])

# `ninja battle-scene` makes the project's scene from the configuration again.
battle_scene = executable('weft-battle-scene', 'scene.c', dependencies: battle_dep)
run_target('battle-scene', command: [battle_scene, meson.current_source_dir() / 'scene.json'])
