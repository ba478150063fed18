# CMakeLists.txt and tools/amalgamate.py read the same list.
weft_sources = files(import('fs').read('sources.txt').split())

weft_private_include = include_directories('.')

# Programs see these too, so that they can tell what the library lacks.
weft_feature_args = []
foreach feature : ['threads', 'files', 'loader']
  if not get_option(feature)
    weft_feature_args += '-DWEFT_NO_' + feature.to_upper()
  endif
endforeach

on_windows = host_machine.system() == 'windows'
weft_link_deps = []
if get_option('threads') and not on_windows
  weft_link_deps += dependency('threads')
endif
if get_option('loader') and not on_windows
  weft_link_deps += dependency('dl', required: false)
endif

weft_c_args = weft_feature_args + meson.get_compiler('c').get_supported_arguments(
  '-Wshadow', '-Wconversion', '-Wmissing-prototypes', '-Wcast-align', '-fno-semantic-interposition')

weft_library_options = {
  'include_directories': [weft_include, weft_private_include],
  'dependencies': weft_link_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': not meson.is_subproject(),
}
weft_static = static_library('weft', weft_sources, c_args: weft_c_args, pic: true, kwargs: weft_library_options)
# Only Windows needs the sources compiled again, to mark what a DLL exports.
weft_shared = shared_library('weft', on_windows ? weft_sources : [],
  objects: on_windows ? [] : weft_static.extract_all_objects(recursive: false),
  c_args: weft_c_args + ['-DWEFT_BUILD_SHARED'], version: meson.project_version(), kwargs: weft_library_options)

weft_dep = declare_dependency(link_with: weft_static, include_directories: weft_include, dependencies: weft_link_deps,
  compile_args: weft_feature_args)
meson.override_dependency('weft', weft_dep)
