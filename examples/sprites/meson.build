sprites = executable('weft-sprites', 'main.c',
  c_args: '-DPROJECT="@0@"'.format(meson.current_source_dir()),
  dependencies: render_dep)
