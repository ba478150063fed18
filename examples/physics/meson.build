physics_dep = declare_dependency(
  link_with: static_library('physics', 'bodies.c', 'contacts.c', 'physics.c', dependencies: [transform_dep, cglm_dep, ode_dep]),
  dependencies: transform_dep)
