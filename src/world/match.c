// Matching queries against pages, and the batches that result.
#include "world/query.h"

#define LINES 2
static const wf_cell closed_cell = {0};

static inline const wf_cell *cell_or_closed(const wf_column *column, uint32_t page) {
    const wf_cell *cell = column_cell(column, page);
    return cell ? cell : &closed_cell;
}

#define EACH_ALTERNATIVE(query, first, term)                                                                           \
    for (const wf_term *term = (first); term; (term) = (term)->next_any ? &(query)->terms[(term)->next_any] : NULL)

uint64_t weft_query_candidates(const wf_store *store, const wf_query *query, uint32_t group) {
    uint64_t pages = store->used.words[group] & (group ? UINT64_MAX : ~(uint64_t)1);
    for (const wf_term *term = query->terms; pages && term < query->terms + query->term_count; term++) {
        if (term->match == WEFT_MATCH_ALL) {
            pages &= column_summary(term->column, group);
        } else if (term->first_any) {
            uint64_t any = 0;
            EACH_ALTERNATIVE (query, term, alternative) {
                any |= column_summary(alternative->column, group);
            }
            pages &= any;
        }
    }
    return pages;
}

static NOINLINE void match_any_groups(const wf_query *query, uint32_t page, uint64_t *mask) {
    for (const wf_term *term = query->terms; term < query->terms + query->term_count; term++) {
        if (term->first_any) {
            uint64_t any[WEFT_MASK_WORDS] = {0};
            EACH_ALTERNATIVE (query, term, alternative) {
                const wf_cell *cell = cell_or_closed(alternative->column, page);
                EACH_WORD (word) {
                    any[word] |= cell->mask[word];
                }
            }
            EACH_WORD (word) {
                mask[word] &= any[word];
            }
        }
    }
}

static NOINLINE void fill_ranks(weft_column *column) {
    for (uint32_t word = 1; word < WEFT_MASK_WORDS; word++) {
        column->ranks[word] = (uint8_t)(column->ranks[word - 1] + count_bits(column->mask[word - 1]));
    }
}

// Gives whether any column is pooled. `columns` may be NULL.
FORCE_INLINE bool match_page(const wf_query *query, const wf_page *page, uint64_t *mask, weft_column *columns) {
    uint64_t rows[WEFT_MASK_WORDS];
    bool pooled = false;
    memcpy(rows, page->alive, sizeof rows);
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        const wf_cell *cell = cell_or_closed(term->column, page->number);
        if (LIKELY(term->match <= WEFT_MATCH_NONE)) {
            const uint64_t flip = term->match == WEFT_MATCH_NONE ? UINT64_MAX : 0;
            EACH_WORD (word) {
                rows[word] &= cell->mask[word] ^ flip;
            }
        }
        if (columns) {
            columns[i].mask = cell->mask;
            if (term->access != WEFT_ACCESS_NONE) {
                columns[i].values = cell->values;
                columns[i].form = cell->form;
                if (UNLIKELY(cell->form == WEFT_FORM_POOLED)) {
                    fill_ranks(&columns[i]);
                    pooled = true;
                }
            }
        }
    }
    if (query->disabled && query->disabled->cell_count) {
        const wf_cell *cell = cell_or_closed(query->disabled, page->number);
        EACH_WORD (word) {
            rows[word] &= ~cell->mask[word];
        }
    }
    memcpy(mask, rows, sizeof rows);
    if (UNLIKELY(query->has_any)) {
        match_any_groups(query, page->number, mask);
    }
    return pooled;
}

void weft_query_match(const wf_query *query, const wf_page *page, uint64_t *mask) {
    match_page(query, page, mask, NULL);
}

void weft_batch_prepare(weft_batch *batch, weft_column *columns, const wf_query *query, bool writable) {
    *batch = (weft_batch){.columns = columns, .column_count = query->term_count};
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        columns[i] = (weft_column){.component = term->column->handle,
                                   .mask = closed_cell.mask,
                                   .size = term->column->size,
                                   .writable = writable && term->access == WEFT_ACCESS_WRITE};
    }
}

FORCE_INLINE bool fill_batch(weft_batch *batch, const wf_query *query, const wf_page *page) {
    batch->entities = page->entities;
    batch->arrays = !match_page(query, page, batch->mask, (weft_column *)batch->columns) && !query->aliased;
    return !mask_is_empty(batch->mask);
}

bool weft_batch_fill(weft_batch *batch, const wf_query *query, const wf_page *page) {
    return fill_batch(batch, query, page);
}

// The processor cannot see past a batch's loop to the next page, nor guess where its arrays lie.
FORCE_INLINE void fetch_ahead(const wf_store *store, const wf_query *query, uint32_t number) {
    PREFETCH(store->pages[number]);
    for (const wf_term *term = query->terms; term < query->terms + query->term_count; term++) {
        const wf_cell *cell = column_cell(term->column, number);
        if (cell && term->access != WEFT_ACCESS_NONE) {
            for (size_t line = 0; line < LINES; line++) {
                PREFETCH((const void *)((uintptr_t)cell->values + line * CACHE_LINE));
            }
        }
    }
}

const wf_page *weft_batch_next(weft_batch *batch, wf_cursor *cursor, const wf_store *store, const wf_query *query) {
    for (uint32_t number; (number = cursor_next(cursor, store, query));) {
        const wf_page *page = store->pages[number];
        if (fill_batch(batch, query, page)) {
            if (LINES && cursor->pages) {
                fetch_ahead(store, query, (number & ~(GROUP_PAGES - 1U)) + lowest_bit(cursor->pages));
            }
            return page;
        }
    }
    return NULL;
}

size_t weft_query_count(const weft_world *world, weft_query query) {
    const wf_query *compiled = weft_query_resolve(world, query);
    size_t count = 0;
    wf_cursor cursor = {0};
    for (uint32_t number; compiled && (number = cursor_next(&cursor, &world->store, compiled));) {
        uint64_t mask[WEFT_MASK_WORDS];
        weft_query_match(compiled, world->store.pages[number], mask);
        count += mask_count(mask);
    }
    return count;
}

bool weft_query_matches(const weft_world *world, weft_query query, weft_entity entity) {
    const wf_query *compiled = weft_query_resolve(world, query);
    wf_slot slot = compiled ? index_locate(&world->store, entity) : (wf_slot){0};
    uint64_t mask[WEFT_MASK_WORDS];
    if (!slot.page) {
        return false;
    }
    weft_query_match(compiled, slot.page, mask);
    return bits_has(mask, slot.row);
}

static bool row_matches(const weft_batch *batch, size_t row) {
    return batch && row < PAGE_ROWS && bits_has(batch->mask, row);
}

void *weft_batch_value(const weft_batch *batch, size_t term, size_t row) {
    return row_matches(batch, row) && term < batch->column_count ? weft_column_at_(&batch->columns[term], row) : NULL;
}

bool weft_batch_has(const weft_batch *batch, weft_component component, size_t row) {
    for (uint32_t i = 0; row_matches(batch, row) && i < batch->column_count; i++) {
        if (batch->columns[i].component.id == component.id) {
            return bits_has(batch->columns[i].mask, row);
        }
    }
    return false;
}

size_t weft_batch_count(const weft_batch *batch) {
    return batch ? mask_count(batch->mask) : 0;
}
