// What the two files of the game share.
#ifndef TESTS_PLUGIN_GAME_H
#define TESTS_PLUGIN_GAME_H

#include "shared.h"

#if EDITION == 1
typedef struct {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);
#elif EDITION == 2
typedef struct {
    double z, y, x;
} Position;
WEFT_REFLECT(Position, z, y, x, WEFT_DEFAULT(.z = 9));
#else
typedef struct {
    float y, w, x;
} Position;
WEFT_REFLECT(Position, y, w, x);
#endif

extern ledger *host_ledger;
extern const weft_module_desc cargo_module;

#endif
