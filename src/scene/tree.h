// The hierarchy: each parent's children are a list that runs through their families.
#ifndef WEFT_SRC_SCENE_TREE_H
#define WEFT_SRC_SCENE_TREE_H

#include "scene/scene.h"

// NULL if it has neither a parent nor a child.
static inline wf_family *family_at(const weft_world *world, wf_slot slot) {
    return column_value(scene_of(world)->families, slot);
}

static inline weft_entity parent_at(const weft_world *world, wf_slot slot) {
    const weft_parent *parent = column_value(scene_of(world)->parents, slot);
    return parent ? parent->entity : WEFT_NULL_ENTITY;
}

static inline bool is_prefab_root(const weft_world *world, wf_slot slot) {
    return is_prefab(world, slot) && !parent_at(world, slot).id;
}

// All entities given to these are alive.
static inline wf_family *family_of(const weft_world *world, weft_entity entity) {
    return value_of(world, scene_of(world)->families, entity);
}

static inline weft_entity parent_of(const weft_world *world, weft_entity entity) {
    const weft_parent *parent = value_of(world, scene_of(world)->parents, entity);
    return parent ? parent->entity : WEFT_NULL_ENTITY;
}

weft_entity weft_tree_top(const weft_world *world, weft_entity entity);
bool weft_tree_holds(const weft_world *world, weft_entity root, weft_entity entity);

// The next of a depth-first walk, which goes into the entity's children only if it `descends`.
weft_entity weft_tree_next(const weft_world *world, weft_entity entity, weft_entity root, bool descends);

#define EACH_NODE(world, root, node)                                                                                   \
    for (weft_entity node = (root); (node).id; (node) = weft_tree_next(world, node, root, true))

// Takes a child out of its parent's list, or puts one into a list. Both have families, and keep them. `edit` may be
// NULL.
void weft_tree_unlink(weft_world *world, wf_edit *edit, wf_slot slot, weft_entity parent);
void weft_tree_link(weft_world *world, wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before);

// Takes the family away from an entity that has neither a parent nor a child.
void weft_tree_tidy(wf_edit *edit, wf_slot slot);

// Changes the entity's place and nothing else. The caller has checked that there is such a place.
void weft_tree_move(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before);

// weft_insert_child, with its checks and with what follows for prefabs and disabled subtrees.
void weft_tree_attach(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before);

// Whether the entity, which may be null, or one above it is switched off.
bool weft_tree_is_off(const weft_world *world, weft_entity entity);

// Adds or removes the disabled tag in a subtree, except below nodes that are switched off themselves.
void weft_tree_disable(wf_edit *edit, weft_entity root, bool disabled);

// Copies of a subtree, each a root.
typedef struct wf_copy {
    wf_slot source;
    size_t count;
    bool instances;       // Else clones.
    weft_entity joins;    // For an instance of part of a prefab: the root of the instance that it is to join.
    const wf_part *parts; // For the roots, in the place of the source's.
    size_t part_count;
} wf_copy;

// The roots, or NULL after any failure.
weft_entity *weft_tree_copy(wf_edit *edit, const wf_copy *copy);
weft_entity *weft_tree_clone(wf_edit *edit, wf_slot slot);

#endif
