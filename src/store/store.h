// The data of a world: pages of entity slots, and for each component a column of cells, one to a page.
//
// Invariants:
// - A presence bit means something only in a living row. Destroying an entity just clears its `alive` bit and marks the
//   page stale; a stale page is swept before a row of it is given to an entity with other components.
// - While `identity` holds, each entity's index equals its slot. A record then has the same bits as the entity's id, so
//   a page's records double as its array of ids, and one comparison both checks a handle and locates it.
// - Page 0 holds the singletons, in row 0. No id refers to it.
// - Nothing here calls a hook, except for moving values during compaction.
#ifndef WEFT_SRC_STORE_STORE_H
#define WEFT_SRC_STORE_STORE_H

#include "base/bits.h"
#include "base/freelist.h"
#include "reflect/types.h"

#define PAGE_ROWS WEFT_PAGE_ROWS
#define MAX_PAGES (1U << 23)
#define GROUP_PAGES 64
#define POOL_CLASSES 8

// A record has a generation in its high half and a slot, or this bit and a link, in its low half.
#define RECORD_DEAD 0x80000000U

// Entities spawned with the same components. Until it is numerous, a kind has no pages and uses `mixed`.
typedef struct wf_kind {
    uint64_t key;
    struct wf_page *first_open; // Its pages that have a free row.
    uint32_t page_count;
    uint32_t spawned; // Into mixed pages, since they were last counted.
} wf_kind;

typedef struct wf_page {
    uint64_t alive[WEFT_MASK_WORDS];
    uint32_t number;
    uint16_t taken;   // Living and held rows.
    uint16_t careful; // Cells of careful columns.
    bool stale;       // Also in the store's bitset, which spares loops a visit here.

    uint8_t gambled; // Bytes a row in arrays that were opened with no sign that they would fill.
    uint16_t column_count;
    uint32_t column_capacity;
    uint32_t generation;   // If all 256 rows are alive, at their own indexes and with one generation; else 0.
    bool has_prefabs;      // The prefab tag has a cell here, so no short cut may write.
    uint16_t *columns;     // The columns with a cell here.
    weft_entity *entities; // By row: `records`, or an array of its own.
    wf_kind *kind;         // NULL while the page is not in use.
    struct wf_page *previous_open, *next_open, *next_held;
    weft_entity origin;               // The prefab of all the instances here, null if there are none, or MANY_ORIGINS.
    struct wf_veto *vetoes;           // For the world's loops.
    uint64_t held[WEFT_MASK_WORDS];   // Dead rows that must not be reused yet.
    uint64_t sealed[WEFT_MASK_WORDS]; // For the world: rows that are being destroyed or cleared.
    weft_entity records[PAGE_ROWS];   // For the indexes number * 256 and up.
} wf_page;

// One component in one page.
typedef struct wf_cell {
    uint64_t mask[WEFT_MASK_WORDS];
    void *values;      // An array by row, or pointers by rank.
    uint16_t position; // In the page's list of columns.
    uint16_t pins;     // Values that have left their row but are still being destroyed.
    uint8_t form;
    uint8_t pool_class; // There is room for 2 << pool_class pointers.
    bool open;
    bool gamble;
} wf_cell;

typedef struct wf_group {
    uint64_t summary; // Which of the cells are open.
    uint64_t whole;   // Which have every row, and are not pooled.
    wf_cell *cells;   // NULL or GROUP_PAGES of them.
} wf_group;

// A short cut to a page in which every row has the component, in an array. For other pages `ids` matches nothing.
typedef struct wf_direct {
    // If the page's entities have one generation: the id in row 0, which spares the look at `ids` and its cache miss.
    // Otherwise an id from another page.
    uint64_t first_id;
    char *values;
    const weft_entity *ids;
} wf_direct;

// The short cuts: two small caches inside the store, indexed by a component's handle. They keep the chain of dependent
// loads in the commonest calls as short as it can be. Components that share an entry take turns, or go the long way.
#define SHORT_CUTS 64

// The page in which a component was last written, if it is an array of plain bytes or a tag.
typedef struct wf_recent {
    uint64_t key;
    const weft_entity *ids; // Matches nothing while the entry is empty.
    uint64_t *mask;
    char *values;
    const void *default_value;
    size_t size;
    struct wf_column *column;
    const weft_entity *watched_ids; // In the place of `ids`, if the column is watched.
} wf_recent;

// A copy of a column's `direct`.
typedef struct wf_reader {
    uint64_t key;
    const wf_direct *direct;
    uint32_t direct_count, size;
    const struct wf_column *column;
} wf_reader;

// What one of the scene's columns is for. Its values change only through an edit.
typedef enum wf_role {
    ROLE_NONE,
    ROLE_NAME,
    ROLE_RELATION,
    ROLE_PARENT,
    ROLE_INSTANCE, // This one, ROLE_INNER and ROLE_SHARES are hidden from the user.
    ROLE_INNER,
    ROLE_PREFAB,
    ROLE_SHARES
} wf_role;

