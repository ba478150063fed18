#include "world/match.h"

#include "world/queue.h"

static const wf_cell closed_cell = {0};
static const uint64_t full_mask[WEFT_MASK_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
static const weft_entity null_entities[PAGE_ROWS] = {{0}};

const uint64_t *weft_empty_mask(void) {
    return closed_cell.mask;
}

static inline const wf_cell *cell_or_closed(const wf_column *column, uint32_t page) {
    const wf_cell *cell = column_cell(column, page);
    return cell ? cell : &closed_cell;
}

#define EACH_ALTERNATIVE(query, first, term)                                                                           \
    for (const wf_term *term = (first); term; (term) = (term)->next_any ? &(query)->terms[(term)->next_any] : NULL)

wf_survey weft_query_survey(const wf_store *store, const wf_query *query, uint32_t group) {
    uint64_t pages = store->used.words[group] & (group ? UINT64_MAX : ~(uint64_t)1);
    uint64_t hard = store->stale.words[group] | (query->disabled ? column_summary(query->disabled, group) : 0);
    uint64_t whole = query->tracks ? 0 : UINT64_MAX;
    if (query->tracks) {
        pages &= query->marks.summary ? shared_load(&query->marks.summary[group]) : 0;
    }
    EACH_TERM (query, term) {
        if (term->match == WEFT_MATCH_ALL) {
            pages &= column_summary(term->column, group);
            whole &= pages ? term->column->groups[group].whole : 0;
        } else if (term_is_local(term)) {
            hard |= column_summary(term->column, group);
        }
        if (term->first_any) {
            uint64_t any = 0;
            EACH_ALTERNATIVE (query, term, alternative) {
                any |= column_summary(alternative->column, group);
            }
            pages &= any;
        }
    }
    const uint64_t easy = query->has_all ? pages & ~hard : 0;
    return (wf_survey){pages, easy, easy & whole};
}

static NOINLINE void match_any_groups(const wf_query *query, uint32_t page, uint64_t *mask) {
    EACH_TERM (query, term) {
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
        if (UNLIKELY(!term_is_local(term))) {
            continue;
        }
        const wf_cell *cell = cell_or_closed(term->column, page->number);
        if (LIKELY(term->match <= WEFT_MATCH_NONE)) {
            const uint64_t flip = term->match == WEFT_MATCH_NONE ? UINT64_MAX : 0;
            EACH_WORD (word) {
                rows[word] &= cell->mask[word] ^ flip;
            }
        }
        if (columns) {
            columns[i].mask = cell->mask;
            columns[i].values = cell->values;
            columns[i].form = cell->form & term->form_mask;
            if (UNLIKELY(columns[i].form == WEFT_FORM_POOLED)) {
                fill_ranks(&columns[i]);
                pooled = true;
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

bool weft_query_matches_slot(const wf_query *query, wf_slot slot) {
    uint64_t mask[WEFT_MASK_WORDS];
    weft_query_match(query, slot.page, mask);
    return bits_has(mask, slot.row);
}

bool weft_batch_fill_singletons(weft_batch *batch, const wf_store *store, const wf_query *query) {
    bool present = true;
    for (uint32_t i = 0; query->has_singleton && i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        if (term->match == WEFT_MATCH_SINGLETON) {
            const wf_cell *cell = column_cell_with(term->column, store_singletons(store));
            weft_column *column = (weft_column *)&batch->columns[i];
            column->values = cell ? cell_value(term->column, cell, 0) : NULL;
            column->mask = cell ? full_mask : closed_cell.mask;
            column->form = cell ? WEFT_FORM_SHARED & term->form_mask : WEFT_FORM_NONE;
            present &= cell != NULL;
        }
    }
    if (!present) {
        memset(batch->mask, 0, sizeof batch->mask);
    }
    return present;
}

void weft_batch_prepare(weft_batch *batch, weft_column *columns, const wf_store *store, const wf_query *query) {
    *batch = (weft_batch){.entities = null_entities, .columns = columns, .column_count = query->term_count};
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        bool reduce = term->match == WEFT_MATCH_REDUCE;
        columns[i] = (weft_column){.component = term->column->handle,
                                   .mask = reduce || term->match == WEFT_MATCH_EVENT ? full_mask : closed_cell.mask,
                                   .size = term->column->size,
                                   .form = reduce ? WEFT_FORM_SHARED : WEFT_FORM_NONE};
    }
    weft_batch_fill_singletons(batch, store, query);
}

bool weft_batch_fill(weft_batch *batch, const wf_store *store, const wf_query *query, const wf_page *page) {
    batch->entities = page->entities;
    batch->arrays = !match_page(query, page, batch->mask, (weft_column *)batch->columns) && !query->aliased;
    return (!query->has_singleton || weft_batch_fill_singletons(batch, store, query)) && !mask_is_empty(batch->mask);
}

bool weft_batch_fill_once(weft_batch *batch, const wf_store *store, const wf_query *query) {
    batch->mask[0] = 1;
    return weft_batch_fill_singletons(batch, store, query);
}

uint32_t weft_batch_fill_stream(weft_batch *batch, const wf_store *store, const wf_query *query, uint64_t position,
                                uint64_t end) {
    if (position >= end || !weft_batch_fill_singletons(batch, store, query)) {
        return 0;
    }
    const uint32_t first = position % PAGE_ROWS, count = (uint32_t)MIN(end - position, PAGE_ROWS - first);
    EACH_WORD (word) {
        uint32_t low = MAX(first, word * 64), high = MIN(first + count, word * 64 + 64);
        batch->mask[word] = low < high ? UINT64_MAX >> (64 - (high - low)) << (low % 64) : 0;
    }
    void *chunk = queue_chunk(query->queue, position);
    if (query->queue->type) {
        weft_column *column = (weft_column *)&batch->columns[query->stream - query->terms];
        column->values = chunk;
        column->form = WEFT_FORM_ARRAY & query->stream->form_mask;
    } else {
        batch->entities = chunk;
    }
    batch->arrays = !query->aliased;
    return count;
}

bool weft_batch_keep_marked(weft_batch *batch, const wf_query *query, uint32_t page) {
    EACH_WORD (word) {
        batch->mask[word] &= query->marks.rows[page][word];
    }
    return !mask_is_empty(batch->mask);
}

uint32_t weft_batch_next(weft_batch *batch, wf_cursor *cursor, const wf_store *store, const wf_query *query) {
    for (;;) {
        while (!cursor->left.pages) {
            if (cursor->next_group * GROUP_PAGES >= store->page_count ||
                !weft_batch_fill_singletons(batch, store, query)) {
                return 0;
            }
            cursor->left = weft_query_survey(store, query, cursor->next_group++);
        }
        uint32_t number = (cursor->next_group - 1) * GROUP_PAGES + lowest_bit(cursor->left.pages);
        cursor->left.pages &= cursor->left.pages - 1;
        if (batch_fill_surveyed(batch, store, query, cursor->left.easy, number) &&
            (!query->tracks || weft_batch_keep_marked(batch, query, number))) {
            return number;
        }
    }
}

size_t weft_query_count(const weft_world *world, weft_query query) {
    const wf_query *compiled = query_resolve(world, query);
    if (!compiled || !query_may_match(&world->store, compiled)) {
        return 0;
    }
    if (compiled->stream) {
        return (size_t)(compiled->queue->end - compiled->position);
    }
    weft_batch batch;
    weft_column columns[WEFT_MAX_TERMS];
    weft_batch_prepare(&batch, columns, &world->store, compiled);
    size_t count = 0;
    for (wf_cursor cursor = {0}; weft_batch_next(&batch, &cursor, &world->store, compiled);) {
        count += mask_count(batch.mask);
    }
    return count;
}

bool weft_query_matches(const weft_world *world, weft_query query, weft_entity entity) {
    const wf_query *compiled = query_resolve(world, query);
    wf_slot slot = compiled && !compiled->stream ? index_locate(&world->store, entity) : (wf_slot){0};
    return slot.page && query_may_match(&world->store, compiled) && weft_query_matches_slot(compiled, slot) &&
           (!compiled->tracks || bits_has(compiled->marks.rows[slot.page->number], slot.row));
}

static bool row_matches(const weft_batch *batch, size_t row) {
    return batch && row < PAGE_ROWS && bits_has(batch->mask, row);
}

void *weft_batch_value(const weft_batch *batch, size_t term, size_t row) {
    return row_matches(batch, row) && term < batch->column_count ? weft_column_at_(&batch->columns[term], row) : NULL;
}

bool weft_batch_has(const weft_batch *batch, weft_component component, size_t row) {
    for (uint32_t i = 0; row_matches(batch, row) && i < batch->column_count; i++) {
        if (batch->columns[i].component.id == component.id && bits_has(batch->columns[i].mask, row)) {
            return true;
        }
    }
    return false;
}

size_t weft_batch_count(const weft_batch *batch) {
    return batch ? mask_count(batch->mask) : 0;
}
