// Every value and random choice of the workloads, made from one seed before anything is timed.
// An entity is known by its index: its place in the order of creation, which a respawned entity inherits.
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include "workloads/components.h"

enum {
    BENCH_WARM_UP_FRAMES = 2,
    BENCH_TIMED_FRAMES = 12,
    BENCH_FRAME_COUNT = BENCH_WARM_UP_FRAMES + BENCH_TIMED_FRAMES,
};

/// The shape of `memory-kinds`. Each of its types is a bench_extra.
enum { BENCH_TYPE_COUNT = 1000, BENCH_KIND_COUNT = 2000, BENCH_TYPES_PER_KIND = 8 };

typedef struct bench_indices {
    uint32_t *items;
    size_t count;
} bench_indices;

/// A frame's changes, in the order in which they are made. No entity both gains and loses.
typedef struct bench_frame {
    bench_indices gains;
    bench_indices losses;
    bench_indices respawns;
} bench_frame;

/// An entity's random choices.
typedef struct bench_traits {
    /// Each tag with probability one half.
    bench_set tags;
    /// From 0 to 3.
    uint8_t kind;
    /// With probability one half.
    bool gains_velocity;
    /// With probability one hundredth.
    bool is_rare;
} bench_traits;

typedef struct bench_kind {
    /// Distinct and ascending.
    uint16_t types[BENCH_TYPES_PER_KIND];
} bench_kind;

typedef struct bench_inputs {
    size_t entities;
    bench_vec3 *positions;
    bench_vec3 *velocities;
    bench_traits *traits;
    /// Every index once.
    bench_indices ascending;
    bench_indices shuffled;
    bench_frame frames[BENCH_FRAME_COUNT];
    /// BENCH_KIND_COUNT of them.
    bench_kind *kinds;
    /// The values that all entities start with.
    bench_extra extra;
    bench_rare rare;
} bench_inputs;

/// `churn` is the share of the entities that a frame toggles, at most 1. A fifth as many respawn.
bench_inputs bench_inputs_make(size_t entities, double churn);
void bench_inputs_free(bench_inputs *inputs);

/// The value that an entity starts with, or NULL for a tag. The toggled component holds the entity's index.
static inline const void *bench_initial_value(const bench_inputs *inputs, size_t index, int component) {
    switch (component) {
    case BENCH_POSITION:
        return &inputs->positions[index];
    case BENCH_VELOCITY:
        return &inputs->velocities[index];
    case BENCH_TOGGLED:
        return &inputs->ascending.items[index];
    case BENCH_RARE:
        return &inputs->rare;
    default:
        return component < BENCH_FIRST_TAG ? &inputs->extra : NULL;
    }
}

/// The kind of an entity of `memory-kinds`.
static inline const bench_kind *bench_kind_of(const bench_inputs *inputs, size_t index) {
    return &inputs->kinds[inputs->shuffled.items[index] % BENCH_KIND_COUNT];
}

/// Hashes one value of one entity. A checksum is a sum of these, so it does not depend on the order of the visits.
uint64_t bench_hash(size_t index, int component, const void *value, size_t size);

#endif
