// Putting the store back as an image has it. It is done in place: an array that is there in both stays where it is.
#include "persist/snapshot.h"
#include "store/page.h"

static const wf_column_image no_cells = {0};

static const wf_column_image *column_image(const wf_image *image, const wf_column *column) {
    return column->index < image->column_count ? &image->columns[column->index] : &no_cells;
}

#define EACH_CELL_IMAGE(column, cell)                                                                                  \
    for (const wf_cell_image *cell = (column)->cells; (cell) && (cell) < (column)->cells + (column)->cell_count;       \
         (cell)++)

// A type may have become a tag, or ceased to be one.
static uint8_t form_of(const wf_column *column, const wf_cell_image *cell) {
    return !column->size ? WEFT_FORM_NONE : cell->form == WEFT_FORM_POOLED ? WEFT_FORM_POOLED : WEFT_FORM_ARRAY;
}

// The blocks that the image needs beyond those that the store will give back.
typedef struct demand {
    int64_t arrays, singles, pointers[POOL_CLASSES];
} demand;

static void count_blocks(demand *blocks, uint8_t form, const uint64_t *mask, uint8_t pool_class, int64_t sign) {
    blocks->arrays += form == WEFT_FORM_ARRAY ? sign : 0;
    if (form == WEFT_FORM_POOLED) {
        blocks->singles += sign * mask_count(mask);
        blocks->pointers[pool_class] += sign;
    }
}

static bool stock_blocks(wf_freelist *list, wf_heap *heap, int64_t count) {
    wf_freelist taken = {.size = list->size};
    for (void *block; count > 0 && (block = blocks_take(list, heap)); count--) {
        blocks_give(&taken, block);
    }
    while (taken.first_free) {
        blocks_give(list, blocks_take(&taken, heap));
    }
    return count <= 0;
}

static bool reserve_outgoing(wf_restore *restore, const wf_column *column) {
    EACH_CELL_PAGE (column, number) {
        const uint32_t count =
            mask_count_common(column_open_cell(column, number)->mask, restore->world->store.pages[number]->alive);
        wf_held *held = weft_holder_add(&restore->outgoing, column->type, count);
        if (!held || !(held->owners = weft_arena_allocate(&restore->outgoing.arena, count * sizeof(weft_entity), 8))) {
            return false;
        }
    }
    return true;
}

static bool reserve_column(wf_restore *restore, wf_column *column, demand *blocks) {
    wf_heap *heap = &restore->world->heap;
    const wf_column_image *image = column_image(restore->image, column);
    blocks->arrays = -(int64_t)column->array_count;
    blocks->singles = 0;
    if (column->array_count != column->cell_count) {
        blocks->arrays = 0;
        EACH_CELL_PAGE (column, number) {
            const wf_cell *cell = column_open_cell(column, number);
            count_blocks(blocks, cell->form, cell->mask, cell->pool_class, -1);
        }
    }
    EACH_CELL_IMAGE (image, cell) {
        if (!column_cell(column, cell->page) && !weft_cell_reserve(heap, column, cell->page)) {
            return false;
        }
        count_blocks(blocks, form_of(column, cell), cell->mask, cell->pool_class, 1);
        if (needs_bringing(column->type, image->type)) {
            weft_restore_bring(restore, column->type, image->type, cell->values, image_is_ranked(image->type, cell),
                               cell->mask, restore->image->pages[cell->page].alive);
        }
    }
    return stock_blocks(&column->arrays, heap, blocks->arrays) &&
           stock_blocks(&column->singles, heap, blocks->singles) &&
           (!column->type->destroys || reserve_outgoing(restore, column));
}

// An array of ids is not used before the page is replaced, so it waits on a list.
static bool reserve_page(wf_restore *restore, uint32_t number) {
    wf_store *store = &restore->world->store;
    const wf_page_image *image = &restore->image->pages[number];
    wf_page *page = weft_page_ensure(store, number);
    if (!page || !ARRAY_RESERVE(store->heap, page->columns, page->column_capacity, image->column_count)) {
        return false;
    }
    if (image->entities && page->entities == page->records) {
        void *ids = weft_heap_allocate(store->heap, sizeof page->records, _Alignof(weft_entity));
        if (!ids) {
            return false;
        }
        memcpy(ids, &restore->spare_ids, sizeof(void *));
        restore->spare_ids = ids;
    }
    return true;
}

static weft_entity *take_spare_ids(wf_restore *restore) {
    void *ids = restore->spare_ids;
    memcpy(&restore->spare_ids, ids, sizeof(void *));
    return ids;
}

void weft_restore_free_spares(wf_restore *restore) {
    while (restore->spare_ids) {
        HEAP_DELETE(&restore->world->heap, weft_entity, take_spare_ids(restore), PAGE_ROWS);
    }
}

