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
