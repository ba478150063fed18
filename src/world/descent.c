#include "world/descent.h"

#include "base/wire.h"

#include <weft/hierarchy.h>

enum { TIERS_AHEAD = 2, EXPECTED_LINES = 4 };

bool weft_descent_plan(weft_world *world, const wf_query *query, wf_arena *arena, wf_descent *descent) {
    const wf_store *store = &world->store;
    const wf_levels flat = {0}, *levels = world->scene ? world->scene->levels(world) : &flat;
    const uint32_t groups = (store->page_count + GROUP_PAGES - 1) / GROUP_PAGES;
    uint64_t *pages = levels ? weft_arena_allocate(arena, groups * sizeof *pages, sizeof *pages) : NULL;
    size_t most = pages ? levels->tier_count : 0;
    for (uint32_t group = 0; pages && group < groups; group++) {
        pages[group] = query_survey(store, query, group).pages;
        most += count_bits(pages[group]);
    }
    // A tier's number goes into provisional ids in the place of a page's.
    wf_tier *tiers = pages && most < MAX_PAGES ? weft_arena_allocate(arena, most * sizeof *tiers, 8) : NULL;
    if (!tiers) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t group = 0; group < groups; group++) {
        for (uint64_t left = pages[group]; left; left &= left - 1) {
            wf_tier *tier = &tiers[count];
            *tier = (wf_tier){.page = group * GROUP_PAGES + lowest_bit(left)};
            EACH_WORD (word) {
                tier->rows[word] = levels->tier_count ? ~levels->deep.rows[tier->page][word] : UINT64_MAX;
            }
            count += !mask_is_empty(tier->rows);
        }
    }
    for (uint32_t i = 0; i < levels->tier_count; i++) {
        if (bits_has(pages, levels->tiers[i].page)) {
            tiers[count++] = levels->tiers[i];
        }
    }
    *descent = (wf_descent){tiers, count};
    return true;
}

void *weft_column_look_up_(const weft_column *column, size_t row) {
    const wf_column *source = column->values;
    return source->type->table->world->extras.column_follow(column, row);
}

void *weft_column_follow(const weft_column *column, size_t row) {
    const wf_column *source = column->values;
    const wf_store *store = &source->type->table->world->store;
    wf_slot slot = {store->pages[column->page_], (uint32_t)row};
    if (column->of_parent) {
        const weft_parent *parent = store->parents ? column_value(store->parents, slot) : NULL;
        slot = parent ? index_locate(store, parent->entity) : (wf_slot){0};
    }
    return slot.page ? (void *)slot_value(store, source, slot) : NULL;
}

static NOINLINE const void *value_of_parent(const wf_store *store, const wf_column *source, weft_entity parent) {
    return slot_value(store, source, slot_at(store, id_index(store->identity ? parent : index_record(store, parent))));
}

// For a whole word of rows, most of whose parents are in the same page. It has no branch, so that it vectorises, and
// gives the rows for which it guessed wrong.
static uint64_t gather_near(const weft_parent *restrict links, uint32_t first_index, const char *array, uint32_t size,
                            const void **restrict values) {
    uint8_t outside[64];
    for (size_t i = 0; i < 64; i++) {
        const uint32_t row = id_index(links[i].entity) - first_index;
        values[i] = array + row % PAGE_ROWS * (uint64_t)size;
        outside[i] = row >= PAGE_ROWS;
    }
    // The product brings the low bits of eight bytes together in its top byte.
    uint64_t rows = 0;
    for (size_t i = 0; i < 64; i += 8) {
        rows |= (load_u64(outside + i) * UINT64_C(0x0102040810204080) >> 56) << i;
    }
    return rows;
}

