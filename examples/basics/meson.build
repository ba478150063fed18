check_output = find_program('check_output.sh')

foreach name : [
  'hello',
  'queries',
  'changing_in_a_loop',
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
]
  source = files(name + '.c')
  test(name, check_output, args: [executable(name, source, dependencies: weft_dep), source], suite: 'examples')
endforeach
