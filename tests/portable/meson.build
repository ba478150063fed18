# What `./dev cross` runs on each platform. An ordinary build has only the parts that exist for it alone.
runner_dep = declare_dependency(
  link_with: static_library('runner', 'runner.c', override_options: ['optimization=0']),
  include_directories: '.')
maths_dep = meson.get_compiler('c').find_library('m', required: false)

# On Windows the DLL is a build of its own, so something must use it.
exchange = executable('exchange', 'exchange.c', 'game.c',
  include_directories: weft_include,
  link_with: on_windows ? weft_shared : weft_static,
  dependencies: [maths_dep, weft_link_deps])

groups = {}
foreach name, sources : variants['standard']['tests']
  in_c = []
  foreach source : sources
    in_c += source.endswith('.c') ? files('..' / source) : []
  endforeach
  groups += {name: in_c}
endforeach

if not get_option('portable_tests')
  test('exchange', find_program('exchange_test.sh'), args: exchange, env: test_env)
  used = files('../support/fixture.c')
  foreach name, sources : groups
    used += sources
  endforeach
  test('portable_runner', find_program('runner_test.sh'), suite: 'tooling',
    args: [executable('runner_check', 'runner_test.c', dependencies: runner_dep, override_options: ['optimization=0']),
           used])
  subdir_done()
endif

portable_support = static_library('portable_support',
  '../support/fixture.c', '../support/invariants.c', '../support/invariants_scene.c',
  include_directories: [test_include, weft_private_include],
  dependencies: [weft_dep, runner_dep])
programs = {}
foreach name, sources : groups
  programs += {name: executable(name + '_test', sources,
    c_args: ['-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
             '-DFIXTURES="@0@"'.format(meson.project_source_root() / 'tests/persist/fixtures')],
    include_directories: [test_include, weft_private_include],
    override_options: name == 'schedule' ? [] : ['optimization=0'],
    link_with: [determinism, model, portable_support, support],
    dependencies: [weft_dep, runner_dep, maths_dep, threads_dep])}
endforeach
core = ['model', 'determinism', 'saving', 'binary', 'history']
needed = [exchange]

if is_variable('plugin_scenarios')
  # A DLL cannot call into the program that loads it, so on Windows both use Weft's DLL.
  host = on_windows ? {'link_with': [plugin_scenarios, support, weft_shared]} : {
    'link_with': [plugin_scenarios, support, portable_support], 'link_whole': weft_static, 'export_dynamic': true}
  programs += {'plugin': executable('plugin_test', '../plugin/plugin_test.c',
    c_args: '-DPLUGIN_FOLDER="@0@"'.format(meson.project_build_root() / 'tests/plugin'),
    include_directories: [test_include, weft_private_include],
    dependencies: [plugin_headers, weft_link_deps, runner_dep],
    kwargs: host)}
  core += 'plugin'
  needed += test_plugins
endif

# For each scope, a target that builds its programs and a file that names them.
foreach scope, names : {'all': programs.keys(), 'core': core}
  targets = needed
  foreach name : names
    targets += programs[name]
  endforeach
  alias_target('portable_' + scope, targets)
  configure_file(output: scope + '.txt', command: ['echo', names], capture: true)
endforeach
