#include "store/index.h"

#include "store/column.h"
#include "store/page.h"

static weft_entity *record_at(const wf_store *store, uint32_t index) {
    return &store->pages[index / PAGE_ROWS]->records[index % PAGE_ROWS];
}

static bool index_is_free(const wf_store *store, uint32_t index) {
    const weft_entity record = *record_at(store, index);
    return record_is_dead(record) && id_generation(record) < LAST_GENERATION && !index_is_kept(store, index);
}

wf_slot weft_index_locate(const wf_store *store, weft_entity entity) {
    const wf_page *page = index_page(store, id_index(entity));
    if (page) {
        weft_entity record = page->records[id_index(entity) % PAGE_ROWS];
        if (id_generation(record) == id_generation(entity) && !record_is_dead(record)) {
            return slot_at(store, id_index(record));
        }
    }
    return (wf_slot){0};
}

static uint32_t skip_crowded(const wf_store *store, uint32_t index) {
    while (bitset_has(&store->crowded, index / PAGE_ROWS)) {
        index = (index | (PAGE_ROWS - 1)) + 1;
    }
    return index;
}

// Only looks ahead: a call that then fails must not change which ids come next.
bool weft_index_reserve(wf_store *store, size_t count) {
    size_t found = store->identity ? count : store->free_index_count;
    for (uint32_t index = store->index_cursor; found < count; index++) {
        index = skip_crowded(store, index);
        if (!weft_page_ensure(store, index / PAGE_ROWS)) {
            return false;
        }
        found += index_is_free(store, index);
    }
    return true;
}

static uint32_t take_index(wf_store *store) {
    if (store->free_index_count) {
        uint32_t index = store->first_free_index;
        store->first_free_index = id_index(*record_at(store, index)) & ~RECORD_DEAD;
        store->free_index_count--;
        return index;
    }
    uint32_t index = skip_crowded(store, store->index_cursor);
    while (!index_is_free(store, index)) {
        index = skip_crowded(store, index + 1);
    }
    store->index_cursor = index + 1;
    return index;
}

weft_entity weft_index_issue(wf_store *store, wf_slot slot) {
    uint32_t number = slot.page->number * PAGE_ROWS + slot.row;
    uint32_t index = store->identity ? number : take_index(store);
    weft_entity *record = record_at(store, index);
    uint32_t generation = id_generation(*record) + 1;
    *record = make_id(number, generation);
    return slot.page->entities[slot.row] = make_id(index, generation);
}

static void free_index(wf_store *store, uint32_t index, uint32_t generation) {
    *record_at(store, index) = dead_record(index, generation);
    bits_clear(store->crowded.words, index / PAGE_ROWS);
    if (!index_is_free(store, index)) {
        // The index is retired or kept, so its slot will have to take another.
        weft_index_leave_identity(store);
    } else if (index < store->index_cursor) {
        *record_at(store, index) = make_id(store->first_free_index | RECORD_DEAD, generation);
        store->first_free_index = index;
        store->free_index_count++;
    }
}

void weft_index_revoke(wf_store *store, weft_entity entity) {
    free_index(store, id_index(entity), id_generation(entity));
}

bool weft_index_expect_keeper(wf_store *store, uint32_t index) {
    const uint32_t page = index / PAGE_ROWS;
    if (!ARRAY_RESERVE(store->heap, store->keepers, store->keeper_capacity, page + 1)) {
        return false;
    }
    if (!store->keepers[page]) {
        store->keepers[page] = HEAP_NEW(store->heap, uint32_t, PAGE_ROWS);
    }
    return store->keepers[page] != NULL;
}

void weft_index_let_go(wf_store *store, uint32_t index) {
    if (--*index_keepers(store, index) == 0 && record_is_dead(*record_at(store, index))) {
        free_index(store, index, id_generation(*record_at(store, index)));
    }
}

static bool id_is_possible(weft_entity entity) {
    return id_index(entity) >= PAGE_ROWS && !record_is_dead(entity) && id_generation(entity) &&
           id_generation(entity) <= LAST_GENERATION;
}

// A record cannot be cut out of the list. The cursor finds the others again.
static void forget_free_indexes(wf_store *store) {
    store->index_cursor = PAGE_ROWS;
    store->first_free_index = store->free_index_count = 0;
}

weft_status weft_index_claim(wf_store *store, const weft_entity *ids, size_t count, weft_entity *records,
                             size_t *claimed) {
    wf_page *page = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = id_index(ids[i]), row = index % PAGE_ROWS;
        const bool possible = id_is_possible(ids[i]);
        if (possible && (!page || page->number != index / PAGE_ROWS)) {
            page = weft_page_ensure(store, index / PAGE_ROWS);
        }
        if (!possible || !page || !record_is_dead(page->records[row]) ||
            (store->identity && bits_has(page->held, row))) {
            *claimed = i;
            return !possible ? WEFT_ERROR_INVALID_ARGUMENT : page ? WEFT_ERROR_CONFLICT : WEFT_ERROR_OUT_OF_MEMORY;
        }
        records[i] = page->records[row];
        if (!store->identity && index < store->index_cursor && index_is_free(store, index)) {
            forget_free_indexes(store);
        }
        page->records[row] = store->identity ? ids[i] : make_id(0, id_generation(ids[i]));
    }
    *claimed = count;
    return WEFT_OK;
}

