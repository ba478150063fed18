#include "workloads/world.h"

#include "harness/support.h"

#include <stdlib.h>

typedef struct open_world {
    void *world;
    bench_set components;
} open_world;

void bench_world_open(bench_trial *trial, bench_plan plan) {
    plan.inputs = trial->inputs;
    plan.handles = trial->handles;
    plan.components |= plan.common | BENCH_MOVER;
    plan.setting = trial->setting;

    open_world *opened = bench_allocate(1, sizeof *opened);
    *opened = (open_world){trial->store->open(&plan), plan.components};
    trial->state = opened;
}

void bench_world_fill(bench_trial *trial, bench_set components) {
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        trial->store->spawn_one(bench_world_of(trial), i, components);
    }
}

void bench_world_build_movers(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER});
    bench_world_fill(trial, BENCH_MOVER);
}

void bench_world_build_wide(bench_trial *trial, bool visits_toggled) {
    bench_plan plan = {.common = BENCH_WIDE, .components = BENCH_BIT(BENCH_TOGGLED), .visits_toggled = visits_toggled};
    bench_world_open(trial, plan);
    trial->store->spawn_wide(bench_world_of(trial), trial->inputs->ascending);
}

uint64_t bench_world_checksum(bench_trial *trial) {
    const open_world *opened = trial->state;
    uint64_t checksum = 0;
    for (int component = 0; component < BENCH_COMPONENT_COUNT; component++) {
        if (!bench_set_has(opened->components, component)) {
            continue;
        }
        for (size_t i = 0; i < trial->inputs->entities; i++) {
            const void *value = trial->store->find(opened->world, i, component);
            if (value) {
                checksum += bench_hash(i, component, value, bench_component_size(component));
            }
        }
    }
    return checksum;
}

uint64_t bench_world_toggle_checksum(bench_trial *trial, void (*add)(bench_trial *trial)) {
    uint64_t without = bench_world_checksum(trial);
    add(trial);
    return without + bench_world_checksum(trial);
}

void bench_world_close(bench_trial *trial) {
    trial->store->close(bench_world_of(trial));
    free(trial->state);
}

void *bench_world_of(const bench_trial *trial) {
    return ((const open_world *)trial->state)->world;
}
