// A compiled query, and matching it against pages. Matching only reads the world.
#ifndef WEFT_SRC_WORLD_QUERY_H
#define WEFT_SRC_WORLD_QUERY_H

#include "world/world.h"

typedef struct wf_term {
    wf_column *column;
    uint8_t match;
    uint8_t access;   // WEFT_ACCESS_NONE for a term that can have no value.
    uint8_t next_any; // The next term of its any-of group; 0 for the last.
    bool first_any;
} wf_term;

typedef struct wf_query {
    wf_bitset signature;       // The components that the terms name, and the disabled tag.
    const wf_column *disabled; // NULL if a term names it.
    uint32_t term_count;
    uint32_t open_loops;
    bool has_any;
    bool has_condition; // Some term is about the entity itself.
    bool aliased;       // It looks up a component that it writes.
    wf_term terms[];
} wf_query;

// Returns NULL, with the error recorded, if a term is wrong. `owner` names the query or system in the message.
wf_query *weft_query_compile(weft_world *world, const weft_term *terms, size_t term_count, const char *owner);
void weft_query_free(weft_world *world, wf_query *query);
void weft_queries_free(weft_world *world);

// NULL for a stale handle.
wf_query *weft_query_resolve(const weft_world *world, weft_query query);

// The pages of a group that may hold a match.
uint64_t weft_query_candidates(const wf_store *store, const wf_query *query, uint32_t group);

// Walks the candidate pages in order. Start with a zeroed one.
typedef struct wf_cursor {
    uint64_t pages; // Those left in the group before `next_group`.
    uint32_t next_group;
} wf_cursor;

// The next candidate's number, or 0.
static inline uint32_t cursor_next(wf_cursor *cursor, const wf_store *store, const wf_query *query) {
    while (!cursor->pages) {
        if (cursor->next_group * GROUP_PAGES >= store->page_count) {
            return 0;
        }
        cursor->pages = weft_query_candidates(store, query, cursor->next_group++);
    }
    uint32_t page = (cursor->next_group - 1) * GROUP_PAGES + lowest_bit(cursor->pages);
    cursor->pages &= cursor->pages - 1;
    return page;
}

void weft_query_match(const wf_query *query, const wf_page *page, uint64_t *mask);

// Fills in what stays the same from page to page.
void weft_batch_prepare(weft_batch *batch, weft_column *columns, const wf_query *query, bool writable);

// Fills in the rest for one page. False if no row matches.
bool weft_batch_fill(weft_batch *batch, const wf_query *query, const wf_page *page);

// Fills the batch with the next page that has a match, and returns it or NULL.
const wf_page *weft_batch_next(weft_batch *batch, wf_cursor *cursor, const wf_store *store, const wf_query *query);

#endif
