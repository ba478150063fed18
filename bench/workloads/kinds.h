// The `memory-kinds` workload: each entity has the types of bench_kind_of, all with the inputs' `extra` value.
#ifndef BENCH_KINDS_H
#define BENCH_KINDS_H

#include "harness/case.h"

/// Returns an entity's value of one of the BENCH_TYPE_COUNT types, or NULL if it has none.
typedef const void *bench_find_type(const bench_trial *trial, size_t index, int type);

static inline uint64_t bench_kinds_checksum(const bench_trial *trial, bench_find_type *find) {
    uint64_t checksum = 0;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        for (size_t k = 0; k < BENCH_TYPES_PER_KIND; k++) {
            int type = bench_kind_of(trial->inputs, i)->types[k];
            const void *value = find(trial, i, type);
            if (value) {
                checksum += bench_hash(i, type, value, sizeof(bench_extra));
            }
        }
    }
    return checksum;
}

#endif
