#include "scene/tree.h"

#include "scene/prefab.h"

weft_entity weft_tree_top(const weft_world *world, weft_entity entity) {
    for (weft_entity parent; (parent = parent_of(world, entity)).id;) {
        entity = parent;
    }
    return entity;
}

bool weft_tree_holds(const weft_world *world, weft_entity root, weft_entity entity) {
    const wf_family *family = family_of(world, root);
    if (!family || !family->first.id) {
        return entity.id == root.id;
    }
    while (entity.id && entity.id != root.id) {
        entity = parent_of(world, entity);
    }
    return entity.id;
}

weft_entity weft_tree_next(const weft_world *world, weft_entity entity, weft_entity root, bool descends) {
    const wf_family *family = family_of(world, entity);
    if (family && descends && family->first.id) {
        return family->first;
    }
    while (family && entity.id != root.id && !family->next.id) {
        entity = parent_of(world, entity);
        family = entity.id ? family_of(world, entity) : NULL;
    }
    return family && entity.id != root.id ? family->next : WEFT_NULL_ENTITY;
}

// After a failure of the edit it gives `spare`, so that the caller's writes go nowhere.
FORCE_INLINE wf_family *open_family(weft_world *world, wf_edit *edit, weft_entity entity, wf_family *spare) {
    wf_column *families = scene_of(world)->families;
    const uint32_t number = slot_number_of(world, entity);
    const wf_slot slot = slot_at(&world->store, number);
    wf_family *family = cell_value(families, column_open_cell(families, number / PAGE_ROWS), slot.row);
    if (!edit) {
        world_will_change(world, slot, families);
        return family;
    }
    weft_edit_save(edit, slot, families);
    *spare = *family;
    return edit_ok(edit) ? family : spare;
}

void weft_tree_unlink(weft_world *world, wf_edit *edit, wf_slot slot, weft_entity parent) {
    wf_family spares[3];
    const weft_entity entity = slot_entity(slot);
    wf_family *own = open_family(world, edit, entity, &spares[0]),
              *above = open_family(world, edit, parent, &spares[1]);
    const weft_entity previous = own->previous, next = own->next;
    if (above->first.id == entity.id) {
        above->first = next;
    } else {
        open_family(world, edit, previous, &spares[2])->next = next;
    }
    if (above->first.id) {
        open_family(world, edit, next.id ? next : above->first, &spares[2])->previous = previous;
    }
    above->child_count--;
    own->previous = own->next = WEFT_NULL_ENTITY;
}

void weft_tree_link(weft_world *world, wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    wf_family spares[4];
    const weft_entity entity = slot_entity(slot);
    wf_family *own = open_family(world, edit, entity, &spares[0]),
              *above = open_family(world, edit, parent, &spares[1]);
    own->next = before;
    own->previous = entity;
    if (above->first.id) {
        wf_family *following = open_family(world, edit, before.id ? before : above->first, &spares[2]);
        own->previous = following->previous;
        following->previous = entity;
    }
    if (above->first.id == before.id || !above->first.id) {
        above->first = entity;
    } else {
        open_family(world, edit, own->previous, &spares[3])->next = entity;
    }
    above->child_count++;
}

static void give_family(wf_edit *edit, wf_slot slot) {
    if (!family_at(edit->world, slot)) {
        weft_edit_put(edit, slot, scene_of(edit->world)->families, SOURCE_DEFAULT, NULL);
    }
}

void weft_tree_tidy(wf_edit *edit, wf_slot slot) {
    const wf_family *family = family_at(edit->world, slot);
    if (family && !family->first.id && !family->previous.id) {
        weft_edit_erase(edit, slot, scene_of(edit->world)->families);
    }
}

