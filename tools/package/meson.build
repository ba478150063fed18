# What lets pkg-config and CMake find an installed Weft, wherever its tree is moved.
fs = import('fs')
libdir = get_option('prefix') / get_option('libdir')

# Meson has no function for this before 1.3.
from_libdir = {}
foreach name : ['includedir', 'bindir']
  from = libdir.split('/')
  to = (get_option('prefix') / get_option(name)).split('/')
  shared = 0
  foreach part : from
    if shared == to.length() or part != to[shared]
      break
    endif
    shared += 1
  endforeach
  path = '.'
  foreach i : range(shared, from.length())
    path = path / '..'
  endforeach
  foreach i : range(shared, to.length())
    path = path / to[i]
  endforeach
  from_libdir += {name: path}
endforeach

system_libraries = []
if not on_windows
  system_libraries += get_option('threads') ? ['-pthread'] : []
  system_libraries += get_option('loader') and host_machine.system() == 'linux' ? ['-ldl'] : []
endif

configure_file(input: 'weft.pc.in', output: 'weft.pc', install_dir: get_option('libdir') / 'pkgconfig',
  configuration: {
    'weft_version': meson.project_version(),
    'weft_pc_to_include': '..' / from_libdir['includedir'],
    'weft_pc_flags': ' '.join(weft_feature_args),
    'weft_pc_libraries': ' '.join(system_libraries),
  })

shared_file = weft_can_share ? fs.name(weft_shared.full_path()) : ''
package_dir = get_option('libdir') / 'cmake/weft'
configure_file(input: 'weftTargets.cmake.in', output: 'weftTargets.cmake', format: 'cmake@', install_dir: package_dir,
  configuration: {
    'lib_to_include': from_libdir['includedir'],
    'definitions': ';'.join(weft_feature_args).replace('-D', ''),
    'system_libraries': ';'.join(system_libraries),
    'static_library': fs.name(weft_static.full_path()),
    'shared_library': on_windows ? from_libdir['bindir'] / shared_file : shared_file,
    'import_library': meson.get_compiler('c').get_argument_syntax() == 'msvc' ? 'weft.lib' : 'libweft.dll.a',
  })
# Meson's own module for this file needs CMake to be installed.
configure_file(input: 'weftConfigVersion.cmake.in', output: 'weftConfigVersion.cmake', format: 'cmake@',
  install_dir: package_dir,
  configuration: {'weft_version': meson.project_version(), 'pointer_size': meson.get_compiler('c').sizeof('void *')})
install_data('weftConfig.cmake', install_dir: package_dir)
