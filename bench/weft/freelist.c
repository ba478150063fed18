#include "harness/support.h"
#include "workloads/blocks.h"

#include <weft/weft.h>

static void *allocate(void *list) {
    return weft_freelist_allocate(list);
}

static void release(void *list, void *block) {
    weft_freelist_free(list, block);
}

static void create_list(bench_trial *trial) {
    trial->state = weft_freelist_create(NULL, BENCH_BLOCK_SIZE, _Alignof(max_align_t));
    if (!trial->state) {
        bench_fail("Weft cannot create a freelist");
    }
    bench_blocks_allocate(trial, allocate);
}

static void recycle_all(bench_trial *trial) {
    bench_blocks_free(trial, release);
    bench_blocks_allocate(trial, allocate);
}

static void destroy_list(bench_trial *trial) {
    weft_freelist_destroy(trial->state);
}

static const bench_steps steps = {create_list, recycle_all, bench_blocks_checksum, destroy_list};

const bench_case bench_weft_freelist_cases[] = {
    {"allocator", BENCH_SUBJECT, .steps = &steps},
    {0},
};