typedef struct wf_column {
    weft_component handle;
    bool plain;   // A change needs nothing but a copy of bytes.
    bool careful; // Something must be done for each value that leaves, so a dying entity cannot just leave it behind.
    bool ruled;   // It has a role or requires others, so it has no short cuts.
    uint8_t role;
    struct wf_watch *watch;   // For the world: who wants to know of changes, or NULL.
    struct wf_column *shares; // NULL, or its companion tag: see shares.h.

    const void *default_value;
    wf_direct *direct;
    uint32_t direct_count; // 0 unless `identity` holds.
    uint32_t size;
    wf_group *groups;
    uint32_t group_capacity, direct_capacity;
    const wf_type *type;
    uint64_t kind_term; // What it adds to the key of a kind.

    uint32_t cell_count, array_count;
    uint32_t newest_page; // Where a cell was last opened.
    uint16_t index;
    struct wf_column *shares_of; // For ROLE_SHARES: the component.
    struct wf_leaving *leaving;  // For the world: values whose destroy hooks are running.
    wf_freelist arrays, singles;
    // NULL, or a larger table that takes the place of `direct` once all its entries have been filled.
    wf_direct *next_direct;
    uint32_t next_count, next_capacity;
} wf_column;

typedef struct wf_store {
    wf_page **pages; // NULL where trim has freed one.
    uint32_t page_count, page_capacity;
    size_t entity_count;
    // A short cut for destroying: page 0, or a stale page with room and no careful cells, while `identity` holds.
    wf_page *thinning;
    size_t thinning_taken; // Its `taken`, one load nearer.
    wf_keymap by_handle;   // Columns.
    bool identity;
    wf_column *prefabs, *instances, *parents; // NULL until the world has a scene.
    wf_kind loose, mixed;                     // For entities created bare, and for kinds that are not numerous.

    uint32_t *floors; // For each freed page, the highest generation that it had issued.
    uint32_t floor_capacity;
    wf_bitset used; // Pages that belong to a kind, and page 0.
    wf_bitset stale;
    uint32_t first_unused_word;
    wf_page *first_held;

    // Without `identity`: the dead indexes below `index_cursor` are linked through their records.
    uint32_t index_cursor, first_free_index, free_index_count;
    wf_bitset crowded; // Without `identity`: some of the pages that have no free index, for the cursor to pass over.
    // By page, or NULL, and then row: how many steps of undo history refer to an index. A dead one is not reused while
    // any does.
    uint32_t **keepers;
    uint32_t keeper_capacity;

    wf_column **columns;
    uint32_t column_count, column_capacity;
    wf_keymap kinds;
    wf_freelist page_pool, pointer_pools[POOL_CLASSES];
    struct wf_marks *marks;
    wf_spare spare;       // For the next of `pages`, `floors` and the marks to double.
    uint32_t outgrown_at; // The page at which a column last freed its `direct` for a larger one.
    wf_heap *heap;
    bool watching_reads; // `readers` must stay empty.

    wf_recent recent[SHORT_CUTS];
    wf_reader readers[SHORT_CUTS];
} wf_store;

typedef struct wf_slot {
    wf_page *page; // NULL for none.
    uint32_t row;
} wf_slot;

// After a failure the store must still be freed.
bool weft_store_init(wf_store *store, wf_heap *heap);
void weft_store_free(wf_store *store);
bool weft_store_add_column(wf_store *store, const wf_type *type);
// Frees the newest column, which no living entity may have.
void weft_store_remove_last_column(wf_store *store);
void weft_store_trim(wf_store *store);

// False, with nothing moved, if memory ran out.
bool weft_store_compact(wf_store *store);

static inline wf_column *store_column(const wf_store *store, weft_component component) {
    return keymap_find(&store->by_handle, component.id);
}

static inline size_t short_cut_of(weft_component component) {
    return (size_t)component.id / 64 % SHORT_CUTS;
}

// &store->recent[short_cut_of(component)], in a form that compiles to one AND where an entry has 64 bytes.
static inline const wf_recent *store_recent(const wf_store *store, weft_component component) {
    const size_t offset = sizeof(wf_recent) == 64 ? (size_t)component.id & (SHORT_CUTS - 1) * 64
                                                  : short_cut_of(component) * sizeof(wf_recent);
    return (const wf_recent *)(const void *)((const char *)store->recent + offset);
}

static inline wf_slot store_singletons(const wf_store *store) {
    return (wf_slot){store->pages[0], 0};
}

// An array of 256 records that no id equals at its own row.
static inline const weft_entity *store_no_ids(const wf_store *store) {
    return store->pages[0]->records;
}

static inline wf_page *page_of_records(const weft_entity *records) {
    return (wf_page *)(void *)((char *)records - offsetof(wf_page, records));
}

static inline void store_forget_recent(wf_store *store, size_t entry) {
    store->recent[entry].ids = store->recent[entry].watched_ids = store_no_ids(store);
}

static inline void store_set_stale(wf_store *store, wf_page *page, bool stale) {
    page->stale = stale;
    if (stale) {
        bits_set(store->stale.words, page->number);
    } else {
        bits_clear(store->stale.words, page->number);
        store->thinning = store->pages[0];
    }
}

static inline bool column_is_hidden(const wf_column *column) {
    return column->role == ROLE_INSTANCE || column->role == ROLE_INNER || column->role == ROLE_SHARES;
}

// Whether it says what or where an entity is, and so stays when the entity is cleared.
static inline bool column_is_structure(const wf_column *column) {
    return column->role >= ROLE_PARENT && column->role <= ROLE_PREFAB;
}

static inline bool slot_alive(wf_slot slot) {
    return bits_has(slot.page->alive, slot.row);
}

static inline weft_entity slot_entity(wf_slot slot) {
    return slot.page->number ? slot.page->entities[slot.row] : WEFT_NULL_ENTITY;
}

#endif
