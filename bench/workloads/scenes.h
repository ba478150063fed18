// The wide entities of the rows about saving, with their fields described.
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "harness/case.h"
#include "harness/support.h"

enum { BENCH_WIDE_COUNT = BENCH_TOGGLED };

static const char *const bench_wide_names[BENCH_WIDE_COUNT] = {"Position", "Velocity", "Extra0", "Extra1",
                                                               "Extra2",   "Extra3",   "Extra4", "Extra5"};

/// One value's share of a checksum. A load keeps no order, so the entity is not part of it.
static inline uint64_t bench_scene_hash(int component, const void *value) {
    return bench_hash(0, component, value, bench_component_size(component));
}

#endif
