// What the files that check invariants share.
#ifndef TESTS_CHECKER_H
#define TESTS_CHECKER_H

#include "world/world.h"

typedef struct checker {
    const weft_world *world;
    const wf_store *store;
    const char *broken;
} checker;

static inline bool holds(checker *check, bool condition, const char *text) {
    if (!condition && !check->broken) {
        check->broken = text;
    }
    return condition;
}

#define HOLDS(condition) holds(check, condition, #condition)

// The store is sound.
void check_scene(checker *check);

#endif
