plugin_quick = ['optimization=0']
plugin_headers = weft_dep.partial_dependency(includes: true, compile_args: true)
plugin_linker = meson.get_compiler('c')

# Only a DLL has to be linked to Weft. `own_copy` is linked to the static library, and bound to it.
# `empty` stays in memory when it is closed, as many C++ libraries do.
plugin_builds = {
  'game1': {'sources': ['game.c', 'cargo.c'], 'c_args': ['-DEDITION=1']},
  'game2': {'sources': ['game.c', 'cargo.c'], 'c_args': ['-DEDITION=2']},
  'game3': {'sources': ['game.c'], 'c_args': ['-DEDITION=3']},
  'partner1': {'sources': ['partner.c'], 'c_args': ['-DEDITION=1']},
  'partner2': {'sources': ['partner.c'], 'c_args': ['-DEDITION=2']},
  'shifting': {'sources': ['shifting.c'], 'link_with': [support] + (on_windows ? [weft_shared] : [])},
  'empty': {'link_args': plugin_linker.get_supported_link_arguments('-Wl,-z,nodelete')},
  'no_entry': {'c_args': ['-DNO_ENTRY']},
  'other_version': {'c_args': ['-DOTHER_VERSION']},
  'other_major': {'c_args': ['-DOTHER_MAJOR']},
  'other_patch': {'c_args': ['-DOTHER_PATCH']},
  'own_copy': {'link_with': [weft_static], 'link_args': plugin_linker.get_supported_link_arguments('-Wl,-Bsymbolic')},
}
test_plugins = []
foreach name, build : plugin_builds
  sources = []
  foreach source : build.get('sources', ['odd.c'])
    sources += 'libraries' / source
  endforeach
  test_plugins += shared_module(name, sources,
    name_prefix: '', name_suffix: 'plugin',
    c_args: build.get('c_args', []),
    link_args: build.get('link_args', []),
    link_with: build.get('link_with', [weft_shared]),
    include_directories: test_include,
    dependencies: [plugin_headers, weft_link_deps],
    gnu_symbol_visibility: 'hidden',
    override_options: plugin_quick)
endforeach

plugin_scenarios = static_library('scenarios', 'failing.c', 'hooks.c', 'reloading.c', 'rig.c',
  include_directories: test_include,
  dependencies: plugin_headers,
  override_options: plugin_quick)

plugin_program = executable('plugin_scenarios', 'main.c',
  link_with: [plugin_scenarios, support, weft_shared],
  dependencies: plugin_headers,
  override_options: plugin_quick)
test('plugin_shared', plugin_program, args: meson.current_build_dir(), depends: test_plugins, env: test_env,
  suite: 'tooling', timeout: 300)

if not on_windows and criterion_dep.found()
  test('plugin',
    executable('plugin_test', 'plugin_test.c',
      c_args: '-DPLUGIN_FOLDER="@0@"'.format(meson.current_build_dir()),
      include_directories: [test_include, weft_private_include],
      link_with: [plugin_scenarios, support, invariants_standard],
      link_whole: weft_static,
      export_dynamic: true,
      dependencies: [plugin_headers, weft_link_deps, criterion_dep],
      override_options: plugin_quick),
    depends: test_plugins, env: test_env, timeout: 300)
endif
