#include "store/column.h"

// An array is worth opening if each value in it carries at most this much unused room.
#define WASTE_PER_VALUE 256U
// With no history, a component of up to this size starts in an array.
#define FIRST_ARRAY_SIZE 256U
// Values this small get an array on the chance that it fills, up to so many bytes a row in each page.
#define GAMBLE_SIZE 16U
#define GAMBLE_BUDGET 32U
#define HOPEFUL_COLUMNS 16U
// A kind holds back at most one array of a component for so many of its pages.
#define PAGES_FOR_EACH_SPARE 4U
// An entry is small, but deriving it reads its page.
#define DIRECT_STEP MAX(GROWTH_STEP_BYTES / CACHE_LINE, 2U)

void weft_column_init(wf_column *column, const wf_type *type) {
    const weft_component_desc *desc = &type->desc;
    *column = (wf_column){
        .default_value = desc->default_value,
        .size = (uint32_t)desc->size,
        .handle = type->handle,
        .plain = !type->managed && !type->required_count,
        .ruled = type->required_count != 0,
        .careful = type->destroys,
        .type = type,
        .kind_term = weft_key_mix_(0, type->handle.id),
        .index = (uint16_t)type->index,
    };
    weft_blocks_init(&column->arrays, desc->size * PAGE_ROWS, MAX(desc->alignment, CACHE_LINE));
    weft_blocks_init(&column->singles, desc->size, desc->alignment);
}

static void free_directory(wf_heap *heap, wf_column *column, bool all) {
    for (uint32_t i = 0; i < column->group_capacity; i++) {
        wf_group *group = &column->groups[i];
        if (all || !group->summary) {
            HEAP_DELETE(heap, wf_cell, group->cells, GROUP_PAGES);
            group->cells = NULL;
        }
    }
    if (all) {
        ARRAY_FREE(heap, column->groups, column->group_capacity);
        HEAP_DELETE(heap, wf_direct, column->direct, column->direct_capacity);
        HEAP_DELETE(heap, wf_direct, column->next_direct, column->next_capacity);
        column->direct = column->next_direct = NULL;
        column->direct_count = column->direct_capacity = column->next_count = column->next_capacity = 0;
    }
}

void weft_column_free(wf_store *store, wf_column *column) {
    free_directory(store->heap, column, true);
    weft_blocks_release(&column->arrays, store->heap);
    weft_blocks_release(&column->singles, store->heap);
}

void weft_column_trim(wf_store *store, wf_column *column) {
    free_directory(store->heap, column, column->cell_count == 0);
    weft_column_reset_short_cuts(store, column);
    weft_blocks_trim(&column->arrays, store->heap);
    weft_blocks_trim(&column->singles, store->heap);
}

size_t weft_column_bytes(const wf_column *column) {
    size_t bytes = column->arrays.bytes + column->singles.bytes + column->group_capacity * sizeof(wf_group) +
                   ((size_t)column->direct_capacity + column->next_capacity) * sizeof(wf_direct);
    for (uint32_t i = 0; i < column->group_capacity; i++) {
        bytes += column->groups[i].cells ? GROUP_PAGES * sizeof(wf_cell) : 0;
    }
    EACH_CELL_PAGE (column, page) {
        const wf_cell *cell = column_open_cell(column, page);
        bytes += cell->form == WEFT_FORM_POOLED ? sizeof(void *) << (cell->pool_class + 1) : 0;
    }
    return bytes;
}

uint32_t weft_column_next_page(const wf_column *column, uint32_t page) {
    for (; page / GROUP_PAGES < column->group_capacity; page = (page | (GROUP_PAGES - 1)) + 1) {
        uint64_t rest = column->groups[page / GROUP_PAGES].summary >> (page % GROUP_PAGES);
        if (rest) {
            return page + lowest_bit(rest);
        }
    }
    return MAX_PAGES;
}

static wf_direct derive_direct(const wf_store *store, uint32_t page, const wf_cell *cell) {
    bool whole = cell && cell->form == WEFT_FORM_ARRAY && mask_is_full(cell->mask) && !store->pages[page]->has_prefabs;
    const wf_page *owner = whole ? store->pages[page] : store->pages[0];
    return (wf_direct){owner->generation ? owner->records[0].id : (uint64_t)(page ^ 1) * PAGE_ROWS,
                       whole ? cell->values : NULL, owner->records};
}

static void update_direct(const wf_store *store, wf_column *column, uint32_t page, const wf_cell *cell) {
    if (page < column->direct_count) {
        column->direct[page] = derive_direct(store, page, cell);
    }
    if (UNLIKELY(page < column->next_count)) {
        column->next_direct[page] = derive_direct(store, page, cell);
    }
}

