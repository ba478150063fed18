// What a patch does to the hierarchy, to links and to prefabs.
#include "persist/patch.h"
#include "scene/prefab.h"

const weft_entity *weft_patch_lift(const wf_patch *patch) {
    wf_edit *edit = patch->edit;
    weft_world *world = edit->world;
    weft_entity *old_parents = EDIT_NEW(edit, weft_entity, patch->count);
    for (size_t i = 0; old_parents && i < patch->count && edit_ok(edit); i++) {
        const wf_patch_subject *subject = &patch->subjects[i];
        const wf_slot slot =
            subject->moved && subject->fate == FATE_STAYS ? locate(world, subject->entity) : (wf_slot){0};
        old_parents[i] = slot.page ? parent_at(world, slot) : WEFT_NULL_ENTITY;
        if (old_parents[i].id) {
            // It keeps the component meanwhile, so that its observers hear of one move.
            weft_edit_save(edit, slot, scene_of(world)->parents);
            weft_tree_unlink(world, edit, slot, old_parents[i]);
        }
        if (old_parents[i].id && edit_ok(edit)) {
            ((weft_parent *)column_value(scene_of(world)->parents, slot))->entity = WEFT_NULL_ENTITY;
        }
    }
    return edit_ok(edit) ? old_parents : NULL;
}

// Where the parent or the sibling has gone since the patch was made, the entity becomes a root or the last child.
static void place_one(wf_edit *edit, const wf_patch_subject *subject) {
    const weft_world *world = edit->world;
    const wf_slot slot = locate(world, subject->entity), sibling = locate(world, subject->next);
    const weft_entity parent = locate(world, subject->parent).page ? subject->parent : WEFT_NULL_ENTITY;
    const bool follows = parent.id && sibling.page && parent_at(world, sibling).id == parent.id;
    if (slot.page && parent.id == subject->entity.id) {
        EDIT_FAIL(edit, WEFT_ERROR_CYCLE, "%s: %s would be its own parent", edit->call,
                  weft_label_of(world, parent).text);
    } else if (slot.page) {
        weft_tree_move(edit, slot, parent, follows ? subject->next : WEFT_NULL_ENTITY);
    }
}

// Each ancestor is visited once, however many of its descendants have moved.
static void check_cycles(const wf_patch *patch, const bool *moved) {
    wf_edit *edit = patch->edit;
    weft_world *world = edit->world;
    wf_multimap seen = {0};
    for (size_t i = 0; i < patch->count && edit_ok(edit); i++) {
        ASSUME(patch->subjects);
        const weft_entity start = patch->subjects[i].entity;
        for (weft_entity node = moved[i] && weft_first_child(world, start).id ? start : WEFT_NULL_ENTITY;
             node.id && edit_ok(edit);) {
            wf_entry *entry = weft_multimap_find(&seen, (wf_key){0, 0}, node.id);
            if (entry && entry->data == i) {
                EDIT_FAIL(edit, WEFT_ERROR_CYCLE,
                          "%s: %s cannot be a child of %s, because it would be its own ancestor", edit->call,
                          weft_label_of(world, node).text, weft_label_of(world, weft_get_parent(world, node)).text);
            } else if (entry) {
                break;
            } else if ((entry = weft_multimap_add(&seen, &world->heap, (wf_key){0, 0}, node.id))) {
                entry->data = (uint32_t)i;
                node = weft_get_parent(world, node);
            } else {
                weft_edit_fail_memory(edit);
            }
        }
    }
    weft_multimap_free(&seen, &world->heap);
}

void weft_patch_place(const wf_patch *patch, const weft_entity *old_parents) {
    wf_edit *edit = patch->edit;
    wf_patch_subject **waiting = EDIT_NEW(edit, wf_patch_subject *, patch->count);
    bool *moved = EDIT_NEW(edit, bool, patch->count);
    if (!waiting || !moved) {
        return;
    }
    memset(moved, 0, patch->count);
    for (size_t i = 0; i < patch->count && edit_ok(edit); i++) {
        // An entity goes in front of its next sibling, so that one must be in its place first.
        size_t depth = 0;
        for (wf_patch_subject *subject = &patch->subjects[i];
             subject && subject->moved && subject->fate != FATE_DIES && !moved[subject - patch->subjects];
             subject = subject->next.id ? weft_patch_find(patch, subject->next) : NULL) {
            moved[subject - patch->subjects] = true;
            waiting[depth++] = subject;
        }
        while (depth && edit_ok(edit)) {
            place_one(edit, waiting[--depth]);
        }
    }
    for (size_t i = 0; i < patch->count && edit_ok(edit); i++) {
        const wf_slot slot = locate(edit->world, old_parents[i]);
        if (slot.page) {
            weft_tree_tidy(edit, slot);
        }
    }
    check_cycles(patch, moved);
}

