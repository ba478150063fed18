// What differs between two images of one world.
#ifndef WEFT_SRC_PERSIST_DIFFERENCE_H
#define WEFT_SRC_PERSIST_DIFFERENCE_H

#include "persist/snapshot.h"

// One component of one entity. Transient ones and those of the hierarchy have none.
typedef struct wf_unlike {
    struct wf_unlike *next; // Of the same entity, by column.
    const void *before, *after;
    uint16_t column;
    bool has;
} wf_unlike;

typedef struct wf_row_difference {
    wf_unlike *first;
    bool born, moved;
    bool reordered; // Some of its children have another next sibling.
} wf_row_difference;

typedef struct wf_difference {
    const wf_image *from, *to;
    wf_arena arena;
    wf_row_difference **pages; // By the slots of `to`. NULL for a page in which nothing differs.
    bool *alike;               // For each page: the same entities are in the same rows.
    wf_entities deaths;
    uint64_t hash;              // What the entities' hash gains.
    uint32_t parents, families; // The columns of the hierarchy, or UINT32_MAX.
    bool revivals;              // An id that had been issued before is born, by an undo or a restore.
    bool failed;
} wf_difference;

// False if memory ran out. It must be freed in any case.
bool weft_difference_find(wf_difference *difference, weft_world *world, const wf_image *from, const wf_image *to);
void weft_difference_free(wf_difference *difference);

// The slot of a living entity, or 0.
uint32_t weft_image_locate(const wf_image *image, weft_entity entity);

// NULL if the slot has none, or the column is UINT32_MAX.
const void *weft_image_find(const wf_image *image, uint32_t column, uint32_t slot);

static inline weft_entity image_entity(const wf_image *image, uint32_t slot) {
    const wf_page_image *page = &image->pages[slot / PAGE_ROWS];
    const weft_entity *ids = page->entities ? page->entities : page->records;
    return !slot ? WEFT_NULL_ENTITY : ids ? ids[slot % PAGE_ROWS] : make_id(slot, page->generation);
}

// Like weft_entities_hash.
uint64_t weft_image_hash(const wf_image *image);

#endif
