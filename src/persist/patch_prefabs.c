// What a patch does to prefabs, and to the instances that borrow from them.
#include "persist/patch.h"
#include "scene/prefab.h"

static void note_borrowers(wf_patch *patch, wf_slot slot, const wf_column *column, uint32_t lent, uint32_t depth) {
    wf_edit *edit = patch->edit;
    weft_world *world = edit->world;
    const wf_key key = key_of(column, 0);
    if (weft_multimap_find(&patch->borrowers, key, slot_entity(slot).id)) {
        return;
    }
    wf_entry *entry = weft_multimap_add(&patch->borrowers, &world->heap, key, slot_entity(slot).id);
    if (!entry) {
        weft_edit_fail_memory(edit);
        return;
    }
    entry->data = lent;
    weft_entity *instances;
    const size_t count = depth < WEFT_MAX_PREFAB_DEPTH ? weft_instances_gather(edit, slot_entity(slot), &instances) : 0;
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        if (slot_borrows(column, slot_of(world, instances[i]))) {
            note_borrowers(patch, slot_of(world, instances[i]), column, lent, depth + 1);
        }
    }
}

static void keep_lent_value(wf_patch *patch, wf_slot slot, const wf_column *column) {
    wf_edit *edit = patch->edit;
    weft_world *world = edit->world;
    if (!edit_ok(edit) || !column->watch || !column->shares || !column->size || !column->type->copyable ||
        !slot_has(column, slot)) {
        return;
    }
    if (!ARRAY_RESERVE(&world->heap, patch->lent, patch->lent_capacity, patch->lent_count + 1)) {
        weft_edit_fail_memory(edit);
        return;
    }
    patch->lent[patch->lent_count] =
        weft_edit_temporary(edit, column->type, SOURCE_COPY, slot_value(&world->store, column, slot));
    note_borrowers(patch, slot, column, patch->lent_count++, 0);
}

void weft_patch_keep_lent(wf_patch *patch) {
    const weft_world *world = patch->edit->world;
    for (const wf_patch_subject *subject = patch->subjects; subject < patch->subjects + patch->count; subject++) {
        const wf_slot slot = subject->fate == FATE_STAYS ? locate(world, subject->entity) : (wf_slot){0};
        for (size_t k = 0; slot.page && k < subject->item_count; k++) {
            const wf_column *column = subject->items[k].column;
            // One that is to share again gives up its own value, and may then find nothing to share.
            if (column->shares_of || is_prefab(world, slot) || slot_borrows(column, slot)) {
                keep_lent_value(patch, slot, column_meant(subject->items[k].column));
            }
            // With another prefab, or as none, it may lose whatever it shares.
            const bool recast = column == scene_of(world)->instances || column->role == ROLE_PREFAB;
            for (uint32_t i = 0; recast && i < slot.page->column_count; i++) {
                const wf_column *shared = world->store.columns[slot.page->columns[i]]->shares_of;
                if (shared) {
                    keep_lent_value(patch, slot, shared);
                }
            }
        }
    }
}

void weft_patch_stop_sharing(const wf_patch *patch, wf_slot slot, wf_column *column) {
    const wf_entry *entry = weft_multimap_find(&patch->borrowers, key_of(column, 0), slot_entity(slot).id);
    weft_edit_unshare(patch->edit, slot, column, entry ? patch->lent[entry->data] : NULL);
}

static bool is_dying(const weft_world *world, wf_slot slot, void *patch) {
    (void)world;
    const wf_patch_subject *subject = weft_patch_find(patch, slot_entity(slot));
    return subject && subject->fate == FATE_DIES;
}

typedef struct wf_lender {
    const wf_patch *patch;
    weft_entity top;
} wf_lender;

static bool will_be_outside(weft_entity entity, void *context) {
    const wf_lender *lender = context;
    const weft_world *world = lender->patch->edit->world;
    const wf_slot slot = locate(world, entity);
    return !slot.page || is_dying(world, slot, (void *)lender->patch) ||
           weft_tree_top(world, entity).id != lender->top.id;
}

// A reference to a node of the same prefab keeps a value from being lent, but not if the patch destroys that node.
static bool will_lend(const wf_patch *patch, wf_slot node, const wf_column *column) {
    const weft_world *world = patch->edit->world;
    const wf_offer offer = weft_offer_at(world, node, column);
    return offer.marked &&
           (!offer.inner || weft_value_visit_entities(column->type, offer.value, will_be_outside,
                                                      &(wf_lender){patch, weft_tree_top(world, slot_entity(node))}));
}