// Each value is put again, and the end of the edit drops its dead links.
static void cut_links_to(wf_edit *edit, weft_entity target) {
    weft_world *world = edit->world;
    wf_scene *scene = scene_of(world);
    for (uint32_t i = 0; i < scene->relation_count; i++) {
        wf_column *relation = scene->relations[i];
        const wf_key key = key_of(relation, target.id);
        weft_multimap_sort(&scene->index, key);
        for (const wf_entry *entry; edit_ok(edit) && (entry = multimap_first(&scene->index, key));) {
            const wf_slot source = slot_of(world, (weft_entity){entry->member});
            weft_edit_put(edit, source, relation, SOURCE_COPY, column_value(relation, source));
            if (relation->type->desc.relation == WEFT_DESTROY_SOURCE && !is_prefab(world, source)) {
                weft_edit_destroy(edit, slot_entity(source));
            }
        }
    }
}

static void evict_from_scene(wf_edit *edit, wf_slot slot) {
    weft_world *world = edit->world;
    const weft_entity entity = slot_entity(slot);
    weft_entity *instances;
    for (size_t i = 0, count = weft_instances_gather(edit, entity, &instances); i < count; i++) {
        const wf_slot instance = locate(world, instances[i]);
        if (instance.page && instance_at(world, instance).prefab.id == entity.id && instances[i].id != entity.id) {
            // First, so that no chain of prefabs can lead back here.
            weft_edit_erase(edit, slot, scene_of(world)->instances);
            weft_patch_evict(edit, instance);
        }
    }
    for (weft_entity child; edit_ok(edit) && (child = weft_first_child(world, entity)).id;) {
        weft_tree_move(edit, slot_of(world, child), WEFT_NULL_ENTITY, WEFT_NULL_ENTITY);
        weft_edit_destroy(edit, child);
    }
    weft_tree_move(edit, slot, WEFT_NULL_ENTITY, WEFT_NULL_ENTITY);
    cut_links_to(edit, entity);
}

void weft_patch_unshare(wf_edit *edit, wf_slot slot) {
    const wf_store *store = &edit->world->store;
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        wf_column *column = store->columns[slot.page->columns[i]]->shares_of;
        if (column) {
            // The prefab's value may not be there any more when the observers are told.
            const void *lent =
                column->watch && slot_borrows(column, slot) && column->type->copyable
                    ? weft_edit_temporary(edit, column->type, SOURCE_COPY, slot_value(store, column, slot))
                    : NULL;
            weft_edit_unshare(edit, slot, column, lent);
        }
    }
}

void weft_patch_vacate(wf_edit *edit, wf_slot slot) {
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        weft_edit_erase(edit, slot, edit->world->store.columns[slot.page->columns[i]]);
    }
    weft_edit_vacate(edit, slot);
}

void weft_patch_evict(wf_edit *edit, wf_slot slot) {
    weft_edit_keep_tree(edit, slot);
    weft_patch_unshare(edit, slot);
    if (scene_to_read(edit->world) && edit_ok(edit)) {
        evict_from_scene(edit, slot);
    }
    weft_patch_vacate(edit, slot);
}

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
        } else if (column_value(column, node) && column->type->copyable) {
            weft_edit_put(edit, slot, column, SOURCE_COPY, column_value(column, node));
        }
        if (!lends) {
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
    const wf_slot node = locate(world, prefab);
    if (prefab.id && !node.page) {
        weft_edit_erase(edit, slot, scene_of(world)->instances);
    }
    for (uint32_t i = 0; i < slot.page->column_count && edit_ok(edit); i++) {
        wf_column *column = world->store.columns[slot.page->columns[i]]->shares_of;
        if (!column || !slot_shares(column, slot)) {
            continue;
        }
        const bool owns = column_cell_with(column, slot);
        const void *offered = !owns && node.page ? slot_value(&world->store, column, node) : NULL;
        if (owns ? is_prefab(world, slot) && !column->role : offered && (column->role || slot_shares(column, node))) {
            continue;
        }
        if (offered && column->type->copyable) {
            weft_edit_put(edit, slot, column, SOURCE_COPY, offered);
        }
        weft_patch_stop_sharing(patch, slot, column);
    }
}

static void check_nesting(const wf_patch *patch, const wf_patch_subject *subject, wf_slot slot) {
    const weft_world *world = patch->edit->world;
    const weft_entity parent = subject->moved && is_prefab(world, slot) ? parent_at(world, slot) : WEFT_NULL_ENTITY;
    const wf_patch_subject *above = parent.id ? weft_patch_find(patch, parent) : NULL;
    if (parent.id && !(above && above->moved && weft_get_parent(world, parent).id)) {
        weft_prefab_check_not_held(patch->edit, subject->entity, parent, is_dying, (void *)patch);
    }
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
}
