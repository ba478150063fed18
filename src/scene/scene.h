// Names, the hierarchy, relations and prefabs. All their state is in reflected components; `index` and `levels` are
// derived from those.
//
// Invariants:
// - An entity has a family exactly if it has a parent or a child. Either all nodes of a tree are prefabs, or none is.
// - Every target of a link is alive and has the `targeted` tag, which may outstay the links.
// - An instance's prefab is alive. Its `root` need not be, as when a part of an instance has been saved alone.
#ifndef WEFT_SRC_SCENE_SCENE_H
#define WEFT_SRC_SCENE_SCENE_H

#include "base/multimap.h"
#include "world/mutate.h"

// The first child's `previous` is the last child. The last child's `next` is null.
typedef struct wf_family {
    weft_entity first, previous, next;
    uint64_t child_count;
} wf_family;

typedef struct wf_scene {
    wf_scene_hooks hooks;
    bool complete; // All its types are registered.
    bool opening;
    wf_column *names, *parents, *families, *prefabs, *instances, *pins;
    wf_column *off;      // The tag of an entity that has been switched off.
    wf_column *targeted; // Makes its page careful, so that the death of a target is heard of.
    wf_column **relations;
    uint32_t relation_count, relation_capacity;

    // In the space of each column's index:
    // - names: from a hash of the text to the entities that own it;
    // - a relation: from a target to its sources, with the place of each link in its vector;
    // - instances: from a prefab to the pages of the entity index in which it has, or has had, an instance.
    wf_multimap index;

    wf_marks doomed; // Sources whose targets have died.
    uint32_t doomed_count, first_doomed_page;
    uint32_t destroying;
    const struct wf_dying *dying;

    // Kept from the first parent-first pass on.
    wf_levels levels;
    wf_marks moved;     // The rows whose level may be wrong, and in the summary the pages whose tiers may be.
    uint32_t *level_of; // By slot.
    uint32_t level_capacity;
    wf_tier *cut; // Scratch.
    uint32_t cut_capacity;
    uint64_t levels_epoch;
    bool levels_valid;
} wf_scene;

static inline wf_scene *scene_of(const weft_world *world) {
    return (wf_scene *)(void *)world->scene;
}

// For const calls: NULL unless the world has a scene.
static inline const wf_scene *scene_to_read(const weft_world *world) {
    return world && world->scene && scene_of(world)->complete ? scene_of(world) : NULL;
}

// Checks that the world may change, and makes its scene if need be. Records any error.
weft_status weft_scene_open(weft_world *world, const char *call);

// The same, and finds an entity and optionally a component.
weft_status weft_scene_check(weft_world *world, weft_entity entity, wf_slot *slot, const char *call);
weft_status weft_scene_check_with(weft_world *world, weft_entity entity, wf_slot *slot, weft_component component,
                                  wf_column **column, const char *call);

// The column's companion tag, which is registered if need be. NULL after any failure.
wf_column *weft_shares_ensure(wf_edit *edit, wf_column *column);

static inline wf_slot locate(const weft_world *world, weft_entity entity) {
    return index_locate(&world->store, entity);
}

// The null entity stands for the singletons.
static inline wf_slot locate_holder(const weft_world *world, weft_entity entity) {
    return entity.id ? locate(world, entity) : store_singletons(&world->store);
}

// For const calls: none unless the world has a scene.
static inline wf_slot slot_to_read(const weft_world *world, weft_entity entity) {
    return scene_to_read(world) ? locate(world, entity) : (wf_slot){0};
}

// The living entity that has the index, or null.
static inline weft_entity entity_at_index(const weft_world *world, uint32_t index) {
    const wf_page *page = index_page(&world->store, index);
    return page && !record_is_dead(page->records[index % PAGE_ROWS])
               ? make_id(index, id_generation(page->records[index % PAGE_ROWS]))
               : WEFT_NULL_ENTITY;
}

