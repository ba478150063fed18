// How a change to a component of a prefab reaches the instances.
//
// An instance has an override where it differs from what the prefab offered before the change, or has a pin.
#include "scene/prefab.h"
#include "world/watch.h"

// Leaves the copy in the edit's arena. Most values need none.
static wf_offer localised(wf_edit *edit, wf_slot slot, const wf_column *column, wf_offer offer) {
    weft_world *world = edit->world;
    void *copy = !offer_is_lent(offer) && weft_offer_needs_fitting(world, column, offer)
                     ? weft_edit_temporary(edit, column->type, SOURCE_COPY, offer.value)
                     : NULL;
    if (copy) {
        world->guards += GUARD_LOCK;
        offer.present = weft_offer_fit(world, column, copy, instance_at(world, slot), offer.newcomer);
        offer.value = copy;
        world->guards -= GUARD_LOCK;
    }
    return offer;
}

// A copy of the slot's own value that can be compared with a localised one. NULL after any failure.
static void *comparable_copy(wf_edit *edit, wf_slot slot, const wf_column *column) {
    void *copy = weft_edit_temporary(edit, column->type, SOURCE_COPY, column_value(column, slot));
    if (copy) {
        edit->world->guards += GUARD_LOCK;
        weft_offer_fit(edit->world, column, copy, (wf_instance){0}, WEFT_NULL_ENTITY);
        edit->world->guards -= GUARD_LOCK;
    }
    return copy;
}

static wf_offer offer_to(wf_edit *edit, wf_slot slot, const wf_column *column) {
    const weft_world *world = edit->world;
    return localised(edit, slot, column, weft_offer_at(world, slot_of(world, instance_at(world, slot).prefab), column));
}

static void take_offer_alone(wf_edit *edit, wf_slot slot, wf_column *column, wf_offer offer, const wf_offer *lent) {
    const weft_world *world = edit->world;
    wf_change change = {.action = CHANGE_DROP, .shares = offer_is_lent(offer), .lent = lent};
    if (offer.present && !change.shares) {
        change.action = CHANGE_PUT;
        change.shares = offer.marked && is_prefab(world, slot);
        change.source = column->size ? SOURCE_COPY : SOURCE_DEFAULT;
        change.from = offer.value;
    }
    weft_pins_clear(edit, slot, column);
    if (offer.present || column != world->disabled || !weft_tree_is_off(world, slot_entity(slot))) {
        weft_prefab_change(edit, slot, column, &change);
    }
}

// The offer is localised. A component that the instance gains brings back those that it requires.
static void take_offer(wf_edit *edit, wf_slot slot, wf_column *column, wf_offer offer, const wf_offer *lent) {
    const wf_type *type = column->type;
    for (uint32_t i = 0; i < type->required_count && offer.present && !slot_has(column, slot); i++) {
        wf_column *required = edit->world->store.columns[type->required[i]->index];
        if (!slot_has(required, slot) && !column_is_structure(required)) {
            take_offer_alone(edit, slot, required, offer_to(edit, slot, required), NULL);
        }
    }
    take_offer_alone(edit, slot, column, offer, lent);
}

void weft_prefab_revert(wf_edit *edit, wf_slot slot, wf_column *column) {
    take_offer(edit, slot, column, offer_to(edit, slot, column), NULL);
}

static bool still_has(wf_edit *edit, wf_slot slot, const wf_column *column, const void *old) {
    const void *own = column->type->has_entities ? comparable_copy(edit, slot, column) : column_value(column, slot);
    return !column->size || (own && weft_value_equal(column->type, own, old));
}

static void merge_offer(wf_edit *edit, wf_slot slot, wf_column *column, const void *old, const void *fresh) {
    void *merged = comparable_copy(edit, slot, column);
    if (!weft_pins_merge(edit, slot, column, merged, old, fresh)) {
        return;
    }
    // What lies between the fields may be members or mere padding, so it must make no difference that can be seen.
    const bool was_quiet = edit->quiet;
    if (still_has(edit, slot, column, merged)) {
        edit->quiet = true;
        merged = weft_edit_temporary(edit, column->type, SOURCE_COPY, column_value(column, slot));
        weft_pins_merge(edit, slot, column, merged, old, fresh);
    }
    weft_prefab_change(edit, slot, column,
                       &(wf_change){CHANGE_PUT, slot_shares(column, slot), SOURCE_COPY, merged, NULL});
    edit->quiet = was_quiet;
}

static void follow_offer(wf_edit *edit, wf_slot slot, wf_column *column, const wf_offer *before,
                         const wf_offer *after) {
    const bool owns = column_cell_with(column, slot);
    if (owns && offer_is_lent(*before)) {
        return;
    }
    const wf_offer old = localised(edit, slot, column, *before), fresh = localised(edit, slot, column, *after);
    if (!owns) {
        if (slot_shares(column, slot) || (!old.present && fresh.present)) {
            take_offer(edit, slot, column, fresh, before);
        }
    } else if (old.present && fresh.present && !offer_is_lent(fresh)) {
        if (column->size) {
            merge_offer(edit, slot, column, old.value, fresh.value);
        }
    } else if (old.present && !weft_pins_hold(edit->world, slot, column) && still_has(edit, slot, column, old.value)) {
        take_offer(edit, slot, column, fresh, before);
    }
}

