# Only entities.cpp and hierarchy.cpp go through whole scenes, so only they are worth the optimiser's time.
editor_dependencies = [project_dep, imgui_dep, sdl2_dep, epoxy_dep, cglm_dep]
editor = executable('weft-editor',
  'main.cpp', 'window.cpp', 'widgets.cpp', 'ui_map.cpp', 'history.cpp', 'commands.cpp', 'clipboard.cpp',
  'layout.cpp', 'menus.cpp', 'dialogs.cpp',
  'console.cpp', 'files.cpp', 'systems.cpp', 'viewport.cpp', 'gizmo.cpp',
  'inspector.cpp', 'fields.cpp', 'field_widgets.cpp', 'pickers.cpp',
  link_with: static_library('editor_tree', 'entities.cpp', 'hierarchy.cpp', dependencies: editor_dependencies,
    build_by_default: false),
  cpp_args: get_option('b_sanitize').contains('address') ? ['-DRENDER_KEEP_DRIVER'] : [],
  override_options: ['optimization=0'],
  # Its test runs in the release build, so a build with sanitizers makes it only when it is named.
  build_by_default: get_option('b_sanitize') == 'none',
  dependencies: editor_dependencies)