static void note_fullness(const wf_store *store, wf_column *column, uint32_t page, const wf_cell *cell) {
    uint64_t *whole = &column->groups[page / GROUP_PAGES].whole;
    *whole =
        cell->form != WEFT_FORM_POOLED && mask_is_full(cell->mask) ? *whole | bit_of(page) : *whole & ~bit_of(page);
    update_direct(store, column, page, cell);
}

void weft_cells_set_generation(const wf_store *store, wf_page *page, uint32_t generation) {
    page->generation = generation;
    for (uint32_t i = 0; i < page->column_count; i++) {
        wf_column *column = store->columns[page->columns[i]];
        const wf_cell *cell = column_open_cell(column, page->number);
        update_direct(store, column, page->number, cell);
        // If the page goes on to empty, the freelist will write here.
        PREFETCH(cell->values);
    }
}

// Brings in `next_direct` if there is one, filled or not, and points the short cuts at the table.
static void publish_direct(wf_store *store, wf_column *column) {
    if (column->next_direct) {
        HEAP_DELETE(store->heap, wf_direct, column->direct, column->direct_capacity);
        column->direct = column->next_direct;
        column->direct_capacity = column->next_capacity;
        column->next_direct = NULL;
        column->next_count = column->next_capacity = 0;
    }
    weft_component handle = column->handle;
    wf_reader *reader = &store->readers[short_cut_of(handle)];
    store_forget_recent(store, short_cut_of(handle));
    column->direct_count = store->identity ? column->direct_capacity : 0;
    if (reader->key == handle.id || reader->direct_count < column->direct_count) {
        *reader = (wf_reader){handle.id, column->direct, store->watching_reads ? 0 : column->direct_count, column->size,
                              column};
    }
}

void weft_column_reset_short_cuts(wf_store *store, wf_column *column) {
    publish_direct(store, column);
    for (uint32_t page = 0; page < column->direct_count; page++) {
        update_direct(store, column, page, column_cell(column, page));
    }
}

void weft_column_set_needs(wf_store *store, wf_column *column, bool plain, bool careful) {
    // Instances are numerous, and the index of them can do without hearing of each death.
    careful |= column->role && column->role != ROLE_INSTANCE && column->role != ROLE_SHARES;
    if (careful != column->careful) {
        EACH_CELL_PAGE (column, number) {
            wf_page *page = store->pages[number];
            page->careful = (uint16_t)(careful ? page->careful + 1 : page->careful - 1);
        }
    }
    column->plain = plain && !column->ruled;
    column->careful = careful;
    store->thinning = store->pages[0];
    store_forget_recent(store, short_cut_of(column->handle));
}

void weft_column_set_role(wf_store *store, wf_column *column, wf_role role) {
    column->role = (uint8_t)role;
    column->ruled = true;
    weft_column_set_needs(store, column, false, column->careful);
}

// For a column with a role, when its cell has opened or closed.
static void note_role(wf_store *store, const wf_column *column, wf_page *page, bool open) {
    if (column->role == ROLE_PREFAB) {
        page->has_prefabs = open;
        weft_cells_set_generation(store, page, page->generation);
        for (uint32_t i = 0; i < page->column_count; i++) {
            store_forget_recent(store, short_cut_of(store->columns[page->columns[i]]->handle));
        }
    } else if (column->role == ROLE_INSTANCE) {
        page->origin = WEFT_NULL_ENTITY;
    } else if (column->shares_of) {
        store_forget_recent(store, short_cut_of(column->shares_of->handle));
    }
}

// `direct` is flat, so only a component that is in many pages gets it. A larger one is filled a step at a time, as
// arrays open, and until then the newest pages do without.
static bool reserve_direct(wf_store *store, wf_column *column, uint32_t page) {
    if (!column->next_direct) {
        if (page < column->direct_capacity || page / GROUP_PAGES > column->array_count) {
            return true;
        }
        const uint32_t capacity = MAX(page + 1, column->direct_capacity * 2);
        column->next_direct = weft_heap_allocate(store->heap, capacity * sizeof(wf_direct), _Alignof(wf_direct));
        if (!column->next_direct) {
            return false;
        }
        column->next_capacity = capacity;
    }
    const uint32_t end = MIN(column->next_count + DIRECT_STEP, column->next_capacity);
    for (; store->identity && column->next_count < end; column->next_count++) {
        column->next_direct[column->next_count] =
            derive_direct(store, column->next_count, column_cell(column, column->next_count));
    }
    // Freeing a large table is slow too, so the columns of a page take turns.
    const bool waits = column->direct_capacity > DIRECT_STEP && store->outgrown_at == page;
    if ((end == column->next_capacity || !store->identity) && !waits) {
        store->outgrown_at = page;
        publish_direct(store, column);
    }
    return true;
}

