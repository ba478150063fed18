// What the machine alone adds between two sizes: the same reads and moves on two arrays, with indices for handles.
#include "harness/case.h"
#include "harness/support.h"

#include <stdlib.h>

typedef struct arrays {
    bench_vec3 *values[2];
} arrays;

static void copy_inputs(bench_trial *trial) {
    arrays *a = trial->state = bench_allocate(1, sizeof *a);
    const size_t size = trial->inputs->entities * sizeof(bench_vec3);
    a->values[BENCH_POSITION] = memcpy(bench_allocate(size, 1), trial->inputs->positions, size);
    a->values[BENCH_VELOCITY] = memcpy(bench_allocate(size, 1), trial->inputs->velocities, size);
}

static void read_shuffled(bench_trial *trial) {
    const bench_vec3 *positions = ((const arrays *)trial->state)->values[BENCH_POSITION];
    const bench_indices order = trial->inputs->shuffled;
    uint64_t sum = 0;
    for (size_t i = 0; i < order.count; i++) {
        sum += bench_read(&positions[order.items[i]]);
    }
    trial->sum += sum;
}

static void move_arrays(bench_vec3 *restrict positions, const bench_vec3 *restrict velocities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bench_move(&positions[i], &velocities[i], BENCH_DT);
    }
}

static void move(bench_trial *trial) {
    const arrays *a = trial->state;
    move_arrays(a->values[BENCH_POSITION], a->values[BENCH_VELOCITY], trial->inputs->entities);
}

static uint64_t checksum(bench_trial *trial) {
    const arrays *a = trial->state;
    uint64_t sum = 0;
    for (int component = BENCH_POSITION; component <= BENCH_VELOCITY; component++) {
        for (size_t i = 0; i < trial->inputs->entities; i++) {
            sum += bench_hash(i, component, &a->values[component][i], sizeof(bench_vec3));
        }
    }
    return sum;
}

static void free_arrays(bench_trial *trial) {
    arrays *a = trial->state;
    free(a->values[BENCH_POSITION]);
    free(a->values[BENCH_VELOCITY]);
    free(a);
}

static const bench_steps get = {copy_inputs, read_shuffled, checksum, free_arrays};
static const bench_steps dense = {copy_inputs, move, checksum, free_arrays};

const bench_case bench_bare_array_cases[] = {
    {"scale-get", "bare-array", .steps = &get},
    {"scale-dense", "bare-array", .steps = &dense},
    {0},
};
