// What has to be said about one entity so that a load gives it back: all that its prefab and ancestors do not imply.
#include "persist/saved_pins.h"
#include "reflect/print.h"

// A value whose references have been changed.
typedef struct wf_local {
    struct wf_local *next;
    const wf_type *type;
    void *value;
} wf_local;

void weft_saving_forget_portrait(wf_saving *saving) {
    for (; saving->locals; saving->locals = saving->locals->next) {
        weft_value_release(saving->locals->type, saving->locals->value, WEFT_NULL_ENTITY);
    }
    arena_rewind(&saving->scratch);
}

static void *scratch_room(wf_saving *saving, size_t size, size_t alignment) {
    void *room = weft_arena_allocate(&saving->scratch, size, alignment);
    saving_check(saving, room);
    return room;
}

static bool is_in_file(const wf_saving *saving, weft_entity entity) {
    return (bitset_has(&saving->saved, id_index(entity)) || bitset_has(&saving->imported, id_index(entity))) &&
           locate(saving->world, entity).page;
}

static void drop_reference(wf_saving *saving) {
    weft_saving_drop(saving, "a reference to an entity that was not selected was dropped");
}

weft_entity weft_saving_reference(weft_entity entity, void *context) {
    wf_saving *saving = context;
    if (!entity.id || is_in_file(saving, entity)) {
        return entity;
    }
    if (locate(saving->world, entity).page) {
        drop_reference(saving);
        return WEFT_NULL_ENTITY;
    }
    // A stale handle is part of the state that the hash covers.
    return saving->whole ? entity : WEFT_NULL_ENTITY;
}

// A relation without its links to entities that are left out, or NULL if none remains.
static const void *links_in_file(wf_saving *saving, const wf_type *type, const void *value, bool reports) {
    const wf_links links = links_of(type, value);
    weft_vector *vector = scratch_room(saving, sizeof *vector, _Alignof(weft_vector));
    char *kept =
        scratch_room(saving, MAX(links.count, 1) * links.size, type->element ? type->element->desc.alignment : 8);
    uint32_t count = 0;
    for (size_t i = 0; vector && kept && i < links.count; i++) {
        if (is_in_file(saving, link_target(links, i))) {
            memcpy(kept + count++ * links.size, links.items + i * links.size, links.size);
        } else if (reports) {
            drop_reference(saving);
        }
    }
    if (!count || count == links.count) {
        return count ? value : NULL;
    }
    *vector = (weft_vector){kept, count, 0};
    return vector;
}

// A copy that lasts as long as the portrait, or NULL.
static void *local_copy(wf_saving *saving, const wf_type *type, const void *from) {
    wf_local *local = scratch_room(saving, sizeof *local, _Alignof(wf_local));
    void *value = scratch_room(saving, type->desc.size, type->desc.alignment);
    if (!local || !value) {
        return NULL;
    }
    const weft_status status =
        type->copyable ? weft_value_build(type, value, SOURCE_COPY, from) : WEFT_ERROR_NOT_COPYABLE;
    if (status != WEFT_OK) {
        saving->status = weft_explain_value(&saving->error, status, type, saving->call);
        return NULL;
    }
    *local = (wf_local){saving->locals, type, value};
    saving->locals = local;
    return value;
}

static weft_entity null_unless_in_file(weft_entity entity, void *saving) {
    return is_in_file(saving, entity) ? entity : WEFT_NULL_ENTITY;
}

// What a load will give the instance.
static const void *as_loaded(wf_saving *saving, const wf_type *type, wf_offer offer) {
    const bool cut = type->has_entities && !saving->whole && saving_has(saving, saving->portrait.instance_of);
    void *value = offer.inner || cut ? local_copy(saving, type, offer.value) : NULL;
    if (value && offer.inner) {
        weft_offer_localise(saving->world, type, value,
                            (wf_instance){saving->portrait.instance_of, saving->portrait.root}, &saving->counterparts);
    }
    if (value && cut) {
        weft_value_remap(type, value, null_unless_in_file, saving);
    }
    return value ? value : offer.value;
}

