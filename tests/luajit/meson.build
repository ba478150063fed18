# LuaJIT has no sanitizer's runtime, so it cannot load a library that needs one.
if get_option('b_sanitize') == 'none'
  test('luajit', find_program('luajit.sh'),
    args: [meson.project_source_root(), scene_tool, meson.get_compiler('c').cmd_array()],
    env: luajit_env, depends: [weft_cdef, weft_shared], suite: 'tooling', timeout: 120)
endif
