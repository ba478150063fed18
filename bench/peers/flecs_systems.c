// flecs' cases for `idle-systems` and `commands`, with only the modules that they need imported into ecs_mini.
#include "peers/flecs_store.h"
#include "workloads/idle.h"
#include "workloads/world.h"

static void move_callback(ecs_iter_t *it) {
    move_table(ecs_field(it, bench_vec3, 0), ecs_field(it, bench_vec3, 1), it->count, it->delta_time);
}

static void move_run(ecs_iter_t *it) {
    while (ecs_query_next(it)) {
        move_callback(it);
    }
}

TARGET_AVX2 static void move_run_avx2(ecs_iter_t *it) {
    move_run(it);
}

/// Give either function: `callback` is called for each table, and `run` once, to iterate by itself.
static void build_idle(bench_trial *trial, ecs_iter_action_t callback, ecs_run_action_t run) {
    bench_world_build_movers(trial);
    const flecs_world *w = bench_world_of(trial);
    ECS_IMPORT(w->ecs, FlecsPipeline);
    ecs_entity_t tags[BENCH_SYSTEM_COUNT];
    for (int number = 0; number < BENCH_SYSTEM_COUNT; number++) {
        tags[number] = register_component(w->ecs, 0, STORAGE_TABLE);
        ecs_system_desc_t system = {
            .phase = EcsOnUpdate,
            .query.terms = {{.id = w->ids[BENCH_POSITION]},
                            {.id = w->ids[BENCH_VELOCITY], .inout = EcsIn},
                            {.id = tags[number]}},
            .query.cache_kind = EcsQueryCacheAuto,
            .callback = callback,
            .run = run,
        };
        ecs_system_init(w->ecs, &system);
    }
    for (size_t i = 0; i < w->inputs->entities; i++) {
        ecs_add_id(w->ecs, w->entities[i], tags[bench_system_of(w->inputs, i)]);
    }
}

static void build_with_callback(bench_trial *trial) {
    build_idle(trial, move_callback, NULL);
}

static void build_with_run(bench_trial *trial) {
    build_idle(trial, NULL, move_run);
}

static void build_with_avx2(bench_trial *trial) {
    build_idle(trial, NULL, HAS_AVX2() ? move_run_avx2 : move_run);
}

static void run_frames(bench_trial *trial) {
    const flecs_world *w = bench_world_of(trial);
    for (int frame = 0; frame < BENCH_TIMED_FRAMES; frame++) {
        ecs_progress(w->ecs, BENCH_DT);
    }
}

static void record_adds(ecs_iter_t *it) {
    const ecs_entity_t toggled = *(const ecs_entity_t *)it->ctx;
    const bench_vec3 *positions = ecs_field(it, bench_vec3, 0);
    for (int32_t i = 0; i < it->count; i++) {
        uint32_t value = bench_float_bits(positions[i].x);
        ecs_set_id(it->world, it->entities[i], toggled, sizeof value, &value);
    }
}

static void record_removes(ecs_iter_t *it) {
    const ecs_entity_t toggled = *(const ecs_entity_t *)it->ctx;
    for (int32_t i = 0; i < it->count; i++) {
        ecs_remove_id(it->world, it->entities[i], toggled);
    }
}

static ecs_entity_t add_recorder(flecs_world *w, ecs_iter_action_t callback) {
    ecs_system_desc_t system = {
        .query.terms = {{.id = w->ids[BENCH_POSITION], .inout = EcsIn}},
        .query.cache_kind = EcsQueryCacheAuto,
        .callback = callback,
        .ctx = &w->ids[BENCH_TOGGLED],
    };
    return ecs_system_init(w->ecs, &system);
}

static void build_recorders(bench_trial *trial) {
    bench_world_build_wide(trial, false);
    flecs_world *w = bench_world_of(trial);
    ECS_IMPORT(w->ecs, FlecsSystem);
    w->record_adds = add_recorder(w, record_adds);
    w->record_removes = add_recorder(w, record_removes);
}

// ecs_run defers what the system does, and applies it before it returns.
static void add_by_commands(bench_trial *trial) {
    const flecs_world *w = bench_world_of(trial);
    ecs_run(w->ecs, w->record_adds, BENCH_DT, NULL);
}

static void toggle_by_commands(bench_trial *trial) {
    add_by_commands(trial);
    const flecs_world *w = bench_world_of(trial);
    ecs_run(w->ecs, w->record_removes, BENCH_DT, NULL);
}

static uint64_t toggle_checksum(bench_trial *trial) {
    return bench_world_toggle_checksum(trial, add_by_commands);
}

static const bench_steps idle = {build_with_callback, run_frames, bench_world_checksum, bench_world_close};
static const bench_steps idle_run = {build_with_run, run_frames, bench_world_checksum, bench_world_close};
static const bench_steps idle_avx2 = {build_with_avx2, run_frames, bench_world_checksum, bench_world_close};
static const bench_steps commands = {build_recorders, toggle_by_commands, toggle_checksum, bench_world_close};

const bench_case bench_flecs_system_cases[] = {
    {"idle-systems", "flecs", .store = &bench_flecs_store, .steps = &idle},
    {"idle-systems", "flecs", "run", .store = &bench_flecs_store, .steps = &idle_run},
    {"idle-systems", "flecs", "run-avx2", .store = &bench_flecs_store, .steps = &idle_avx2},
    {"commands", "flecs", .store = &bench_flecs_store, .steps = &commands, .setting = STORAGE_TABLE},
    {"commands", "flecs", "sparse", .store = &bench_flecs_store, .steps = &commands, .setting = STORAGE_SPARSE},
    {"commands", "flecs", "dont-fragment", .store = &bench_flecs_store, .steps = &commands,
     .setting = STORAGE_DONT_FRAGMENT},
    {0},
};
