// Digests of all that a user can see of a world, to tell whether it has changed.
#ifndef TESTS_DIGEST_H
#define TESTS_DIGEST_H

#include <weft/weft.h>

WEFT_BEGIN_DECLS_

/// Covers types, phases, modules, systems, singletons, and the entities in iteration order with their reflected fields.
uint64_t world_digest(const weft_world *world);

/// Covers the addresses of the values too, so it compares only with another of the same world.
uint64_t world_digest_in_place(const weft_world *world);

WEFT_END_DECLS_

#endif
