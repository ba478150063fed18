#include "store/placement.h"

#include "store/column.h"
#include "store/index.h"
#include "store/page.h"
#include "store/shares.h"

wf_kind *weft_kind_ensure(wf_store *store, uint64_t key) {
    wf_kind *kind = store->kinds.count ? keymap_find(&store->kinds, key) : NULL;
    if (!kind && weft_keymap_reserve(&store->kinds, store->heap, (size_t)store->kinds.count + 1)) {
        kind = HEAP_NEW(store->heap, wf_kind, 1);
        if (kind) {
            kind->key = key;
            weft_keymap_insert(&store->kinds, key, kind);
        }
    }
    return kind;
}

void weft_kinds_trim(wf_store *store) {
    for (uint32_t i = 0; i < store->kinds.capacity;) {
        wf_kind *kind = store->kinds.entries[i].value;
        if (kind && !kind->page_count) {
            // This may move another kind into the entry.
            weft_keymap_remove(&store->kinds, kind->key);
            HEAP_DELETE(store->heap, wf_kind, kind, 1);
        } else {
            i++;
        }
    }
    if (!store->kinds.count) {
        weft_keymap_free(&store->kinds, store->heap);
    }
}

void weft_kinds_free(wf_store *store) {
    for (uint32_t i = 0; i < store->kinds.capacity; i++) {
        HEAP_DELETE(store->heap, wf_kind, store->kinds.entries[i].value, 1);
    }
    weft_keymap_free(&store->kinds, store->heap);
}

static uint32_t count_instances(const wf_store *store, const wf_page *page, uint32_t word, uint64_t rows,
                                weft_entity prefab) {
    if (page->origin.id != MANY_ORIGINS) {
        return page->origin.id == prefab.id ? count_bits(rows) : 0;
    }
    uint32_t count = 0;
    for (; rows; rows &= rows - 1) {
        const wf_instance *instance =
            column_value(store->instances, (wf_slot){(wf_page *)page, word * 64 + lowest_bit(rows)});
        count += instance && instance->prefab.id == prefab.id;
    }
    return count;
}

// Counts the entities with all these components, and of that prefab if there is one, stopping at NUMEROUS_KIND.
static COLD uint32_t count_living(const wf_store *store, const wf_part *parts, size_t part_count, weft_entity prefab) {
    uint32_t count = 0;
    for (uint32_t group = 0; group < parts[0].column->group_capacity; group++) {
        uint64_t pages = group ? UINT64_MAX : ~(uint64_t)1;
        for (size_t i = 0; i < part_count; i++) {
            pages &= column_summary(parts[i].column, group);
        }
        for (; pages && count < NUMEROUS_KIND; pages &= pages - 1) {
            const wf_page *page = store->pages[group * GROUP_PAGES + lowest_bit(pages)];
            EACH_WORD (word) {
                uint64_t rows = page->alive[word];
                for (size_t i = 0; rows && i < part_count; i++) {
                    rows &= column_open_cell(parts[i].column, page->number)->mask[word];
                }
                count += prefab.id ? count_instances(store, page, word, rows, prefab) : count_bits(rows);
            }
        }
    }
    return count;
}

static bool choose_kind(wf_store *store, const wf_part *parts, size_t part_count, weft_entity prefab,
                        wf_placement *placement) {
    if (!part_count) {
        placement->kind = &store->loose;
        return true;
    }
    wf_kind *kind = weft_kind_ensure(store, kind_key(parts, part_count) + origin_term(prefab));
    if (!kind) {
        return false;
    }
    // `spawned` does not see deaths, so when it is high enough the living are counted.
    size_t count = placement->count;
    bool numerous = kind->page_count || count >= NUMEROUS_KIND ||
                    (kind->spawned + count >= NUMEROUS_KIND &&
                     count_living(store, parts, part_count, prefab) + count >= NUMEROUS_KIND);
    placement->kind = numerous ? kind : &store->mixed;
    placement->small = numerous ? NULL : kind;
    placement->spawned_before = kind->spawned;
    return true;
}

static void reserve_seats(wf_store *store, wf_placement *placement) {
    placement->seated = true;
    for (wf_run run = placement_runs(placement); weft_run_next(&run);) {
        if (!run.page->kind) {
            weft_page_adopt(store, run.page, placement->kind, NULL);
        } else if (run.page->stale) {
            weft_page_sweep(store, run.page);
        }
    }
}

bool weft_placement_reserve(wf_store *store, const wf_part *parts, size_t part_count, weft_entity prefab,
                            wf_placement *placement) {
    const size_t count = placement->count;
    if (!choose_kind(store, parts, part_count, prefab, placement)) {
        return false;
    }
    if (placement->ids && store->identity) {
        reserve_seats(store, placement);
        return true;
    }
    wf_page *page = NULL;
    for (size_t room = 0; room < count; room += PAGE_ROWS - page->taken) {
        wf_page *next = page ? page->next_open : placement->kind->first_open;
        page = next ? next : weft_page_open(store, placement->kind, page);
        if (!page || (!store->identity && !weft_page_own_ids(store, page))) {
            return false;
        }
        if (page->stale) {
            weft_page_sweep(store, page);
        }
    }
    return store->identity || placement->ids || weft_index_reserve(store, count);
}

