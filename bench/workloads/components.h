// The components of the workloads, and the arithmetic on them that every library shares.
#ifndef BENCH_COMPONENTS_H
#define BENCH_COMPONENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { BENCH_EXTRA_COUNT = 6, BENCH_TAG_COUNT = 12 };

enum {
    BENCH_POSITION,
    BENCH_VELOCITY,
    BENCH_FIRST_EXTRA,
    BENCH_TOGGLED = BENCH_FIRST_EXTRA + BENCH_EXTRA_COUNT,
    BENCH_RARE,
    BENCH_FIRST_TAG,
    BENCH_COMPONENT_COUNT = BENCH_FIRST_TAG + BENCH_TAG_COUNT,
};

/// One bit for each of the components above.
typedef uint32_t bench_set;

#define BENCH_BIT(component) ((bench_set)1 << (component))
#define BENCH_MOVER (BENCH_BIT(BENCH_POSITION) | BENCH_BIT(BENCH_VELOCITY))
#define BENCH_WIDE (BENCH_BIT(BENCH_TOGGLED) - 1)
#define BENCH_TAGS (BENCH_BIT(BENCH_COMPONENT_COUNT) - BENCH_BIT(BENCH_FIRST_TAG))

/// A power of two makes `v * dt` exact, so checksums agree whether or not a compiler fuses the multiply and the add.
#define BENCH_DT (1.0f / 64)

typedef struct bench_vec3 {
    float x, y, z;
} bench_vec3;

typedef struct bench_extra {
    uint32_t words[4];
} bench_extra;

typedef struct bench_rare {
    uint32_t words[64];
} bench_rare;

static inline bool bench_set_has(bench_set set, int component) {
    return (set & BENCH_BIT(component)) != 0;
}

/// Zero for a tag. Every other component is aligned like a uint32_t.
static inline size_t bench_component_size(int component) {
    if (component < BENCH_FIRST_EXTRA) {
        return sizeof(bench_vec3);
    }
    if (component < BENCH_TOGGLED) {
        return sizeof(bench_extra);
    }
    if (component == BENCH_TOGGLED) {
        return sizeof(uint32_t);
    }
    return component == BENCH_RARE ? sizeof(bench_rare) : 0;
}

static inline void bench_move(bench_vec3 *position, const bench_vec3 *velocity, float dt) {
    position->x += velocity->x * dt;
    position->y += velocity->y * dt;
    position->z += velocity->z * dt;
}

static inline uint32_t bench_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/// Reads a position with integer adds, because the latency of a float sum would hide a fast look-up.
static inline uint32_t bench_read(const bench_vec3 *position) {
    return bench_float_bits(position->x) + bench_float_bits(position->y) + bench_float_bits(position->z);
}

#endif
