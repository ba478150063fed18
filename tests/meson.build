# Criterion passes a test that leaks unless the leak aborts it, and UBSan carries on unless it is told to halt.
test_env = environment({
  'ASAN_OPTIONS': 'abort_on_error=1:detect_leaks=1',
  'TSAN_OPTIONS': 'abort_on_error=1:halt_on_error=1',
  'UBSAN_OPTIONS': 'abort_on_error=1:halt_on_error=1:print_stacktrace=1',
})
test_include = include_directories('.', 'support')

# A locale with a decimal comma, for the tests of saving.
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  custom_target(output: 'de_DE', command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
    build_by_default: true)
  test_env.set('LOCPATH', meson.current_build_dir())
endif

# These two do not depend on Criterion, so that a plain main can run them.
threads_dep = dependency('threads')
support = static_library('support', 'support/concurrent.c', 'support/digest.c', 'support/heap.c', 'support/json.c',
  'support/owned.c', 'support/random_types.c',
  include_directories: [weft_include, test_include],
  dependencies: threads_dep)
determinism = static_library('determinism',
  'determinism/compare.c',
  'determinism/generate.c',
  'determinism/perform.c',
  'determinism/scenery.c',
  'determinism/simulation.c',
  include_directories: [weft_include, test_include],
  dependencies: threads_dep)

finds_races = get_option('b_sanitize').contains('thread')

# The same library with generations that run out and tiny slabs, chunks and thresholds, to reach the rare paths.
# What those get wrong shows under the sanitizers, so only a build for debugging pays for a second library.
# It is made from the two generated files, so that they are tested too.
weft_tiny_dep = dependency('', required: false)
if get_option('debug') and not finds_races
  tiny_args = ['-DWEFT_TINY_LIMITS']
  weft_tiny = static_library('weft_tiny', weft_amalgamation,
    c_args: weft_c_args + tiny_args + '-DWEFT_EXPOSE_INTERNALS',
    build_by_default: false,
    dependencies: weft_link_deps)
  weft_tiny_dep = declare_dependency(
    link_with: weft_tiny,
    compile_args: tiny_args + weft_feature_args,
    include_directories: weft_include,
    dependencies: weft_link_deps)
endif

scene_model = static_library('scene_model',
  'model/scene/kinds.c',
  'model/scene/operations.c',
  'model/scene/runner.c',
  'model/scene/tree.c',
  'model/scene/values.c',
  'model/scene/verify.c',
  'model/scene/watchers.c',
  'model/scene/ways.c',
  include_directories: [weft_include, test_include])

if not get_option('portable_tests')
  foreach name, library : {'standard': weft_dep, 'tiny': weft_tiny_dep}
    if library.found()
      set_variable('invariants_' + name,
        static_library('invariants_' + name, 'support/invariants.c', 'support/invariants_scene.c',
          include_directories: [weft_private_include, test_include],
          dependencies: library))
    endif
  endforeach
  if get_option('loader') and get_option('files') and get_option('threads') and not on_windows
    subdir('soak')
  endif
endif

# Criterion does not start under ThreadSanitizer, so such a build has only the soak and this, with few seeds.
determinism_program = executable('determinism', 'determinism/main.c',
  link_with: [determinism, support],
  dependencies: [weft_dep, threads_dep])
if finds_races
  test('races', determinism_program, args: ['101', '2'], env: {'TSAN_OPTIONS': 'halt_on_error=1'}, timeout: 300)
  subdir_done()
endif

# Nor does this depend on Criterion.
model = static_library('model',
  'model/allocation_failure.c',
  'model/command_operations.c',
  'model/component_operations.c',
  'model/entity_operations.c',
  'model/kinds.c',
  'model/loop_operations.c',
  'model/model.c',
  'model/reaction_operations.c',
  'model/reference.c',
  'model/scenario.c',
  'model/scenario_scene.c',
  'model/scenario_schedule.c',
  'model/verify.c',
  'model/world_operations.c',
  link_with: scene_model,
  include_directories: [weft_include, test_include])

fixture = static_library('fixture', 'support/fixture.c',
  include_directories: [weft_include, test_include],
  dependencies: criterion_dep)

