// Weft's bench_store and its world, for the cases that add systems or observers to it.
#ifndef BENCH_WEFT_STORE_H
#define BENCH_WEFT_STORE_H

#include "weft/common.h"
#include "workloads/store.h"

typedef struct Toggled {
    uint32_t value;
} Toggled;
WEFT_REFLECT(Toggled, value);

typedef struct subject {
    weft_world *world;
    const bench_inputs *inputs;
    weft_entity *entities;
    weft_component ids[BENCH_COMPONENT_COUNT];
    weft_system move;
    weft_system sum_toggled;
    /// The systems of `commands` and `changed`.
    weft_system record_adds, record_removes, sum_changed;
} subject;

extern const bench_store bench_weft_store;

#endif