weft_status weft_index_claim_fresh(wf_store *store, const weft_entity *ids, size_t count, size_t *claimed) {
    for (*claimed = 0; *claimed < count;) {
        const weft_entity first = ids[*claimed];
        wf_page *page = id_is_possible(first) ? weft_page_ensure(store, id_index(first) / PAGE_ROWS) : NULL;
        if (!page) {
            return id_is_possible(first) ? WEFT_ERROR_OUT_OF_MEMORY : WEFT_ERROR_INVALID_ARGUMENT;
        }
        const size_t row = id_index(first) % PAGE_ROWS, rows = MIN(count - *claimed, PAGE_ROWS - row);
        memcpy(page->records + row, ids + *claimed, rows * sizeof *ids);
        *claimed += rows;
    }
    return WEFT_OK;
}

void weft_index_seat(wf_store *store, wf_slot slot, weft_entity entity) {
    *record_at(store, id_index(entity)) = make_id(slot.page->number * PAGE_ROWS + slot.row, id_generation(entity));
    slot.page->entities[slot.row] = entity;
}

void weft_index_retract(wf_store *store, weft_entity entity, const weft_entity *record) {
    free_index(store, id_index(entity), record ? id_generation(*record) : id_generation(entity) - 1);
}

bool weft_index_bury(wf_store *store, weft_entity entity) {
    if (!id_is_possible(entity)) {
        return true;
    }
    if (!weft_page_ensure(store, id_index(entity) / PAGE_ROWS)) {
        return false;
    }
    weft_entity *record = record_at(store, id_index(entity));
    if (record_is_dead(*record) && id_generation(*record) < id_generation(entity)) {
        *record = make_id(id_index(*record), id_generation(entity));
        if (id_generation(entity) == LAST_GENERATION) {
            weft_index_leave_identity(store);
            forget_free_indexes(store);
        }
    }
    return true;
}

static void set_identity(wf_store *store, bool identity) {
    if (store->identity != identity) {
        store->identity = identity;
        store->thinning = store->pages[0];
        for (uint32_t i = 0; i < store->column_count; i++) {
            weft_column_reset_short_cuts(store, store->columns[i]);
        }
    }
}

void weft_index_leave_identity(wf_store *store) {
    // So far a full page has no free index. Noting that spares the next create a search through every record.
    for (uint32_t number = 1; store->identity && number < store->page_count; number++) {
        if (store->pages[number] && mask_is_full(store->pages[number]->alive)) {
            bits_set(store->crowded.words, number);
        }
    }
    set_identity(store, false);
}

void weft_index_rebuild(wf_store *store) {
    bool identity = true, gap = false;
    forget_free_indexes(store);
    for (uint32_t index = PAGE_ROWS; index / PAGE_ROWS < store->page_count; index++) {
        if (!store->pages[index / PAGE_ROWS]) {
            index |= PAGE_ROWS - 1;
            gap = true;
            continue;
        }
        weft_entity *record = record_at(store, index);
        if (record_is_dead(*record)) {
            *record = dead_record(index, id_generation(*record));
        }
        identity &= record_is_dead(*record) ? index_is_free(store, index) : id_index(*record) == index;
        if (index % PAGE_ROWS == 0) {
            bits_set(store->crowded.words, index / PAGE_ROWS);
        }
        if (index_is_free(store, index)) {
            bits_clear(store->crowded.words, index / PAGE_ROWS);
            gap = true;
        }
        store->index_cursor += !gap;
    }
    if (identity) {
        store->index_cursor = PAGE_ROWS;
        index_forget_crowded(store);
    }
    set_identity(store, identity);
    for (uint32_t number = 1; number < store->page_count; number++) {
        wf_page *page = store->pages[number];
        if (page && (identity || !page->kind)) {
            weft_page_share_ids(store, page);
        }
    }
}

void weft_index_trim(wf_store *store) {
    for (uint32_t number = 1; number < store->page_count; number++) {
        const wf_page *page = store->pages[number];
        bool idle = page && !page->kind;
        uint32_t highest = 0;
        for (uint32_t row = 0; idle && row < PAGE_ROWS; row++) {
            idle = index_is_free(store, number * PAGE_ROWS + row);
            highest = MAX(highest, id_generation(page->records[row]));
        }
        if (idle) {
            store->floors[number] = highest;
            weft_page_free(store, number);
        }
    }
    weft_index_rebuild(store);
}