bool weft_restore_reserve_store(wf_restore *restore) {
    wf_store *store = &restore->world->store;
    const wf_image *image = restore->image;
    // The last page in any case, so that the count covers every floor.
    for (uint32_t number = 0; number < image->page_count; number++) {
        if ((image->pages[number].use != PAGE_ABSENT || number + 1 == image->page_count) &&
            !reserve_page(restore, number)) {
            return false;
        }
    }
    for (uint32_t i = 2; i < image->kind_count; i++) {
        if (!weft_kind_ensure(store, image->kinds[i].key)) {
            return false;
        }
    }
    demand blocks = {0};
    for (uint32_t i = 0; i < store->column_count; i++) {
        if (!reserve_column(restore, store->columns[i], &blocks)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < POOL_CLASSES; i++) {
        if (!stock_blocks(&store->pointer_pools[i], store->heap, blocks.pointers[i])) {
            return false;
        }
    }
    return true;
}

static void move_out(wf_restore *restore, const wf_column *column, const wf_cell *cell, wf_page *page) {
    wf_held *held = restore->next_out;
    restore->next_out = held->next;
    uint32_t count = 0;
    EACH_ROW (cell->mask, row) {
        if (bits_has(page->alive, row)) {
            weft_value_build(column->type, held->values + (size_t)count * column->size, SOURCE_MOVE,
                             cell_value(column, cell, row));
            held->owners[count] = slot_entity((wf_slot){page, row});
            bits_set(held->built, count++);
        }
    }
}

// Gives back every block but the arrays that the image has too. The directory is written anew afterwards.
static void clear_column(wf_restore *restore, wf_column *column) {
    wf_store *store = &restore->world->store;
    const wf_column_image *image = column_image(restore->image, column);
    uint32_t next = 0;
    EACH_CELL_PAGE (column, number) {
        wf_cell *cell = column_open_cell(column, number);
        if (column->type->destroys) {
            move_out(restore, column, cell, store->pages[number]);
        }
        while (next < image->cell_count && image->cells[next].page < number) {
            next++;
        }
        if (cell->form == WEFT_FORM_POOLED) {
            for (uint32_t rank = mask_count(cell->mask); rank-- > 0;) {
                blocks_give(&column->singles, ((void **)cell->values)[rank]);
            }
            blocks_give(&store->pointer_pools[cell->pool_class], cell->values);
        } else if (next < image->cell_count && image->cells[next].page == number &&
                   form_of(column, &image->cells[next]) == cell->form) {
            continue;
        } else if (cell->values) {
            blocks_give(&column->arrays, cell->values);
        }
        *cell = (wf_cell){0};
    }
    for (uint32_t group = 0; group < column->group_capacity; group++) {
        column->groups[group].summary = column->groups[group].whole = 0;
    }
}

static void fill_values(wf_restore *restore, const wf_column *column, const wf_type *type, const wf_cell_image *image,
                        const wf_cell *cell) {
    const size_t size = column->size;
    const bool brought = needs_bringing(column->type, type);
    const char *from = brought ? restore_collect(restore) : image->values;
    if (!brought && cell->form == WEFT_FORM_ARRAY) {
        const bool whole = mask_is_full(cell->mask);
        const uint32_t end = whole ? PAGE_ROWS : mask_end(cell->mask),
                       first = whole ? 0 : MIN(weft_mask_next_(cell->mask, 0), end);
        memcpy((char *)cell->values + first * size, from, (end - first) * size);
        return;
    }
    const uint64_t *alive = restore->image->pages[image->page].alive;
    EACH_ROW (cell->mask, row) {
        if (!brought || bits_has(alive, row)) {
            weft_value_build(column->type, cell_value(column, cell, row), SOURCE_MOVE, from);
        }
        from += size;
    }
}

static void fill_cell(wf_restore *restore, wf_column *column, const wf_type *type, const wf_cell_image *image) {
    wf_store *store = &restore->world->store;
    wf_group *group = &column->groups[image->page / GROUP_PAGES];
    wf_cell *cell = &group->cells[image->page % GROUP_PAGES];
    wf_page *page = store->pages[image->page];
    const uint8_t form = form_of(column, image);
    *cell = (wf_cell){.values = cell->values,
                      .position = image->position,
                      .form = form,
                      .pool_class = image->pool_class,
                      .open = true,
                      .gamble = image->gamble && type == column->type};
    memcpy(cell->mask, image->mask, sizeof cell->mask);
    if (form == WEFT_FORM_POOLED) {
        cell->values = blocks_take(&store->pointer_pools[cell->pool_class], store->heap);
        for (uint32_t rank = 0, count = mask_count(cell->mask); rank < count; rank++) {
            ((void **)cell->values)[rank] = blocks_take(&column->singles, store->heap);
        }
    } else if (form == WEFT_FORM_ARRAY && !cell->values) {
        cell->values = blocks_take(&column->arrays, store->heap);
    }
    group->summary |= bit_of(image->page);
    group->whole |= form != WEFT_FORM_POOLED && mask_is_full(cell->mask) ? bit_of(image->page) : 0;
    column->array_count += form == WEFT_FORM_ARRAY;
    page->columns[cell->position] = column->index;
    page->careful += column->careful;
    page->gambled = (uint8_t)(page->gambled + (cell->gamble ? column->size : 0));
    page->has_prefabs |= column->role == ROLE_PREFAB;
}

static wf_page *page_or_null(const wf_store *store, uint32_t number) {
    return number ? store->pages[number] : NULL;
}

static void fill_records(wf_page *page, const wf_page_image *image) {
    const uint32_t first = page->number * PAGE_ROWS;
    if (image->records) {
        memcpy(page->records, image->records, sizeof page->records);
    } else if (!image->generation || image->generation != page->generation) {
        for (uint32_t row = 0; row < PAGE_ROWS; row++) {
            page->records[row] =
                image->generation ? make_id(first + row, image->generation) : dead_record(first + row, image->floor);
        }
    }
}

// A page that the image lacks stays, idle, which comes to the same and spares the next frames its allocation.
static void fill_page(wf_restore *restore, wf_page *page, const wf_page_image *image) {
    wf_store *store = &restore->world->store;
    fill_records(page, image);
    if (image->entities) {
        page->entities = page->entities == page->records ? take_spare_ids(restore) : page->entities;
        memcpy(page->entities, image->entities, sizeof page->records);
    } else if (page->entities != page->records && (restore->image->identity || !image->records)) {
        weft_page_share_ids(store, page);
    } else if (page->entities != page->records) {
        memcpy(page->entities, page->records, sizeof page->records);
    }
    memcpy(page->alive, image->alive, sizeof page->alive);
    page->generation = image->generation;
    page->taken = image->taken;
    page->column_count = image->column_count;
    page->origin = image->origin;
    page->careful = 0;
    page->gambled = 0;
    page->has_prefabs = false;
    page->kind = image->use == PAGE_OF_KIND ? keymap_find(&store->kinds, image->kind_key)
                 : image->use == PAGE_MIXED ? &store->mixed
                 : image->use == PAGE_LOOSE ? &store->loose
                                            : NULL;
    page->previous_open = page_or_null(store, image->previous_open);
    page->next_open = page_or_null(store, image->next_open);
    store_set_stale(store, page, image->stale);
    if (page->kind || !page->number) {
        bits_set(store->used.words, page->number);
    } else {
        bits_clear(store->used.words, page->number);
    }
}

static void fill_kinds(wf_store *store, const wf_image *image) {
    for (uint32_t i = 0; i < store->kinds.capacity; i++) {
        wf_kind *kind = store->kinds.entries[i].value;
        if (kind) {
            *kind = (wf_kind){.key = kind->key};
        }
    }
    for (uint32_t i = 0; i < image->kind_count; i++) {
        const wf_kind_image *from = &image->kinds[i];
        wf_kind *kind = i == 0 ? &store->loose : i == 1 ? &store->mixed : keymap_find(&store->kinds, from->key);
        *kind = (wf_kind){from->key, page_or_null(store, from->first_open), from->page_count, from->spawned};
    }
}

void weft_restore_store(wf_restore *restore) {
    wf_store *store = &restore->world->store;
    const wf_image *image = restore->image;
    const wf_page_image absent = {.use = PAGE_ABSENT};
    for (uint32_t i = 0; i < store->column_count; i++) {
        clear_column(restore, store->columns[i]);
    }
    for (uint32_t number = 0; number < store->page_count; number++) {
        const wf_page_image *page = number < image->page_count ? &image->pages[number] : &absent;
        store->floors[number] = page->floor;
        if (store->pages[number]) {
            fill_page(restore, store->pages[number], page);
        }
    }
    fill_kinds(store, image);
    store->entity_count = image->entity_count;
    store->identity = image->identity;
    store->index_cursor = image->index_cursor;
    index_forget_crowded(store);
    store->first_free_index = image->first_free_index;
    store->free_index_count = image->free_index_count;
    store->first_unused_word = 0;
    store->thinning = store->pages[0];
    for (uint32_t i = 0; i < store->column_count; i++) {
        wf_column *column = store->columns[i];
        const wf_column_image *from = column_image(image, column);
        column->cell_count = from->cell_count;
        column->array_count = 0;
        column->newest_page = from->newest_page;
        EACH_CELL_IMAGE (from, cell) {
            fill_cell(restore, column, from->type, cell);
        }
    }
    for (uint32_t i = 0; i < store->column_count; i++) {
        wf_column *column = store->columns[i];
        const wf_column_image *from = column_image(image, column);
        // Apart from the pages' own data, which the values would push out of the cache.
        for (uint32_t k = 0; k < from->cell_count && column->size; k++) {
            fill_values(restore, column, from->type, &from->cells[k], column_open_cell(column, from->cells[k].page));
        }
        // The cells of values that were left out kept the others in their places. And a type that has come to destroy
        // its values since must have no bit in a dead row.
        for (uint32_t k = 0; k < from->cell_count && (!from->type->copyable || column->type->destroys); k++) {
            weft_cell_keep_living(store, column, store->pages[from->cells[k].page]);
        }
    }
    for (uint32_t i = 0; i < store->column_count; i++) {
        weft_column_reset_short_cuts(store, store->columns[i]);
    }
}
