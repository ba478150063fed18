// How a change to a component of a prefab reaches the instances.
//
// Nothing records an override: an instance has one where it differs from what the prefab offered before the change.
#include "scene/prefab.h"
#include "world/watch.h"

typedef struct reach {
    const weft_world *world;
    weft_entity node, top; // The top is found when it is first needed.
    weft_entity root;
} reach;

static bool is_inner(reach *search, weft_entity entity) {
    const wf_slot slot = locate(search->world, entity);
    if (!slot.page || !is_prefab(search->world, slot)) {
        return false;
    }
    search->top = search->top.id ? search->top : weft_tree_top(search->world, search->node);
    return weft_tree_top(search->world, entity).id == search->top.id;
}

static bool is_outer(weft_entity entity, void *search) {
    return !is_inner(search, entity);
}

static wf_offer make_offer(const weft_world *world, wf_slot node, const wf_column *column, const void *value) {
    reach search = {.world = world, .node = slot_entity(node)};
    const bool inner =
        value && column->type->has_entities && !weft_value_visit_entities(column->type, value, is_outer, &search);
    return (wf_offer){value, slot_has(column, node), inner,
                      value && (column->role == ROLE_NAME || slot_shares(column, node))};
}

wf_offer weft_offer_at(const weft_world *world, wf_slot node, const wf_column *column) {
    return make_offer(world, node, column, slot_value(&world->store, column, node));
}

static weft_entity point_into_instance(weft_entity entity, void *context) {
    reach *search = context;
    return is_inner(search, entity) ? weft_instance_counterpart(search->world, search->root, entity) : entity;
}

void weft_offer_localise(const weft_world *world, const wf_type *type, void *value, weft_entity node,
                         weft_entity root) {
    weft_value_remap(type, value, point_into_instance, &(reach){.world = world, .node = node, .root = root});
}

// What the instance would have of the offer.
static const void *localised(wf_edit *edit, wf_slot slot, const wf_column *column, wf_offer offer) {
    void *copy = offer.inner ? weft_edit_temporary(edit, column->type, SOURCE_COPY, offer.value) : NULL;
    if (copy) {
        const wf_instance instance = instance_at(edit->world, slot);
        weft_offer_localise(edit->world, column->type, copy, instance.prefab, instance.root);
    }
    return copy ? copy : offer.value;
}

static void take_offer(wf_edit *edit, wf_slot slot, wf_column *column, wf_offer offer, const wf_offer *lent) {
    wf_change change = {.action = CHANGE_DROP, .shares = offer_is_lent(offer), .lent = lent};
    if (offer.present && !change.shares) {
        change.action = CHANGE_PUT;
        change.shares = offer.marked && is_prefab(edit->world, slot);
        change.source = column->size ? SOURCE_COPY : SOURCE_DEFAULT;
        change.from = localised(edit, slot, column, offer);
    }
    weft_prefab_change(edit, slot, column, &change);
}

void weft_prefab_revert(wf_edit *edit, wf_slot slot, wf_column *column) {
    const weft_world *world = edit->world;
    take_offer(edit, slot, column, weft_offer_at(world, slot_of(world, instance_at(world, slot).prefab), column), NULL);
}

static void merge_offer(wf_edit *edit, wf_slot slot, wf_column *column, const wf_offer *before, const wf_offer *after) {
    const wf_type *type = column->type;
    const void *old = localised(edit, slot, column, *before), *fresh = localised(edit, slot, column, *after);
    void *merged = weft_edit_temporary(edit, type, SOURCE_COPY, column_value(column, slot));
    if (!merged) {
        return;
    }
    bool changed = false;
    edit->world->guards += GUARD_LOCK;
    const weft_status status = weft_value_merge(type, merged, old, fresh, &changed);
    edit->world->guards -= GUARD_LOCK;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, type);
    } else if (changed) {
        weft_prefab_change(edit, slot, column,
                           &(wf_change){CHANGE_PUT, slot_shares(column, slot), SOURCE_COPY, merged, NULL});
    }
}

static void follow(wf_edit *edit, wf_slot slot, wf_column *column, const wf_offer *before, const wf_offer *after) {
    const wf_cell *own = column_cell_with(column, slot);
    if (!own) {
        if (slot_shares(column, slot) || (!before->present && after->present)) {
            take_offer(edit, slot, column, *after, before);
        }
    } else if (!before->present || offer_is_lent(*before)) {
        return;
    } else if (after->present && !offer_is_lent(*after)) {
        if (column->size) {
            merge_offer(edit, slot, column, before, after);
        }
    } else if (!column->size || weft_value_equal(column->type, cell_value(column, own, slot.row),
                                                 localised(edit, slot, column, *before))) {
        take_offer(edit, slot, column, *after, before);
    }
}

static void spread(wf_edit *edit, wf_slot node, wf_column *column, const wf_offer *before) {
    weft_entity *instances;
    const size_t count = weft_instances_gather(edit, slot_entity(node), &instances);
    const wf_offer after = count ? weft_offer_at(edit->world, node, column) : *before;
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        const wf_slot slot = slot_of(edit->world, instances[i]);
        if (!is_sealed(slot)) {
            follow(edit, slot, column, before, &after);
        }
    }
}

// The steps come in an order in which the slot has the component throughout, if it has it before and after.
static const void *apply_change(wf_edit *edit, wf_slot slot, wf_column *column, const wf_change *change) {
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
        before = change->lent && slot_borrows(column, slot) ? make_offer(world, slot, column, change->lent->value)
                                                            : weft_offer_at(world, slot, column);
    }
    const void *old = apply_change(edit, slot, column, change);
    before.value = old ? old : before.value;
    if (column == scene->off && !weft_tree_is_off(world, parent_at(world, slot))) {
        weft_tree_disable(edit, slot_entity(slot), change->action == CHANGE_PUT);
    }
    if (spreads) {
        spread(edit, slot, column, &before);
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
    const weft_entity node = slot_entity(slot);
    if (!is_prefab(world, slot) || !column_value(column, slot)) {
        return WEFT_OK;
    }
    if (!offer_is_lent(weft_offer_at(world, slot, column)) && weft_list_instances(world, node, NULL, 0)) {
        return FAIL(
            world, WEFT_ERROR_READ_ONLY,
            "%s: the instances of %s have copies of %s, which a write in place would not reach (set it instead)", call,
            weft_label_of(world, node).text, column->type->desc.name);
    }
    if (column->watch && column->watch->tracks_changes) {
        weft_instances_visit(world, node, mark_borrower, (void *)column);
    }
    return WEFT_OK;
}
