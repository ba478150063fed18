check_output = find_program('check_output.sh')
basics_deps = [weft_dep, dependency('threads')]

foreach name : [
  'hello',
  'queries',
  'changing_in_a_loop',
  'sorted',
  'query_text',
  'world_systems',
  'commands',
  'phases',
  'singletons',
  'bulk_spawn',
  'hooks',
  'reflection',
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
]
  source = files(name + '.c')
  test(name, check_output, args: [executable(name, source, dependencies: basics_deps), source], suite: 'examples')
endforeach

test('scene-tool', find_program('scene_tool_test.sh'),
  args: [executable('scene-tool', 'scene_tool.c', dependencies: weft_dep),
         meson.project_source_root() / 'tests/persist/fixtures'],
  suite: 'examples')
