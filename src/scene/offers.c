// What a node of a prefab offers its instances, and whether an instance still has that.
//
// Values are compared as an instance would have them: references to nodes point into the instance, and those to the
// dead are null, because the prefab's dead node and the instance's have different ids.
#include "scene/prefab.h"
#include "world/commands.h"

typedef struct reach {
    const weft_world *world;
    wf_instance instance; // Nulls if no reference counts as inner.
    weft_entity newcomer;
    weft_entity top;        // Found when it is first needed.
    wf_counterparts *known; // For pointing into the instance.
} reach;

static bool is_inner(reach *search, weft_entity entity) {
    const weft_world *world = search->world;
    const wf_slot slot = locate(world, entity);
    if (!slot.page || !search->instance.prefab.id || !is_prefab(world, slot)) {
        return false;
    }
    search->top = search->top.id ? search->top : weft_tree_top(world, search->instance.prefab);
    return weft_tree_top(world, entity).id == search->top.id &&
           !(search->newcomer.id && weft_tree_holds(world, search->newcomer, entity));
}

static bool is_outer(weft_entity entity, void *search) {
    return !is_inner(search, entity);
}

wf_offer weft_offer_of(const weft_world *world, wf_slot node, const wf_column *column, const void *value,
                       weft_entity newcomer) {
    reach search = {.world = world, .instance.prefab = slot_entity(node), .newcomer = newcomer};
    const bool inner =
        value && column->type->has_entities && !weft_value_visit_entities(column->type, value, is_outer, &search);
    return (wf_offer){value, newcomer, slot_has(column, node), inner,
                      value && (column->role == ROLE_NAME || slot_shares(column, node))};
}

static bool is_no_newcomer(weft_entity entity, void *context) {
    const reach *search = context;
    return !locate(search->world, entity).page || !weft_tree_holds(search->world, search->newcomer, entity);
}

bool weft_refers_into(const weft_world *world, const wf_type *type, const void *value, weft_entity root) {
    return type->has_entities &&
           !weft_value_visit_entities(type, value, is_no_newcomer, &(reach){.world = world, .newcomer = root});
}

// A provisional id is still to be replaced by the flush that is running.
static bool is_not_dead(weft_entity entity, void *world) {
    return !entity.id || id_is_provisional(entity) || locate(world, entity).page;
}

bool weft_offer_needs_fitting(const weft_world *world, const wf_column *column, wf_offer offer) {
    return offer.inner || (offer.value && column->type->has_entities &&
                           !weft_value_visit_entities(column->type, offer.value, is_not_dead, (void *)world));
}

static weft_entity point_into_instance(weft_entity entity, void *context) {
    reach *search = context;
    return is_inner(search, entity)
               ? weft_counterparts_find(search->known, search->world, search->instance.root, entity)
               : entity;
}

void weft_offer_localise(const weft_world *world, const wf_type *type, void *value, wf_instance instance,
                         wf_counterparts *known) {
    weft_value_remap(type, value, point_into_instance, &(reach){.world = world, .instance = instance, .known = known});
}

static weft_entity fit_reference(weft_entity entity, void *context) {
    const reach *search = context;
    return is_not_dead(entity, (void *)search->world) ? point_into_instance(entity, context) : WEFT_NULL_ENTITY;
}

// A prefab may link both to a node and to what one instance has for that node.
static bool is_new_target(wf_links links, size_t index, bool may_repeat) {
    const weft_entity target = link_target(links, index);
    size_t at = may_repeat ? 0 : index;
    while (at < index && link_target(links, at).id != target.id) {
        at++;
    }
    return target.id && at == index;
}

bool weft_offer_fit(const weft_world *world, const wf_column *column, void *value, wf_instance instance,
                    weft_entity newcomer) {
    const wf_type *type = column->type;
    if (type->has_entities) {
        wf_counterparts known = {0};
        weft_value_remap(type, value, fit_reference, &(reach){world, instance, newcomer, {0}, &known});
        counterparts_free(&known, world);
    }
    if (column->role != ROLE_RELATION) {
        return true;
    }
    for (size_t i = 0; relation_has_many(type) && i < links_of(type, value).count;) {
        if (is_new_target(links_of(type, value), i, instance.prefab.id != 0)) {
            i++;
        } else {
            weft_links_erase(type, value, i);
        }
    }
    return links_of(type, value).count && link_target(links_of(type, value), 0).id;
}

// A localised copy on the heap, or NULL.
static void *copy_localised(const weft_world *world, const wf_column *column, const void *value, wf_instance instance,
                            bool *present) {
    const wf_type *type = column->type;
    void *copy = type->copyable ? weft_heap_allocate(world->store.heap, type->desc.size, type->desc.alignment) : NULL;
    if (copy && weft_value_build(type, copy, SOURCE_COPY, value) == WEFT_OK) {
        *present = weft_offer_fit(world, column, copy, instance, WEFT_NULL_ENTITY);
        return copy;
    }
    weft_heap_free(world->store.heap, copy, type->desc.size, type->desc.alignment);
    return NULL;
}

static void free_copy(const weft_world *world, const wf_type *type, void *copy) {
    if (copy) {
        weft_value_release(type, copy, WEFT_NULL_ENTITY);
        weft_heap_free(world->store.heap, copy, type->desc.size, type->desc.alignment);
    }
}

// Without memory for the copies to compare, they count as different.
static bool differs_localised(const weft_world *world, const wf_column *column, const void *own, const void *offered,
                              wf_instance instance) {
    bool present = true, kept;
    void *theirs = copy_localised(world, column, offered, instance, &present);
    void *ours = own && theirs ? copy_localised(world, column, own, (wf_instance){0}, &kept) : NULL;
    const bool differs = own ? !present || !ours || !weft_value_equal(column->type, ours, theirs) : present;
    free_copy(world, column->type, ours);
    free_copy(world, column->type, theirs);
    return differs;
}

bool weft_is_overridden(const weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = scene_to_read(world) ? store_column(&world->store, component) : NULL;
    const wf_slot slot = column ? locate(world, entity) : (wf_slot){0};
    const wf_instance instance = slot.page ? instance_at(world, slot) : (wf_instance){0};
    if (!instance.prefab.id || column_is_structure(column) || column_is_hidden(column) || slot_borrows(column, slot)) {
        return false;
    }
    const wf_slot node = locate(world, instance.prefab);
    const wf_offer offer = node.page ? weft_offer_at(world, node, column) : (wf_offer){0};
    const void *own = column_value(column, slot);
    if (own && weft_pins_hold(world, slot, column)) {
        return true;
    }
    if (!offer.value || offer_is_lent(offer)) {
        return offer_is_lent(offer) || offer.present != slot_has(column, slot);
    }
    if (weft_offer_needs_fitting(world, column, offer) ||
        weft_offer_needs_fitting(world, column, (wf_offer){.value = own})) {
        return differs_localised(world, column, own, offer.value, instance);
    }
    return !own || !weft_value_equal(column->type, own, offer.value);
}
