#include "invariants.h"

#include "checker.h"
#include "world/loop.h"
#include "world/watch.h"

static void check_open_pages(checker *check, const wf_kind *kind) {
    uint32_t listed = 0, open = 0, owned = 0;
    const wf_page *previous = NULL;
    for (const wf_page *page = kind->first_open; page && listed <= kind->page_count; page = page->next_open, listed++) {
        HOLDS(page->kind == kind && page->previous_open == previous && page->taken < PAGE_ROWS);
        previous = page;
    }
    for (uint32_t number = 1; number < check->store->page_count; number++) {
        const wf_page *page = check->store->pages[number];
        owned += page && page->kind == kind;
        open += page && page->kind == kind && page->taken < PAGE_ROWS;
    }
    HOLDS(listed == open && owned == kind->page_count);
}

static void check_cells_of_page(checker *check, const wf_page *page) {
    uint32_t careful = 0, gambled = 0;
    for (uint32_t i = 0; i < page->column_count; i++) {
        const wf_column *column = check->store->columns[page->columns[i]];
        const wf_cell *cell = column_cell(column, page->number);
        if (!HOLDS(cell && cell->open && cell->position == i)) {
            return;
        }
        careful += column->careful;
        gambled += cell->gamble ? column->size : 0;
        if (!page->stale || column->type->destroys) {
            HOLDS(mask_count_common(cell->mask, page->alive) == mask_count(cell->mask));
        }
    }
    HOLDS(page->careful == careful && page->gambled == gambled);
}

static void check_rows(checker *check, const wf_page *page) {
    const wf_store *store = check->store;
    HOLDS(page->taken == mask_count(page->alive) + mask_count(page->held));
    HOLDS(mask_count_common(page->alive, page->held) == 0);
    HOLDS((page->kind != NULL) == (page->taken > 0));
    HOLDS(page->kind || page->column_count == 0);
    HOLDS(page->stale == bitset_has(&store->stale, page->number));
    HOLDS(check->world->guards || (mask_is_empty(page->held) && mask_is_empty(page->sealed)));
    HOLDS(check->world->loops || !page->vetoes);
    HOLDS(!store->identity || page->entities == page->records);
    EACH_ROW (page->alive, row) {
        wf_slot slot = weft_index_locate(store, page->entities[row]);
        HOLDS(slot.page == page && slot.row == row);
        HOLDS(!page->generation ||
              (mask_is_full(page->alive) && page->generation == id_generation(page->entities[row])));
    }
}

static void check_index(checker *check) {
    const wf_store *store = check->store;
    size_t living = 0, free_below_cursor = 0;
    for (uint32_t index = 0; index / PAGE_ROWS < store->page_count; index++) {
        const wf_page *page = store->pages[index / PAGE_ROWS];
        HOLDS(!bitset_has(&store->crowded, index / PAGE_ROWS) ||
              (page && !store->identity &&
               (!record_is_dead(page->records[index % PAGE_ROWS]) ||
                id_generation(page->records[index % PAGE_ROWS]) == LAST_GENERATION || index_is_kept(store, index))));
        if (!page) {
            HOLDS(index >= store->index_cursor);
            index |= PAGE_ROWS - 1;
            continue;
        }
        weft_entity record = page->records[index % PAGE_ROWS];
        HOLDS(id_generation(record) <= LAST_GENERATION);
        if (!record_is_dead(record)) {
            living++;
            HOLDS(!store->identity || id_index(record) == index);
        } else if (store->identity || index < PAGE_ROWS) {
            HOLDS(record.id == dead_record(index, id_generation(record)).id && id_generation(record) < LAST_GENERATION);
        } else {
            free_below_cursor +=
                index < store->index_cursor && id_generation(record) < LAST_GENERATION && !index_is_kept(store, index);
        }
    }
    HOLDS(living == store->entity_count && free_below_cursor == store->free_index_count);
    HOLDS(!store->identity || store->index_cursor == PAGE_ROWS);
}

static void check_cell(checker *check, const wf_column *column, uint32_t number) {
    const wf_cell *cell = column_cell(column, number);
    const wf_page *page = check->store->pages[number];
    if (!HOLDS(page && cell->open && cell->position < page->column_count)) {
        return;
    }
    HOLDS(page->columns[cell->position] == column->index);
    HOLDS(cell->pins || !mask_is_empty(cell->mask));
    HOLDS(bits_has(&column->groups[number / GROUP_PAGES].whole, number % GROUP_PAGES) ==
          (cell->form != WEFT_FORM_POOLED && mask_is_full(cell->mask)));
    HOLDS(check->world->guards || !cell->pins);
    HOLDS((cell->form == WEFT_FORM_NONE) == (column->size == 0));
    if (cell->form == WEFT_FORM_POOLED) {
        HOLDS(mask_count(cell->mask) <= 2U << cell->pool_class);
    }
    uint32_t row = weft_mask_next_(cell->mask, 0);
    HOLDS(row == PAGE_ROWS || (uintptr_t)cell_value(column, cell, row) % column->type->desc.alignment == 0);
}

