#include "galaxy.h"

#include "atlas.h"
#include "render/sprite.h"

#include <math.h>

#define TAU 6.2831853F
#define SLANT 0.56F     // The disc's height on the screen, for a width of 1.
#define ROLL 0.30F      // The angle of its long axis.
#define ARM_SPEED 0.16F // Radians a second. The arms turn as one, or they would wind up and blur.

/// A circle about the galaxy's axis. The angle is kept as its cosine and sine, so that moving needs no trigonometry.
typedef struct Orbit {
    float cosine, sine;
    float radius;
    float height; ///< Above the disc.
    float speed;  ///< Radians a second.
} Orbit;
WEFT_REFLECT(Orbit, cosine, sine, radius, height, speed);

typedef struct Twinkle {
    float angle, speed;
} Twinkle;
WEFT_REFLECT(Twinkle, angle, speed);

static void revolve(const weft_step *step, Orbit *orbit, Position *position) {
    float turn = orbit->speed * step->dt;
    float cosine = orbit->cosine - orbit->sine * turn;
    float sine = orbit->sine + orbit->cosine * turn;
    // A step along the tangent leaves the unit circle. One round of Newton's method brings it back.
    float correction = 1.5F - 0.5F * (cosine * cosine + sine * sine);
    orbit->cosine = cosine * correction;
    orbit->sine = sine * correction;

    float x = orbit->radius * orbit->cosine;
    float y = orbit->radius * orbit->sine * SLANT + orbit->height;
    position->x = x * cosf(ROLL) - y * sinf(ROLL);
    position->y = x * sinf(ROLL) + y * cosf(ROLL);
}
WEFT_SYSTEM(revolve, WEFT_WRITE(Orbit), WEFT_WRITE(Position));

static void twinkle(const weft_step *step, Twinkle *state, Sprite *sprite) {
    state->angle = fmodf(state->angle + state->speed * step->dt, TAU);
    sprite->tint[3] = (uint8_t)(175 + 80 * sinf(state->angle));
}
WEFT_SYSTEM(twinkle, WEFT_WRITE(Twinkle), WEFT_WRITE(Sprite));

// Random numbers. Each is drawn in a statement of its own, because C leaves the order of arguments to the compiler.

static float uniform(uint64_t *seed, float low, float high) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*seed >> 40) / (float)(1 << 24);
}

static float normal(uint64_t *seed, float deviation) {
    float length = sqrtf(-2 * logf(1 - uniform(seed, 0, 1)));
    return deviation * length * cosf(uniform(seed, 0, TAU));
}

// Where sprites go

static Orbit orbit_through(float x, float y, float height, float speed) {
    float angle = atan2f(y, x);
    return (Orbit){cosf(angle), sinf(angle), hypotf(x, y), height, speed};
}

// Outside the arms, inner stars overtake outer ones.
static Orbit free_orbit(uint64_t *seed, float spread, float thickness) {
    float x = normal(seed, spread);
    float y = normal(seed, spread);
    return orbit_through(x, y, normal(seed, thickness), 0.16F / (0.14F + hypotf(x, y)));
}

static Orbit in_centre(uint64_t *seed) {
    return free_orbit(seed, 0.01F, 0.004F);
}

static Orbit in_bulge(uint64_t *seed) {
    float spread = uniform(seed, 0.05F, 0.2F);
    return free_orbit(seed, spread, 0.28F * spread);
}

static Orbit in_disc(uint64_t *seed) {
    return free_orbit(seed, 0.42F, 0.015F);
}

// Four logarithmic spirals, of which two are faint.
static Orbit near_arm(uint64_t *seed, uint64_t *scatter_seed, float width) {
    static const float arms[] = {0, 0, 0, 0.5F, 0.5F, 0.5F, 0.27F, 0.77F};
    float arm = arms[(int)uniform(seed, 0, 8)];
    float radius = 0.11F + 1.02F * (1 - powf(uniform(seed, 0, 1), 0.68F));
    float angle = arm * TAU - 3.0F * logf(radius);
    float spread = width * (0.4F + radius);
    float x = radius * cosf(angle) + normal(scatter_seed, spread);
    float y = radius * sinf(angle) + normal(scatter_seed, spread);
    return orbit_through(x, y, normal(scatter_seed, 0.004F), ARM_SPEED);
}

static Orbit in_arm(uint64_t *seed) {
    return near_arm(seed, seed, uniform(seed, 0.016F, 0.06F));
}

