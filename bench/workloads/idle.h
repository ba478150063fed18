// The shape of `idle-systems`. Each system moves the entities that have its own tag, and few of the tags are in use.
#ifndef BENCH_IDLE_H
#define BENCH_IDLE_H

#include "workloads/inputs.h"

enum { BENCH_SYSTEM_COUNT = 200, BENCH_BUSY_SYSTEM_COUNT = 20 };

/// The system whose tag an entity has. The busy systems are spread evenly among the idle ones, and each has one run of
/// neighbours: `kinds` is the row for entities that are mixed.
static inline size_t bench_system_of(const bench_inputs *inputs, size_t index) {
    return index * BENCH_BUSY_SYSTEM_COUNT / inputs->entities * (BENCH_SYSTEM_COUNT / BENCH_BUSY_SYSTEM_COUNT);
}

#endif
