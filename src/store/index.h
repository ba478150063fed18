// The entity index: from ids to slots, and the issue of new ids.
#ifndef WEFT_SRC_STORE_INDEX_H
#define WEFT_SRC_STORE_INDEX_H

#include "store/store.h"

static inline uint32_t id_index(weft_entity entity) {
    return (uint32_t)entity.id;
}

static inline uint32_t id_generation(weft_entity entity) {
    return (uint32_t)(entity.id >> 32);
}

static inline weft_entity make_id(uint32_t index, uint32_t generation) {
    return (weft_entity){(uint64_t)generation << 32 | index};
}

// Its low byte differs from the row's, so no handle, however forged, equals it at that row.
static inline weft_entity dead_record(uint32_t index, uint32_t generation) {
    return make_id(~index | RECORD_DEAD, generation);
}

static inline bool record_is_dead(weft_entity record) {
    return id_index(record) & RECORD_DEAD;
}

// There is room for it.
static inline uint32_t *index_keepers(const wf_store *store, uint32_t index) {
    return &store->keepers[index / PAGE_ROWS][index % PAGE_ROWS];
}

static inline bool index_is_kept(const wf_store *store, uint32_t index) {
    return UNLIKELY(index / PAGE_ROWS < store->keeper_capacity) && store->keepers[index / PAGE_ROWS] &&
           *index_keepers(store, index);
}

static inline wf_page *index_page(const wf_store *store, uint32_t index) {
    return LIKELY(index / PAGE_ROWS < store->page_count) ? store->pages[index / PAGE_ROWS] : NULL;
}

// The entity is alive, so the low half of this is its slot.
static inline weft_entity index_record(const wf_store *store, weft_entity entity) {
    return store->pages[id_index(entity) / PAGE_ROWS]->records[id_index(entity) % PAGE_ROWS];
}

static inline wf_slot slot_at(const wf_store *store, uint32_t number) {
    return (wf_slot){store->pages[number / PAGE_ROWS], number % PAGE_ROWS};
}

static inline void index_forget_crowded(wf_store *store) {
    memset(store->crowded.words, 0, store->crowded.capacity * sizeof *store->crowded.words);
}

wf_slot weft_index_locate(const wf_store *store, weft_entity entity);

// The slot of a living entity, or none. Under `identity` the slot does not wait for the record to arrive from memory,
// which only confirms it, so the processor can fetch the component at the same time.
FORCE_INLINE wf_slot index_locate(const wf_store *store, weft_entity entity) {
    wf_page *page = index_page(store, id_index(entity));
    uint32_t row = id_index(entity) % PAGE_ROWS;
    if (LIKELY(store->identity && page && page->records[row].id == entity.id)) {
        return (wf_slot){page, row};
    }
    return weft_index_locate(store, entity);
}

// Makes sure that weft_index_issue will succeed `count` times. False if memory or the indexes ran out.
bool weft_index_reserve(wf_store *store, size_t count);

// Gives a slot its id. Without `identity`, the page must have its own array of ids.
weft_entity weft_index_issue(wf_store *store, wf_slot slot);

void weft_index_revoke(wf_store *store, weft_entity entity);

// Makes room to count the index's keepers.
bool weft_index_expect_keeper(wf_store *store, uint32_t index);

// Ends the claim of one keeper.
void weft_index_let_go(wf_store *store, uint32_t index);

// Takes the indexes of chosen ids, which weft_index_seat then gives slots, and writes what they held to `records`.
// After a failure, the first `claimed` must be retracted.
weft_status weft_index_claim(wf_store *store, const weft_entity *ids, size_t count, weft_entity *records,
                             size_t *claimed);
// The same for a range of ids of generation 1, in pages that the store has never had. There are no records to keep.
weft_status weft_index_claim_fresh(wf_store *store, const weft_entity *ids, size_t count, size_t *claimed);
void weft_index_seat(wf_store *store, wf_slot slot, weft_entity entity);

// Undoes the last issue, or with `record` the last claim.
void weft_index_retract(wf_store *store, weft_entity entity, const weft_entity *record);

// Makes sure that an id which a file refers to, but which is not alive, is never issued. False if memory ran out.
bool weft_index_bury(wf_store *store, weft_entity entity);

// Ends `identity`, for as long as some entity is away from its index or some index is retired.
void weft_index_leave_identity(wf_store *store);

// Frees the pages that neither hold an entity nor record one, and rebuilds.
void weft_index_trim(wf_store *store);

// Starts the search for free indexes afresh, and regains `identity` if the records allow it.
void weft_index_rebuild(wf_store *store);

#endif
