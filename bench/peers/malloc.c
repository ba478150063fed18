#include "workloads/blocks.h"

#include <stdlib.h>

static void *allocate(void *allocator) {
    (void)allocator;
    return malloc(BENCH_BLOCK_SIZE);
}

static void release(void *allocator, void *block) {
    (void)allocator;
    free(block);
}

static void allocate_all(bench_trial *trial) {
    bench_blocks_allocate(trial, allocate);
}

static void free_all(bench_trial *trial) {
    bench_blocks_free(trial, release);
}

static void recycle_all(bench_trial *trial) {
    free_all(trial);
    allocate_all(trial);
}

static const bench_steps steps = {allocate_all, recycle_all, bench_blocks_checksum, free_all};

const bench_case bench_malloc_cases[] = {
    {"allocator", "malloc", .steps = &steps},
    {0},
};