// A cluster's number seeds its centre, so all its members agree on it.
static Orbit in_cluster(uint64_t *seed) {
    uint64_t cluster = (uint64_t)uniform(seed, 1, 220);
    cluster = cluster * cluster * 0x9e3779b97f4a7c15U;
    Orbit centre = near_arm(&cluster, &cluster, 0.022F);
    float spread = uniform(&cluster, 0.004F, 0.016F);
    float x = centre.radius * centre.cosine + normal(seed, spread);
    float y = centre.radius * centre.sine + normal(seed, spread);
    return orbit_through(x, y, centre.height, ARM_SPEED);
}

static Orbit in_halo(uint64_t *seed) {
    float x = uniform(seed, -1.5F, 1.5F);
    float y = uniform(seed, -1.5F, 1.5F);
    return orbit_through(x, y, normal(seed, 0.4F), 0.012F);
}

// What they look like

typedef struct population {
    Orbit (*place)(uint64_t *seed);
    unsigned share; ///< Of SHARES.
    atlas_cell cell;
    float min_size, max_size;
    uint8_t from[4], to[4]; ///< Each sprite's tint lies between these.
} population;

enum { SHARES = 100000 };

// Large sprites are few, because a software renderer pays for each pixel. The last population takes what is left.
static const population populations[] = {
    {in_centre, 1, CELL_GLOW, 1.20F, 1.20F, {90, 70, 220, 52}, {90, 70, 220, 52}},
    {in_centre, 7, CELL_GLOW, 0.20F, 0.70F, {255, 160, 90, 50}, {255, 205, 150, 64}},
    {in_arm, 620, CELL_GLOW, 0.05F, 0.12F, {30, 100, 255, 26}, {110, 110, 255, 36}},
    {in_cluster, 330, CELL_GLOW, 0.010F, 0.04F, {255, 50, 120, 60}, {255, 110, 190, 120}},
    {in_arm, 70, CELL_FLARE, 0.02F, 0.05F, {150, 200, 255, 255}, {255, 255, 255, 255}},
    {in_halo, 50, CELL_FLARE, 0.02F, 0.08F, {150, 190, 255, 255}, {255, 210, 160, 255}},
    {in_halo, 2000, CELL_STAR, 0.0018F, 0.0026F, {150, 180, 255, 40}, {255, 230, 200, 200}},
    {in_bulge, 16000, CELL_STAR, 0.0018F, 0.0022F, {255, 150, 70, 16}, {255, 220, 160, 48}},
    {in_disc, 18000, CELL_STAR, 0.0018F, 0.0022F, {150, 140, 255, 25}, {255, 200, 160, 85}},
    {in_cluster, 7000, CELL_STAR, 0.0018F, 0.0022F, {110, 190, 255, 45}, {220, 240, 255, 140}},
    {in_arm, 0, CELL_STAR, 0.0018F, 0.0022F, {70, 130, 255, 30}, {190, 220, 255, 105}},
};

static weft_entity spawn_member(weft_world *world, const population *kind, uint64_t *seed) {
    Orbit orbit = kind->place(seed);
    float size = uniform(seed, 0, 1);
    Sprite sprite = {.size = kind->min_size + (kind->max_size - kind->min_size) * size * size, .cell = kind->cell};
    float mix = uniform(seed, 0, 1);
    for (int i = 0; i < 4; i++) {
        sprite.tint[i] = (uint8_t)((float)kind->from[i] + (float)(kind->to[i] - kind->from[i]) * mix);
    }
    if (kind->cell == CELL_FLARE) {
        return WEFT_SPAWN(world, Position, WEFT_FROM(Orbit, &orbit), WEFT_FROM(Sprite, &sprite),
                          (Twinkle, mix * TAU, uniform(seed, 1, 4)));
    }
    return WEFT_SPAWN(world, Position, WEFT_FROM(Orbit, &orbit), WEFT_FROM(Sprite, &sprite));
}

weft_status galaxy_install(weft_world *world, size_t count) {
    bool installed = WEFT_REGISTER(world, Position, Sprite, Camera, Orbit, Twinkle) == WEFT_OK &&
                     WEFT_SINGLETON_SET(world, Camera, 0, 0, 2.3F, 1.35F) == WEFT_OK &&
                     WEFT_ADD_SYSTEM(world, revolve).id && WEFT_ADD_SYSTEM(world, twinkle).id;
    if (!installed) {
        return weft_last_error(world);
    }
    const size_t kinds = sizeof populations / sizeof populations[0];
    size_t left = count;
    for (size_t i = 0; i < kinds; i++) {
        uint64_t seed = i + 1;
        size_t members = i + 1 < kinds ? (size_t)((uint64_t)count * populations[i].share / SHARES) : left;
        for (left -= members; members > 0; members--) {
            if (!spawn_member(world, &populations[i], &seed).id) {
                return weft_last_error(world);
            }
        }
    }
    return WEFT_OK;
}
