#include "world/match.h"

#include "world/queue.h"

static const wf_cell closed_cell = {0};
static const uint64_t full_mask[WEFT_MASK_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
static const weft_entity null_entity = {0};

const uint64_t *weft_empty_mask(void) {
    return closed_cell.mask;
}

static inline const wf_cell *cell_or_closed(const wf_column *column, uint32_t page) {
    const wf_cell *cell = column_cell(column, page);
    return cell ? cell : &closed_cell;
}

#define EACH_ALTERNATIVE(query, first, term)                                                                           \
    for (const wf_term *term = (first); term; (term) = (term)->next_any ? &(query)->terms[(term)->next_any] : NULL)

static const wf_extras *store_extras(const wf_store *store) {
    return &((const weft_world *)(const void *)((const char *)store - offsetof(weft_world, store)))->extras;
}

static uint64_t term_summary(const wf_term *term, uint32_t group) {
    const wf_column *shares = term_shares(term);
    return column_summary(term->column, group) | (shares ? column_summary(shares, group) : 0);
}

uint64_t weft_query_target_pages(const wf_query *query, uint32_t group) {
    uint64_t pages = UINT64_MAX;
    EACH_TERM (query, term) {
        if (term->target.id && term->match == WEFT_MATCH_ALL) {
            const weft_world *world = term->column->type->table->world;
            pages &= world->scene->source_pages(world, term->column, term->target, group);
        }
    }
    return pages;
}

void weft_query_survey_into(wf_survey *survey, const wf_store *store, const wf_query *query, uint32_t group) {
    uint64_t pages = store->used.words[group] & (group ? UINT64_MAX : ~(uint64_t)1);
    uint64_t hard = query->disabled ? column_summary(query->disabled, group) : 0;
    uint64_t whole = query->tracks ? 0 : ~store->stale.words[group], borrowing = 0;
    if (query->tracks) {
        pages &= query->marks.summary ? shared_load(&query->marks.summary[group]) : 0;
    }
    hard |= store->prefabs ? column_summary(store->prefabs, group) : 0;
    EACH_TERM (query, term) {
        if (term->match == WEFT_MATCH_ALL) {
            const uint64_t owned = column_summary(term->column, group);
            const uint64_t borrowed = term_shares(term) ? column_summary(term->column->shares, group) : 0;
            pages &= owned | borrowed;
            borrowing |= borrowed;
            whole &= (owned ? term->column->groups[group].whole & ~borrowed : 0) |
                     (borrowed ? term->column->shares->groups[group].whole & ~owned : 0);
        } else if (term_is_local(term)) {
            hard |= term_summary(term, group);
        }
        if (term->first_any) {
            uint64_t any = 0;
            EACH_ALTERNATIVE (query, term, alternative) {
                any |= term_summary(alternative, group);
            }
            pages &= any;
        }
    }
    if (UNLIKELY(query->by_rows) && pages) {
        pages &= store_extras(store)->query_target_pages(query, group);
    }
    const uint64_t easy = query->has_all && !query->by_rows && !query->descends ? pages & ~hard : 0;
    *survey = (wf_survey){pages, easy & ~borrowing, easy & whole & ~borrowing, easy & whole & borrowing};
}

static NOINLINE void match_any_groups(const wf_query *query, uint32_t page, uint64_t *mask) {
    EACH_TERM (query, term) {
        if (term->first_any) {
            uint64_t any[WEFT_MASK_WORDS] = {0};
            EACH_ALTERNATIVE (query, term, alternative) {
                const wf_column *shares = term_shares(alternative);
                const wf_cell *cell = cell_or_closed(alternative->column, page);
                const wf_cell *borrowed = shares ? cell_or_closed(shares, page) : &closed_cell;
                EACH_WORD (word) {
                    any[word] |= cell->mask[word] | borrowed->mask[word];
                }
            }
            EACH_WORD (word) {
                mask[word] &= any[word];
            }
        }
    }
}

static bool links_to(const wf_term *term, const wf_cell *cell, uint32_t row) {
    const wf_links links = links_of(term->column->type, cell_value(term->column, cell, row));
    for (size_t i = 0; i < links.count; i++) {
        if (link_target(links, i).id == term->target.id) {
            return true;
        }
    }
    return false;
}

void weft_query_match_rows(const wf_query *query, const wf_page *page, uint64_t *mask) {
    EACH_TERM (query, term) {
        const wf_cell *cell = term->target.id ? cell_or_closed(term->column, page->number) : &closed_cell;
        EACH_WORD (word) {
            for (uint64_t left = mask[word] & cell->mask[word]; left; left &= left - 1) {
                if (links_to(term, cell, word * 64 + lowest_bit(left)) != (term->match == WEFT_MATCH_ALL)) {
                    mask[word] &= ~bit_of(lowest_bit(left));
                }
            }
        }
    }
    if (query->refine && !mask_is_empty(mask)) {
        query->refine(query, page, mask);
    }
}

// Describes a column in which some rows borrow their value.
static NOINLINE void fill_borrowed(weft_column *column, const wf_query *query, const wf_term *term,
                                   const wf_page *page) {
    const wf_cell *own = cell_or_closed(term->column, page->number);
    const wf_cell *borrowed = column_open_cell(term->column->shares, page->number);
    EACH_WORD (word) {
        column->rows_[word] = own->mask[word] | borrowed->mask[word];
    }
    const bool alike = !own->open && page->origin.id != MANY_ORIGINS;
    column->mask = column->rows_;
    column->page_ = page->number;
    column->values =
        alike ? (void *)store_extras(query->store)->lent_value(query->store, term->column, page->origin) : term->column;
    column->form = (alike ? WEFT_FORM_SHARED : WEFT_FORM_LOOKUP) & term->form_mask;
}

static void fill_parents(weft_column *column, const wf_term *term, const wf_page *page) {
    column->page_ = page->number;
    column->values = term->column;
    column->form = WEFT_FORM_LOOKUP & term->form_mask;
}

static NOINLINE void fill_ranks(weft_column *column) {
    for (uint32_t word = 1; word < WEFT_MASK_WORDS; word++) {
        column->ranks[word] = (uint8_t)(column->ranks[word - 1] + count_bits(column->mask[word - 1]));
    }
}

static inline void remove_rows(uint64_t *rows, const wf_cell *cell) {
    EACH_WORD (word) {
        rows[word] &= ~cell->mask[word];
    }
}

// Gives a bit for each form among the columns, which may be NULL.
FORCE_INLINE unsigned match_page(const wf_query *query, const wf_page *page, uint64_t *mask, weft_column *columns) {
    uint64_t rows[WEFT_MASK_WORDS];
    unsigned forms = 0;
    memcpy(rows, page->alive, sizeof rows);
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        if (UNLIKELY(!term_is_local(term))) {
            if (columns && term->match == WEFT_MATCH_PARENT) {
                fill_parents(&columns[i], term, page);
                forms |= 1U << columns[i].form;
            }
            continue;
        }
        const wf_cell *cell = cell_or_closed(term->column, page->number);
        const wf_cell *borrowed = term_shares(term) ? cell_or_closed(term->column->shares, page->number) : &closed_cell;
        if (LIKELY(term->match == WEFT_MATCH_ALL) || (term->match == WEFT_MATCH_NONE && !term->target.id)) {
            const uint64_t flip = term->match == WEFT_MATCH_NONE ? UINT64_MAX : 0;
            EACH_WORD (word) {
                rows[word] &= (cell->mask[word] | borrowed->mask[word]) ^ flip;
            }
        }
        if (columns) {
            columns[i].mask = cell->mask;
            columns[i].values = cell->values;
            columns[i].form = cell->form & term->form_mask;
            if (UNLIKELY(borrowed->open)) {
                fill_borrowed(&columns[i], query, term, page);
            } else if (UNLIKELY(columns[i].form == WEFT_FORM_POOLED)) {
                fill_ranks(&columns[i]);
            }
            forms |= 1U << columns[i].form;
        }
    }
    if (query->disabled && query->disabled->cell_count) {
        remove_rows(rows, cell_or_closed(query->disabled, page->number));
    }
    if (UNLIKELY(page->has_prefabs) && query->skips_prefabs) {
        remove_rows(rows, column_open_cell(query->store->prefabs, page->number));
    }
    memcpy(mask, rows, sizeof rows);
    if (UNLIKELY(query->has_any)) {
        match_any_groups(query, page->number, mask);
    }
    if (UNLIKELY(query->by_rows)) {
        store_extras(query->store)->query_match_rows(query, page, mask);
    }
    return forms;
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
    *batch = (weft_batch){.entities = &null_entity, .columns = columns, .column_count = query->term_count};
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        bool reduce = term->match == WEFT_MATCH_REDUCE;
        weft_column *column = &columns[i];
        memset(column, 0, offsetof(weft_column, rows_));
        column->component = term->column->handle;
        column->of_parent = term->match == WEFT_MATCH_PARENT;
        column->mask = reduce || column->of_parent || term->match == WEFT_MATCH_EVENT ? full_mask : closed_cell.mask;
        column->size = term->column->size;
        column->form = reduce ? WEFT_FORM_SHARED : WEFT_FORM_NONE;
    }
    weft_batch_fill_singletons(batch, store, query);
}

