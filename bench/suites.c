// Every list of cases. They run, and are printed, in this order.
#include "harness/case.h"

extern const bench_case bench_weft_cases[];
extern const bench_case bench_weft_type_cases[];
extern const bench_case bench_weft_freelist_cases[];
extern const bench_case bench_weft_snapshot_cases[];
extern const bench_case bench_memcpy_snapshot_cases[];
extern const bench_case bench_weft_system_cases[];
extern const bench_case bench_weft_reacting_cases[];
extern const bench_case bench_weft_particle_cases[];
extern const bench_case bench_weft_scene_cases[];
extern const bench_case bench_weft_saving_cases[];
extern const bench_case bench_weft_embedding_cases[];
extern const bench_case bench_weft_reload_cases[];
extern const bench_case bench_weft_battle_cases[];
extern const bench_case bench_flecs_cases[];
extern const bench_case bench_flecs_json_cases[];
extern const bench_case bench_flecs_type_cases[];
extern const bench_case bench_flecs_system_cases[];
extern const bench_case bench_flecs_observer_cases[];
extern const bench_case bench_flecs_scene_cases[];
extern const bench_case bench_entt_cases[];
extern const bench_case bench_pico_ecs_cases[];
extern const bench_case bench_malloc_cases[];
extern const bench_case bench_memcpy_load_cases[];
extern const bench_case bench_plain_cases[];
extern const bench_case bench_bare_array_cases[];

const bench_suite bench_suites[] = {
    {BENCH_SUBJECT, bench_weft_cases},
    {BENCH_SUBJECT, bench_weft_type_cases},
    {BENCH_SUBJECT, bench_weft_freelist_cases},
    {BENCH_SUBJECT, bench_weft_snapshot_cases},
    {BENCH_SUBJECT, bench_weft_system_cases},
    {BENCH_SUBJECT, bench_weft_reacting_cases},
    {BENCH_SUBJECT, bench_weft_particle_cases},
    {BENCH_SUBJECT, bench_weft_scene_cases},
    {BENCH_SUBJECT, bench_weft_saving_cases},
    {BENCH_SUBJECT, bench_weft_embedding_cases},
#ifdef RELOAD_FOLDER
    {BENCH_SUBJECT, bench_weft_reload_cases},
#else
    {"reloading, which needs the loader", NULL},
#endif
#ifdef BATTLE_ASSETS
    {BENCH_SUBJECT, bench_weft_battle_cases},
#else
    {"the battle, which needs cglm", NULL},
#endif
#ifdef BENCH_HAVE_FLECS
    {"flecs", bench_flecs_cases},
    {"flecs", bench_flecs_type_cases},
    {"flecs", bench_flecs_system_cases},
    {"flecs", bench_flecs_observer_cases},
    {"flecs", bench_flecs_scene_cases},
    {"flecs", bench_flecs_json_cases},
#else
    {"flecs", NULL},
#endif
#ifdef BENCH_HAVE_ENTT
    {"entt", bench_entt_cases},
#else
    {"entt", NULL},
#endif
#ifdef BENCH_HAVE_PICO_ECS
    {"pico_ecs", bench_pico_ecs_cases},
#else
    {"pico_ecs", NULL},
#endif
    {"memcpy", bench_memcpy_snapshot_cases},
    {"malloc", bench_malloc_cases},
    {"memcpy", bench_memcpy_load_cases},
    {"plain", bench_plain_cases},
    {"bare-array", bench_bare_array_cases},
    {0},
};
