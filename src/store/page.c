#include "store/page.h"

#include "store/column.h"
#include "store/index.h"
#include "store/marks.h"

// Doubling the tables of a large world at once would stall a frame. So the last pages that fit in them each take a
// step, for one table after another.
static bool grow_tables_ahead(wf_store *store, uint32_t used) {
    if (array_is_due(used, store->page_capacity, sizeof(wf_page *))) {
        return weft_array_grow_ahead(store->heap, &store->spare, &store->pages, &store->page_capacity,
                                     sizeof(wf_page *));
    }
    if (array_is_due(used, store->floor_capacity, sizeof *store->floors)) {
        return weft_array_grow_ahead(store->heap, &store->spare, &store->floors, &store->floor_capacity,
                                     sizeof *store->floors);
    }
    for (wf_marks *marks = store->marks; marks; marks = marks->next) {
        if (array_is_due(used, marks->row_capacity, sizeof *marks->rows)) {
            return weft_array_grow_ahead(store->heap, &store->spare, &marks->rows, &marks->row_capacity,
                                         sizeof *marks->rows);
        }
    }
    return true;
}

wf_page *weft_page_ensure(wf_store *store, uint32_t number) {
    if (number < store->page_count && store->pages[number]) {
        return store->pages[number];
    }
    wf_heap *heap = store->heap;
    if (number >= MAX_PAGES || !ARRAY_RESERVE(heap, store->pages, store->page_capacity, number + 1) ||
        !ARRAY_RESERVE(heap, store->floors, store->floor_capacity, number + 1) ||
        !ARRAY_RESERVE(heap, store->used.words, store->used.capacity, number / 64 + 1) ||
        !ARRAY_RESERVE(heap, store->stale.words, store->stale.capacity, number / 64 + 1) ||
        !ARRAY_RESERVE(heap, store->crowded.words, store->crowded.capacity, number / 64 + 1)) {
        return NULL;
    }
    for (wf_marks *marks = store->marks; marks; marks = marks->next) {
        if (!weft_marks_reserve(marks, heap, number + 1)) {
            return NULL;
        }
    }
    if (number == store->page_count && !grow_tables_ahead(store, number + 1)) {
        return NULL;
    }
    wf_page *page = blocks_take(&store->page_pool, heap);
    if (!page) {
        return NULL;
    }
    memset(page, 0, offsetof(wf_page, records));
    page->number = number;
    page->entities = page->records;
    const uint64_t first = dead_record(number * PAGE_ROWS, store->floors[number]).id;
    for (uint64_t row = 0; row < PAGE_ROWS; row++) {
        page->records[row].id = first - row;
    }
    store->page_count = MAX(store->page_count, number + 1);
    return store->pages[number] = page;
}

void weft_page_free(wf_store *store, uint32_t number) {
    wf_page *page = store->pages[number];
    if (page) {
        weft_page_share_ids(store, page);
        ARRAY_FREE(store->heap, page->columns, page->column_capacity);
        blocks_give(&store->page_pool, page);
        store->pages[number] = NULL;
    }
}

bool weft_page_own_ids(wf_store *store, wf_page *page) {
    if (page->entities == page->records) {
        weft_entity *own = weft_heap_allocate(store->heap, sizeof page->records, _Alignof(weft_entity));
        if (!own) {
            return false;
        }
        page->entities = memcpy(own, page->records, sizeof page->records);
    }
    return true;
}

void weft_page_share_ids(wf_store *store, wf_page *page) {
    if (page->entities != page->records) {
        HEAP_DELETE(store->heap, weft_entity, page->entities, PAGE_ROWS);
        page->entities = page->records;
    }
}

static void link_open(wf_page *page, wf_page *previous) {
    wf_page **link = previous ? &previous->next_open : &page->kind->first_open;
    page->previous_open = previous;
    page->next_open = *link;
    if (*link) {
        (*link)->previous_open = page;
    }
    *link = page;
}

static void unlink_open(wf_page *page) {
    *(page->previous_open ? &page->previous_open->next_open : &page->kind->first_open) = page->next_open;
    if (page->next_open) {
        page->next_open->previous_open = page->previous_open;
    }
    page->previous_open = page->next_open = NULL;
}

void weft_page_adopt(wf_store *store, wf_page *page, wf_kind *kind, wf_page *previous) {
    bits_set(store->used.words, page->number);
    page->kind = kind;
    kind->page_count++;
    link_open(page, previous);
}

