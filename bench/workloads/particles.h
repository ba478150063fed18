// The values and arithmetic of `parallel`, `seven-systems` and `small-threads`.
#ifndef BENCH_PARTICLES_H
#define BENCH_PARTICLES_H

#include "workloads/inputs.h"

enum { BENCH_LANES = 4, BENCH_STIR_ROUNDS = 32, BENCH_THREADS = 2 };

/// The five components of a particle. `parallel` uses only the first.
enum { BENCH_PLACE, BENCH_SPEED, BENCH_FORCE, BENCH_HEAT, BENCH_COLOUR, BENCH_PARTICLE_PARTS };

typedef struct bench_vec4 {
    float lanes[BENCH_LANES];
} bench_vec4;

/// What each of a particle's components starts as. Every lane is between 0 and 1.
static inline bench_vec4 bench_particle_value(const bench_inputs *inputs, size_t index) {
    const bench_vec3 *p = &inputs->positions[index];
    bench_vec4 value = {{p->x, p->y, p->z, inputs->velocities[index].x}};
    for (int i = 0; i < BENCH_LANES; i++) {
        value.lanes[i] = (value.lanes[i] + 256) / 512;
    }
    return value;
}

/// The compute-bound system: rounds of the logistic map, which stays well clear of slow subnormal numbers.
static inline void bench_stir(bench_vec4 *place) {
    bench_vec4 value = *place;
    for (int round = 0; round < BENCH_STIR_ROUNDS; round++) {
        for (int i = 0; i < BENCH_LANES; i++) {
            value.lanes[i] *= 3.9f * (1 - value.lanes[i]);
        }
    }
    *place = value;
}

// The seven light systems, in order. Each writes one component and reads another. They multiply only by powers of two,
// for the same reason as BENCH_DT.

static inline void bench_resist(bench_vec4 *restrict force, const bench_vec4 *restrict speed) {
    for (int i = 0; i < BENCH_LANES; i++) {
        force->lanes[i] = 1 - speed->lanes[i] * 0.25f;
    }
}

static inline void bench_attract(bench_vec4 *restrict force, const bench_vec4 *restrict place) {
    for (int i = 0; i < BENCH_LANES; i++) {
        force->lanes[i] -= place->lanes[i] * 0.125f;
    }
}

static inline void bench_accelerate(bench_vec4 *restrict speed, const bench_vec4 *restrict force) {
    for (int i = 0; i < BENCH_LANES; i++) {
        speed->lanes[i] += force->lanes[i] * BENCH_DT;
    }
}

static inline void bench_advance(bench_vec4 *restrict place, const bench_vec4 *restrict speed) {
    for (int i = 0; i < BENCH_LANES; i++) {
        place->lanes[i] += speed->lanes[i] * BENCH_DT;
    }
}

static inline void bench_warm(bench_vec4 *restrict heat, const bench_vec4 *restrict speed) {
    for (int i = 0; i < BENCH_LANES; i++) {
        heat->lanes[i] += (1 + speed->lanes[i] - heat->lanes[i]) * BENCH_DT;
    }
}

static inline void bench_glow(bench_vec4 *restrict colour, const bench_vec4 *restrict heat) {
    for (int i = 0; i < BENCH_LANES; i++) {
        colour->lanes[i] += (heat->lanes[i] - colour->lanes[i]) * BENCH_DT;
    }
}

static inline void bench_shade(bench_vec4 *restrict colour, const bench_vec4 *restrict place) {
    for (int i = 0; i < BENCH_LANES; i++) {
        colour->lanes[i] = colour->lanes[i] < place->lanes[i] ? colour->lanes[i] : place->lanes[i];
    }
}

#endif
