test('physics',
  executable('physics_test', 'physics_test.c',
    include_directories: test_include,
    override_options: ['optimization=0'],
    link_with: [fixture, invariants_standard, support],
    dependencies: [physics_dep, criterion_dep]),
  env: test_env,
  timeout: 120)

project_test = executable('project_test', 'project_test.c',
  c_args: ['-D_GNU_SOURCE', '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'examples'),
           '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures')],
  include_directories: test_include,
  override_options: ['optimization=0'],
  link_with: [fixture, invariants_standard, support],
  dependencies: [project_dep, criterion_dep])
test('project', project_test, args: ['--filter', 'project/*'], env: test_env, timeout: 300)
test('battle_project', project_test, args: ['--filter', 'battle/*'], env: test_env, suite: 'tooling', timeout: 300)
test('player', find_program('player.sh'), args: [player, battle_scene, meson.project_source_root() / 'examples'],
  suite: 'tooling', timeout: 300)
