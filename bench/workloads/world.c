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

void bench_world_close(bench_trial *trial) {
    trial->store->close(bench_world_of(trial));
    free(trial->state);
}

void *bench_world_of(const bench_trial *trial) {
    return ((const open_world *)trial->state)->world;
}
