# The build directory is the one place that is sure to be writable and outside version control.
sprites_config = configuration_data()
sprites_config.set_quoted('DEFAULT_SCREENSHOT', meson.current_build_dir() / 'sprites.png')
configure_file(output: 'config.h', configuration: sprites_config)

sprites = executable('weft-sprites', 'atlas.c', 'galaxy.c', 'main.c', 'options.c', dependencies: render_dep)

test('sprites', find_program('test.sh'),
  args: [sprites, executable('check-picture', 'check_picture.c', dependencies: stb_dep)],
  suite: 'examples', timeout: 120)
