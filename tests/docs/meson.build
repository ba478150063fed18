# The manual's programs use every feature.
if weft_feature_args.length() == 0
  sanitize = get_option('b_sanitize') == 'none' ? '' : ' -fsanitize=' + get_option('b_sanitize')
  docs_args = [source_root, weft_shared, c_compiler + sanitize, cpp_compiler + sanitize]
  test('docs', find_program('../../tools/check_docs.py'), args: docs_args, env: test_env, kwargs: tooling)
  test('docs_can_fail', find_program('can_fail.sh'), args: docs_args, kwargs: tooling)
endif
test('docs_limits', find_program('limits.sh'), args: source_root, kwargs: tooling)