void weft_tree_move(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    weft_world *world = edit->world;
    const weft_entity old = parent_at(world, slot);
    if (old.id && edit_ok(edit)) {
        weft_tree_unlink(world, edit, slot, old);
    }
    if (parent.id) {
        give_family(edit, slot);
        give_family(edit, slot_of(world, parent));
        if (edit_ok(edit)) {
            weft_tree_link(world, edit, slot, parent, before);
        }
        weft_edit_put(edit, slot, scene_of(world)->parents, SOURCE_COPY, &(weft_parent){parent});
    } else {
        weft_edit_erase(edit, slot, scene_of(world)->parents);
        weft_tree_tidy(edit, slot);
    }
    if (old.id) {
        weft_tree_tidy(edit, slot_of(world, old));
    }
}

static void check_place(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    const weft_world *world = edit->world;
    const weft_entity entity = slot_entity(slot);
    const wf_slot above = locate(world, parent), sibling = locate(world, before);
    if ((parent.id && !above.page) || (before.id && !sibling.page)) {
        EDIT_FAIL(edit, WEFT_ERROR_STALE_HANDLE, "%s: the new %s of %s has been destroyed, or is not of this world",
                  edit->call, parent.id && !above.page ? "parent" : "sibling", weft_label_of(world, entity).text);
    } else if (before.id && (!parent.id || parent_at(world, sibling).id != parent.id)) {
        EDIT_FAIL(edit, WEFT_ERROR_INVALID_ARGUMENT, "%s: %s is not a child of the new parent of %s", edit->call,
                  weft_label_of(world, before).text, weft_label_of(world, entity).text);
    } else if (is_sealed(slot) || (above.page && is_sealed(above))) {
        EDIT_FAIL(edit, WEFT_ERROR_BUSY, "%s: %s is being destroyed or cleared", edit->call,
                  weft_label_of(world, is_sealed(slot) ? entity : parent).text);
    } else if (parent.id && weft_tree_holds(world, entity, parent)) {
        EDIT_FAIL(edit, WEFT_ERROR_CYCLE, "%s: %s cannot be a child of %s, because it would be its own ancestor",
                  edit->call, weft_label_of(world, entity).text, weft_label_of(world, parent).text);
    }
}

void weft_tree_attach(wf_edit *edit, wf_slot slot, weft_entity parent, weft_entity before) {
    const weft_world *world = edit->world;
    const weft_entity entity = slot_entity(slot), old = parent_at(world, slot);
    if (edit_ok(edit)) {
        check_place(edit, slot, parent, before);
    }
    if (!edit_ok(edit) || before.id == entity.id ||
        (old.id && old.id == parent.id && family_at(world, slot)->next.id == before.id)) {
        return;
    }
    if (old.id != parent.id && !is_prefab(world, slot)) {
        weft_instance_leave(edit, slot, parent);
    }
    // Before the move, because the instances of a new parent copy the subtree with its tags.
    const bool off = weft_tree_is_off(world, parent);
    if (off != weft_tree_is_off(world, old) && !column_cell_with(scene_of(world)->off, slot)) {
        weft_tree_disable(edit, entity, off);
    }
    if (is_prefab(world, slot) || (parent.id && is_prefab(world, slot_of(world, parent)))) {
        weft_prefab_move(edit, slot, parent, before);
    } else {
        weft_tree_move(edit, slot, parent, before);
    }
}

bool weft_tree_is_off(const weft_world *world, weft_entity entity) {
    const wf_column *off = scene_of(world)->off;
    for (; entity.id && off->cell_count; entity = parent_of(world, entity)) {
        const wf_slot slot = slot_of(world, entity);
        if (column_cell_with(off, slot) || !column_cell_with(world->disabled, slot)) {
            return column_cell_with(off, slot);
        }
    }
    return false;
}

void weft_tree_disable(wf_edit *edit, weft_entity root, bool disabled) {
    weft_world *world = edit->world;
    for (weft_entity node = root; node.id && edit_ok(edit);) {
        const wf_slot slot = slot_of(world, node);
        const bool follows = (node.id == root.id || !column_cell_with(scene_of(world)->off, slot)) && !is_sealed(slot);
        if (follows && disabled) {
            weft_edit_put(edit, slot, world->disabled, SOURCE_DEFAULT, NULL);
        } else if (follows) {
            weft_edit_erase(edit, slot, world->disabled);
        }
        node = weft_tree_next(world, node, root, follows);
    }
}
