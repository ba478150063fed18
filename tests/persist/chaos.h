// Random changes of every sort to a world. They depend only on the seed and on what can be seen of the world, so two
// worlds in the same state go the same way. Many are refused, which is part of the test.
#ifndef TESTS_PERSIST_CHAOS_H
#define TESTS_PERSIST_CHAOS_H

#include "heap.h"
#include "owned.h"

typedef struct chaos {
    weft_world *world;
    test_heap heap;
    owned_ledger ledger;
    size_t members; ///< Enters less leaves, as an observer of terms has heard them.
    weft_query member_query;
} chaos;

/// With `lively`, the world has systems that spawn, destroy, send events and read changes and removals.
void chaos_open(chaos *state, bool lively);

/// NULL, or what is wrong.
const char *chaos_check(const chaos *state);
const char *chaos_close(chaos *state);

/// Changes entities and singletons only.
void chaos_edit(chaos *state, uint64_t *seed);

/// Also runs frames, compacts and trims.
void chaos_live(chaos *state, uint64_t *seed);

/// Of an entity's logical state, with each reference passed through `map`.
typedef weft_entity (*chaos_map_fn)(const weft_world *world, weft_entity entity);
uint64_t chaos_entity_digest(const weft_world *world, weft_entity entity, chaos_map_fn map);

#endif
