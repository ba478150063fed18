if add_languages('cpp', native: false, required: get_option('examples'))
  source = files('convoy.cpp')
  convoy = executable('convoy', source,
    cpp_args: meson.get_compiler('cpp').get_supported_arguments('-Wconversion', '-Wshadow'),
    override_options: ['cpp_eh=none', 'cpp_rtti=false'],
    dependencies: weft_dep)
  test('convoy', check_output, args: [convoy, source], suite: 'examples')
endif