static void spread(wf_edit *edit, wf_slot node, wf_column *column, const wf_offer *before) {
    weft_entity *instances;
    const size_t count = weft_instances_gather(edit, slot_entity(node), &instances);
    const wf_offer after = count ? weft_offer_at(edit->world, node, column) : *before;
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        const wf_slot slot = slot_of(edit->world, instances[i]);
        if (!is_sealed(slot)) {
            follow_offer(edit, slot, column, before, &after);
        }
    }
}

// The steps come in an order in which the slot has the component throughout, if it has it before and after.
static const void *change_prefab_value(wf_edit *edit, wf_slot slot, wf_column *column, const wf_change *change) {
    const bool borrowed = slot_borrows(column, slot);
    const void *old =
        change->action == CHANGE_PUT ? weft_edit_put(edit, slot, column, change->source, change->from) : NULL;
    if (!change->shares) {
        weft_edit_unshare(edit, slot, column, change->lent ? change->lent->value : NULL);
    } else if (weft_shares_ensure(edit, column)) {
        weft_edit_put(edit, slot, column->shares, SOURCE_DEFAULT, NULL);
    }
    if (borrowed && change->lent && slot_borrows(column, slot)) {
        weft_edit_touch(edit, slot, column);
    }
    return change->action == CHANGE_DROP ? weft_edit_erase(edit, slot, column) : old;
}

void weft_prefab_change(wf_edit *edit, wf_slot slot, wf_column *column, const wf_change *change) {
    weft_world *world = edit->world;
    const wf_scene *scene = scene_of(world);
    if (!edit_ok(edit)) {
        return;
    }
    const bool spreads =
        is_prefab(world, slot) && multimap_count(&scene->index, key_of(scene->instances, slot_entity(slot).id));
    wf_offer before = {0};
    if (spreads) {
        before = change->lent && slot_borrows(column, slot)
                     ? weft_offer_of(world, slot, column, change->lent->value, WEFT_NULL_ENTITY)
                     : weft_offer_at(world, slot, column);
    }
    const void *old = change_prefab_value(edit, slot, column, change);
    before.value = old ? old : before.value;
    if (column == scene->off && !weft_tree_is_off(world, parent_at(world, slot))) {
        weft_tree_disable(edit, slot_entity(slot), change->action == CHANGE_PUT);
    }
    if (spreads) {
        spread(edit, slot, column, &before);
    }
}

void weft_prefab_welcome(wf_edit *edit, weft_entity newcomer) {
    weft_world *world = edit->world;
    const weft_entity top = weft_tree_top(world, newcomer);
    for (weft_entity node = top; node.id && edit_ok(edit);
         node = weft_tree_next(world, node, top, node.id != newcomer.id)) {
        const wf_slot slot = slot_of(world, node);
        // Spreading may open cells in this page. Those come after the ones that the node has values in.
        for (uint32_t i = 0, count = node.id == newcomer.id ? 0 : slot.page->column_count; i < count; i++) {
            wf_column *stored = world->store.columns[slot.page->columns[i]], *column = column_meant(stored);
            const bool held = stored == column ? column_cell_with(column, slot) != NULL : slot_borrows(column, slot);
            const void *value = held && !column_is_structure(column) ? slot_value(&world->store, column, slot) : NULL;
            if (value && weft_refers_into(world, column->type, value, newcomer)) {
                const wf_offer before = weft_offer_of(world, slot, column, value, newcomer);
                spread(edit, slot, column, &before);
            }
        }
    }
}

static bool mark_borrower(const weft_world *world, wf_slot slot, void *context) {
    const wf_column *column = context;
    if (slot_borrows(column, slot)) {
        watch_record_change(column->watch, slot.page->number, slot.row);
        weft_instances_visit(world, slot_entity(slot), mark_borrower, context);
    }
    return true;
}

weft_status weft_prefab_check_modify(weft_world *world, wf_slot slot, const wf_column *column, const char *call) {
    const char *name = column->type->desc.name;
    if (column->role && column->size) {
        return FAIL(world, WEFT_ERROR_READ_ONLY,
                    "%s: the world indexes %s, so it cannot be written in place (set it instead)", call, name);
    }
    if (slot_borrows(column, slot)) {
        return FAIL(world, WEFT_ERROR_READ_ONLY, "%s: the entity shares %s with its prefab (call weft_override first)",
                    call, name);
    }
    const weft_entity node = slot_entity(slot);
    if (!is_prefab(world, slot) || !column_value(column, slot)) {
        return WEFT_OK;
    }
    if (!offer_is_lent(weft_offer_at(world, slot, column)) && weft_list_instances(world, node, NULL, 0)) {
        return FAIL(
            world, WEFT_ERROR_READ_ONLY,
            "%s: the instances of %s have copies of %s, which a write in place would not reach (set it instead)", call,
            weft_label_of(world, node).text, name);
    }
    if (column->watch && column->watch->tracks_changes) {
        weft_instances_visit(world, node, mark_borrower, (void *)column);
    }
    return WEFT_OK;
}