static bool fills_array(const wf_column *column, uint32_t rows) {
    return (PAGE_ROWS - rows) * column->size <= WASTE_PER_VALUE * rows;
}

static void choose_form(const wf_store *store, const wf_column *column, const wf_page *page, uint32_t expected,
                        bool exact, wf_cell *cell) {
    // A small world gets arrays. Once rare kinds fill more than a page, they would waste too many.
    const bool hopeful =
        page->kind != &store->mixed || (store->mixed.page_count == 1 && page->column_count < HOPEFUL_COLUMNS);
    weft_storage storage = page->number ? column->type->desc.storage : WEFT_STORAGE_POOLED;
    bool array = storage == WEFT_STORAGE_ARRAY;
    if (storage == WEFT_STORAGE_AUTO) {
        array = fills_array(column, expected);
        if (!array && !exact) {
            const wf_cell *newest = column->newest_page ? column_cell(column, column->newest_page) : NULL;
            array = newest && newest->open ? fills_array(column, mask_count(newest->mask))
                                           : !column->array_count && column->size <= FIRST_ARRAY_SIZE && hopeful;
        }
        cell->gamble =
            !array && hopeful && column->size <= GAMBLE_SIZE && page->gambled + column->size <= GAMBLE_BUDGET;
    }
    cell->form = array || cell->gamble ? WEFT_FORM_ARRAY : WEFT_FORM_POOLED;
}

wf_cell *weft_cell_reserve(wf_heap *heap, wf_column *column, uint32_t page) {
    if (!ARRAY_RESERVE(heap, column->groups, column->group_capacity, page / GROUP_PAGES + 1)) {
        return NULL;
    }
    wf_group *group = &column->groups[page / GROUP_PAGES];
    if (!group->cells) {
        group->cells = HEAP_NEW(heap, wf_cell, GROUP_PAGES);
    }
    return column_cell(column, page);
}

static wf_freelist *values_pool(wf_store *store, wf_column *column, const wf_cell *cell) {
    return cell->form == WEFT_FORM_ARRAY ? &column->arrays : &store->pointer_pools[cell->pool_class];
}

// The arrays of a large kind lie side by side, or a loop that skips other kinds would still have the processor fetch
// them.
static void *take_values(wf_store *store, wf_column *column, const wf_page *page, const wf_cell *cell) {
    const wf_kind *kind = page->kind;
    return cell->form == WEFT_FORM_ARRAY && kind && kind->key && kind->page_count >= 2 * PAGES_FOR_EACH_SPARE
               ? weft_blocks_take_in_lane(&column->arrays, store->heap, kind->key,
                                          kind->page_count / PAGES_FOR_EACH_SPARE)
               : blocks_take(values_pool(store, column, cell), store->heap);
}

wf_cell *weft_cell_open(wf_store *store, wf_column *column, wf_page *page, uint32_t expected, bool exact) {
    wf_cell *cell = weft_cell_reserve(store->heap, column, page->number);
    if (!cell || cell->open) {
        return cell;
    }
    if (!ARRAY_RESERVE(store->heap, page->columns, page->column_capacity, page->column_count + 1U)) {
        return NULL;
    }
    wf_cell opened = {.open = true, .position = page->column_count};
    if (column->size) {
        choose_form(store, column, page, expected, exact, &opened);
        if (opened.form == WEFT_FORM_ARRAY && !reserve_direct(store, column, page->number)) {
            return NULL;
        }
        opened.values = take_values(store, column, page, &opened);
        if (!opened.values) {
            return NULL;
        }
    }
    *cell = opened;
    page->columns[page->column_count++] = column->index;
    if (column->careful) {
        page->careful++;
        store->thinning = store->pages[0];
    }
    page->gambled = (uint8_t)(page->gambled + (cell->gamble ? column->size : 0));
    column->groups[page->number / GROUP_PAGES].summary |= bit_of(page->number);
    column->cell_count++;
    column->array_count += cell->form == WEFT_FORM_ARRAY;
    column->newest_page = page->number ? page->number : column->newest_page;
    if (UNLIKELY(column->role)) {
        note_role(store, column, page, true);
    }
    return cell;
}

