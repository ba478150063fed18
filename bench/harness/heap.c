#include "harness/heap.h"

#include <stdlib.h>

void bench_heap_settle(void) {
    // A request too large for the small bins is what makes glibc merge them.
    void *volatile block = malloc(64 * 1024);
    free(block);
}

#ifdef BENCH_HAVE_MALLINFO2

#include <malloc.h>

enum { CACHED_SIZE_STEP = 16, LARGEST_CACHED_SIZE = 1032, BLOCKS_TO_FILL_A_CACHE = 32 };

void bench_heap_keep_warm(void) {
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
}

bool bench_heap_is_measurable(void) {
    return true;
}

// glibc counts the free blocks in a thread's cache as in use. With the cache full at every reading, they cancel out.
static void fill_thread_cache(void) {
    for (size_t size = 8; size <= LARGEST_CACHED_SIZE; size += CACHED_SIZE_STEP) {
        void *volatile blocks[BLOCKS_TO_FILL_A_CACHE];
        for (size_t i = 0; i < BLOCKS_TO_FILL_A_CACHE; i++) {
            blocks[i] = malloc(size);
        }
        for (size_t i = 0; i < BLOCKS_TO_FILL_A_CACHE; i++) {
            free(blocks[i]);
        }
    }
}

size_t bench_heap_in_use(void) {
    fill_thread_cache();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

#else

void bench_heap_keep_warm(void) {
}

bool bench_heap_is_measurable(void) {
    return false;
}

size_t bench_heap_in_use(void) {
    return 0;
}

#endif
