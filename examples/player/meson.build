# The build directory is the one place that is sure to be writable and outside version control.
player = executable('weft-play', 'main.c',
  c_args: ['-D_GNU_SOURCE', '-DDEFAULT_SCREENSHOT="@0@"'.format(meson.current_build_dir() / 'play.png')],
  dependencies: project_dep)
