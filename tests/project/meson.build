test('physics',
  executable('physics_test', 'physics_test.c',
    include_directories: test_include,
    override_options: ['optimization=0'],
    link_with: [fixture, invariants_standard, support],
    dependencies: [physics_dep, criterion_dep]),
  env: test_env,
  timeout: 120)
