cpp_compiler = meson.get_compiler('cpp')

# The example and the benchmark show what the optimiser makes of the templates.
test('cpp',
  executable('cpp_test', 'functions_test.cpp', 'owners_test.cpp', 'shared.c', 'values_test.cpp',
    cpp_args: cpp_compiler.get_supported_arguments('-Wconversion', '-Wshadow'),
    include_directories: test_include,
    override_options: ['optimization=0'],
    link_with: [fixture, invariants_standard, support],
    dependencies: [weft_dep, criterion_dep, threads_dep]),
  env: test_env,
  workdir: meson.current_build_dir())

test('cpp_misuse', find_program('misuse.sh'),
  args: [meson.project_source_root(), cpp_compiler.cmd_array(), cpp_compiler.get_supported_arguments('-ferror-limit=0')],
  suite: 'tooling')
