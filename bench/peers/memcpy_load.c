// The rival of `binary-load`: the same component bytes, copied in one piece to memory that is allocated for them.
#include "workloads/scenes.h"

#include <stdlib.h>

typedef struct copy_state {
    char *saved, *loaded;
    size_t size;
} copy_state;

static void save_columns(bench_trial *trial) {
    copy_state *state = trial->state = bench_allocate(1, sizeof *state);
    const size_t count = trial->inputs->entities;
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        state->size += count * bench_component_size(component);
    }
    char *at = state->saved = bench_allocate(state->size, 1);
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        for (size_t i = 0; i < count; i++, at += bench_component_size(component)) {
            memcpy(at, bench_initial_value(trial->inputs, i, component), bench_component_size(component));
        }
    }
}

static void copy_columns(bench_trial *trial) {
    copy_state *state = trial->state;
    state->loaded = malloc(state->size);
    if (!state->loaded) {
        bench_fail("out of memory");
    }
    memcpy(state->loaded, state->saved, state->size);
}

static uint64_t copied_checksum(bench_trial *trial) {
    const char *at = ((const copy_state *)trial->state)->loaded;
    uint64_t checksum = trial->inputs->entities;
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        for (size_t i = 0; i < trial->inputs->entities; i++, at += bench_component_size(component)) {
            checksum += bench_scene_hash(component, at);
        }
    }
    return checksum;
}

static void free_columns(bench_trial *trial) {
    copy_state *state = trial->state;
    free(state->saved);
    free(state->loaded);
    free(state);
}

static const bench_steps binary_load = {save_columns, copy_columns, copied_checksum, free_columns};

const bench_case bench_memcpy_load_cases[] = {
    {"binary-load", "memcpy", .steps = &binary_load},
    {0},
};
