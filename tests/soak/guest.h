// What the soak and its plugin share.
#ifndef TESTS_SOAK_GUEST_H
#define TESTS_SOAK_GUEST_H

#include <stdatomic.h>

#include "model/scene/types.h"

enum { EDITIONS = 3, EDITION_WITH_HOOKS = 3 };

/// The plugin's configuration is a pointer to this.
typedef struct guest_orders {
    bool sabotage; ///< The next setup changes the world, and then fails with WEFT_ERROR_IO.
    weft_entity victims[2];
    atomic_long tokens; ///< Blocks that the plugin's hooks have allocated and not freed.
} guest_orders;

/// What the plugin's system makes of a Needy's `b`.
static inline int turned(int b, const Pair *pair, int edition) {
    return (b + pair->a + edition) % 3;
}

#endif
