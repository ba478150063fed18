// How the world reaches the scene above it. A world that has never used the scene has none of these.
#ifndef WEFT_SRC_WORLD_SCENE_HOOKS_H
#define WEFT_SRC_WORLD_SCENE_HOOKS_H

#include "store/marks.h"
#include "store/placement.h"

struct wf_edit;

// Rows of one page that a parent-first pass visits together. No parent is in another page of the same level.
typedef struct wf_tier {
    uint64_t rows[WEFT_MASK_WORDS];
    uint32_t level, page;
} wf_tier;

typedef struct wf_levels {
    wf_tier *tiers; // Those above level 0, by level and then by page.
    uint32_t tier_count, tier_capacity;
    wf_marks deep; // The rows of all of them.
} wf_levels;

typedef struct wf_scene_hooks {
    // The public calls of the same names, with the scene's rules, as steps of an edit.
    void (*put)(struct wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from);
    void (*erase)(struct wf_edit *edit, wf_slot slot, wf_column *column);
    weft_entity *(*spawn)(struct wf_edit *edit, const wf_part *parts, size_t part_count, size_t count);
    weft_entity *(*clone)(struct wf_edit *edit, wf_slot slot);
    void (*destroy)(weft_world *world, wf_slot slot);

    // For the row of a prefab. They record any error.
    weft_status (*check_destroy)(weft_world *world, wf_slot slot, const char *call);
    weft_status (*check_destroy_many)(weft_world *world, const weft_entity *entities, size_t count, const char *call);
    // Refuses a write in place to what the scene indexes, shares or copies to instances. It records any error.
    weft_status (*check_modify)(weft_world *world, wf_slot slot, const wf_column *column, const char *call);

    // Whether the entity or one above it is switched off.
    bool (*is_off)(const weft_world *world, weft_entity entity);

    // Enters the values that these entities have in the scene's indexes, or takes one out. Either may be repeated.
    void (*list)(struct wf_edit *edit, wf_column *column, const weft_entity *entities, size_t count);
    void (*unlist)(weft_world *world, wf_slot slot, const wf_column *column);
    // In the place of `unlist`, for a value that leaves outside an edit.
    void (*leave)(weft_world *world, wf_slot slot, const wf_column *column);
    // Around the registration of a relation.
    bool (*reserve_relation)(weft_world *world);
    void (*add_relation)(weft_world *world, wf_column *column);

    // The pages of a group that may hold a link to `target`.
    uint64_t (*source_pages)(const weft_world *world, const wf_column *relation, weft_entity target, uint32_t group);
    // NULL if memory ran out.
    const wf_levels *(*levels)(weft_world *world);

    void (*trim)(weft_world *world);
    void (*free)(weft_world *world);
} wf_scene_hooks;

// The links in a value of a relation. Each begins with its target.
typedef struct wf_links {
    char *items;
    size_t count, size;
} wf_links;

static inline bool relation_has_many(const wf_type *type) {
    return type->desc.kind == WEFT_TYPE_VECTOR;
}

static inline wf_links links_of(const wf_type *type, const void *value) {
    const weft_vector *vector = value;
    return !value                    ? (wf_links){0}
           : relation_has_many(type) ? (wf_links){vector->items, vector->count, type->element_size}
                                     : (wf_links){(char *)value, 1, type->desc.size};
}

static inline weft_entity link_target(wf_links links, size_t index) {
    weft_entity target;
    memcpy(&target, links.items + index * links.size, sizeof target);
    return target;
}

#endif
