weft_sources = files(
  'base/arena.c',
  'base/error.c',
  'base/freelist.c',
  'base/hash.c',
  'base/heap.c',
  'base/keymap.c',
  'base/output.c',
  'base/platform.c',
  'base/sort.c',
  'base/thread.c',
  'reflect/path.c',
  'reflect/scalar.c',
  'reflect/types.c',
  'reflect/value.c',
  'store/column.c',
  'store/compact.c',
  'store/index.c',
  'store/marks.c',
  'store/page.c',
  'store/placement.c',
  'store/store.c',
  'world/buffer.c',
  'world/component.c',
  'world/entity.c',
  'world/events.c',
  'world/flush.c',
  'world/hash.c',
  'world/iter.c',
  'world/loop.c',
  'world/match.c',
  'world/memory.c',
  'world/mutate.c',
  'world/observer.c',
  'world/pass.c',
  'world/query.c',
  'world/queue.c',
  'world/read.c',
  'world/record.c',
  'world/reflection.c',
  'world/report.c',
  'world/spawn.c',
  'world/watch.c',
  'world/world.c',
  'schedule/audit.c',
  'schedule/clock.c',
  'schedule/crew.c',
  'schedule/dot.c',
  'schedule/module.c',
  'schedule/order.c',
  'schedule/phases.c',
  'schedule/plan.c',
  'schedule/pool.c',
  'schedule/profile.c',
  'schedule/reduce.c',
  'schedule/run.c',
  'schedule/schedule.c',
  'schedule/stage.c',
  'schedule/systems.c',
  'schedule/task.c',
)

weft_private_include = include_directories('.')
weft_link_deps = [dependency('threads')]
weft_c_args = meson.get_compiler('c').get_supported_arguments(
  '-Wshadow', '-Wconversion', '-Wmissing-prototypes', '-Wcast-align', '-fno-semantic-interposition')

weft_library_options = {
  'include_directories': [weft_include, weft_private_include],
  'dependencies': weft_link_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': not meson.is_subproject(),
}
weft_static = static_library('weft', weft_sources, c_args: weft_c_args, pic: true, kwargs: weft_library_options)
weft_shared = shared_library('weft', weft_sources, c_args: weft_c_args + ['-DWEFT_BUILD_SHARED'],
  version: meson.project_version(), kwargs: weft_library_options)

weft_dep = declare_dependency(link_with: weft_static, include_directories: weft_include, dependencies: weft_link_deps)
meson.override_dependency('weft', weft_dep)
