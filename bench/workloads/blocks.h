// The `allocator` workload. The trial's handles are the blocks, one for each entity.
// The loops are inline so that an allocator's functions become direct calls.
#ifndef BENCH_BLOCKS_H
#define BENCH_BLOCKS_H

#include "harness/case.h"

enum { BENCH_BLOCK_SIZE = 64 };

/// Allocates every block and writes to it, as its user would.
static inline void bench_blocks_allocate(bench_trial *trial, void *(*allocate)(void *allocator)) {
    void *allocator = trial->state;
    uint32_t **blocks = trial->handles;
    size_t count = trial->inputs->entities;
    for (size_t i = 0; i < count; i++) {
        uint32_t *block = allocate(allocator);
        *block = (uint32_t)i;
        blocks[i] = block;
    }
}

/// Frees every block, in random order.
static inline void bench_blocks_free(bench_trial *trial, void (*release)(void *allocator, void *block)) {
    void *allocator = trial->state;
    uint32_t **blocks = trial->handles;
    bench_indices order = trial->inputs->shuffled;
    for (size_t i = 0; i < order.count; i++) {
        release(allocator, blocks[order.items[i]]);
    }
}

static inline uint64_t bench_blocks_checksum(bench_trial *trial) {
    uint32_t **blocks = trial->handles;
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        checksum += bench_hash(i, 0, blocks[i], sizeof *blocks[i]);
    }
    return checksum;
}

#endif
