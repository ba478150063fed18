// The journal of an edit.
#ifndef WEFT_SRC_WORLD_STEP_H
#define WEFT_SRC_WORLD_STEP_H

#include "world/edit.h"

// What a step did to the store.
typedef enum wf_deed {
    DEED_NONE,
    DEED_INSERTED,
    DEED_REPLACED,
    DEED_ERASED,
    DEED_SAVED,
    DEED_SPAWNED,
    DEED_VACATED,
    DEED_TEMPORARY,
    DEED_DESTROY
} wf_deed;

// What that means to those who watch the component, for whom owned and borrowed values are alike.
typedef enum wf_news { NEWS_NONE, NEWS_ADDED, NEWS_SET, NEWS_REMOVED } wf_news;

typedef struct wf_spawned {
    wf_spawn spawn; // With copies of the parts.
    weft_entity *entities;
    weft_entity *records; // With chosen ids: what their indexes held before. Later, the entities' slots.
    wf_placement placement;
    wf_part *watched; // By the component that each stands for.
    size_t watched_count;
} wf_spawned;

typedef struct wf_step {
    struct wf_step *previous, *next;
    wf_page *page;
    wf_column *column;
    weft_entity entity;
    void *old;
    union {
        void *place;      // Of an erased value.
        void *moved_from; // Of one that was put.
        wf_spawned *spawned;
    };
    const wf_type *type; // Of a temporary.
    uint8_t row, deed, news, source;
    bool known; // The observers had heard of a value that is removed.
} wf_step;

static inline wf_slot step_slot(const wf_step *step) {
    return (wf_slot){step->page, step->row};
}

static inline bool column_is_listed(const wf_column *column) {
    return column->role >= ROLE_NAME && column->role <= ROLE_INSTANCE;
}

#endif
