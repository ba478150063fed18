// Prefabs, and how their edits reach their instances. An instance may be a prefab in turn, so that recurses, at most
// WEFT_MAX_PREFAB_DEPTH deep.
#ifndef WEFT_SRC_SCENE_PREFAB_H
#define WEFT_SRC_SCENE_PREFAB_H

#include "scene/tree.h"

// Nulls if it is not an instance.
static inline wf_instance instance_at(const weft_world *world, wf_slot slot) {
    const wf_instance *instance = column_value(scene_of(world)->instances, slot);
    return instance ? *instance : (wf_instance){0};
}

// Whether it is part of an instance, and not the root.
static inline bool is_inner_member(const weft_world *world, wf_slot slot) {
    const wf_instance instance = instance_at(world, slot);
    return instance.prefab.id && instance.root.id != slot_entity(slot).id;
}

// instances.c

// The slot of the entity with that index if it is an instance of `prefab`, else none.
wf_slot weft_instance_at(const weft_world *world, weft_entity prefab, uint32_t index);

// Calls `visit` for each instance of a node, in no fixed order, until it returns false. Gives whether it never did.
typedef bool (*wf_instance_fn)(const weft_world *world, wf_slot slot, void *context);
bool weft_instances_visit(const weft_world *world, weft_entity prefab, wf_instance_fn visit, void *context);

// Those that were there before the edit, in iteration order. None after any failure.
size_t weft_instances_gather(wf_edit *edit, weft_entity prefab, weft_entity **instances);

// An instance of any node of the subtree, or null.
weft_entity weft_instances_any(const weft_world *world, weft_entity root);

// In the instance with that root, which may be dead: the entity that was made for a node, or null.
weft_entity weft_instance_counterpart(const weft_world *world, weft_entity root, weft_entity node);

// For many such questions about one instance after another, while no tree changes. Start with a zeroed one.
typedef struct wf_counterparts {
    weft_entity root;
    uint32_t asked; // About that root.
    wf_keymap by_node;
} wf_counterparts;

// It makes a table of the instance when that begins to pay, and does without if memory runs out.
weft_entity weft_counterparts_find(wf_counterparts *known, const weft_world *world, weft_entity root, weft_entity node);

static inline void counterparts_free(wf_counterparts *known, const weft_world *world) {
    weft_keymap_free(&known->by_node, world->store.heap);
    *known = (wf_counterparts){0};
}

// Takes out of the index the pages in which a node, or with null any node, no longer has an instance.
void weft_instances_tidy(weft_world *world, weft_entity node);

// leaving.c

// Makes an instance one of a node that it derives from, or with nulls an ordinary entity. Its values stay.
void weft_instance_rebase(wf_edit *edit, wf_slot slot, wf_instance base);

// For an entity that is no prefab and is about to get another parent, or none: takes its subtree out of its instance,
// unless that parent is part of the same.
void weft_instance_leave(wf_edit *edit, wf_slot slot, weft_entity parent);

// offers.c

// A component of a prefab's node, as its instances are to have it.
typedef struct wf_offer {
    const void *value;
    weft_entity newcomer; // Null, or the root of a subtree that does not count as part of the prefab yet.
    bool present;
    bool inner;  // It refers to a node of the prefab.
    bool marked; // It is meant to be shared.
} wf_offer;

static inline bool offer_is_lent(wf_offer offer) {
    return offer.marked && !offer.inner;
}

wf_offer weft_offer_of(const weft_world *world, wf_slot node, const wf_column *column, const void *value,
                       weft_entity newcomer);

static inline wf_offer weft_offer_at(const weft_world *world, wf_slot node, const wf_column *column) {
    return weft_offer_of(world, node, column, slot_value(&world->store, column, node), WEFT_NULL_ENTITY);
}

bool weft_refers_into(const weft_world *world, const wf_type *type, const void *value, weft_entity root);

// Points a copy of a node's value into the instance with that root.
void weft_offer_localise(const weft_world *world, const wf_type *type, void *value, wf_instance instance,
                         wf_counterparts *known);

// The same, and nulls its references to the dead; with a null instance it does only that. A relation loses its links to
// nodes that the instance lacks, and any that repeat. False if that leaves it none.
bool weft_offer_fit(const weft_world *world, const wf_column *column, void *value, wf_instance instance,
                    weft_entity newcomer);
bool weft_offer_needs_fitting(const weft_world *world, const wf_column *column, wf_offer offer);

// pins.c

WEFT_VECTOR_AS("weft.Pins", wf_pins, uint64_t, WEFT_OPTIONS(.transient = true));

// Whether any field of the component is pinned. That means nothing unless the slot owns a value.
bool weft_pins_hold(const weft_world *world, wf_slot slot, const wf_column *column);
void weft_pins_clear(wf_edit *edit, wf_slot slot, const wf_column *column);

// Merges a prefab's change into a copy of the slot's value, which may be NULL after a failure. It spares the pinned
// fields and pins those that need it. Gives whether the copy changed.
bool weft_pins_merge(wf_edit *edit, wf_slot slot, const wf_column *column, void *copy, const void *old,
                     const void *fresh);

// prefab_values.c

typedef enum wf_action { CHANGE_KEEP, CHANGE_PUT, CHANGE_DROP } wf_action;

typedef struct wf_change {
    wf_action action; // On the slot's own value.
    bool shares;      // Whether it is to have the companion tag.
    wf_source source;
    const void *from;
    const wf_offer *lent; // What its prefab offered before, if the edit has changed that.
} wf_change;

// Changes one component of any entity. If that is a prefab, the instances follow.
void weft_prefab_change(wf_edit *edit, wf_slot slot, wf_column *column, const wf_change *change);

// Makes the component of an instance what a new instance would have.
void weft_prefab_revert(wf_edit *edit, wf_slot slot, wf_column *column);

// A subtree has joined a prefab and its instances. What referred to it before now points into each instance.
void weft_prefab_welcome(wf_edit *edit, weft_entity newcomer);

weft_status weft_prefab_check_modify(weft_world *world, wf_slot slot, const wf_column *column, const char *call);

// prefab_nodes.c

// Adding and removing the prefab tag.
void weft_prefab_make(wf_edit *edit, wf_slot root);
void weft_prefab_unmake(wf_edit *edit, wf_slot root);

// weft_tree_move for a node of a prefab, or for one that is to be. The instances follow.
void weft_prefab_move(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before);

// Fails the edit if the subtree, under that node, would make its prefab hold itself.
// `leaves` is NULL, or tells the nodes that are about to die, which do not count.
void weft_prefab_check_not_held(wf_edit *edit, weft_entity root, weft_entity parent, wf_instance_fn leaves,
                                void *context);

weft_status weft_prefab_check_destroy(weft_world *world, wf_slot slot, const char *call);
weft_status weft_prefab_check_destroy_many(weft_world *world, const weft_entity *entities, size_t count,
                                           const char *call);

#endif