// Two references to entities that are left out are no difference.
static const void *as_in_file(wf_saving *saving, const wf_type *type, const void *value) {
    void *copy = type->has_entities && !saving->whole ? local_copy(saving, type, value) : NULL;
    if (copy) {
        weft_value_remap(type, copy, weft_saving_reference, saving);
    }
    return copy ? copy : value;
}

FORCE_INLINE void add_outgoing(wf_saving *saving, wf_outgoing item) {
    wf_portrait *portrait = &saving->portrait;
    if (!saving_check(
            saving, ARRAY_RESERVE(saving->heap, portrait->items, portrait->item_capacity, portrait->item_count + 1))) {
        return;
    }
    uint32_t at = portrait->item_count++;
    for (; at && saving->ranks[portrait->items[at - 1].column->index] > saving->ranks[item.column->index]; at--) {
        portrait->items[at] = portrait->items[at - 1];
    }
    portrait->items[at] = item;
}

static void add_claim(wf_saving *saving, const wf_column *column, wf_claim claim) {
    add_outgoing(saving, (wf_outgoing){.column = column, .claim = claim});
}

static wf_offer offer_in_file(wf_saving *saving, wf_slot prefab, const wf_column *column) {
    wf_offer offer = prefab.page ? weft_offer_at(saving->world, prefab, column) : (wf_offer){0};
    if (offer.present && column->role == ROLE_RELATION && !saving->whole && saving_has(saving, slot_entity(prefab))) {
        offer.value = links_in_file(saving, column->type, offer.value, false);
        offer.present = offer.value;
        offer.inner &= offer.present;
    }
    return offer;
}

// What an ancestor that is left out has disabled is not disabled in the file.
static void portray_disabled(wf_saving *saving, wf_slot slot, wf_slot prefab) {
    const weft_world *world = saving->world;
    const uint32_t index = id_index(slot_entity(slot));
    const bool has = column_cell_with(world->disabled, slot);
    const bool inherited =
        prefab.page && column_cell_with(world->disabled, prefab) && !weft_tree_is_off(world, slot_entity(prefab));
    if (has != (inherited || bitset_has(has ? &saving->switched_off : &saving->off_in_file, index))) {
        add_claim(saving, world->disabled, has ? CLAIM_VALUE : CLAIM_WITHOUT);
    }
}

static void portray_component(wf_saving *saving, wf_slot slot, wf_slot prefab, const wf_column *column) {
    const wf_type *type = column->type;
    const void *value = column_value(column, slot);
    bool own = column_cell_with(column, slot);
    if (own && column->role == ROLE_RELATION && !saving->whole && !saving->copying) {
        own = (value = links_in_file(saving, type, value, true)) != NULL;
    }
    const wf_offer offer = offer_in_file(saving, prefab, column);
    if (!own) {
        if (offer.present && !slot_shares(column, slot)) {
            add_claim(saving, column, CLAIM_WITHOUT);
        }
        return;
    }
    const bool copied = offer.present && !offer_is_lent(offer) && !saving->copying;
    const void *base = copied && value ? as_loaded(saving, type, offer) : NULL;
    value = base ? as_in_file(saving, type, value) : value;
    wf_outgoing item = {column, offer.present ? CLAIM_OVERRIDE : CLAIM_VALUE, value, base, NULL};
    item.pinned = weft_saving_find_pins(saving, slot, &item);
    if (!copied || item.pinned || (base && weft_shape_differs(shape_of_type(type), value, base))) {
        add_outgoing(saving, item);
    }
    const bool shared_above = prefab.page && !column->role && slot_shares(column, prefab);
    if (is_prefab(saving->world, slot) && slot_shares(column, slot) != shared_above) {
        add_claim(saving, column, shared_above ? CLAIM_OWNED : CLAIM_SHARED);
    }
}

static bool is_portrayed(const wf_saving *saving, const wf_column *column) {
    if (UNLIKELY(column->type->desc.transient)) {
        return saving->copying && !type_is_wefts(column->type) && column->role != ROLE_SHARES;
    }
    return column->role < ROLE_PARENT || column == scene_of(saving->world)->off;
}