wf_page *weft_page_open(wf_store *store, wf_kind *kind, wf_page *previous) {
    const wf_bitset *used = &store->used;
    uint32_t word = store->first_unused_word;
    while (word < used->capacity && used->words[word] == UINT64_MAX) {
        word++;
    }
    store->first_unused_word = word;
    wf_page *page = weft_page_ensure(store, word * 64 + (word < used->capacity ? lowest_bit(~used->words[word]) : 0));
    if (page) {
        weft_page_adopt(store, page, kind, previous);
    }
    return page;
}

static bool has_one_generation(const wf_page *page) {
    for (uint32_t row = 0; row < PAGE_ROWS; row += 16) {
        uint64_t differences = 0;
        for (uint32_t i = row; i < row + 16; i++) {
            differences |= page->records[i].id ^ page->records[0].id;
        }
        if (differences >> 32) {
            return false;
        }
    }
    return true;
}

void weft_page_set_taken(wf_store *store, wf_page *page, uint32_t taken) {
    if (page->taken == PAGE_ROWS) {
        link_open(page, NULL);
    }
    page->taken = (uint16_t)taken;
    if (taken == PAGE_ROWS && mask_is_full(page->alive)) {
        store_set_stale(store, page, false);
        if (store->identity && !page->generation && has_one_generation(page)) {
            weft_cells_set_generation(store, page, id_generation(page->records[0]));
        }
    }
    store->thinning = store->pages[0];
    if (taken == PAGE_ROWS || taken == 0) {
        unlink_open(page);
    }
    if (taken == 0) {
        weft_page_sweep(store, page);
        page->kind->page_count--;
        page->kind = NULL;
        bits_clear(store->used.words, page->number);
        store->first_unused_word = MIN(store->first_unused_word, page->number / 64);
    }
}

void weft_page_sweep(wf_store *store, wf_page *page) {
    // Backwards, because closing a cell moves the last column into its place.
    for (uint32_t i = page->column_count; i-- > 0;) {
        weft_cell_keep_living(store, store->columns[page->columns[i]], page);
    }
    store_set_stale(store, page, false);
}

void weft_pages_sweep(wf_store *store) {
    for (uint32_t number = 1; number < store->page_count; number++) {
        if (store->pages[number] && store->pages[number]->stale) {
            weft_page_sweep(store, store->pages[number]);
        }
    }
}

static inline void clear_row(wf_store *store, wf_page *page, uint32_t row) {
    bits_clear(page->alive, row);
    if (page->generation) {
        weft_cells_set_generation(store, page, 0);
    }
    store_set_stale(store, page, true);
    store->entity_count--;
}

void weft_page_retract(wf_store *store, wf_slot slot, const weft_entity *record) {
    weft_index_retract(store, slot_entity(slot), record);
    clear_row(store, slot.page, slot.row);
    weft_page_set_taken(store, slot.page, slot.page->taken - 1U);
}

void weft_page_vacate(wf_store *store, wf_slot slot, bool hold) {
    wf_page *page = slot.page;
    weft_index_revoke(store, store->identity ? page->records[slot.row] : page->entities[slot.row]);
    clear_row(store, page, slot.row);
    if (!hold) {
        weft_page_set_taken(store, page, page->taken - 1U);
        store->thinning = store->identity && page->taken && !page->careful ? page : store->pages[0];
        store->thinning_taken = page->taken;
        return;
    }
    if (mask_is_empty(page->held)) {
        page->next_held = store->first_held;
        store->first_held = page;
    }
    bits_set(page->held, slot.row);
}

void weft_pages_release_held(wf_store *store) {
    while (store->first_held) {
        wf_page *page = store->first_held;
        store->first_held = page->next_held;
        memset(page->held, 0, sizeof page->held);
        weft_page_set_taken(store, page, mask_count(page->alive));
    }
}

void weft_page_revive(wf_store *store, wf_slot slot) {
    const weft_entity entity = slot_entity(slot);
    weft_entity record;
    size_t claimed;
    (void)weft_index_claim(store, &entity, 1, &record, &claimed);
    weft_index_seat(store, slot, entity);
    // The row stays held as well, which is harmless, because its page is on the list of those that have such rows.
    bits_set(slot.page->alive, slot.row);
    store->entity_count++;
}

uint32_t weft_next_living(const wf_store *store, uint32_t slot) {
    for (; slot / PAGE_ROWS < store->page_count; slot = (slot | (PAGE_ROWS - 1)) + 1) {
        const wf_page *page = store->pages[slot / PAGE_ROWS];
        uint32_t row = page ? weft_mask_next_(page->alive, slot % PAGE_ROWS) : PAGE_ROWS;
        if (row < PAGE_ROWS) {
            return page->number * PAGE_ROWS + row;
        }
    }
    return 0;
}
