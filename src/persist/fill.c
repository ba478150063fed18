// Writing the structure and the values of a load's entities, which have all been spawned with defaults.
#include "persist/descriptions.h"
#include "persist/json_load.h"
#include "persist/saved_pins.h"
#include "scene/pins.h"

static weft_entity made_of(const wf_node *node) {
    return node && !node->dropped ? node->made : WEFT_NULL_ENTITY;
}

static void attach_root(wf_loading *loading, weft_entity root) {
    weft_world *world = loading->world;
    const weft_entity parent = loading->desc->parent;
    const wf_slot slot = slot_of(world, root);
    weft_tree_move(&loading->edit, slot, parent, WEFT_NULL_ENTITY);
    if (loading->parent_is_off && !column_cell_with(scene_of(world)->off, slot)) {
        weft_tree_disable(&loading->edit, root, true);
    }
}

static void fill_structure(wf_loading *loading, wf_node *node) {
    const weft_world *world = loading->world;
    const wf_details *details = node->details;
    const wf_slot slot = slot_of(world, node->made);
    wf_family *family = family_at(world, slot);
    if (family) {
        const wf_node *previous = !node->parent       ? NULL
                                  : details->previous ? details->previous
                                                      : node->parent->details->last_child;
        *family = (wf_family){made_of(details->first_child), made_of(previous),
                              made_of(node->parent ? details->next : NULL), 0};
        for (const wf_node *child = details->first_child; child; child = child->details->next) {
            family->child_count++;
        }
    }
    if (node->parent) {
        ((weft_parent *)column_value(scene_of(world)->parents, slot))->entity = node->parent->made;
    }
    if (details->prefab) {
        const bool stale = !details->instance_root && details->root.id.id && loading->keeps_ids;
        *(wf_instance *)column_value(scene_of(world)->instances, slot) =
            (wf_instance){details->prefab->made, stale ? weft_document_resolve(details->root.id, node->document)
                                                       : made_of(details->instance_root)};
    }
}

static bool assign_value(wf_loading *loading, const wf_type *type, void *to, const void *from) {
    if (LIKELY(!type->managed)) {
        copy_bytes(to, from, type->desc.size);
        return true;
    }
    const weft_status status =
        type->copyable ? weft_shape_assign(shape_of_type(type), to, SOURCE_COPY, from) : WEFT_ERROR_NOT_COPYABLE;
    if (status != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, status, type);
    }
    return weft_loading_afford(loading, 0);
}

// A shared value that refers to a node of the prefab cannot be borrowed, as it differs in each instance.
static void copy_shared_value(wf_loading *loading, const wf_node *node, wf_slot slot, wf_column *column,
                              wf_offer offer) {
    weft_edit_put(&loading->edit, slot, column, SOURCE_COPY, offer.value);
    if (!node->prefab) {
        weft_edit_unshare(&loading->edit, slot, column, NULL);
    }
}

static void inherit_values(wf_loading *loading, const wf_node *node, wf_slot slot) {
    const weft_world *world = loading->world;
    const wf_instance instance = instance_at(world, slot);
    const wf_slot prefab = slot_of(world, instance.prefab);
    for (uint32_t i = 0; i < node->breed->part_count && loading_ok(loading); i++) {
        wf_column *part = node->breed->parts[i].column, *column = column_meant(part);
        void *own = column_value(column, slot);
        if (!column->size || column->role >= ROLE_PARENT || (part != column && (own || !column->type->has_entities))) {
            continue;
        }
        const wf_offer offer = weft_offer_at(world, prefab, column);
        if (!offer.present || (!own && !offer.inner)) {
            continue;
        }
        if (!own) {
            copy_shared_value(loading, node, slot, column, offer);
            own = column_value(column, slot);
        } else if (!column->type->copyable && node_item(node, column, CLAIM_VALUE, CLAIM_OVERRIDE)) {
            continue;
        } else {
            assign_value(loading, column->type, own, offer.value);
        }
        if (offer.inner && loading_ok(loading)) {
            weft_offer_localise(world, column->type, own, instance, &loading->counterparts);
        }
    }
}

// Up to this many links are compared in pairs, to say where a file repeats one. The edit finds that among more.
#define FEW_LINKS 64

static NOINLINE void check_loaded_links(wf_document *document, const wf_item *item, const void *value, const char *at) {
    const wf_links links = links_of(item->type->column->type, value);
    for (size_t i = 0; i < links.count; i++) {
        const weft_entity target = link_target(links, i);
        if (!weft_alive(document->loading->world, target)) {
            weft_document_note(document, at, WEFT_NOTE_DROPPED, "a link of %s has no target, so it was dropped",
                               item->type->name);
            continue;
        }
        for (size_t k = 0; links.count <= FEW_LINKS && k < i; k++) {
            if (link_target(links, k).id == target.id) {
                weft_document_fail(document, at, WEFT_ERROR_CONFLICT, "%s links to one entity twice (keep one)",
                                   item->type->name);
            }
        }
    }
}

