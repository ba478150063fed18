// Seeded types of every kind, and values for them. The same seed gives the same logical types on every platform.
#ifndef TESTS_RANDOM_TYPES_H
#define TESTS_RANDOM_TYPES_H

#include <weft/weft.h>

WEFT_BEGIN_DECLS_

#define RANDOM_TYPE_COUNT 24

/// Registers types named "random.T0" and up, of which later ones nest earlier ones. Each `edition` but 0 is the same
/// types as a later build might have them: fields reordered, renamed and widened, enumerators renumbered, `char[N]`
/// turned into strings. So a value of edition 0 converts to any other and back without loss.
/// With `migrate`, they replace those that the world has.
weft_status random_types_register(weft_world *world, uint64_t seed, uint64_t edition, bool migrate,
                                  weft_component types[RANDOM_TYPE_COUNT]);

typedef struct random_source {
    uint64_t state;
    const weft_entity *entities; ///< Entity fields get one of these, or null.
    size_t entity_count;
} random_source;

/// Overwrites a valid value of one of those types. Texts are UTF-8, and fields that are not saved are left alone.
/// After a failure the value is still valid.
weft_status random_value_fill(const weft_world *world, weft_component type, void *value, random_source *source);

WEFT_END_DECLS_

#endif
