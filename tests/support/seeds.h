// How long the random tests run.
#ifndef TESTS_SEEDS_H
#define TESTS_SEEDS_H

#include <stdlib.h>

/// The usual number of seeds, or WEFT_SEEDS from the environment. At least 2: one alone does not reach every feature.
static inline size_t seed_count(size_t usual) {
    const char *text = getenv("WEFT_SEEDS");
    const size_t asked = text ? strtoul(text, NULL, 10) : usual;
    return asked < 2 ? 2 : asked;
}

#endif
