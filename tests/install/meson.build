arguments = [source_root, c_compiler, cpp_compiler]
foreach installer : ['meson', 'cmake']
  test('installed_by_' + installer, find_program('installed.sh'), args: [arguments, installer], kwargs: tooling)
endforeach
foreach name : ['subproject', 'fetch_content', 'two_files', 'guest_can_fail']
  test(name, find_program(name + '.sh'), args: arguments, kwargs: tooling)
endforeach
if host_machine.system() == 'linux' and host_machine.cpu_family() == 'x86_64'
  test('abi_can_fail', find_program('abi_can_fail.sh'), args: arguments, kwargs: tooling)
endif

# These two use this build's own libraries, to which instruments would add data and dependencies.
if get_option('b_sanitize') == 'none' and not get_option('b_coverage') and not get_option('b_lto')
  test('guest', find_program('guest.sh'), args: [weft_static, weft_shared], kwargs: tooling)
  if weft_feature_args == [] and not get_option('amalgamated')
    test('features', find_program('features.sh'), args: [arguments, weft_static], kwargs: tooling)
  endif
endif