static inline void fill_value(wf_document *document, wf_item *item, void *value, bool overrides, const char *at) {
    const wf_type *type = item->type->column->type;
    if (item->unread) {
        document->read(document, item, value, overrides);
        weft_loading_afford(document->loading, 0);
    } else if (value && item->data && assign_value(document->loading, type, value, item->data) && type->has_entities) {
        weft_value_remap(type, value, weft_document_resolve, document);
    }
    if (UNLIKELY(type->desc.relation) && loading_ok(document->loading)) {
        check_loaded_links(document, item, value, at);
    } else if (UNLIKELY(type->foreign) && type_is_raw(type) && loading_ok(document->loading)) {
        weft_document_follow_raw(document, type, value, at);
    }
}

// A field that the text gives is overridden, also if it has the value that it would have had anyway.
static NOINLINE void fill_json_override(wf_loading *loading, const wf_node *node, wf_item *item, void *value,
                                        wf_slot prefab) {
    const wf_type *type = item->type->column->type;
    const wf_offer offer = weft_offer_at(loading->world, prefab, item->type->column);
    const void *inherited = offer_is_lent(offer) || !type->copyable ? NULL
                            : offer.inner ? weft_edit_temporary(&loading->edit, type, SOURCE_COPY, value)
                                          : offer.value;
    if (loading_ok(loading)) {
        fill_value(node->document, item, value, offer.present, node->at);
    }
    if (inherited && loading_ok(loading)) {
        weft_document_pin_given(node->document, item, value, inherited);
    }
}

static void fill_pins(wf_loading *loading, const wf_pin_list *list, wf_slot slot) {
    wf_pinning pinning = {&loading->edit, slot, NULL};
    for (; list; list = list->next) {
        for (size_t i = 0; i < list->count; i++) {
            weft_pinning_add(&pinning, list->pins[i]);
        }
    }
    weft_pinning_end(&pinning);
}

static void fill_node(wf_loading *loading, wf_node *node) {
    const weft_world *world = loading->world;
    const wf_slot slot = slot_of(world, node->made);
    const wf_slot prefab = node_prefab(node) ? slot_of(world, node->details->prefab->made) : (wf_slot){0};
    loading->filling = node;
    if (prefab.page) {
        inherit_values(loading, node, slot);
        fill_pins(loading, node->details->pins, slot);
    }
    for (uint32_t i = 0; i < node->item_count && loading_ok(loading); i++) {
        wf_item *item = &node->items[i];
        const wf_column *column = item->type->column;
        const wf_cell *cell = column && item->claim <= CLAIM_OVERRIDE ? column_cell_with(column, slot) : NULL;
        if (cell && column->size && prefab.page && item->claim == CLAIM_OVERRIDE && item->unread &&
            node->document->format == WEFT_FORMAT_JSON && !node->document->copies) {
            fill_json_override(loading, node, item, cell_value(column, cell, slot.row), prefab);
        } else if (cell && column->size) {
            fill_value(node->document, item, cell_value(column, cell, slot.row),
                       prefab.page && slot_has(column, prefab), node->at);
        }
    }
}

static void fill_block(wf_loading *loading, const wf_block *block) {
    for (wf_item *item = block->items; block->item_count && item < block->items + block->item_count; item++) {
        const wf_column *column = item->type->column;
        const bool unfinished = column && column->size && (item->unread || column->type->has_entities);
        for (size_t i = 0; unfinished && i < block->count && loading_ok(loading); i++) {
            void *value = column_value(column, slot_of(loading->world, block->made[i]));
            if (item->unread) {
                fill_value(loading->main, item, value, false, NULL);
            } else {
                weft_value_remap(column->type, value, weft_document_resolve, loading->main);
            }
        }
    }
    for (size_t i = 0; loading->desc->parent.id && i < block->count && loading_ok(loading); i++) {
        attach_root(loading, block->made[i]);
    }
}

static void fill_singletons(wf_loading *loading) {
    const wf_slot slot = store_singletons(&loading->world->store);
    wf_node *node = &loading->main->singletons;
    for (uint32_t i = 0; i < node->item_count && loading_ok(loading); i++) {
        wf_item *item = &node->items[i];
        wf_column *column = item->type->column;
        if (column && column->role) {
            weft_document_fail(loading->main, node->at, WEFT_ERROR_TYPE_MISMATCH, "%s cannot be a singleton",
                               item->type->name);
        } else if (column) {
            weft_edit_put(&loading->edit, slot, column, SOURCE_DEFAULT, NULL);
        }
        if (column && column->size && loading_ok(loading)) {
            fill_value(loading->main, item, column_value(column, slot), false, node->at);
        }
    }
}

bool weft_loading_fill(wf_loading *loading) {
    const weft_entity parent = loading->desc->parent;
    loading->parent_is_off = parent.id && weft_tree_is_off(loading->world, parent);
    EACH_BUILT_NODE (loading, node) {
        if (node->details && scene_to_read(loading->world)) {
            fill_structure(loading, node);
        }
    }
    EACH_BUILT_NODE (loading, node) {
        fill_node(loading, node);
    }
    counterparts_free(&loading->counterparts, loading->world);
    for (const wf_node *node = parent.id ? loading->main->first : NULL; node && loading_ok(loading);
         node = node->next) {
        if (!node->parent && !node->prefab && !node->import && !node->dropped) {
            attach_root(loading, node->made);
        }
    }
    for (const wf_block *block = loading->main->first_block; block && loading_ok(loading); block = block->next) {
        fill_block(loading, block);
    }
    if (!loading->desc->no_singletons) {
        fill_singletons(loading);
    }
    return loading_ok(loading);
}
