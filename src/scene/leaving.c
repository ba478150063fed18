// How entities cease to be part of an instance: by being unpacked, or by being moved out of it.
#include "scene/prefab.h"

// Whether the slot's borrowed value comes from `base` or from beyond it, and not from a node on the way there.
static bool comes_from(const weft_world *world, wf_slot slot, const wf_column *column, weft_entity base) {
    while (base.id && slot_borrows(column, slot) && slot_entity(slot).id != base.id) {
        slot = slot_of(world, instance_at(world, slot).prefab);
    }
    return slot_entity(slot).id == base.id;
}

// No value changes, so its own instances need not hear of it.
void weft_instance_rebase(wf_edit *edit, wf_slot slot, wf_instance base) {
    weft_world *world = edit->world;
    for (uint32_t i = slot.page->column_count; i-- > 0;) {
        wf_column *column = world->store.columns[slot.page->columns[i]]->shares_of;
        if (column && slot_borrows(column, slot) && !comes_from(world, slot, column, base.prefab)) {
            weft_edit_put(edit, slot, column, SOURCE_COPY, slot_value(&world->store, column, slot));
            if (column->role || !is_prefab(world, slot)) {
                weft_edit_unshare(edit, slot, column, NULL);
            }
        }
    }
    if (base.prefab.id) {
        weft_edit_put(edit, slot, scene_of(world)->instances, SOURCE_COPY, &base);
    } else {
        weft_edit_erase(edit, slot, scene_of(world)->pins);
        weft_edit_erase(edit, slot, scene_of(world)->instances);
    }
}

// Of the nodes that the slot derives from, the nearest that is the root of a prefab, or that is part of the prefab of
// `above`. That is the instance of its parent, which has left already.
static wf_instance nested_instance(const weft_world *world, wf_slot slot, wf_instance above) {
    const weft_entity holder = above.prefab.id ? weft_tree_top(world, above.prefab) : WEFT_NULL_ENTITY;
    for (weft_entity node = instance_at(world, slot).prefab;
         (node = instance_at(world, slot_of(world, node)).prefab).id;) {
        const weft_entity top = weft_tree_top(world, node);
        if (top.id == node.id || top.id == holder.id) {
            return (wf_instance){node, top.id == node.id ? slot_entity(slot) : above.root};
        }
    }
    return (wf_instance){0};
}

void weft_instance_leave(wf_edit *edit, wf_slot slot, weft_entity parent) {
    const weft_world *world = edit->world;
    const weft_entity entity = slot_entity(slot), root = instance_at(world, slot).root;
    if (!is_inner_member(world, slot) ||
        (root.id && parent.id && instance_at(world, slot_of(world, parent)).root.id == root.id)) {
        return;
    }
    for (weft_entity node = entity; node.id && edit_ok(edit); node = weft_tree_next(world, node, entity, true)) {
        const wf_slot member = slot_of(world, node);
        const wf_instance instance = instance_at(world, member);
        if (instance.prefab.id && instance.root.id == root.id && !is_sealed(member)) {
            const wf_instance above =
                node.id == entity.id ? (wf_instance){0} : instance_at(world, slot_of(world, parent_at(world, member)));
            weft_instance_rebase(edit, member, nested_instance(world, member, above));
        }
    }
}
