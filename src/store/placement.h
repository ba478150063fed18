// Placement: which rows new entities go to.
//
// They take the lowest free rows of their kind's open pages, in order. Reserving makes sure that there are enough and
// changes nothing that can be observed; the same rows can then be walked any number of times until they are occupied.
#ifndef WEFT_SRC_STORE_PLACEMENT_H
#define WEFT_SRC_STORE_PLACEMENT_H

#include "reflect/value.h"
#include "store/store.h"

// One component of entities that are being spawned.
typedef struct wf_part {
    wf_column *column;
    const void *data;
    size_t stride;
    wf_source source;
    uint32_t held; // In a command: how many values it has built at `data`.
} wf_part;

// The rows that a spawn takes in one page.
typedef struct wf_run {
    wf_page *page;
    uint64_t rows[WEFT_MASK_WORDS];
    uint32_t count;
    size_t first; // How many entities went to earlier runs.
    wf_page *next;
    size_t total;
    const struct wf_placement *seated; // If the rows are those of chosen ids.
} wf_run;

// A kind's key is a sum, so the order of its components does not matter. Two kinds with the same key would
// merely share pages.
static inline uint64_t kind_key(const wf_part *parts, size_t part_count) {
    uint64_t key = 0;
    for (size_t i = 0; i < part_count; i++) {
        key += parts[i].column->kind_term;
    }
    return key;
}

// `seen` has the bit of each part's column, modulo 64, so the parts are seldom searched.
static inline bool parts_include(const wf_part *parts, size_t part_count, uint64_t seen, const wf_column *column) {
    for (size_t i = 0; (seen & bit_of(column->index)) && i < part_count; i++) {
        if (parts[i].column == column) {
            return true;
        }
    }
    return false;
}

wf_kind *weft_kind_ensure(wf_store *store, uint64_t key);
void weft_kinds_trim(wf_store *store);
void weft_kinds_free(wf_store *store);

// What instances of this prefab add to the key of their kind. By its index, so that prefabs which come and go do not
// leave ever more kinds behind.
static inline uint64_t origin_term(weft_entity prefab) {
    return prefab.id ? weft_key_mix_(1, (uint32_t)prefab.id) : 0;
}

// The caller gives the first four.
typedef struct wf_placement {
    const wf_store *store;
    size_t count;
    const weft_entity *ids;  // NULL, or ids that have been claimed.
    bool one_range;          // Each of those is one more than the last.
    bool seated;             // Each goes to the slot of its index, which keeps `identity`.
    wf_kind *kind;           // Whose pages take the entities.
    wf_kind *small;          // Their own kind, if it is not numerous.
    uint32_t spawned_before; // Of `small`.
} wf_placement;

// After a failure, here or later, call weft_placement_cancel.
bool weft_placement_reserve(wf_store *store, const wf_part *parts, size_t part_count, weft_entity prefab,
                            wf_placement *placement);
void weft_placement_cancel(wf_store *store, const wf_placement *placement);

// Brings the entities to life. `entities` may be NULL.
void weft_placement_commit(wf_store *store, const wf_placement *placement, weft_entity *entities);

static inline wf_run placement_runs(const wf_placement *placement) {
    return (wf_run){.next = placement->kind ? placement->kind->first_open : NULL,
                    .total = placement->count,
                    .seated = placement->seated ? placement : NULL};
}

bool weft_run_next(wf_run *run);

// Whether the pages are the kind's own, and so will fill with its components.
static inline bool placement_is_exclusive(const wf_placement *placement) {
    return !placement->small;
}

#endif