variants = {
  'standard': {
    'library': weft_dep,
    'tests': {
      'base': ['base/error_test.c', 'base/freelist_test.c', 'base/json_test.c', 'base/log_test.c',
               'base/handles_test.c', 'base/multimap_test.c', 'base/number_test.c', 'base/version_test.c'],
      'reflect': ['reflect/cpp_test.cpp', 'reflect/field_test.c', 'reflect/macros_test.c',
                  'reflect/nested_hooks_test.c', 'reflect/pack_test.c', 'reflect/registration_test.c',
                  'reflect/containers_test.c', 'reflect/convert_test.c', 'reflect/kinds_test.c', 'reflect/merge_test.c',
                  'reflect/migrate_test.c', 'reflect/opaque_test.cpp', 'reflect/path_test.c',
                  'reflect/random_types_test.c'],
      'store': ['store/ids_test.c', 'store/memory_test.c', 'store/storage_test.c'],
      'world': ['world/arguments_test.c', 'world/changes_test.c', 'world/commands_test.c', 'world/entity_test.c',
                'world/hash_test.c', 'world/hooks_test.c', 'world/loop_test.c', 'world/observer_test.c',
                'world/query_test.c', 'world/reentry_test.c', 'world/world_test.c'],
      'scene': ['scene/arguments_test.c', 'scene/cpp_test.cpp', 'scene/cycles_test.c', 'scene/descent_test.c', 'scene/editing_test.c',
                'scene/hierarchy_test.c', 'scene/names_test.c', 'scene/prefab_test.c', 'scene/reacting_test.c',
                'scene/relation_test.c', 'scene/required_test.c', 'scene/scale_test.c', 'scene/stage.c'],
      'schedule': ['schedule/arguments_test.c', 'schedule/avx2_test.c', 'schedule/checking_test.c',
                   'schedule/clock_test.c', 'schedule/events_test.c', 'schedule/holes_test.c', 'schedule/module_test.c',
                   'schedule/order_test.c', 'schedule/phases_test.c', 'schedule/plain_test.c',
                   'schedule/profile_test.c',
                   'schedule/sharing_test.c', 'schedule/steady_test.c', 'schedule/system_test.c', 'schedule/terms_test.c',
                   'schedule/threads_test.c'],
      'tools': ['scene/query_text_test.c', 'scene/sorted_model_test.c', 'scene/sorted_test.c',
                'scene/tools_cpp_test.cpp', 'scene/tools_migration_test.c'],
      'saving': ['persist/change_test.c', 'persist/copy_test.c', 'persist/failure_test.c', 'persist/file_test.c',
                 'persist/prefab_test.c', 'persist/saved_game_test.c', 'persist/scene_test.c', 'persist/scenes.c',
                 'persist/text_test.c', 'persist/typed_test.c', 'support/sample.c'],
      'binary': ['persist/binary_test.c', 'persist/diff_test.c', 'persist/fixtures_test.c', 'persist/random_test.c',
                 'persist/scenes.c', 'support/mend.c', 'support/sample.c'],
      'determinism': ['determinism/determinism_test.c'],
      'history': ['persist/chaos.c', 'persist/delta_test.c', 'persist/snapshot_test.c', 'persist/timeline_model.c',
                  'persist/timeline_model_test.c', 'persist/undo_prefab_test.c', 'persist/undo_test.c'],
      'limits': ['limits/commands_test.c', 'limits/edge.c', 'limits/files_test.c', 'limits/types_test.c',
                 'limits/world_test.c', 'persist/scenes.c', 'support/sample.c'],
      'model': ['model/model_test.c'],
    },
  },
  'tiny': {
    'library': weft_tiny_dep,
    'tests': {
      'tiny_history': ['persist/chaos.c', 'persist/timeline_model.c', 'persist/timeline_model_test.c'],
      'tiny_tools': ['scene/sorted_model_test.c'],
      'tiny_limits': ['base/number_test.c', 'determinism/determinism_test.c', 'model/model_test.c',
                      'store/ids_test.c', 'world/commands_test.c'],
    },
  },
}

if get_option('portable_tests') and get_option('loader') and get_option('files')
  subdir('plugin')
endif
subdir('portable')
if get_option('portable_tests')
  subdir_done()
endif

foreach variant_name, variant : variants
  if not variant['library'].found()
    continue
  endif
  invariants = get_variable('invariants_' + variant_name)
  executable('scene_model_' + variant_name, 'model/scene/main.c',
    include_directories: test_include,
    link_with: [model, invariants, support],
    dependencies: variant['library'],
    build_by_default: false)
  foreach name, sources : variant['tests']
    test(name,
      executable(name + '_test', sources,
        c_args: ['-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
                 '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'persist/fixtures')],
        include_directories: [test_include, weft_private_include],
        # Only the tests of systems are about what the optimiser makes of the macros. The rest compile far faster so.
        override_options: name == 'schedule' ? [] : ['optimization=0'],
        link_with: [determinism, model, fixture, invariants, support],
        dependencies: [variant['library'], criterion_dep, threads_dep]),
      env: test_env,
      timeout: 300)
  endforeach
endforeach

test('schema', find_program('persist/schema_test.sh'),
  args: [executable('schema_files', 'persist/schema_files.c', 'support/sample.c', include_directories: test_include,
    dependencies: weft_dep)])

subdir('cpp')
subdir('fuzz')
if get_option('loader') and get_option('files')
  subdir('plugin')
endif

if is_variable('render_dep')
  subdir('render')
  subdir('battle')
endif
if is_variable('project_dep')
  subdir('project')
endif
if is_variable('editor')
  subdir('editor')
endif

if is_variable('embed')
  subdir('embed')
endif
if is_variable('weft_cdef')
  subdir('luajit')
endif

if get_option('b_sanitize').contains('address')
  leak_test = executable('leak_test', 'support/leak_test.c', dependencies: [weft_dep, criterion_dep])
  test('a_leak_fails', leak_test, args: ['--filter', 'leak/worlds_left_alive'], env: test_env, should_fail: true)
  test('no_leak_passes', leak_test, args: ['--filter', 'leak/worlds_destroyed'], env: test_env)
endif

# These do not depend on the options of this build, so one build in several is enough to run them.
source_root = meson.project_source_root()
c_compiler = ' '.join(meson.get_compiler('c').cmd_array())
cpp_compiler = ' '.join(meson.get_compiler('cpp').cmd_array())
tooling = {'suite': 'tooling', 'timeout': 600}
subdir('compile')
subdir('docs')
subdir('install')
