#include "store/column.h"
#include "store/index.h"
#include "store/page.h"
#include "store/placement.h"

bool weft_store_init(wf_store *store, wf_heap *heap) {
    *store = (wf_store){.heap = heap, .identity = true, .index_cursor = PAGE_ROWS};
    weft_blocks_init(&store->page_pool, sizeof(wf_page), CACHE_LINE);
    for (uint32_t i = 0; i < POOL_CLASSES; i++) {
        weft_blocks_init(&store->pointer_pools[i], sizeof(void *) << (i + 1), sizeof(void *));
    }
    if (!weft_keymap_reserve(&store->by_handle, heap, 16) || !weft_page_ensure(store, 0)) {
        return false;
    }
    for (uint32_t i = 0; i < SHORT_CUTS; i++) {
        store_forget_recent(store, i);
    }
    store->thinning = store->pages[0];
    bits_set(store->used.words, 0);
    bits_set(store->pages[0]->alive, 0);
    return true;
}

bool weft_store_add_column(wf_store *store, const wf_type *type) {

    if (!ARRAY_RESERVE(store->heap, store->columns, store->column_capacity, store->column_count + 1) ||
        !weft_keymap_reserve(&store->by_handle, store->heap, store->column_count + 1)) {
        return false;
    }
    wf_column *column = HEAP_NEW(store->heap, wf_column, 1);
    if (!column) {
        return false;
    }
    weft_column_init(column, type);
    store->columns[store->column_count++] = column;
    weft_keymap_insert(&store->by_handle, type->handle.id, column);
    return true;
}

void weft_store_remove_last_column(wf_store *store) {
    wf_column *column = store->columns[store->column_count - 1];
    EACH_CELL_PAGE (column, number) {
        weft_cell_keep_living(store, column, store->pages[number]);
    }
    store_forget_recent(store, short_cut_of(column->handle));
    store->recent[short_cut_of(column->handle)].key = 0;
    store->readers[short_cut_of(column->handle)] = (wf_reader){0};
    weft_keymap_remove(&store->by_handle, column->handle.id);
    weft_column_free(store, column);
    HEAP_DELETE(store->heap, wf_column, column, 1);
    store->column_count--;
}

void weft_store_free(wf_store *store) {
    wf_heap *heap = store->heap;
    for (uint32_t i = 0; i < store->column_count; i++) {
        weft_column_free(store, store->columns[i]);
        HEAP_DELETE(heap, wf_column, store->columns[i], 1);
    }
    for (uint32_t number = 0; number < store->page_count; number++) {
        weft_page_free(store, number);
    }
    for (uint32_t i = 0; i < POOL_CLASSES; i++) {
        weft_blocks_release(&store->pointer_pools[i], heap);
    }
    weft_blocks_release(&store->page_pool, heap);
    weft_kinds_free(store);
    weft_keymap_free(&store->by_handle, heap);
    bitset_free(&store->used, heap);
    bitset_free(&store->stale, heap);
    bitset_free(&store->crowded, heap);
    weft_spare_free(heap, &store->spare);
    ARRAY_FREE(heap, store->columns, store->column_capacity);
    ARRAY_FREE(heap, store->pages, store->page_capacity);
    ARRAY_FREE(heap, store->floors, store->floor_capacity);
    for (uint32_t page = 0; page < store->keeper_capacity; page++) {
        HEAP_DELETE(heap, uint32_t, store->keepers[page], PAGE_ROWS);
    }
    ARRAY_FREE(heap, store->keepers, store->keeper_capacity);
}

void weft_store_trim(wf_store *store) {
    weft_pages_sweep(store);
    weft_index_trim(store);
    weft_spare_free(store->heap, &store->spare);
    weft_blocks_trim(&store->page_pool, store->heap);
    weft_kinds_trim(store);
    for (uint32_t i = 0; i < store->column_count; i++) {
        weft_column_trim(store, store->columns[i]);
    }
    for (uint32_t i = 0; i < POOL_CLASSES; i++) {
        weft_blocks_trim(&store->pointer_pools[i], store->heap);
    }
}
