// Vectors and random numbers. They use only arithmetic and square roots, which give the same bits on every platform.
#ifndef BATTLE_MATHS_H
#define BATTLE_MATHS_H

#include <math.h>
#include <weft/weft.h>

typedef struct Vec3 {
    float x, y, z;
} Vec3;
WEFT_REFLECT(Vec3, x, y, z);

static inline Vec3 vec_load(const float from[3]) {
    return (Vec3){from[0], from[1], from[2]};
}

static inline void vec_store(float to[3], Vec3 v) {
    to[0] = v.x, to[1] = v.y, to[2] = v.z;
}

/// a + b * factor
static inline Vec3 vec_step(Vec3 a, Vec3 b, float factor) {
    return (Vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_scale(Vec3 v, float factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float vec_length(Vec3 v) {
    return sqrtf(vec_dot(v, v));
}

/// Zero stays zero.
static inline Vec3 vec_unit(Vec3 v) {
    return vec_scale(v, 1 / (vec_length(v) + 1e-12F));
}

static inline float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/// Random numbers that keep no state in the world, so parallel systems can draw them and a replay draws the same.
typedef struct dice {
    uint64_t state;
} dice;

static inline uint32_t roll_bits(dice *d) {
    d->state = (d->state ^ d->state >> 29) * UINT64_C(0xd1342543de82ef95) + 1;
    d->state = (d->state ^ d->state >> 32) * UINT64_C(0xd1342543de82ef95) + 1;
    return (uint32_t)(d->state >> 32);
}

/// `salt` tells apart the systems that roll for one entity in one frame.
static inline dice dice_for(const weft_step *step, weft_entity entity, uint64_t salt) {
    return (dice){entity.id * UINT64_C(0x9e3779b97f4a7c15) + (step->frame << 32) + salt};
}

static inline float roll(dice *d, float low, float high) {
    return low + (high - low) * (float)(roll_bits(d) >> 8) / (1 << 24);
}

/// A point in the ball of radius 1.
static inline Vec3 roll_point(dice *d) {
    Vec3 point;
    do {
        point.x = roll(d, -1, 1);
        point.y = roll(d, -1, 1);
        point.z = roll(d, -1, 1);
    } while (vec_dot(point, point) > 1);
    return point;
}

#endif
