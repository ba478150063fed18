// A patch: what some entities are to be like. Undo and deltas both come down to one.
//
// It states components as they are stored, hidden ones too, so nothing is passed on from prefabs to instances. The
// hierarchy alone it states by its meaning, because entities that the patch knows nothing of may be in the same lists.
#ifndef WEFT_SRC_PERSIST_PATCH_H
#define WEFT_SRC_PERSIST_PATCH_H

#include "base/multimap.h"
#include "world/edit.h"

typedef struct wf_patch_item {
    wf_column *column; // Neither the parents, the families nor the targeted tag.
    const void *value; // To be copied. NULL for a tag, or for the default.
    bool present;
} wf_patch_item;

typedef enum wf_fate {
    FATE_STAYS, // If it is not alive, it is passed over.
    FATE_DIES,
    FATE_BORN, // With the given id. Its index may be that of one that dies.
    FATE_NEW   // With any id, which replaces the given one. Until then it is known by newborn_id.
} wf_fate;

typedef struct wf_patch_subject {
    weft_entity entity; // Null for the singletons.
    // If it is moved: its new parent and next sibling. Those that are not moved keep their order.
    weft_entity parent, next;
    const wf_patch_item *items; // Of different columns.
    uint32_t item_count;
    uint8_t fate;
    bool moved;
} wf_patch_subject;

static inline weft_entity newborn_id(size_t subject) {
    return (weft_entity){UINT64_C(1) << 63 | subject};
}

// The subjects are different entities. If any is moved, the world has a scene.
void weft_patch_apply(wf_edit *edit, wf_patch_subject *subjects, size_t count);

// patch_tree.c and patch_prefabs.c, for a world with a scene.

// Finds the subjects by entity.
typedef struct wf_patch {
    wf_edit *edit;
    wf_patch_subject *subjects;
    size_t count;
    uint32_t *table; // An index plus one, or 0.
    size_t mask;
    wf_multimap borrowers; // By column and entity: an index into `lent`.
    const void **lent;
    uint32_t lent_count, lent_capacity;
} wf_patch;

wf_patch_subject *weft_patch_find(const wf_patch *patch, weft_entity entity);

// A removal's observers are given the value that was borrowed, which the patch may have replaced by then. So the first
// call copies those, before any change, for the second to hand over when it takes a share away.
void weft_patch_keep_lent(wf_patch *patch);
void weft_patch_stop_sharing(const wf_patch *patch, wf_slot slot, wf_column *column);

// Takes those that move out of their lists. Returns their old parents, for weft_patch_place.
const weft_entity *weft_patch_lift(const wf_patch *patch);
void weft_patch_place(const wf_patch *patch, const weft_entity *old_parents);

// Ends an entity's life within the edit, so that its index can be used again.
void weft_patch_evict(wf_edit *edit, wf_slot slot);

// Its first and last steps, which leave its family, its instances and the links to it to the caller.
void weft_patch_unshare(wf_edit *edit, wf_slot slot);
void weft_patch_vacate(wf_edit *edit, wf_slot slot);

// Brings along the instances that borrow from prefabs which the patch has changed.
void weft_patch_settle_prefabs(const wf_patch *patch);

#endif
