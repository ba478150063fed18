# The plugin links no Weft: each program exports its own.
soak_headers = weft_dep.partial_dependency(includes: true, compile_args: true)
soak_plugins = []
foreach edition : [1, 2, 3]
  soak_plugins += shared_module('guest@0@'.format(edition), 'guest.c',
    name_prefix: '', name_suffix: 'plugin',
    c_args: '-DEDITION=@0@'.format(edition),
    include_directories: test_include,
    dependencies: soak_headers,
    gnu_symbol_visibility: 'hidden',
    override_options: ['optimization=0'])
endforeach

soak = static_library('soak', 'attempts.c', 'copies.c', 'frames.c', 'history.c', 'main.c', 'moments.c', 'readers.c',
  'reloads.c', 'round.c', 'tally.c',
  c_args: ['-DPLUGIN_FOLDER="@0@"'.format(meson.current_build_dir()),
           get_option('b_sanitize') == 'none' ? [] : '-DSANITIZED'],
  include_directories: test_include,
  dependencies: soak_headers,
  # The time goes to the library and the scene model, and this compiles far faster so.
  override_options: ['optimization=0'])

soak_libraries = {'soak': [weft_static, invariants_standard]}
if weft_tiny_dep.found()
  soak_libraries += {'soak_tiny': [weft_tiny, invariants_tiny]}
endif
soak_programs = []
foreach name, libraries : soak_libraries
  soak_programs += executable(name,
    link_whole: [soak, libraries[0]],
    link_with: [scene_model, libraries[1], support],
    export_dynamic: true,
    dependencies: weft_link_deps)
  test(name, soak_programs[-1], args: ['--seed', '1', '--rounds', '4'], depends: soak_plugins, env: test_env,
    timeout: 300)
endforeach
alias_target('soak-programs', soak_programs, soak_plugins)
