# The build directory is the one place that is sure to be writable and outside version control.
viewer = executable('weft-view', 'main.c',
  c_args: '-DDEFAULT_SCREENSHOT="@0@"'.format(meson.current_build_dir() / 'model.png'),
  dependencies: render_dep)
