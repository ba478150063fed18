#include "harness/heap.h"

#include "harness/support.h"

#include <stdlib.h>

void bench_heap_settle(void) {
    // A request too large for the small bins is what makes glibc merge them.
    void *volatile block = malloc(64 * 1024);
    free(block);
}

#ifdef BENCH_HAVE_MALLINFO2

#include <malloc.h>
#include <pthread.h>

enum { CACHED_SIZE_STEP = 16, LARGEST_CACHED_SIZE = 1032, BLOCKS_TO_FILL_A_CACHE = 32 };
enum { DEFAULT_TRIM_THRESHOLD = 128 * 1024, DEFAULT_MMAP_MAX = 65536 };

typedef struct call {
    void (*function)(void *context);
    void *context;
} call;

void bench_heap_keep_warm(void) {
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
}

static void *make_call(void *argument) {
    const call *c = argument;
    c->function(c->context);
    return NULL;
}

// The main thread's arena is full of free memory by now, but another thread gets an arena of its own.
void bench_heap_run_cold(void (*function)(void *context), void *context) {
    mallopt(M_TRIM_THRESHOLD, DEFAULT_TRIM_THRESHOLD);
    mallopt(M_MMAP_MAX, DEFAULT_MMAP_MAX);
    malloc_trim(0);
    pthread_t thread;
    call c = {function, context};
    if (pthread_create(&thread, NULL, make_call, &c) != 0) {
        bench_fail("cannot start a thread");
    }
    pthread_join(thread, NULL);
    bench_heap_keep_warm();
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

void bench_heap_run_cold(void (*function)(void *context), void *context) {
    function(context);
}

bool bench_heap_is_measurable(void) {
    return false;
}

size_t bench_heap_in_use(void) {
    return 0;
}

#endif
