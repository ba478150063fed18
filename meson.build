project('weft', 'c',
  version: run_command('tools/version.py', 'include/weft/base.h', check: true).stdout().strip(),
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'buildtype=release', 'b_ndebug=if-release'])

weft_include = include_directories('include')

if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

subdir('src')

if weft_installs
  install_subdir('include/weft', install_dir: get_option('includedir'))
  subdir('tools/package')
endif

# The benchmark runs the battle too.
if get_option('examples').allowed() or get_option('benchmarks').allowed()
  subdir('examples/battle/game')
endif

if get_option('examples').allowed()
  subdir('examples')
endif

criterion_dep = dependency('criterion', required: get_option('tests'))
if get_option('fuzzers')
  subdir('tests/fuzz')
elif get_option('portable_tests')
  subdir('tests')
elif criterion_dep.found() and add_languages('cpp', native: false, required: get_option('tests'))
  subdir('tests')
endif

benchmark_dep = dependency('benchmark', required: get_option('benchmarks'))
if benchmark_dep.found() and add_languages('cpp', native: false, required: get_option('benchmarks'))
  subdir('bench')
endif
