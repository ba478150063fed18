bench_cc = meson.get_compiler('c')

bench_sources = files(
  'harness/heap.c',
  'harness/json.c',
  'harness/measure.c',
  'harness/options.c',
  'harness/ratio.c',
  'harness/report.c',
  'harness/shim.cpp',
  'harness/stall.c',
  'harness/support.c',
  'main.c',
  'peers/bare_array.c',
  'peers/malloc.c',
  'peers/memcpy_load.c',
  'peers/memcpy_snapshot.c',
  'peers/plain.c',
  'rows.c',
  'suites.c',
  'weft/cpp_calls.cpp',
  'weft/embedding.c',
  'weft/freelist.c',
  'weft/particles.c',
  'weft/reacting.c',
  'weft/scene.c',
  'weft/saving.c',
  'weft/snapshots.c',
  'weft/store.c',
  'weft/systems.c',
  'weft/types.c',
  'workloads/core.c',
  'workloads/inputs.c',
  'workloads/scene.c',
  'workloads/world.c',
)
bench_deps = [weft_dep, benchmark_dep, dependency('threads')]
bench_c_args = ['-D_POSIX_C_SOURCE=200809L']

if bench_cc.has_function('mallinfo2', prefix: '#include <malloc.h>')
  bench_c_args += '-DBENCH_HAVE_MALLINFO2'
endif

bench_cglm = dependency('cglm', required: false, include_type: 'system')
if bench_cglm.found()
  bench_sources += [battle_sources, files('../examples/render/transform.c', 'weft/battle.c')]
  bench_deps += [bench_cglm, bench_cc.find_library('m', required: false),
    declare_dependency(include_directories: '../examples')]
  bench_c_args += '-DBATTLE_ASSETS="@0@"'.format(battle_assets)
endif

# The plugins find Weft in the program, which exports it.
if get_option('loader') and get_option('files')
  foreach build, args : {'first': [], 'second': ['-DSECOND_BUILD']}
    shared_module('reload_' + build, 'weft/reload_plugin.c', name_prefix: '', name_suffix: 'plugin', c_args: args,
      include_directories: weft_include, gnu_symbol_visibility: 'hidden')
  endforeach
  bench_sources += files('weft/reload.c')
  bench_c_args += '-DRELOAD_FOLDER="@0@"'.format(meson.current_build_dir())
endif

# Peers are measured if they are installed, and never fetched or built.
bench_flecs = dependency('flecs', version: '>=4.1', required: false, allow_fallback: false, include_type: 'system')
if bench_flecs.found()
  bench_sources += files('peers/flecs_observers.c', 'peers/flecs_scene.c', 'peers/flecs_store.c',
    'peers/flecs_systems.c', 'peers/flecs_types.c')
  bench_sources += files('peers/flecs_json.c')
  bench_deps += bench_flecs
  bench_c_args += '-DBENCH_HAVE_FLECS'
endif

bench_entt = dependency('entt', version: '>=3.16', required: false, allow_fallback: false, include_type: 'system')
if bench_entt.found()
  bench_sources += files('peers/entt.cpp')
  bench_deps += bench_entt
  bench_c_args += '-DBENCH_HAVE_ENTT'
endif

# pico_ecs is one header with no version number. Releases before 3.3 lack ecs_set.
if bench_cc.has_header_symbol('pico_ecs.h', 'ecs_set')
  bench_sources += files('peers/pico_ecs.c')
  bench_c_args += '-DBENCH_HAVE_PICO_ECS'
endif

weft_bench = executable('weft-bench', bench_sources, c_args: bench_c_args, dependencies: bench_deps,
  export_dynamic: true)