// A run is a stretch of ids that ascend within one page.
static bool next_seated_run(wf_run *run) {
    const weft_entity *ids = run->seated->ids + run->first;
    const size_t most = MIN(run->total - run->first, PAGE_ROWS);
    if (!most) {
        return false;
    }
    const uint32_t number = id_index(ids[0]) / PAGE_ROWS;
    uint32_t count = run->seated->one_range ? (uint32_t)MIN(most, PAGE_ROWS - id_index(ids[0]) % PAGE_ROWS) : 1;
    while (count < most && id_index(ids[count]) > id_index(ids[count - 1]) &&
           id_index(ids[count]) / PAGE_ROWS == number) {
        count++;
    }
    memset(run->rows, count == PAGE_ROWS ? 0xff : 0, sizeof run->rows);
    for (uint32_t i = 0; i < count % PAGE_ROWS; i++) {
        bits_set(run->rows, id_index(ids[i]) % PAGE_ROWS);
    }
    run->page = run->seated->store->pages[number];
    run->count = count;
    return true;
}

bool weft_run_next(wf_run *run) {
    run->first += run->count;
    if (UNLIKELY(run->seated)) {
        return next_seated_run(run);
    }
    run->page = run->next;
    if (run->first == run->total || !run->page) {
        return false;
    }
    const wf_page *page = run->page;
    uint32_t room = PAGE_ROWS - page->taken;
    uint32_t wanted = run->count = (uint32_t)MIN(run->total - run->first, room);
    run->next = page->next_open;
    EACH_WORD (word) {
        uint64_t free = ~(page->alive[word] | page->held[word]), left = run->count == room ? 0 : free;
        for (; left && wanted; wanted--) {
            left &= left - 1;
        }
        run->rows[word] = free ^ left;
    }
    return true;
}

void weft_placement_cancel(wf_store *store, const wf_placement *placement) {
    for (wf_run run = placement_runs(placement); weft_run_next(&run);) {
        if (run.page->kind) {
            weft_page_sweep(store, run.page);
            weft_page_set_taken(store, run.page, run.page->taken);
        }
    }
}

static void issue_ids(wf_store *store, const wf_run *run, weft_entity *entities) {
    wf_page *page = run->page;
    if (run->count == PAGE_ROWS && store->identity) {
        const uint64_t first = make_id(page->number * PAGE_ROWS, 1).id;
        const uint64_t generation = page->records[0].id & ~(uint64_t)UINT32_MAX;
        uint64_t differences = 0;
        for (uint64_t row = 0; row < PAGE_ROWS; row++) {
            const uint64_t last = page->records[row].id & ~(uint64_t)UINT32_MAX;
            differences |= last ^ generation;
            page->records[row].id = last + first + row;
        }
        if (!differences) {
            weft_cells_set_generation(store, page, id_generation(page->records[0]));
        }
        if (entities) {
            memcpy(entities, page->records, sizeof page->records);
        }
        return;
    }
    EACH_WORD (word) {
        for (uint64_t rows = run->rows[word]; rows; rows &= rows - 1) {
            weft_entity entity = weft_index_issue(store, (wf_slot){page, word * 64 + lowest_bit(rows)});
            if (entities) {
                *entities++ = entity;
            }
        }
    }
}

static void seat_ids(wf_store *store, const wf_run *run, const weft_entity *ids) {
    EACH_ROW (run->rows, row) {
        weft_index_seat(store, (wf_slot){run->page, row}, *ids++);
    }
}

void weft_placement_commit(wf_store *store, const wf_placement *placement, weft_entity *entities) {
    for (wf_run run = placement_runs(placement); weft_run_next(&run);) {
        if (LIKELY(!placement->ids)) {
            issue_ids(store, &run, entities ? entities + run.first : NULL);
        } else if (!placement->seated) {
            seat_ids(store, &run, placement->ids + run.first);
        }
        EACH_WORD (word) {
            run.page->alive[word] |= run.rows[word];
        }
        weft_page_set_taken(store, run.page, run.page->taken + run.count);
    }
    if (placement->ids && entities) {
        memcpy(entities, placement->ids, placement->count * sizeof *entities);
    }
    store->entity_count += placement->count;
    wf_kind *small = placement->small;
    if (small) {
        size_t spawned = small->spawned + placement->count;
        small->spawned = spawned < NUMEROUS_KIND ? (uint32_t)spawned : NUMEROUS_KIND / 2;
    }
}
