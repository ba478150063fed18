// Compaction builds a whole second store, and moves the values only when nothing more can fail.
#include "store/column.h"
#include "store/index.h"
#include "store/marks.h"
#include "store/page.h"
#include "store/placement.h"
#include "store/shares.h"

// The entities that have one signature.
typedef struct tribe {
    uint64_t key;
    uint32_t count;
    uint32_t next_slot;
} tribe;

typedef struct compaction {
    wf_store *old, fresh;
    size_t slot_count;
    // For each old slot: the key of its signature, then the number of its tribe, then its new slot.
    uint64_t *slots;
    uint64_t (*masks)[WEFT_MASK_WORDS]; // For each new page: scratch for one column's rows.
    uint32_t mask_capacity;
    wf_marks *marks; // New room for each of the store's marks.
    uint32_t marks_capacity;
    tribe *tribes; // In order of first appearance.
    uint32_t tribe_count, tribe_capacity;
    wf_keymap tribe_by_key; // Points at the entry of `slots` for the tribe's first entity.
} compaction;

static bool find_tribes(compaction *work) {
    const wf_store *old = work->old;
    for (uint32_t i = 0; i < old->column_count; i++) {
        const wf_column *column = old->columns[i];
        const uint64_t term = column->kind_term;
        EACH_CELL_PAGE (column, page) {
            const wf_cell *cell = column_open_cell(column, page);
            EACH_ROW (cell->mask, row) {
                const wf_instance *instance = column->role == ROLE_INSTANCE ? cell_value(column, cell, row) : NULL;
                work->slots[page * PAGE_ROWS + row] += term + (instance ? origin_term(instance->prefab) : 0);
            }
        }
    }
    work->slots[0] = 0;
    EACH_LIVING (old, slot) {
        if (!weft_keymap_reserve(&work->tribe_by_key, old->heap, (size_t)work->tribe_count + 1) ||
            !ARRAY_RESERVE(old->heap, work->tribes, work->tribe_capacity, work->tribe_count + 1)) {
            return false;
        }
        uint64_t key = work->slots[slot];
        const uint64_t *first = keymap_find(&work->tribe_by_key, key);
        work->slots[slot] = first ? *first : work->tribe_count;
        if (!first) {
            work->tribes[work->tribe_count++].key = key;
            weft_keymap_insert(&work->tribe_by_key, key, &work->slots[slot]);
        }
        work->tribes[work->slots[slot]].count++;
    }
    return true;
}

// Fills the kind's open page and then new ones. Those are always the next in number, so the slots are consecutive.
static bool settle_tribe(wf_store *store, tribe *members, wf_kind *kind) {
    for (uint32_t left = members->count; left;) {
        wf_page *page = kind->first_open ? kind->first_open : weft_page_open(store, kind, NULL);
        if (!page) {
            return false;
        }
        if (left == members->count) {
            members->next_slot = page->number * PAGE_ROWS + page->taken;
        }
        uint32_t taken = MIN(page->taken + left, PAGE_ROWS);
        left -= taken - page->taken;
        weft_page_set_taken(store, page, taken);
    }
    return true;
}

