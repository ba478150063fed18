test('battle',
  executable('battle_test', 'arena.c', 'config_test.c', 'picture_test.c', 'replay_test.c', 'rules_test.c', battle_history,
    c_args: '-D_POSIX_C_SOURCE=200809L',
    dependencies: [battle_dep, render_dep, criterion_dep]),
  env: test_env,
  timeout: 300)
test('battle_program', find_program('program.sh'), args: [battle, battle_assets], env: test_env, timeout: 120)
