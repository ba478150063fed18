#include "harness/stall.h"

#include "harness/support.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

// Reading the clock costs as much as several calls.
enum { CALLS_PER_BLOCK = 16 };

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

bench_stalls bench_stalls_make(size_t entities) {
    const size_t count = (entities + CALLS_PER_BLOCK - 1) / CALLS_PER_BLOCK;
    bench_stalls stalls = {bench_allocate(count, sizeof(float)), count};
    for (size_t block = 0; block < count; block++) {
        stalls.nanoseconds[block] = INFINITY;
    }
    return stalls;
}

void bench_stalls_free(bench_stalls *stalls) {
    free(stalls->nanoseconds);
}

double bench_stalls_time(bench_stalls *stalls, bench_trial *trial, void (*run)(bench_trial *trial)) {
    const bench_indices all = trial->inputs->ascending;
    float longest = 0;
    int64_t start = now();
    for (size_t block = 0; block < stalls->count; block++) {
        const size_t first = block * CALLS_PER_BLOCK, left = all.count - first;
        trial->block = (bench_indices){all.items + first, left < CALLS_PER_BLOCK ? left : CALLS_PER_BLOCK};
        run(trial);
        const int64_t end = now();
        const float elapsed = (float)(end - start);
        float *shortest = &stalls->nanoseconds[block];
        *shortest = elapsed < *shortest ? elapsed : *shortest;
        longest = *shortest > longest ? *shortest : longest;
        start = end;
    }
    return longest;
}