static void portray_components(wf_saving *saving, wf_slot slot) {
    const weft_world *world = saving->world;
    const wf_store *store = &world->store;
    const weft_entity instance_of = saving->portrait.instance_of;
    const wf_slot prefab = instance_of.id ? slot_of(world, instance_of) : (wf_slot){0};
    const bool simple = !prefab.page && !is_prefab(world, slot);
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        const wf_column *column = store->columns[slot.page->columns[i]];
        const wf_cell *cell = column_open_cell(column, slot.page->number);
        if (!bits_has(cell->mask, slot.row) || !is_portrayed(saving, column) || column == world->disabled) {
            continue;
        }
        if (LIKELY(simple && column->role != ROLE_RELATION)) {
            add_outgoing(saving, (wf_outgoing){column, CLAIM_VALUE,
                                               column->size ? cell_value(column, cell, slot.row) : NULL, NULL, NULL});
        } else {
            portray_component(saving, slot, prefab, column);
        }
    }
    for (uint32_t i = 0; prefab.page && i < prefab.page->column_count; i++) {
        wf_column *column = store->columns[prefab.page->columns[i]], *meant = column_meant(column);
        if (column_cell_with(column, prefab) && (column == meant || !column_cell_with(meant, prefab)) &&
            !column_cell_with(meant, slot) && is_portrayed(saving, meant) && meant != world->disabled) {
            portray_component(saving, slot, prefab, meant);
        }
    }
    if (world->disabled->cell_count || saving->switched_off.capacity) {
        portray_disabled(saving, slot, prefab);
    }
}

static void list_lost_nodes(wf_saving *saving) {
    wf_portrait *portrait = &saving->portrait;
    for (weft_entity node = portrait->instance_of; node.id;) {
        const bool has =
            node.id == portrait->instance_of.id || map_find(&saving->members, member_key(portrait->entity.id, node.id));
        if (!has) {
            saving_push(saving, &portrait->lost_nodes, node);
        }
        node = weft_tree_next(saving->world, node, portrait->instance_of, has);
    }
}

static weft_entity root_in_file(const wf_saving *saving, wf_slot slot) {
    const weft_entity root = instance_at(saving->world, slot).root;
    return saving_has(saving, root) || (saving->whole && !locate(saving->world, root).page) ? root : WEFT_NULL_ENTITY;
}

static void portray_place(wf_saving *saving, wf_slot slot) {
    const weft_world *world = saving->world;
    wf_portrait *portrait = &saving->portrait;
    const weft_entity parent = parent_at(world, slot);
    portrait->parent = saving_has(saving, parent) ? parent : WEFT_NULL_ENTITY;
    portrait->prefab = is_prefab(world, slot) && !portrait->parent.id;
    const wf_provenance *origin = saving_origin(saving, portrait->entity);
    portrait->key.id = origin && origin->key != portrait->entity.id ? origin->key : 0;
    portrait->instance_of = instance_at(world, slot).prefab;
    if (!portrait->instance_of.id) {
        return;
    }
    portrait->root = root_in_file(saving, slot);
    const weft_entity above = portrait->parent.id ? root_in_file(saving, slot_of(world, parent)) : WEFT_NULL_ENTITY;
    const weft_entity usual = !parent_of(world, portrait->instance_of).id ? portrait->entity
                              : saving_has(saving, above)                 ? above
                                                                          : WEFT_NULL_ENTITY;
    portrait->unusual_root = portrait->root.id != usual.id;
    if (portrait->root.id == portrait->entity.id) {
        list_lost_nodes(saving);
    }
}

const wf_portrait *weft_saving_portray(wf_saving *saving, weft_entity entity) {
    wf_portrait *portrait = &saving->portrait;
    weft_saving_forget_portrait(saving);
    *portrait = (wf_portrait){.entity = entity,
                              .items = portrait->items,
                              .item_capacity = portrait->item_capacity,
                              .lost_nodes = {portrait->lost_nodes.items, 0, portrait->lost_nodes.capacity}};
    const wf_slot slot = entity.id ? slot_of(saving->world, entity) : store_singletons(&saving->world->store);
    if (entity.id && scene_to_read(saving->world)) {
        portray_place(saving, slot);
    }
    portray_components(saving, slot);
    return saving_ok(saving) ? portrait : NULL;
}
