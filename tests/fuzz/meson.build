# With the option `fuzzers` these are libFuzzer programs. Otherwise each is a test that runs its seeds.
fuzzing = get_option('fuzzers')
fuzz_support = static_library('fuzz_support',
  'fuzz.c', '../support/heap.c', '../support/invariants.c', '../support/invariants_scene.c',
  '../support/sample.c',
  c_args: fuzzing ? ['-DFUZZ_WITH_LIBFUZZER', '-fno-sanitize=fuzzer-no-link'] : [],
  include_directories: [weft_include, weft_private_include, include_directories('../support')])

foreach name, sources : {
  'binary': ['binary.c', 'scene.c', '../support/mend.c'],
  'delta': ['delta.c'],
  'json': ['json.c', 'scene.c'],
  'query-text': ['query_text.c'],
}
  program = executable('fuzz-' + name, sources,
    include_directories: [weft_private_include, include_directories('../support')],
    link_whole: fuzz_support,
    link_args: fuzzing ? ['-fsanitize=fuzzer'] : [],
    dependencies: weft_dep)
  if not fuzzing
    test('fuzz-' + name, program, env: test_env, timeout: 300)
  endif
endforeach
