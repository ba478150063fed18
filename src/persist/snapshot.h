// A snapshot: an image of the store, and of the places that readers and systems had reached.
//
// Plain values and the index lie in one block, which the next update reuses. Values that own something are copied
// properly, into an arena.
#ifndef WEFT_SRC_PERSIST_SNAPSHOT_H
#define WEFT_SRC_PERSIST_SNAPSHOT_H

#include "persist/timeline.h"

typedef enum wf_page_use { PAGE_ABSENT, PAGE_IDLE, PAGE_LOOSE, PAGE_MIXED, PAGE_OF_KIND } wf_page_use;

typedef struct wf_page_image {
    uint64_t alive[WEFT_MASK_WORDS];
    uint64_t kind_key;
    weft_entity origin;
    const weft_entity *records;  // NULL if `generation` says it all.
    const weft_entity *entities; // NULL if the records serve.
    uint32_t generation, floor;
    uint32_t previous_open, next_open; // Page numbers, or 0.
    uint16_t taken, column_count;
    uint8_t use;
    bool stale;
} wf_page_image;

typedef struct wf_cell_image {
    uint64_t mask[WEFT_MASK_WORDS];
    // Plain values in an array: from the first row of the mask to the last. Others: by rank in the mask.
    const char *values;
    uint32_t page;
    uint16_t position;
    uint8_t form, pool_class;
    bool gamble;
} wf_cell_image;

typedef struct wf_column_image {
    const wf_type *type;
    const wf_cell_image *cells; // By page.
    uint32_t cell_count, newest_page;
} wf_column_image;

typedef struct wf_kind_image {
    uint64_t key;
    uint32_t first_open, page_count, spawned;
} wf_kind_image;

// A run of values that have to be released. The rows are of the run, not of a page.
typedef struct wf_held {
    struct wf_held *next;
    const wf_type *type;
    uint64_t built[WEFT_MASK_WORDS];
    char *values;
    weft_entity *owners; // NULL, or for each value the entity that it has left.
} wf_held;

typedef struct wf_holder {
    wf_arena arena;
    wf_held *first, *last;
} wf_holder;

// Room for up to 256 values, none of which is built yet. NULL if memory ran out.
wf_held *weft_holder_add(wf_holder *holder, const wf_type *type, uint32_t count);

// The caller has entered a callback or locked the world.
void weft_holder_release(wf_holder *holder);

typedef struct wf_marks_image {
    uint64_t serial;
    const void *rows, *summary;
} wf_marks_image;

typedef struct wf_cursor_image {
    uint64_t serial, unread;
} wf_cursor_image;

typedef struct wf_queue_image {
    const wf_type *type;       // NULL for removals.
    const char *const *pieces; // Of 256 items each, and the rest.
    const wf_cursor_image *cursors;
    uint64_t first, count, dropped;
    uint32_t column, cursor_count;
} wf_queue_image;

typedef struct wf_system_image {
    double timer, waited;
    uint32_t countdown;
    bool started, disabled;
} wf_system_image;

typedef struct wf_image {
    const wf_page_image *pages;
    const wf_column_image *columns;
    const wf_kind_image *kinds; // The loose and the mixed one first.
    const wf_marks_image *marks;
    const wf_queue_image *queues;
    const wf_system_image *systems;
    uint32_t page_count, column_count, kind_count, marks_count, queue_count, system_count;
    uint32_t index_cursor, first_free_index, free_index_count;
    size_t entity_count;
    uint64_t next_serial, dropped_commands;
    weft_clock clock;
    bool identity, step_once;
    wf_bookmark bookmark;
} wf_image;

struct weft_snapshot {
    weft_world *world;
    weft_snapshot *previous, *next;
    wf_image image;
    char *block;
    size_t block_size;
    wf_holder holder;
    wf_multimap index; // The scene's.
    uint64_t hash;     // Like weft_entities_hash, once a delta has needed it.
    bool hashed;
    bool outdated; // A reload has converted its values since. The hash stays, because replicas know the state by it.
};

// Taking an image goes over the world three times in the same way: to copy what may fail, to measure, and to write.
typedef enum wf_take_pass { PASS_COPY, PASS_MEASURE, PASS_WRITE } wf_take_pass;

typedef struct wf_take {
    weft_world *world;
    wf_take_pass pass;
    char *block;
    size_t used;
    struct {
        char *to;
        const char *from;
        size_t size;
    } copy; // Still to be made, by the end of the pass.
    wf_holder holder;
    const wf_held *held; // While writing: the next that was copied.
    weft_status status;
    const wf_type *failed;
} wf_take;

// Each gives NULL except while writing.
void *weft_take_room(wf_take *take, size_t count, size_t size);
const void *weft_take_bytes(wf_take *take, const void *bytes, size_t size);

// Values by rank in `mask`, of which only those in `rows` are copied. `value_at` finds a row's.
typedef const void *(*wf_value_fn)(const void *source, uint32_t row);
const char *weft_take_values(wf_take *take, const wf_type *type, const uint64_t *mask, const uint64_t *rows,
                             wf_value_fn value_at, const void *source);

void weft_take_readers(wf_take *take, wf_image *image);

// Restoring reserves and copies, then replaces without failing, and then releases what it has replaced.
typedef struct wf_restore {
    weft_world *world;
    const wf_image *image;
    wf_holder incoming, outgoing;
    wf_held *next_in, *next_out; // While replacing.
    void *spare_ids;             // Arrays for pages that are to have their own, linked through their first bytes.
    wf_converter converter;
    weft_status status;
    const wf_type *failed;
} wf_restore;

// Whether a type's values cannot just be copied from the image as bytes.
static inline bool needs_bringing(const wf_type *to, const wf_type *from) {
    return to->desc.size && (to->managed || to != from);
}

// Copies a run of values into `incoming`. The source of row r is at `from` plus its rank in `mask`, or else its
// distance from the first row.
void weft_restore_bring(wf_restore *restore, const wf_type *to, const wf_type *type, const char *from, bool ranked,
                        const uint64_t *mask, const uint64_t *rows);

// Takes the next run that was brought, whose values are by rank and are to be moved out.
static inline const char *restore_collect(wf_restore *restore) {
    wf_held *held = restore->next_in;
    restore->next_in = held->next;
    memset(held->built, 0, sizeof held->built);
    return held->values;
}

bool weft_restore_reserve_store(wf_restore *restore);
void weft_restore_store(wf_restore *restore);
void weft_restore_free_spares(wf_restore *restore);
bool weft_restore_reserve_readers(wf_restore *restore);
void weft_restore_readers(wf_restore *restore);

// Reading an image.

static inline bool image_is_ranked(const wf_type *type, const wf_cell_image *cell) {
    return type->managed || cell->form == WEFT_FORM_POOLED;
}

static inline const void *image_value(const wf_type *type, const wf_cell_image *cell, uint32_t row) {
    const uint32_t place =
        image_is_ranked(type, cell) ? mask_rank(cell->mask, row) : row - weft_mask_next_(cell->mask, 0);
    return type->desc.size ? cell->values + place * type->desc.size : NULL;
}

// One more than the last row, or 0.
static inline uint32_t mask_end(const uint64_t *mask) {
    for (uint32_t word = WEFT_MASK_WORDS; word-- > 0;) {
        uint64_t below = mask[word];
        for (uint32_t shift = 1; shift < 64; shift *= 2) {
            below |= below >> shift;
        }
        if (below) {
            return word * 64 + count_bits(below);
        }
    }
    return 0;
}

#endif
