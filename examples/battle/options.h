#ifndef BATTLE_OPTIONS_H
#define BATTLE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/// NULL or 0 where the user has not chosen and there is no default.
typedef struct options {
    const char *backend, *config, *assets, *screenshot;
    uint32_t ships, threads, frames, seed;
    bool has_seed, no_overlay;
} options;

/// Ends the program for --help or a mistake.
options options_parse(int argc, char **argv);

#endif
