// flecs' cases for `observers`: an observer, and the on_set hook that its manual calls much more efficient.
#include "peers/flecs_store.h"
#include "workloads/world.h"

static void read_positions(ecs_iter_t *it) {
    const bench_vec3 *positions = ecs_field(it, bench_vec3, 0);
    for (int32_t i = 0; i < it->count; i++) {
        *(uint64_t *)it->ctx += bench_read(&positions[i]);
    }
}

static void build_with_observer(bench_trial *trial) {
    bench_world_build_movers(trial);
    const flecs_world *w = bench_world_of(trial);
    ecs_observer_desc_t observer = {
        .query.terms = {{.id = w->ids[BENCH_POSITION]}},
        .events = {EcsOnSet},
        .callback = read_positions,
        .ctx = &trial->sum,
    };
    ecs_observer_init(w->ecs, &observer);
}

// A hook must be there before any entity has the component.
static void build_with_hook(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER});
    const flecs_world *w = bench_world_of(trial);
    ecs_set_hooks_id(w->ecs, w->ids[BENCH_POSITION], &(ecs_type_hooks_t){.on_set = read_positions, .ctx = &trial->sum});
    bench_world_fill(trial, BENCH_MOVER);
}

static void set_observed(bench_trial *trial) {
    const flecs_world w = *(flecs_world *)bench_world_of(trial);
    for (size_t i = 0; i < w.inputs->entities; i++) {
        ecs_set_id(w.ecs, w.entities[i], w.ids[BENCH_POSITION], sizeof(bench_vec3), &w.inputs->velocities[i]);
    }
}

static const bench_steps observer = {build_with_observer, set_observed, bench_world_checksum, bench_world_close};
static const bench_steps hook = {build_with_hook, set_observed, bench_world_checksum, bench_world_close};

const bench_case bench_flecs_observer_cases[] = {
    {"observers", "flecs", .store = &bench_flecs_store, .steps = &observer},
    {"observers", "flecs", "hook", .store = &bench_flecs_store, .steps = &hook},
    {0},
};
