models = '/usr/share/assimp/models'
if not import('fs').is_dir(models)
  error('the renderer\'s tests need Assimp\'s sample models in ' + models + ' (Debian\'s assimp-testmodels)')
endif

test('render',
  executable('render_test', 'backends_test.c', 'device_test.c', 'files_test.c', 'scene_test.c', 'stage.c',
    'terminal_test.c',
    c_args: '-DMODELS="@0@"'.format(models),
    include_directories: test_include,
    link_with: [fixture, invariants_standard, support],
    dependencies: [render_dep, criterion_dep, epoxy_dep, sdl2_dep, stb_dep]),
  env: test_env,
  timeout: 300)
test('render_programs', find_program('programs.sh'), args: [viewer, sprites, models], env: test_env, timeout: 120)
