luajit = find_program('luajit', required: false)
if not luajit.found() or not weft_can_share or meson.get_compiler('c').get_argument_syntax() != 'gcc'
  subdir_done()
endif

include_folder = meson.project_source_root() / 'include'
preprocessed = custom_target(input: include_folder / 'weft/weft.h', output: 'weft.i', depfile: 'weft.i.d',
  command: [meson.get_compiler('c').cmd_array(), '-E', '-dD', '-I' + include_folder, '@INPUT@', '-o', '@OUTPUT@',
            '-MD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@'])
weft_cdef = custom_target(input: ['make_cdef.lua', preprocessed], output: 'weft_cdef.lua',
  command: [luajit, '@INPUT0@', '@INPUT1@'], capture: true, build_by_default: true)
alias_target('luajit-example', weft_cdef, weft_shared)

luajit_env = {
  'LUA_PATH': '@0@/?.lua;@1@/?.lua;;'.format(meson.current_source_dir(), meson.current_build_dir()),
  'WEFT_LIBRARY': weft_shared.full_path(),
}