static bool settle_tribes(compaction *work) {
    wf_store *fresh = &work->fresh;
    for (uint32_t i = 0; i < work->tribe_count; i++) {
        tribe *members = &work->tribes[i];
        if (members->count >= NUMEROUS_KIND) {
            wf_kind *kind = members->key ? weft_kind_ensure(fresh, members->key) : &fresh->loose;
            if (!kind || !settle_tribe(fresh, members, kind)) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; i < work->tribe_count; i++) {
        if (work->tribes[i].count < NUMEROUS_KIND && !settle_tribe(fresh, &work->tribes[i], &fresh->mixed)) {
            return false;
        }
    }
    return true;
}

static bool prepare_index(compaction *work) {
    const wf_store *old = work->old;
    wf_store *fresh = &work->fresh;
    if (!ARRAY_RESERVE(old->heap, fresh->floors, fresh->floor_capacity, old->page_capacity)) {
        return false;
    }
    memcpy(fresh->floors, old->floors, old->page_count * sizeof *old->floors);
    for (uint32_t number = 0; number < old->page_count; number++) {
        // The last page is made in any case, so that the count covers every floor.
        if (old->pages[number] || number + 1 == old->page_count) {
            wf_page *page = weft_page_ensure(fresh, number);
            if (!page) {
                return false;
            }
            if (old->pages[number]) {
                memcpy(page->records, old->pages[number]->records, sizeof page->records);
            }
        }
    }
    return true;
}

static bool seat_entities(compaction *work) {
    const wf_store *old = work->old;
    wf_store *fresh = &work->fresh;
    EACH_LIVING (old, slot) {
        uint32_t to = work->tribes[work->slots[slot]].next_slot++;
        weft_entity entity = old->pages[slot / PAGE_ROWS]->entities[slot % PAGE_ROWS];
        wf_page *page = fresh->pages[to / PAGE_ROWS];
        if (!weft_page_own_ids(fresh, page)) {
            return false;
        }
        work->slots[slot] = to;
        page->entities[to % PAGE_ROWS] = entity;
        bits_set(page->alive, to % PAGE_ROWS);
        index_page(fresh, id_index(entity))->records[id_index(entity) % PAGE_ROWS] = make_id(to, id_generation(entity));
    }
    fresh->entity_count = old->entity_count;
    return true;
}

static bool reserve_fresh_column(compaction *work, const wf_column *from) {
    wf_store *fresh = &work->fresh;
    if (!weft_store_add_column(fresh, from->type)) {
        return false;
    }
    wf_column *to = fresh->columns[from->index];
    to->watch = from->watch;
    to->role = from->role;
    to->ruled = from->ruled;
    to->kind_term = from->kind_term;
    weft_column_set_needs(fresh, to, from->plain, from->careful);
    uint32_t low = MAX_PAGES, high = 0;
    EACH_CELL_PAGE (from, page) {
        const uint64_t *mask = column_open_cell(from, page)->mask;
        EACH_ROW (mask, row) {
            uint32_t slot = (uint32_t)work->slots[page * PAGE_ROWS + row];
            bits_set(work->masks[slot / PAGE_ROWS], slot % PAGE_ROWS);
            low = MIN(low, slot / PAGE_ROWS);
            high = MAX(high, slot / PAGE_ROWS);
        }
    }
    // In order of pages, so that the arrays lie in memory in the order in which they are visited.
    for (uint32_t number = low; number <= high; number++) {
        uint64_t *rows = work->masks[number];
        if (mask_is_empty(rows)) {
            continue;
        }
        wf_page *page = fresh->pages[number];
        wf_cell *cell =
            weft_cell_open(fresh, to, page, page->kind == &fresh->mixed ? mask_count(rows) : PAGE_ROWS, true);
        if (!cell || !weft_cell_insert_rows(fresh, to, page, cell, rows)) {
            return false;
        }
        memset(rows, 0, sizeof *work->masks);
    }
    return true;
}

static bool reserve_marks(compaction *work) {
    uint32_t count = 0;
    for (const wf_marks *marks = work->old->marks; marks; marks = marks->next, count++) {
        if (!ARRAY_RESERVE(work->old->heap, work->marks, work->marks_capacity, count + 1) ||
            !weft_marks_reserve(&work->marks[count], work->old->heap, work->fresh.page_capacity)) {
            return false;
        }
    }
    return true;
}

static bool build_fresh_store(compaction *work) {
    wf_store *old = work->old;
    work->slots = HEAP_NEW(old->heap, uint64_t, work->slot_count);
    if (!work->slots || !find_tribes(work) || !prepare_index(work) || !settle_tribes(work) || !seat_entities(work) ||
        !reserve_marks(work) || !ARRAY_RESERVE(old->heap, work->masks, work->mask_capacity, work->fresh.page_count)) {
        return false;
    }
    for (uint32_t i = 0; i < old->column_count; i++) {
        if (!reserve_fresh_column(work, old->columns[i])) {
            return false;
        }
    }
    return true;
}

static void move_to_fresh_column(const compaction *work, const wf_column *from, const wf_column *to) {
    EACH_CELL_PAGE (from, page) {
        const wf_cell *cell = column_open_cell(from, page);
        EACH_ROW (cell->mask, row) {
            uint32_t slot = (uint32_t)work->slots[page * PAGE_ROWS + row];
            void *place = cell_value(to, column_open_cell(to, slot / PAGE_ROWS), slot % PAGE_ROWS);
            weft_value_build(from->type, place, SOURCE_MOVE, cell_value(from, cell, row));
            if (from->role == ROLE_INSTANCE) {
                page_note_origin(work->fresh.pages[slot / PAGE_ROWS], ((const wf_instance *)place)->prefab);
            }
        }
    }
}

static void move_marks(const compaction *work) {
    wf_marks *moved = work->marks;
    for (wf_marks *marks = work->old->marks; marks; marks = marks->next, moved++) {
        EACH_LIVING (work->old, slot) {
            if (bits_has(marks->rows[slot / PAGE_ROWS], slot % PAGE_ROWS)) {
                marks_set(moved, (uint32_t)work->slots[slot] / PAGE_ROWS, (uint32_t)work->slots[slot] % PAGE_ROWS);
            }
        }
        moved->next = marks->next;
        moved->reader = marks->reader;
        SWAP(wf_marks, *marks, *moved);
    }
}

// Queries and commands point at columns, so those keep their addresses and trade contents.
static void trade_stores(wf_store *old, wf_store *fresh) {
    for (uint32_t i = 0; i < old->column_count; i++) {
        fresh->columns[i]->shares = old->columns[i]->shares;
        fresh->columns[i]->shares_of = old->columns[i]->shares_of;
        SWAP(wf_column, *old->columns[i], *fresh->columns[i]);
    }
    SWAP(wf_column **, old->columns, fresh->columns);
    SWAP(uint32_t, old->column_capacity, fresh->column_capacity);
    SWAP(wf_keymap, old->by_handle, fresh->by_handle);
    SWAP(wf_marks *, old->marks, fresh->marks);
    SWAP(uint32_t **, old->keepers, fresh->keepers);
    SWAP(uint32_t, old->keeper_capacity, fresh->keeper_capacity);
    fresh->prefabs = old->prefabs;
    fresh->instances = old->instances;
    fresh->parents = old->parents;
    SWAP(wf_store, *old, *fresh);
    for (uint32_t i = 0; i < old->column_count; i++) {
        weft_column_reset_short_cuts(old, old->columns[i]);
    }
    for (uint32_t number = 1; number < old->page_count; number++) {
        wf_page *page = old->pages[number];
        if (page && (page->kind == &fresh->loose || page->kind == &fresh->mixed)) {
            page->kind = page->kind == &fresh->loose ? &old->loose : &old->mixed;
        }
    }
}

bool weft_store_compact(wf_store *store) {
    weft_pages_sweep(store);
    compaction work = {.old = store, .slot_count = (size_t)store->page_count * PAGE_ROWS};
    bool built = weft_store_init(&work.fresh, store->heap);
    work.fresh.watching_reads = store->watching_reads;
    built = built && build_fresh_store(&work);
    if (built) {
        for (uint32_t i = 0; i < store->column_count; i++) {
            if (store->columns[i]->size) {
                move_to_fresh_column(&work, store->columns[i], work.fresh.columns[i]);
            }
        }
        move_marks(&work);
        trade_stores(store, &work.fresh);
        weft_index_trim(store);
        weft_blocks_trim(&store->page_pool, store->heap);
    }
    weft_store_free(&work.fresh);
    HEAP_DELETE(store->heap, uint64_t, work.slots, work.slot_count);
    for (uint32_t i = 0; i < work.marks_capacity; i++) {
        weft_marks_free(&work.marks[i], store->heap);
    }
    ARRAY_FREE(store->heap, work.marks, work.marks_capacity);
    ARRAY_FREE(store->heap, work.masks, work.mask_capacity);
    ARRAY_FREE(store->heap, work.tribes, work.tribe_capacity);
    weft_keymap_free(&work.tribe_by_key, store->heap);
    return built;
}
