#include "world/pass.h"

#include "world/watch.h"

#define LARGEST_COMPARED 1024

COLD void weft_pass_record_writes(const wf_pass *pass, uint32_t page) {
    weft_world *world = pass->recorded;
    heap_lock(&world->heap);
    EACH_TERM (pass->query, term) {
        const wf_cell *cell =
            term_writes(term) && term_is_local(term) == (page != 0) ? column_cell(term->column, page) : NULL;
        for (uint32_t row = 0; cell && (row = weft_mask_next_(cell->mask, row)) < PAGE_ROWS; row++) {
            if (!page || bits_has(pass->batch.mask, row)) {
                world_will_change(world, (wf_slot){world->store.pages[page], row}, term->column);
            }
        }
    }
    heap_unlock(&world->heap);
}

void weft_pass_init(wf_pass *pass, weft_column *columns, wf_lane *lanes, weft_world *world, wf_query *query) {
    weft_batch_prepare(&pass->batch, columns, &world->store, query);
    pass->query = query;
    pass->lanes = lanes;
    pass->tracked = 0;
    pass->shared = false;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        if (term_writes(term)) {
            lanes[i] = (wf_lane){0};
            columns[i].writable = true;
            columns[i].changed = lanes[i].changed;
            pass->tracked |=
                (uint32_t)(term_is_local(term) && term->column->watch && term->column->watch->tracks_changes) << i;
        }
    }
    pass->recorded = world->recorder ? world : NULL;
    pass->watchful = pass->tracked || query->tracks || pass->recorded;
    if (UNLIKELY(pass->recorded)) {
        world->extras.pass_record_writes(pass, 0);
    }
}

static void copy_rows_before(const weft_column *column, const uint64_t *rows, char *copy) {
    if (column->form == WEFT_FORM_ARRAY && mask_is_full(rows) && mask_is_full(column->mask)) {
        memcpy(copy, column->values, (size_t)column->size * PAGE_ROWS);
        return;
    }
    EACH_WORD (word) {
        for (uint64_t left = rows[word] & column->mask[word]; left; left &= left - 1) {
            size_t row = word * 64 + lowest_bit(left);
            copy_bytes(copy + row * column->size, weft_column_value_(column, row), column->size);
        }
    }
}

void weft_pass_enter(wf_pass *pass, uint32_t page, wf_arena *arena) {
    wf_query *query = pass->query;
    memcpy(pass->rows, pass->batch.mask, sizeof pass->rows);
    if (UNLIKELY(pass->recorded) && page) {
        weft_pass_record_writes(pass, page);
    }
    if (query->tracks) {
        uint64_t *marked = query->marks.rows[page];
        EACH_WORD (word) {
            marked[word] &= ~pass->rows[word];
        }
        if (mask_is_empty(marked) && pass->shared) {
            shared_clear_bits(&query->marks.summary[page / 64], bit_of(page));
        } else if (mask_is_empty(marked)) {
            bits_clear(query->marks.summary, page);
        }
    }
    for (uint32_t terms = pass->tracked; terms; terms &= terms - 1) {
        const uint32_t i = lowest_bit(terms);
        const weft_column *column = &pass->batch.columns[i];
        const wf_type *type = query->terms[i].column->type;
        const bool automatic = query->terms[i].access == WEFT_ACCESS_WRITE;
        wf_lane *lane = &pass->lanes[i];
        lane->before = automatic && !type->managed && column->size <= LARGEST_COMPARED
                           ? weft_arena_allocate(arena, (size_t)column->size * PAGE_ROWS, 8)
                           : NULL;
        if (lane->before) {
            copy_rows_before(column, pass->rows, lane->before);
        }
        // Of a row that gains the component meanwhile there is no copy; it is marked by that gain anyway.
        EACH_WORD (word) {
            lane->changed[word] = lane->before ? ~column->mask[word] : automatic ? UINT64_MAX : 0;
        }
    }
}

static uint64_t find_changes(const wf_column *column, const wf_cell *cell, const char *before, uint32_t word,
                             uint64_t rows) {
    const size_t size = column->size, start = (size_t)word * 64 * size;
    if (rows == UINT64_MAX && cell->form == WEFT_FORM_ARRAY &&
        memcmp(before + start, (char *)cell->values + start, size * 64) == 0) {
        return 0;
    }
    uint64_t changed = 0;
    for (; rows; rows &= rows - 1) {
        uint32_t row = word * 64 + lowest_bit(rows);
        changed |= weft_value_equal(column->type, before + row * size, cell_value(column, cell, row)) ? 0 : bit_of(row);
    }
    return changed;
}

void weft_pass_leave(wf_pass *pass, uint32_t page) {
    for (uint32_t terms = pass->tracked; terms; terms &= terms - 1) {
        const wf_column *column = pass->query->terms[lowest_bit(terms)].column;
        const wf_cell *cell = column_cell(column, page);
        wf_lane *lane = &pass->lanes[lowest_bit(terms)];
        EACH_WORD (word) {
            uint64_t rows = cell ? pass->rows[word] & cell->mask[word] : 0;
            lane->changed[word] &= rows;
            if (lane->before && rows) {
                lane->changed[word] |= find_changes(column, cell, lane->before, word, rows & ~lane->changed[word]);
            }
        }
        weft_watch_record_changes(column->watch, page, lane->changed, pass->query);
    }
}
