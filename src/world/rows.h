// Bringing entities to life, without telling anybody.
#ifndef WEFT_SRC_WORLD_ROWS_H
#define WEFT_SRC_WORLD_ROWS_H

#include "world/world.h"

typedef struct wf_spawn {
    const wf_part *parts; // Of different columns.
    size_t part_count;
    size_t count;
    weft_entity prefab; // If they are instances: keeps them apart from those of other prefabs.
    // NULL, or the ids that they are to have, at best in ascending order. No living entity may have the same index.
    // The store makes room for every lower index too: 12 bytes and more for each 256.
    const weft_entity *ids;
    bool one_range; // Each of `ids` is one more than the last, and they stay where they are until the edit has ended.
} wf_spawn;

weft_status weft_rows_check(const weft_world *world, const wf_spawn *spawn, wf_error *error, const char *call);

// For a spawn that has been checked. `entities` may be NULL. Values are moved only on success. Open loops must be
// refreshed afterwards, whatever the result.
weft_status weft_rows_spawn(weft_world *world, const wf_spawn *spawn, weft_entity *entities, wf_placement *placement,
                            wf_error *error, const char *call);

// The same for one with `ids`. `records` receives what those replace in the index, and may be NULL if they are fresh.
weft_status weft_rows_spawn_chosen(weft_world *world, const wf_spawn *spawn, weft_entity *entities,
                                   weft_entity *records, wf_placement *placement, wf_error *error, const char *call);

// Whether they are the first ids of indexes that the store has never had.
static inline bool spawn_ids_are_fresh(const wf_store *store, const wf_spawn *spawn) {
    return spawn->one_range && store->identity && spawn->count && id_generation(spawn->ids[0]) == 1 &&
           id_index(spawn->ids[0]) / PAGE_ROWS >= MAX(store->page_count, 1);
}

static inline const char *part_data(const wf_part *part, size_t entity) {
    // The copy of a tag has no data.
    return part->source == SOURCE_DEFAULT || !part->data ? part->column->default_value
                                                         : (const char *)part->data + entity * part->stride;
}

#endif
