// The public calls on the hierarchy.
#include "scene/prefab.h"
#include "world/commands.h"

static inline void prefetch_family(const weft_world *world, weft_entity entity) {
    if (entity.id) {
        PREFETCH(family_of(world, entity));
    }
}

// The short cut: from one parent to another, where no family comes or goes and nobody is watching.
static bool move_plainly(weft_world *world, weft_entity entity, weft_entity parent) {
    wf_scene *scene = scene_of(world);
    const wf_slot slot = locate(world, entity), above = locate(world, parent);
    if (!slot.page || !above.page || scene->parents->watch || scene->off->cell_count ||
        (scene->prefabs->cell_count &&
         (slot.page->has_prefabs || above.page->has_prefabs || is_inner_member(world, slot)))) {
        return false;
    }
    weft_parent *link = value_of(world, scene->parents, entity);
    const wf_family *adopting = family_of(world, parent);
    if (!link || !adopting || link->entity.id == parent.id) {
        return false;
    }
    const wf_family *own = family_of(world, entity), *leaving = family_of(world, link->entity);
    // The neighbours arrive while the new parent's ancestors are searched.
    prefetch_family(world, adopting->first);
    prefetch_family(world, own->previous);
    prefetch_family(world, own->next);
    if ((leaving->child_count == 1 && !leaving->previous.id) || weft_tree_holds(world, entity, parent)) {
        return false;
    }
    weft_tree_unlink(world, NULL, slot, link->entity);
    weft_tree_link(world, NULL, slot, parent, WEFT_NULL_ENTITY);
    link->entity = parent;
    levels_note_move(scene, slot);
    return true;
}

static weft_status place(weft_world *world, weft_entity entity, weft_entity parent, const weft_entity *before,
                         const char *call) {
    wf_slot slot;
    const weft_status status = weft_scene_check(world, entity, &slot, call);
    if (status != WEFT_OK || (!before && parent_at(world, slot).id == parent.id)) {
        return status;
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    weft_tree_attach(&edit, slot, parent, before ? *before : WEFT_NULL_ENTITY);
    return weft_edit_end(&edit);
}

weft_status weft_set_parent(weft_world *world, weft_entity entity, weft_entity parent) {
    return scene_to_read(world) && !world->guards && move_plainly(world, entity, parent)
               ? WEFT_OK
               : place(world, entity, parent, NULL, __func__);
}

weft_status weft_insert_child(weft_world *world, weft_entity entity, weft_entity parent, weft_entity before) {
    return place(world, entity, parent, &before, __func__);
}

static weft_status apply_place(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    (void)arguments;
    return call->flag ? weft_insert_child(world, call->entities[0], call->entities[1], call->entities[2])
                      : weft_set_parent(world, call->entities[0], call->entities[1]);
}

weft_status weft_defer_set_parent(weft_commands *commands, weft_entity entity, weft_entity parent) {
    const wf_call call = {.apply = apply_place, .entities = {entity, parent}};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

weft_status weft_defer_insert_child(weft_commands *commands, weft_entity entity, weft_entity parent,
                                    weft_entity before) {
    const wf_call call = {.apply = apply_place, .entities = {entity, parent, before}, .flag = true};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

static wf_family read_family(const weft_world *world, weft_entity entity) {
    const wf_slot slot = slot_to_read(world, entity);
    const wf_family *family = slot.page ? family_at(world, slot) : NULL;
    return family ? *family : (wf_family){0};
}

weft_entity weft_get_parent(const weft_world *world, weft_entity entity) {
    const wf_slot slot = slot_to_read(world, entity);
    return slot.page ? parent_at(world, slot) : WEFT_NULL_ENTITY;
}

weft_entity weft_first_child(const weft_world *world, weft_entity entity) {
    return read_family(world, entity).first;
}

weft_entity weft_last_child(const weft_world *world, weft_entity entity) {
    return read_family(world, weft_first_child(world, entity)).previous;
}

weft_entity weft_next_sibling(const weft_world *world, weft_entity entity) {
    return read_family(world, entity).next;
}

weft_entity weft_previous_sibling(const weft_world *world, weft_entity entity) {
    const weft_entity previous = read_family(world, entity).previous;
    return weft_next_sibling(world, previous).id ? previous : WEFT_NULL_ENTITY;
}

size_t weft_child_count(const weft_world *world, weft_entity entity) {
    return (size_t)read_family(world, entity).child_count;
}

bool weft_has_ancestor(const weft_world *world, weft_entity entity, weft_entity ancestor) {
    const weft_entity parent = weft_get_parent(world, entity);
    return parent.id && weft_alive(world, ancestor) && weft_tree_holds(world, ancestor, parent);
}

weft_entity weft_next_in_tree(const weft_world *world, weft_entity entity, weft_entity root) {
    const bool alive = slot_to_read(world, entity).page && locate(world, root).page;
    return alive ? weft_tree_next(world, entity, root, true) : WEFT_NULL_ENTITY;
}

weft_status weft_enable(weft_world *world, weft_entity entity, bool enabled) {
    wf_slot slot;
    const weft_status status = weft_scene_check(world, entity, &slot, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_column *off = scene_of(world)->off;
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    if (enabled == (column_cell_with(off, slot) != NULL)) {
        weft_prefab_change(&edit, slot, off, &(wf_change){.action = enabled ? CHANGE_DROP : CHANGE_PUT});
    } else if (enabled && !weft_tree_is_off(world, entity)) {
        weft_scene_erase(&edit, slot, world->disabled);
    } else if (!enabled) {
        weft_tree_disable(&edit, entity, true);
    }
    return weft_edit_end(&edit);
}

static weft_status apply_enable(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    (void)arguments;
    return weft_enable(world, call->entities[0], call->flag);
}

weft_status weft_defer_enable(weft_commands *commands, weft_entity entity, bool enabled) {
    const wf_call call = {.apply = apply_enable, .entities = {entity}, .flag = enabled};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

bool weft_is_enabled(const weft_world *world, weft_entity entity) {
    const wf_slot slot = world ? locate(world, entity) : (wf_slot){0};
    const wf_scene *scene = scene_to_read(world);
    if (!slot.page || (scene && column_cell_with(scene->off, slot))) {
        return false;
    }
    return !column_cell_with(world->disabled, slot) || (scene && weft_tree_is_off(world, parent_at(world, slot)));
}
