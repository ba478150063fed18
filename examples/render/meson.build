render_deps = [weft_dep, meson.get_compiler('c').find_library('m', required: false)]

render_dep = declare_dependency(
  link_with: static_library('render', 'png.c', 'render.c', 'sdl.c', 'sprite.c',
    dependencies: [render_deps, sdl2_dep, stb_dep]),
  include_directories: '..',
  dependencies: render_deps)