bool weft_batch_fill(weft_batch *batch, const wf_store *store, const wf_query *query, const wf_page *page) {
    batch->entities = page->entities;
    const unsigned forms = match_page(query, page, batch->mask, (weft_column *)batch->columns);
    batch->regular_ = !query->aliased && !(forms & (1U << WEFT_FORM_POOLED | 1U << WEFT_FORM_LOOKUP));
    batch->arrays = forms < 1U << WEFT_FORM_POOLED && !query->aliased && !query->descends;
    return (!query->has_singleton || weft_batch_fill_singletons(batch, store, query)) && !mask_is_empty(batch->mask);
}

bool weft_batch_fill_lent(weft_batch *batch, const wf_store *store, const wf_query *query, const wf_page *page) {
    if (UNLIKELY(page->origin.id == MANY_ORIGINS)) {
        return weft_batch_fill(batch, store, query, page);
    }
    weft_column *column = (weft_column *)batch->columns;
    unsigned forms = 0;
    for (const wf_term *term = query->terms, *end = term + query->term_count; term < end; term++, column++) {
        if (LIKELY(term->match == WEFT_MATCH_ALL)) {
            const wf_cell *cell = cell_or_closed(term->column, page->number);
            column->mask = full_mask;
            column->values = cell->open ? cell->values : (void *)weft_lent_value(store, term->column, page->origin);
            forms |= 1U << (column->form = (cell->open ? cell->form : WEFT_FORM_SHARED) & term->form_mask);
        } else if (term_is_local(term)) {
            column->mask = closed_cell.mask;
            column->form = WEFT_FORM_NONE;
        }
    }
    memcpy(batch->mask, full_mask, sizeof full_mask);
    batch->entities = page->entities;
    batch->regular_ = !query->aliased;
    batch->arrays = forms < 1U << WEFT_FORM_POOLED && !query->aliased;
    return true;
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
        static const weft_entity null_entities[PAGE_ROWS] = {{0}};
        batch->entities = null_entities;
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

uint32_t weft_batch_next(weft_batch *batch, wf_page_cursor *cursor, const wf_store *store, const wf_query *query) {
    for (;;) {
        while (!cursor->left.pages) {
            if (cursor->next_group * GROUP_PAGES >= store->page_count ||
                !weft_batch_fill_singletons(batch, store, query)) {
                return 0;
            }
            weft_query_survey_into(&cursor->left, store, query, cursor->next_group++);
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
    for (wf_page_cursor cursor = {0}; weft_batch_next(&batch, &cursor, &world->store, compiled);) {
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
        const weft_column *column = &batch->columns[i];
        if (column->component.id == component.id && !column->of_parent && bits_has(column->mask, row)) {
            return true;
        }
    }
    return false;
}

size_t weft_batch_count(const weft_batch *batch) {
    return batch ? mask_count(batch->mask) : 0;
}

size_t weft_batch_rows(const weft_batch *batch, uint32_t rows[WEFT_PAGE_ROWS]) {
    size_t count = 0;
    if (batch && rows) {
        WEFT_EACH_ROW (batch, row) {
            rows[count++] = row;
        }
    }
    return count;
}
