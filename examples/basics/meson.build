check_output = find_program('check_output.sh')
basics_deps = [weft_dep, dependency('threads')]

foreach name : [
  'hello',
  'queries',
  'changing_in_a_loop',
  'names',
  'hierarchy',
  'transforms',
  'relations',
  'prefabs',
  'variants',
  'parallel_prefabs',
  'sorted',
  'query_text',
  'world_systems',
  'commands',
  'phases',
  'singletons',
  'bulk_spawn',
  'hooks',
  'reflection',
  'enums',
  'containers',
  'opaque',
  'attributes',
  'required',
  'paths',
  'conversion',
  'migration',
  'plain_functions',
  'allocator_and_log',
  'memory',
  'order',
  'conditions',
  'threads',
  'job_system',
  'reduce',
  'gather',
  'parallel_spawning',
  'checking',
  'fixed_time',
  'pause',
  'observers',
  'change_tracking',
  'events',
  'modules',
  'state_hash',
  'rollback',
  'undo',
  'deltas',
  'profiling',
  'schedule_graph',
  'saving',
  'typed_scene',
  'old_saves',
  'prefab_files',
  'configuration',
  'merging_worlds',
]
  source = files(name + '.c')
  test(name, check_output, args: [executable(name, source, dependencies: basics_deps), source], suite: 'examples')
endforeach

scene_tool = executable('scene-tool', 'scene_tool.c', dependencies: weft_dep)
test('scene-tool', find_program('scene_tool_test.sh'),
  args: [scene_tool, meson.project_source_root() / 'tests/persist/fixtures'],
  suite: 'examples')

# The inspector knows nothing of the game, which is a library of its own.
inspector = executable('inspector', 'inspector.c', dependencies: basics_deps,
  link_with: static_library('inspector_game', 'inspector_game.c', dependencies: basics_deps))
test('inspector', check_output, args: [inspector, files('inspector.c')], suite: 'examples')

# The host and its plugins share one copy of Weft.
if get_option('loader') and get_option('files')
  shared_weft = declare_dependency(link_with: weft_shared, include_directories: weft_include)
  game_builds = []
  foreach build, args : {'first': [], 'second': ['-DSECOND_BUILD']}
    game_builds += shared_module(build + '_game', 'plugins_game.c', name_prefix: '', name_suffix: 'plugin',
      c_args: args, dependencies: shared_weft, gnu_symbol_visibility: 'hidden')
  endforeach
  host = executable('plugins', 'plugins.c', dependencies: shared_weft)
  test('plugins', check_output, args: [host.full_path(), files('plugins.c')],
    depends: [host] + game_builds, workdir: meson.current_build_dir(), suite: 'examples')
endif