// A node that borrows the value in turn may not have been settled yet.
static bool will_pass_on(const wf_patch *patch, wf_slot node, const wf_column *column) {
    const weft_world *world = patch->edit->world;
    for (uint32_t depth = 0; node.page && depth <= WEFT_MAX_PREFAB_DEPTH && will_lend(patch, node, column); depth++) {
        if (!slot_borrows(column, node)) {
            return true;
        }
        node = locate(world, instance_at(world, node).prefab);
    }
    return false;
}

// For a borrower whose prefab no longer lends the value. As in a new instance, references to nodes point into it.
static void copy_borrowed(wf_edit *edit, wf_slot slot, wf_slot node, wf_column *column) {
    weft_world *world = edit->world;
    const wf_offer offer = weft_offer_at(world, node, column);
    // A node reads the default when the value that it borrowed has gone.
    if (!offer.value || offer.value == column->default_value || !column->type->copyable) {
        return;
    }
    void *local = offer.inner ? weft_edit_temporary(edit, column->type, SOURCE_COPY, offer.value) : NULL;
    if (local) {
        world->guards += GUARD_LOCK;
        weft_offer_fit(world, column, local, instance_at(world, slot), WEFT_NULL_ENTITY);
        world->guards -= GUARD_LOCK;
    }
    weft_edit_put(edit, slot, column, SOURCE_COPY, local ? local : offer.value);
}

static void settle_borrowers(const wf_patch *patch, wf_slot node, wf_column *column, uint32_t depth) {
    wf_edit *edit = patch->edit;
    const weft_world *world = edit->world;
    weft_entity *instances;
    const size_t count = depth < WEFT_MAX_PREFAB_DEPTH ? weft_instances_gather(edit, slot_entity(node), &instances) : 0;
    const bool lends = count && will_lend(patch, node, column);
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        const wf_slot slot = slot_of(world, instances[i]);
        if (!slot_borrows(column, slot)) {
            continue;
        }
        if (lends) {
            weft_edit_touch(edit, slot, column);
        } else {
            copy_borrowed(edit, slot, node, column);
            weft_patch_stop_sharing(patch, slot, column);
        }
        settle_borrowers(patch, slot, column, depth + 1);
    }
}

// A tree is all prefab or not at all. Where the patch meets entities that it knows nothing of, the child is cut loose.
static void part_from_parent(wf_edit *edit, weft_entity entity) {
    const weft_world *world = edit->world;
    const wf_slot slot = slot_of(world, entity);
    const weft_entity parent = parent_at(world, slot);
    if (parent.id && is_prefab(world, slot) != is_prefab(world, slot_of(world, parent))) {
        weft_tree_move(edit, slot, WEFT_NULL_ENTITY, WEFT_NULL_ENTITY);
    }
}

static void keep_trees_uniform(wf_edit *edit, const wf_patch_subject *subject) {
    bool retagged = false;
    for (uint32_t i = 0; i < subject->item_count; i++) {
        retagged |= subject->items[i].column->role == ROLE_PREFAB;
    }
    if (subject->fate == FATE_DIES || !(retagged || subject->moved) || !weft_alive(edit->world, subject->entity)) {
        return;
    }
    part_from_parent(edit, subject->entity);
    WEFT_EACH_CHILD (edit->world, retagged ? subject->entity : WEFT_NULL_ENTITY, child) {
        part_from_parent(edit, child);
    }
}

// An instance that comes back may find that its prefab has gone, or no longer lends what it borrowed.
static void fit_to_prefab(const wf_patch *patch, wf_slot slot) {
    wf_edit *edit = patch->edit;
    const weft_world *world = edit->world;
    const weft_entity prefab = instance_at(world, slot).prefab;
    const wf_slot found = locate(world, prefab), node = found.page && is_prefab(world, found) ? found : (wf_slot){0};
    if (prefab.id && !node.page) {
        weft_edit_erase(edit, slot, scene_of(world)->instances);
    }
    if (!node.page) {
        weft_edit_erase(edit, slot, scene_of(world)->pins);
    }
    for (uint32_t i = 0; i < slot.page->column_count && edit_ok(edit); i++) {
        wf_column *column = world->store.columns[slot.page->columns[i]]->shares_of;
        if (!column || !slot_shares(column, slot)) {
            continue;
        }
        const bool owns = column_cell_with(column, slot);
        if (owns ? is_prefab(world, slot) && !column->role : will_pass_on(patch, node, column)) {
            continue;
        }
        if (!owns && node.page) {
            copy_borrowed(edit, slot, node, column);
        }
        weft_patch_stop_sharing(patch, slot, column);
        settle_borrowers(patch, slot, column, 0);
    }
}

