#include "store/index.h"

#include "store/column.h"
#include "store/page.h"

static weft_entity *record_at(const wf_store *store, uint32_t index) {
    return &store->pages[index / PAGE_ROWS]->records[index % PAGE_ROWS];
}

static bool record_is_free(weft_entity record) {
    return record_is_dead(record) && id_generation(record) < LAST_GENERATION;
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

// Only looks ahead: a call that then fails must not change which ids come next.
bool weft_index_reserve(wf_store *store, size_t count) {
    size_t found = store->identity ? count : store->free_index_count;
    for (uint32_t index = store->index_cursor; found < count; index++) {
        if (!weft_page_ensure(store, index / PAGE_ROWS)) {
            return false;
        }
        found += record_is_free(*record_at(store, index));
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
    while (!record_is_free(*record_at(store, store->index_cursor))) {
        store->index_cursor++;
    }
    return store->index_cursor++;
}

weft_entity weft_index_issue(wf_store *store, wf_slot slot) {
    uint32_t number = slot.page->number * PAGE_ROWS + slot.row;
    uint32_t index = store->identity ? number : take_index(store);
    weft_entity *record = record_at(store, index);
    uint32_t generation = id_generation(*record) + 1;
    *record = make_id(number, generation);
    return slot.page->entities[slot.row] = make_id(index, generation);
}

void weft_index_revoke(wf_store *store, weft_entity entity) {
    uint32_t index = id_index(entity), generation = id_generation(entity);
    *record_at(store, index) = dead_record(index, generation);
    if (generation == LAST_GENERATION) {
        // The index is retired, so its slot will have to take another.
        weft_index_leave_identity(store);
    } else if (index < store->index_cursor) {
        *record_at(store, index) = make_id(store->first_free_index | RECORD_DEAD, generation);
        store->first_free_index = index;
        store->free_index_count++;
    }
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
    set_identity(store, false);
}

void weft_index_rebuild(wf_store *store) {
    bool identity = true, gap = false;
    store->index_cursor = PAGE_ROWS;
    store->first_free_index = store->free_index_count = 0;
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
        identity &= record_is_dead(*record) ? record_is_free(*record) : id_index(*record) == index;
        gap |= record_is_free(*record);
        store->index_cursor += !gap;
    }
    if (identity) {
        store->index_cursor = PAGE_ROWS;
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
            idle = record_is_free(page->records[row]);
            highest = MAX(highest, id_generation(page->records[row]));
        }
        if (idle) {
            store->floors[number] = highest;
            weft_page_free(store, number);
        }
    }
    weft_index_rebuild(store);
}
