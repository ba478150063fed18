languages = {
  'c11': ['c', c_compiler, 'x86_64-w64-mingw32-gcc-win32'],
  'cpp17': ['c++', cpp_compiler, 'x86_64-w64-mingw32-g++-win32'],
}
foreach name, language : languages
  test('headers_' + name, find_program('headers.sh'), args: [source_root, language[0], language[1]], kwargs: tooling)
  test('headers_after_windows_' + name, find_program('headers.sh'),
    args: [source_root, language[0], language[2], 'windows.h'], kwargs: tooling)
  test('misuse_' + name, find_program('misuse.sh'),
    args: [source_root, language[1].split(), '-std=' + name.replace('cpp', 'c++'), '-x', language[0]], kwargs: tooling)
endforeach
test('items', find_program('items.sh'), args: [source_root, c_compiler.split(), '-std=c11', '-x', 'c'], kwargs: tooling)
test('msvc', find_program('msvc.sh'), args: source_root, kwargs: tooling)
if not get_option('amalgamated')
  test('layers', find_program('layers.sh'), args: [source_root, weft_static], kwargs: tooling)
endif
