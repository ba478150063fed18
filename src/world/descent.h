// Visiting parents before their children, and reading values that lie in another entity's row.
#ifndef WEFT_SRC_WORLD_DESCENT_H
#define WEFT_SRC_WORLD_DESCENT_H

#include "world/query.h"

// The tiers of a parent-first pass, in order, from level 0 on.
typedef struct wf_descent {
    const wf_tier *tiers;
    uint32_t count;
} wf_descent;

// Lists those that are in pages where the query may match. False if memory ran out.
bool weft_descent_plan(weft_world *world, const wf_query *query, wf_arena *arena, wf_descent *descent);

// Has the start of a later tier fetched. A small tier is a few rows in a page that has left the cache.
void weft_descent_expect(const wf_descent *descent, const wf_query *query, uint32_t turn);

static inline bool batch_keep_tier(weft_batch *batch, const wf_tier *tier) {
    EACH_WORD (word) {
        batch->mask[word] &= tier->rows[word];
    }
    return !mask_is_empty(batch->mask);
}

// The value of a row in a column of the form WEFT_FORM_LOOKUP, which is its parent's or its prefab's.
void *weft_column_follow(const weft_column *column, size_t row);

// Looks up the parents' values for a filled batch all at once, in a world that will not change while it is visited.
// Without memory for that, they are looked up row by row.
void weft_batch_gather_parents(weft_batch *batch, const wf_query *query, uint32_t page, wf_arena *arena);

#endif
