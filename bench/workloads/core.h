// The workloads on entities and components, written once for every bench_store.
#ifndef BENCH_CORE_H
#define BENCH_CORE_H

#include "harness/case.h"

extern const bench_steps bench_create;
extern const bench_steps bench_spawn;
extern const bench_steps bench_destroy;
extern const bench_steps bench_toggle;
extern const bench_steps bench_toggle_movers;
extern const bench_steps bench_get;
extern const bench_steps bench_get_many;
extern const bench_steps bench_dense;
extern const bench_steps bench_kinds;
extern const bench_steps bench_scattered;
extern const bench_steps bench_compacted;
extern const bench_steps bench_signatures;
extern const bench_steps bench_frames;
extern const bench_steps bench_memory_dense;
extern const bench_steps bench_memory_rare;
extern const bench_steps bench_stall_create;
extern const bench_steps bench_stall_add;
extern const bench_steps bench_stall_destroy;

#endif
