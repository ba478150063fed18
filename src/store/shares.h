// Values that entities share with their prefabs.
//
// A component that has ever been shared has a companion tag, `shares`. A row with that tag and no value of its own
// borrows: its value is its prefab's, which may borrow in turn. A prefab's row with both lends. No pointer to a shared
// value is stored, so compaction, snapshots and undo need to know nothing of sharing.
#ifndef WEFT_SRC_STORE_SHARES_H
#define WEFT_SRC_STORE_SHARES_H

#include "store/column.h"

// The value of the `instances` column.
typedef struct wf_instance {
    weft_entity prefab, root;
} wf_instance;

// A page's `origin` when its instances have different prefabs.
#define MANY_ORIGINS UINT64_MAX

static inline void page_note_origin(wf_page *page, weft_entity prefab) {
    page->origin.id = !page->origin.id || page->origin.id == prefab.id ? prefab.id : MANY_ORIGINS;
}

// What the instances of `prefab` read. While that is being destroyed it may be the type's default, but never NULL.
const void *weft_lent_value(const wf_store *store, const wf_column *column, weft_entity prefab);
const void *weft_borrowed_value(const wf_store *store, const wf_column *column, wf_slot slot);

static inline bool slot_shares(const wf_column *column, wf_slot slot) {
    return UNLIKELY(column->shares) && column_cell_with(column->shares, slot);
}

static inline bool slot_borrows(const wf_column *column, wf_slot slot) {
    return slot_shares(column, slot) && !column_cell_with(column, slot);
}

// These two see owned and borrowed values alike.
static inline bool slot_has(const wf_column *column, wf_slot slot) {
    return column_cell_with(column, slot) || slot_shares(column, slot);
}

static inline const void *slot_value(const wf_store *store, const wf_column *column, wf_slot slot) {
    const wf_cell *cell = column_cell_with(column, slot);
    return LIKELY(cell)                ? cell_value(column, cell, slot.row)
           : slot_shares(column, slot) ? weft_borrowed_value(store, column, slot)
                                       : NULL;
}

// The living rows of a page that own or borrow the component. The page need not exist.
void weft_column_holders(const wf_store *store, const wf_column *column, uint32_t page, uint64_t *rows);

// The entities among them, in all pages.
uint64_t weft_column_count_holders(const wf_store *store, const wf_column *column);

static inline bool slot_is_prefab(const wf_store *store, wf_slot slot) {
    return slot.page->has_prefabs && column_cell_with(store->prefabs, slot);
}

// The component that a column stands for.
static inline wf_column *column_meant(wf_column *column) {
    return column->role == ROLE_SHARES ? column->shares_of : column;
}

#endif
