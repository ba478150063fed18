// Steps for any workload whose trial holds a bench_store's world.
#ifndef BENCH_WORLD_H
#define BENCH_WORLD_H

#include "harness/case.h"
#include "workloads/store.h"

/// Opens an empty world. It fills in what the trial knows, and adds the `common` components to the others.
void bench_world_open(bench_trial *trial, bench_plan plan);

/// Hashes every component of every entity.
uint64_t bench_world_checksum(bench_trial *trial);

void bench_world_close(bench_trial *trial);

/// The library's own world.
void *bench_world_of(const bench_trial *trial);

#endif
