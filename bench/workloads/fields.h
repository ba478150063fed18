// The values of the `field-access` workload, a run of which adds one to the `y` of each through reflection.
#ifndef BENCH_FIELDS_H
#define BENCH_FIELDS_H

#include "harness/case.h"
#include "harness/support.h"

#include <stdlib.h>

/// A case's state starts with this, so that the checksum can find the values.
typedef struct bench_fields {
    bench_vec3 *values;
    size_t count;
} bench_fields;

static inline bench_fields bench_fields_make(const bench_inputs *inputs) {
    bench_fields fields = {bench_allocate(inputs->entities, sizeof(bench_vec3)), inputs->entities};
    memcpy(fields.values, inputs->positions, fields.count * sizeof(bench_vec3));
    return fields;
}

static inline void bench_fields_free(bench_fields *fields) {
    free(fields->values);
}

static inline uint64_t bench_fields_checksum(bench_trial *trial) {
    const bench_fields *fields = trial->state;
    return bench_hash(0, BENCH_POSITION, fields->values, fields->count * sizeof(bench_vec3));
}

#endif