static void check_direct(checker *check, const wf_column *column, const wf_direct *table, uint32_t count) {
    const wf_store *store = check->store;
    for (uint32_t number = 0; number < count; number++) {
        const wf_cell *cell = column_cell(column, number);
        const wf_direct *direct = &table[number];
        if (cell && cell->form == WEFT_FORM_ARRAY && mask_is_full(cell->mask) && !store->pages[number]->has_prefabs) {
            HOLDS(store->pages[number]->generation ? direct->first_id == direct->ids[0].id
                                                   : (uint32_t)direct->first_id / PAGE_ROWS != number);
            HOLDS(direct->ids == store->pages[number]->records && direct->values == cell->values);
        } else {
            HOLDS(direct->ids == store_no_ids(store) && (uint32_t)direct->first_id / PAGE_ROWS != number);
        }
    }
}

static void check_column(checker *check, const wf_column *column) {
    const wf_store *store = check->store;
    uint32_t cells = 0, arrays = 0;
    const wf_recent *recent = &store->recent[short_cut_of(column->type->handle)];
    const wf_reader *reader = &store->readers[short_cut_of(column->type->handle)];
    bool recent_is_sound = recent->key != column->type->handle.id ||
                           (recent->ids == store_no_ids(store) && recent->watched_ids == recent->ids);
    HOLDS(reader->key != column->type->handle.id ||
          (reader->direct == column->direct &&
           reader->direct_count == (store->watching_reads ? 0 : column->direct_count)));
    EACH_CELL_PAGE (column, number) {
        check_cell(check, column, number);
        const wf_cell *cell = column_cell(column, number);
        cells++;
        arrays += cell->form == WEFT_FORM_ARRAY;
        recent_is_sound |= store->identity && recent->mask == cell->mask && recent->values == cell->values &&
                           cell->form != WEFT_FORM_POOLED && !column->ruled &&
                           !page_may_share(store, column, store->pages[number]) &&
                           (column->plain ? recent->ids : recent->watched_ids) == store->pages[number]->records;
    }
    HOLDS(cells == column->cell_count && arrays == column->array_count);
    HOLDS(recent_is_sound);
    HOLDS(store_column(store, column->type->handle) == column);
    HOLDS(store->identity || !column->direct_count);
    check_direct(check, column, column->direct, column->direct_count);
    check_direct(check, column, column->next_direct, column->next_count);
}

static void check_watch(checker *check, const wf_watch *watch) {
    const wf_queue *removals = &watch->removals;
    uint64_t holders = 0, untold = 0;
    for (uint32_t number = 1; number < check->store->page_count; number++) {
        uint64_t rows[WEFT_MASK_WORDS];
        weft_column_holders(check->store, watch->column, number, rows);
        holders += mask_count(rows);
        untold += watch->untold.rows ? mask_count(watch->untold.rows[number]) : 0;
    }
    HOLDS(check->world->callbacks || !untold);
    HOLDS(removals->promised == (removals->reader_count ? holders : 0));
    HOLDS(!removals->promised ||
          removals->end + removals->promised <= (removals->first / PAGE_ROWS + removals->chunk_count) * PAGE_ROWS);
}

const char *world_check(const weft_world *world) {
    const wf_store *store = &world->store;
    checker state = {world, store, NULL}, *check = &state;
    size_t living = 0;
    for (uint32_t number = 0; number < store->page_count; number++) {
        const wf_page *page = store->pages[number];
        HOLDS(bitset_has(&store->used, number) == (number == 0 || (page && page->kind)));
        HOLDS(number / 64 >= store->first_unused_word || bitset_has(&store->used, number));
        if (page) {
            check_cells_of_page(check, page);
        }
        if (page && number) {
            check_rows(check, page);
            living += mask_count(page->alive);
        }
    }
    HOLDS(living == store->entity_count);
    const wf_page *thinning = store->thinning;
    HOLDS(!thinning->number || (store->identity && thinning->stale && !thinning->careful &&
                                thinning->taken < PAGE_ROWS && thinning->taken == store->thinning_taken));
    check_index(check);
    check_open_pages(check, &store->loose);
    check_open_pages(check, &store->mixed);
    for (uint32_t i = 0; i < store->kinds.capacity; i++) {
        const wf_kind *kind = store->kinds.entries[i].value;
        if (kind && (kind->page_count || kind->first_open)) {
            check_open_pages(check, kind);
        }
    }
    for (uint32_t i = 0; i < store->column_count; i++) {
        check_column(check, store->columns[i]);
    }
    for (const wf_watch *watch = world->watches; watch; watch = watch->next) {
        check_watch(check, watch);
    }
    if (!state.broken) {
        check_scene(check);
    }
    return state.broken;
}