static void gather(const wf_store *store, const wf_column *source, const wf_cell *parents, uint32_t own_page,
                   const uint64_t *rows, const void **values) {
    // A parent is alive, so the short cut serves wherever it is open, with no look at the id.
    const wf_direct *direct = source->direct;
    const weft_parent *links = parents->form == WEFT_FORM_ARRAY ? parents->values : NULL;
    const size_t size = source->size, direct_count = source->direct_count;
    const char *own_array = links && own_page < direct_count ? direct[own_page].values : NULL;
    EACH_WORD (word) {
        for (uint64_t left = rows[word] & ~parents->mask[word]; left; left &= left - 1) {
            values[word * 64 + lowest_bit(left)] = NULL;
        }
        uint64_t left = rows[word] & parents->mask[word];
        if (own_array && parents->mask[word] == UINT64_MAX && count_bits(left) > 32) {
            left &= gather_near(links + (size_t)word * 64, own_page * PAGE_ROWS, own_array, source->size,
                                values + (size_t)word * 64);
        }
        for (; left; left &= left - 1) {
            const size_t row = (size_t)word * 64 + lowest_bit(left);
            const weft_parent *link = LIKELY(links) ? &links[row] : cell_value(store->parents, parents, (uint32_t)row);
            const size_t page = id_index(link->entity) / PAGE_ROWS;
            const void *value = LIKELY(page < direct_count && direct[page].values)
                                    ? direct[page].values + id_index(link->entity) % PAGE_ROWS * size
                                    : value_of_parent(store, source, link->entity);
            PREFETCH(value);
            values[row] = value;
        }
    }
}

// GCC drops the call of a function that only prefetches, unless it is inlined first.
FORCE_INLINE void expect_column(const wf_column *column, const wf_tier *soon, uint32_t first_row,
                                const wf_tier *later) {
    const wf_cell *cell = column_cell(column, soon->page);
    // A large tier is left to the processor, whose own prefetcher these would disturb.
    if (cell && cell->form == WEFT_FORM_ARRAY && !(soon->rows[1] && soon->rows[2])) {
        const char *values = (const char *)cell->values + (size_t)first_row * column->size;
        for (size_t line = 0; line < EXPECTED_LINES; line++) {
            prefetch_beyond(values, line * 64);
        }
    }
    PREFETCH(column_cell(column, later->page));
}

void weft_descent_expect(const wf_descent *descent, const wf_query *query, uint32_t turn) {
    if (turn + 2 * TIERS_AHEAD >= descent->count) {
        return;
    }
    const wf_tier *soon = &descent->tiers[turn + TIERS_AHEAD], *later = soon + TIERS_AHEAD;
    const uint32_t first_row = weft_mask_next_(soon->rows, 0);
    PREFETCH(query->store->pages[later->page]);
    PREFETCH(&query->store->pages[later->page]->entities);
    EACH_TERM (query, term) {
        if (term->match == WEFT_MATCH_ALL) {
            expect_column(term->column, soon, first_row, later);
        }
    }
    if (query->store->parents) {
        expect_column(query->store->parents, soon, first_row, later);
    }
}

void weft_batch_gather_parents(weft_batch *batch, const wf_query *query, uint32_t page, wf_arena *arena) {
    const wf_store *store = query->store;
    const wf_cell none = {0}, *parents = store->parents ? column_cell(store->parents, page) : NULL;
    bool regular = !query->aliased;
    for (uint32_t i = 0; i < query->term_count; i++) {
        weft_column *column = (weft_column *)&batch->columns[i];
        if (column->of_parent && column->form == WEFT_FORM_LOOKUP) {
            const void **values = weft_arena_allocate(arena, PAGE_ROWS * sizeof(void *), sizeof(void *));
            if (values) {
                gather(store, query->terms[i].column, parents ? parents : &none, page, batch->mask, values);
                column->values = (void *)values;
                column->form = WEFT_FORM_POINTERS;
            }
        }
        regular &= column->form != WEFT_FORM_POOLED && column->form != WEFT_FORM_LOOKUP;
    }
    batch->regular_ = regular;
}