static void check_nesting(const wf_patch *patch, const wf_patch_subject *subject, wf_slot slot) {
    const weft_world *world = patch->edit->world;
    const weft_entity parent = subject->moved && is_prefab(world, slot) ? parent_at(world, slot) : WEFT_NULL_ENTITY;
    const wf_patch_subject *above = parent.id ? weft_patch_find(patch, parent) : NULL;
    if (parent.id && !(above && above->moved && weft_get_parent(world, parent).id)) {
        weft_prefab_check_not_held(patch->edit, subject->entity, parent, is_dying, (void *)patch);
    }
    // A node that becomes an instance again can close a cycle without moving.
    for (uint32_t i = 0; subject->fate == FATE_STAYS && is_prefab(world, slot) && i < subject->item_count; i++) {
        if (subject->items[i].present && subject->items[i].column == scene_of(world)->instances) {
            const weft_entity holder = parent_at(world, slot).id ? parent_at(world, slot) : subject->entity;
            weft_prefab_check_not_held(patch->edit, subject->entity, holder, is_dying, (void *)patch);
        }
    }
}

static void settle_references(const wf_patch *patch, weft_entity top) {
    const weft_world *world = patch->edit->world;
    EACH_NODE (world, top, node) {
        const wf_slot slot = slot_of(world, node);
        for (uint32_t i = 0; i < slot.page->column_count; i++) {
            wf_column *column = world->store.columns[slot.page->columns[i]]->shares_of;
            if (column && column->type->has_entities && slot_shares(column, slot) && !will_lend(patch, slot, column)) {
                settle_borrowers(patch, slot, column, 0);
            }
        }
    }
}

// A value that the patch does not mention is no longer lent once its node and its target are in the same prefab.
static void settle_joined_trees(const wf_patch *patch) {
    wf_edit *edit = patch->edit;
    weft_world *world = edit->world;
    wf_multimap seen = {0};
    for (size_t i = 0; i < patch->count && edit_ok(edit); i++) {
        const wf_patch_subject *subject = &patch->subjects[i];
        const wf_slot slot =
            subject->moved && subject->fate != FATE_DIES ? locate(world, subject->entity) : (wf_slot){0};
        weft_entity node = slot.page && is_prefab(world, slot) ? parent_at(world, slot) : WEFT_NULL_ENTITY;
        for (; node.id && edit_ok(edit) && !weft_multimap_find(&seen, (wf_key){0, 0}, node.id);
             node = parent_of(world, node)) {
            if (!weft_multimap_add(&seen, &world->heap, (wf_key){0, 0}, node.id)) {
                weft_edit_fail_memory(edit);
            } else if (!parent_of(world, node).id) {
                settle_references(patch, node);
            }
        }
    }
    weft_multimap_free(&seen, &world->heap);
}

void weft_patch_settle_prefabs(const wf_patch *patch) {
    wf_edit *edit = patch->edit;
    const weft_world *world = edit->world;
    for (const wf_patch_subject *subject = patch->subjects; subject < patch->subjects + patch->count && edit_ok(edit);
         subject++) {
        keep_trees_uniform(edit, subject);
        const wf_slot slot = subject->fate != FATE_DIES ? locate(world, subject->entity) : (wf_slot){0};
        if (slot.page) {
            fit_to_prefab(patch, slot);
            check_nesting(patch, subject, slot);
        }
        for (size_t k = 0; slot.page && subject->fate == FATE_STAYS && k < subject->item_count; k++) {
            const wf_patch_item *item = &subject->items[k];
            wf_column *column = column_meant(item->column);
            // One that has just ceased to be a prefab may still have instances, which are about to die.
            if (column->shares) {
                settle_borrowers(patch, slot, column, 0);
            } else if (column->role == ROLE_PREFAB && !item->present &&
                       !weft_instances_visit(world, subject->entity, is_dying, (void *)patch)) {
                EDIT_FAIL(edit, WEFT_ERROR_BUSY,
                          "%s: %s would cease to be a prefab, but it has instances (destroy or unpack them first)",
                          edit->call, weft_label_of(world, subject->entity).text);
            }
        }
    }
    settle_joined_trees(patch);
}
