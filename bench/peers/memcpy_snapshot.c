// The rival of `snapshot` and `restore`: the same component bytes, copied in one piece to memory that has been used.
#include "harness/case.h"
#include "harness/support.h"

#include <stdlib.h>

typedef struct block_pair {
    char *from, *to;
    size_t size;
} block_pair;

static void fill_blocks(bench_trial *trial) {
    block_pair *pair = trial->state = bench_allocate(1, sizeof *pair);
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        pair->size += trial->inputs->entities * bench_component_size(component);
    }
    pair->to = memset(bench_allocate(pair->size, 1), 1, pair->size);
    char *at = pair->from = bench_allocate(pair->size, 1);
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        const size_t size = bench_component_size(component);
        for (size_t i = 0; i < trial->inputs->entities; i++) {
            memcpy(at + i * size, bench_initial_value(trial->inputs, i, component), size);
        }
        at += trial->inputs->entities * size;
    }
}

static void copy_block(bench_trial *trial) {
    const block_pair *pair = trial->state;
    memcpy(pair->to, pair->from, pair->size);
}

static uint64_t hash_copy(bench_trial *trial) {
    const char *at = ((const block_pair *)trial->state)->to;
    uint64_t checksum = 0;
    for (int component = 0; component < BENCH_TOGGLED; component++) {
        for (size_t i = 0, size = bench_component_size(component); i < trial->inputs->entities; i++, at += size) {
            checksum += bench_hash(i, component, at, size);
        }
    }
    return checksum;
}

static void free_blocks(bench_trial *trial) {
    free(((block_pair *)trial->state)->from);
    free(((block_pair *)trial->state)->to);
    free(trial->state);
}

static const bench_steps steps = {fill_blocks, copy_block, hash_copy, free_blocks};

const bench_case bench_memcpy_snapshot_cases[] = {
    {"snapshot restore", "memcpy", .steps = &steps},
    {0},
};
