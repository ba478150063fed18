// The life of a page: allocated, in use by a kind, stale, swept, released.
#ifndef WEFT_SRC_STORE_PAGE_H
#define WEFT_SRC_STORE_PAGE_H

#include "store/store.h"

// Returns the page, allocating it if need be, or NULL.
wf_page *weft_page_ensure(wf_store *store, uint32_t number);
void weft_page_free(wf_store *store, uint32_t number);

// Gives the kind the lowest page that is not in use, after `previous` (NULL for the front) among its open pages.
wf_page *weft_page_open(wf_store *store, wf_kind *kind, wf_page *previous);

// The same for a given page that is not in use.
void weft_page_adopt(wf_store *store, wf_page *page, wf_kind *kind, wf_page *previous);

// Changes the number of rows that are taken. A page that fills leaves its kind's open pages, and one that empties is
// released.
void weft_page_set_taken(wf_store *store, wf_page *page, uint32_t taken);

// Gives the page an array of ids apart from its records, or takes that array away.
bool weft_page_own_ids(wf_store *store, wf_page *page);
void weft_page_share_ids(wf_store *store, wf_page *page);

// The first slot from `slot` on that has a living entity, or 0.
uint32_t weft_next_living(const wf_store *store, uint32_t slot);

#define EACH_LIVING(store, slot)                                                                                       \
    for (uint32_t slot = weft_next_living(store, PAGE_ROWS); slot; (slot) = weft_next_living(store, (slot) + 1))

// Clears the presence bits of dead rows.
void weft_page_sweep(wf_store *store, wf_page *page);
void weft_pages_sweep(wf_store *store);

// Ends the life of the entity in the slot. A held row is not reused before weft_pages_release_held.
void weft_page_vacate(wf_store *store, wf_slot slot, bool hold);
void weft_pages_release_held(wf_store *store);

// Undoes the vacating of a row that is still held, in a page with ids of its own.
void weft_page_revive(wf_store *store, wf_slot slot);

// Undoes the birth of the newest entity, so that its id and row come next again. See weft_index_retract for `record`.
void weft_page_retract(wf_store *store, wf_slot slot, const weft_entity *record);

#endif