// For an entity that is known to be alive, whose record then need not be waited for.
static inline uint32_t slot_number_of(const weft_world *world, weft_entity entity) {
    return id_index(LIKELY(world->store.identity) ? entity : index_record(&world->store, entity));
}

static inline wf_slot slot_of(const weft_world *world, weft_entity entity) {
    return slot_at(&world->store, slot_number_of(world, entity));
}

// column_value for such an entity. It does not wait for the page either, which shortens each hop through a tree.
static inline void *value_of(const weft_world *world, const wf_column *column, weft_entity entity) {
    const uint32_t number = slot_number_of(world, entity);
    const wf_cell *cell = column_cell(column, number / PAGE_ROWS);
    return cell && bits_has(cell->mask, number % PAGE_ROWS) ? cell_value(column, cell, number % PAGE_ROWS) : NULL;
}

static inline uint32_t slot_number(wf_slot slot) {
    return slot.page->number * PAGE_ROWS + slot.row;
}

static inline bool is_sealed(wf_slot slot) {
    return bits_has(slot.page->sealed, slot.row);
}

static inline bool is_prefab(const weft_world *world, wf_slot slot) {
    return slot_is_prefab(&world->store, slot);
}

static inline wf_key key_of(const wf_column *column, uint64_t number) {
    return (wf_key){column->index, number};
}

// How a message speaks of an entity: by its name, or by its index.
typedef struct wf_label {
    char text[80];
} wf_label;

wf_label weft_label_of(const weft_world *world, weft_entity entity);

// Keeps the entities that come first in iteration order. Give the first two members.
typedef struct wf_pick {
    weft_entity *entities;
    size_t capacity, count;
} wf_pick;

void weft_pick_add(wf_pick *pick, wf_slot slot);
// Returns how many were offered.
size_t weft_pick_finish(wf_pick *pick, const weft_world *world);

// The hooks, by the files that hold them.

// rules.c
void weft_scene_put(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from);
void weft_scene_erase(wf_edit *edit, wf_slot slot, wf_column *column);
weft_entity *weft_scene_spawn(wf_edit *edit, const wf_part *parts, size_t part_count, size_t count);
void weft_check_target(wf_edit *edit, const wf_column *relation, weft_entity target);
// Spawns instances of `prefab` if that is not none.
weft_entity *weft_scene_make(wf_edit *edit, wf_slot prefab, const wf_part *given, size_t part_count, size_t count);

// listing.c
void weft_scene_list(wf_edit *edit, wf_column *column, const weft_entity *entities, size_t count);
void weft_scene_unlist(weft_world *world, wf_slot slot, const wf_column *column);
uint64_t weft_source_pages(const weft_world *world, const wf_column *relation, weft_entity target, uint32_t group);

// A name's hash goes byte by byte, so that a path's escapes can be undone on the way.
static inline uint64_t name_hash_step(uint64_t hash, char byte) {
    return (hash + (unsigned char)byte + 1) * 0x100000001b3U;
}

uint64_t weft_name_hash(const char *text, size_t length);

// Takes a link out of a vector, whose last link takes its place. The indexes are the caller's business.
void weft_links_erase(const wf_type *type, weft_vector *vector, size_t position);

// The same, with the world locked against the link's hooks.
static inline void weft_links_cut(weft_world *world, const wf_type *type, weft_vector *vector, size_t position) {
    world->guards += GUARD_LOCK;
    weft_links_erase(type, vector, position);
    world->guards -= GUARD_LOCK;
}

// links.c: removes one link and notifies. It needs no memory.
void weft_link_drop(weft_world *world, wf_slot source, wf_column *relation, weft_entity target);

// death.c
void weft_scene_destroy(weft_world *world, wf_slot slot);
void weft_scene_leave(weft_world *world, wf_slot slot, const wf_column *column);

// levels.c
const wf_levels *weft_levels_update(weft_world *world);
void weft_levels_free(weft_world *world);

static inline void levels_note_move(wf_scene *scene, wf_slot slot) {
    if (scene->levels_valid) {
        marks_set(&scene->moved, slot.page->number, slot.row);
    }
}

#endif
