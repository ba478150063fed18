// Matching queries against pages, and the batches that result. Matching only reads the world.
#ifndef WEFT_SRC_WORLD_MATCH_H
#define WEFT_SRC_WORLD_MATCH_H

#include "world/query.h"

// False if a required component or singleton exists nowhere.
static inline bool query_may_match(const wf_store *store, const wf_query *query) {
    EACH_TERM (query, term) {
        if (term->match == WEFT_MATCH_ALL
                ? !term->column->cell_count
                : term->match == WEFT_MATCH_SINGLETON && !column_cell_with(term->column, store_singletons(store))) {
            return false;
        }
    }
    return true;
}

// Fills in what stays the same from page to page.
void weft_batch_prepare(weft_batch *batch, weft_column *columns, const wf_store *store, const wf_query *query);

// Fills in the rest for one page. False if no row matches.
bool weft_batch_fill(weft_batch *batch, const wf_store *store, const wf_query *query, const wf_page *page);

// The same for a page that the survey found lent. The singleton columns are up to date.
bool weft_batch_fill_lent(weft_batch *batch, const wf_store *store, const wf_query *query, const wf_page *page);

// Points the singleton columns at their values. False if one is missing.
bool weft_batch_fill_singletons(weft_batch *batch, const wf_store *store, const wf_query *query);

// One row with a null entity, for a system that has no condition on entities.
bool weft_batch_fill_once(weft_batch *batch, const wf_store *store, const wf_query *query);

// The items of the query's queue from `position` to the end of their chunk or `end`. Returns how many.
uint32_t weft_batch_fill_stream(weft_batch *batch, const wf_store *store, const wf_query *query, uint64_t position,
                                uint64_t end);

const uint64_t *weft_empty_mask(void);

// The values that stream through the cache push the directory out of it. (Fetching the values ahead is slower than
// leaving them to the processor.)
FORCE_INLINE void fetch_ahead(const wf_cell *cell) {
    prefetch_beyond(cell, 3 * sizeof *cell);
}

// Turns a batch from one whole page to another, in a world that has not changed between them.
FORCE_INLINE void batch_turn_whole(weft_batch *batch, const wf_store *store, const wf_query *query, uint32_t number) {
    weft_column *column = (weft_column *)batch->columns;
    for (const wf_term *term = query->terms, *end = term + query->term_count; term < end; term++, column++) {
        if (LIKELY(term->match == WEFT_MATCH_ALL)) {
            const wf_cell *cell = column_open_cell(term->column, number);
            fetch_ahead(cell);
            column->values = cell->values;
        }
    }
    batch->entities = LIKELY(store->identity) ? store->pages[number]->records : store->pages[number]->entities;
}

// weft_batch_fill for an easy page. The singleton columns are up to date.
FORCE_INLINE bool batch_fill_easy(weft_batch *batch, const wf_store *store, const wf_query *query, uint32_t number) {
    // Four scalars, because an array would go through memory at every term.
    uint64_t rows0 = UINT64_MAX, rows1 = UINT64_MAX, rows2 = UINT64_MAX, rows3 = UINT64_MAX;
    weft_column *column = (weft_column *)batch->columns;
    unsigned forms = 0;
    for (const wf_term *term = query->terms, *end = term + query->term_count; term < end; term++, column++) {
        if (LIKELY(term->match == WEFT_MATCH_ALL)) {
            const wf_cell *cell = column_open_cell(term->column, number);
            fetch_ahead(cell);
            rows0 &= cell->mask[0];
            rows1 &= cell->mask[1];
            rows2 &= cell->mask[2];
            rows3 &= cell->mask[3];
            column->mask = cell->mask;
            column->values = cell->values;
            forms |= column->form = cell->form & term->form_mask;
        } else if (term_is_local(term)) {
            column->mask = weft_empty_mask();
            column->form = WEFT_FORM_NONE;
        }
    }
    const wf_page *page = store->pages[number];
    if (UNLIKELY(forms > WEFT_FORM_ARRAY)) {
        return weft_batch_fill(batch, store, query, page);
    }
    if (UNLIKELY(bits_has(store->stale.words, number))) {
        rows0 &= page->alive[0];
        rows1 &= page->alive[1];
        rows2 &= page->alive[2];
        rows3 &= page->alive[3];
    }
    batch->mask[0] = rows0;
    batch->mask[1] = rows1;
    batch->mask[2] = rows2;
    batch->mask[3] = rows3;
    batch->entities = LIKELY(store->identity) ? page->records : page->entities;
    batch->arrays = !query->aliased;
    batch->regular_ = !query->aliased;
    return rows0 | rows1 | rows2 | rows3;
}

FORCE_INLINE bool batch_fill_surveyed(weft_batch *batch, const wf_store *store, const wf_query *query, uint64_t easy,
                                      uint32_t number) {
    return LIKELY(easy & bit_of(number)) ? batch_fill_easy(batch, store, query, number)
                                         : weft_batch_fill(batch, store, query, store->pages[number]);
}

// Walks the pages in order. Start with a zeroed one.
typedef struct wf_page_cursor {
    wf_survey left; // Of the group before `next_group`.
    uint32_t next_group;
} wf_page_cursor;

// Fills the batch with the next page that has a match, among the marked rows if the query tracks changes. Returns the
// page's number, or 0.
uint32_t weft_batch_next(weft_batch *batch, wf_page_cursor *cursor, const wf_store *store, const wf_query *query);

// Keeps only the rows that a tracking query has yet to visit. False if there are none.
bool weft_batch_keep_marked(weft_batch *batch, const wf_query *query, uint32_t page);

#endif
