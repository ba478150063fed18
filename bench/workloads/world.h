// Steps for any workload whose trial holds a bench_store's world.
#ifndef BENCH_WORLD_H
#define BENCH_WORLD_H

#include "harness/case.h"
#include "workloads/store.h"

/// Opens an empty world. It fills in what the trial knows, and adds the `common` components to the others.
void bench_world_open(bench_trial *trial, bench_plan plan);

/// Creates every entity, with these components.
void bench_world_fill(bench_trial *trial, bench_set components);

/// Each opens a world and fills it. Wide entities may gain the toggled component later.
void bench_world_build_movers(bench_trial *trial);
void bench_world_build_wide(bench_trial *trial, bool visits_toggled);

/// Hashes every component of every entity.
uint64_t bench_world_checksum(bench_trial *trial);

/// A toggle leaves the world as it found it, which alone would not show that anything was ever added. So this hashes
/// the world both before and after `add`.
uint64_t bench_world_toggle_checksum(bench_trial *trial, void (*add)(bench_trial *trial));

void bench_world_close(bench_trial *trial);

/// The library's own world.
void *bench_world_of(const bench_trial *trial);

#endif
