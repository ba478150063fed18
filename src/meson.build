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
  '-Wshadow', '-Wconversion', '-Wmissing-prototypes', '-Wcast-align',
  # Only ELF has interposition. Elsewhere Clang accepts the flag and then warns that it is unused.
  host_machine.system() in ['windows', 'darwin', 'emscripten'] ? [] : '-fno-semantic-interposition')

weft_amalgamation = custom_target('amalgamation', output: ['weft.c', 'weft.h'], depfile: 'weft.d',
  command: [find_program('../tools/amalgamate.py'), '@OUTDIR@', '@DEPFILE@'])
if get_option('amalgamated')
  weft_sources = weft_amalgamation
  if get_option('tests').allowed() or get_option('portable_tests') or get_option('fuzzers')
    weft_c_args += '-DWEFT_EXPOSE_INTERNALS'
  endif
endif

weft_installs = get_option('install').disable_auto_if(meson.is_subproject()).allowed()
weft_library_options = {
  'include_directories': [weft_include, weft_private_include],
  'dependencies': weft_link_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': weft_installs,
  # A host builds only the one that it links.
  'build_by_default': not meson.is_subproject(),
  # Some sources choose what the system's headers declare. The option `amalgamated` is the way to join them.
  'override_options': ['unity=off'],
}

weft_dep_options = {
  'include_directories': weft_include,
  'compile_args': weft_feature_args,
}
# The macros need this in C++. In C it comes with /std:c11.
if meson.get_compiler('c').get_id() == 'msvc'
  weft_dep_options += {'compile_args': weft_feature_args + '/Zc:preprocessor'}
endif

weft_static = static_library('weft', weft_sources, c_args: weft_c_args, pic: true, kwargs: weft_library_options)
weft_dep = declare_dependency(link_with: weft_static, dependencies: weft_link_deps, kwargs: weft_dep_options)
meson.override_dependency('weft', weft_dep, static: true)

weft_can_share = host_machine.system() != 'emscripten'
if weft_can_share
  # Only Windows needs the sources compiled again, to mark what a DLL exports.
  weft_shared = shared_library('weft', on_windows ? weft_sources : [],
    objects: on_windows ? [] : weft_static.extract_all_objects(recursive: false),
    c_args: weft_c_args + ['-DWEFT_BUILD_SHARED'], version: meson.project_version(), kwargs: weft_library_options)
  weft_shared_dep = declare_dependency(link_with: weft_shared, kwargs: weft_dep_options)
  meson.override_dependency('weft', weft_shared_dep, static: false)
endif
