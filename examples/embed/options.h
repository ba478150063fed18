#ifndef EMBED_OPTIONS_H
#define EMBED_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/// The first view, around the origin. The angles are in radians.
#define VIEW_YAW (-0.25F)
#define VIEW_PITCH 0.3F
#define VIEW_FOV 0.7854F

/// Near enough to make out a fighter, however large the arena is.
static inline float view_distance(float arena_radius) {
    return arena_radius < 120 ? 60 : arena_radius > 400 ? 200 : arena_radius / 2;
}

typedef struct embed_options {
    const char *config, *screenshot, *log;
    uint32_t ships, threads, frames, seed;
    bool has_seed, check;
} embed_options;

/// Exits after --help or a mistake.
embed_options embed_options_parse(int argc, char **argv);

#endif
