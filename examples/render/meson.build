math_dep = meson.get_compiler('c').find_library('m', required: false)

# All that a game's own code needs: the components and the transform module.
transform_dep = declare_dependency(
  link_with: static_library('transform', 'transform.c', dependencies: [weft_dep, cglm_dep, math_dep]),
  include_directories: '..',
  dependencies: [weft_dep, math_dep])

render_dep = declare_dependency(
  link_with: static_library('render',
    # The device.
    'render.c', 'text.c', 'image.c', 'dds.cpp', 'shapes.c',
    'backends/flat.c', 'backends/gl.c', 'backends/gl_shaders.c', 'backends/sdl.c', 'backends/term.c', 'backends/tty.c',
    'backends/window.c',
    # Files.
    'assets.c', 'import.c',
    # The world.
    'batches.c', 'orbit.c', 'pick.c', 'prefab.c', 'renderer.c',
    c_args: get_option('b_sanitize').contains('address') ? ['-DRENDER_KEEP_DRIVER'] : [],
    dependencies: [transform_dep, render_libraries]),
  dependencies: transform_dep)
