// What a patch does to the hierarchy and to links.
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
