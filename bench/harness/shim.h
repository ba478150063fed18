// The way from C to Google Benchmark.
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stddef.h>

typedef struct bench_timing {
    const char *name;
    size_t iterations;
    /// An iteration calls these in order, and only `timed` is on the clock.
    void (*before)(void *context);
    void (*timed)(void *context);
    void (*after)(void *context);
    void *context;
} bench_timing;

/// Runs the iterations now and returns the mean nanoseconds of one.
double bench_time(const bench_timing *timing);

#endif
