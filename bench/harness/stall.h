// The longest single call among millions, apart from the pauses that the machine adds.
#ifndef BENCH_STALL_H
#define BENCH_STALL_H

#include "harness/case.h"

/// For each block of a few calls, its shortest time so far. A library stalls at the same call in every repetition, and
/// the machine does not.
typedef struct bench_stalls {
    float *nanoseconds;
    size_t count;
} bench_stalls;

bench_stalls bench_stalls_make(size_t entities);
void bench_stalls_free(bench_stalls *stalls);

/// Calls `run` for one block of the entities after another. Returns the greatest of the blocks' shortest times.
double bench_stalls_time(bench_stalls *stalls, bench_trial *trial, void (*run)(bench_trial *trial));

#endif