static void close_cell(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell) {
    if (cell->values) {
        blocks_give(values_pool(store, column, cell), cell->values);
    }
    uint16_t moved = page->columns[--page->column_count];
    page->columns[cell->position] = moved;
    column_open_cell(store->columns[moved], page->number)->position = cell->position;
    page->careful -= column->careful;
    page->gambled = (uint8_t)(page->gambled - (cell->gamble ? column->size : 0));
    column->groups[page->number / GROUP_PAGES].summary &= ~bit_of(page->number);
    column->cell_count--;
    column->array_count -= cell->form == WEFT_FORM_ARRAY;
    if (store->recent[short_cut_of(column->handle)].mask == cell->mask) {
        store_forget_recent(store, short_cut_of(column->handle));
    }
    *cell = (wf_cell){0};
    if (UNLIKELY(column->role)) {
        note_role(store, column, page, false);
    }
}

void weft_cell_settle(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell) {
    note_fullness(store, column, page->number, cell);
    if (mask_is_empty(cell->mask) && !cell->pins) {
        close_cell(store, column, page, cell);
    }
}

static bool insert_pooled(wf_store *store, wf_column *column, wf_cell *cell, uint32_t row) {
    uint32_t count = mask_count(cell->mask), rank = mask_rank(cell->mask, row);
    if (count == 2U << cell->pool_class) {
        void *grown = blocks_take(&store->pointer_pools[cell->pool_class + 1], store->heap);
        if (!grown) {
            return false;
        }
        memcpy(grown, cell->values, count * sizeof(void *));
        blocks_give(&store->pointer_pools[cell->pool_class++], cell->values);
        cell->values = grown;
    }
    void *value = blocks_take(&column->singles, store->heap);
    if (!value) {
        return false;
    }
    void **pointers = cell->values;
    memmove(pointers + rank + 1, pointers + rank, (count - rank) * sizeof(void *));
    pointers[rank] = value;
    return true;
}

bool weft_cell_insert(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row) {
    if (cell->form == WEFT_FORM_POOLED && !insert_pooled(store, column, cell, row)) {
        return false;
    }
    bits_set(cell->mask, row);
    if (cell->mask[row / 64] == UINT64_MAX) {
        note_fullness(store, column, page->number, cell);
    }
    return true;
}

bool weft_cell_insert_rows(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, const uint64_t *rows) {
    if (cell->form == WEFT_FORM_POOLED) {
        EACH_ROW (rows, row) {
            if (!weft_cell_insert(store, column, page, cell, row)) {
                return false;
            }
        }
        return true;
    }
    EACH_WORD (word) {
        cell->mask[word] |= rows[word];
    }
    if (mask_is_full(cell->mask)) {
        note_fullness(store, column, page->number, cell);
    }
    return true;
}

static void *unlink_value(const wf_column *column, wf_cell *cell, uint32_t row) {
    bits_clear(cell->mask, row);
    if (cell->form != WEFT_FORM_POOLED) {
        return cell_value(column, cell, row);
    }
    void **pointers = cell->values;
    const uint32_t rank = mask_rank(cell->mask, row);
    void *value = pointers[rank];
    memmove(pointers + rank, pointers + rank + 1, (mask_count(cell->mask) - rank) * sizeof(void *));
    return value;
}

void *weft_cell_detach(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row) {
    void *value = unlink_value(column, cell, row);
    cell->pins++;
    note_fullness(store, column, page->number, cell);
    return value;
}

void weft_cell_reattach(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, uint32_t row, void *value) {
    if (cell->form == WEFT_FORM_POOLED) {
        void **pointers = cell->values;
        const uint32_t rank = mask_rank(cell->mask, row);
        memmove(pointers + rank + 1, pointers + rank, (mask_count(cell->mask) - rank) * sizeof(void *));
        pointers[rank] = value;
    }
    bits_set(cell->mask, row);
    cell->pins--;
    note_fullness(store, column, page->number, cell);
}

void weft_cell_drop(wf_store *store, wf_column *column, wf_page *page, wf_cell *cell, void *value) {
    if (cell->form == WEFT_FORM_POOLED) {
        blocks_give(&column->singles, value);
    }
    if (--cell->pins == 0 && mask_is_empty(cell->mask)) {
        close_cell(store, column, page, cell);
    }
}

void weft_cell_keep_living(wf_store *store, wf_column *column, wf_page *page) {
    wf_cell *cell = column_open_cell(column, page->number);
    EACH_WORD (word) {
        uint64_t dead = cell->form == WEFT_FORM_POOLED ? cell->mask[word] & ~page->alive[word] : 0;
        for (; dead; dead &= dead - 1) {
            blocks_give(&column->singles, unlink_value(column, cell, word * 64 + lowest_bit(dead)));
        }
        cell->mask[word] &= page->alive[word];
    }
    weft_cell_settle(store, column, page, cell);
}
