// Copying entities between worlds: one world's portraits become the nodes of a load into the other.
#include "persist/descriptions.h"
#include "persist/loading.h"
#include "scene/pins.h"

typedef struct wf_transfer {
    wf_saving saving;
    wf_loading loading;
    wf_document *document;
    wf_file_type **types; // By the index in the world that is copied from.
} wf_transfer;

static const wf_type *type_over_there(wf_transfer *transfer, const wf_type *type, uint32_t depth);

static weft_component handle_over_there(wf_transfer *transfer, const wf_type *type, uint32_t depth) {
    type = type ? type_over_there(transfer, type, depth + 1) : NULL;
    return type ? type->handle : (weft_component){0};
}

// The type of that name in the world that is copied to. One that is lacking is registered as it is, hooks and all.
static const wf_type *type_over_there(wf_transfer *transfer, const wf_type *type, uint32_t depth) {
    wf_loading *loading = &transfer->loading;
    const wf_types *types = &loading->world->types;
    const bool lacking = !weft_types_find_former(types, type->desc.name);
    if ((lacking && !weft_loading_open_scene(loading)) || weft_types_find_former(types, type->desc.name)) {
        return weft_types_find_former(types, type->desc.name);
    }
    weft_component_desc desc = type->desc;
    weft_field_desc *fields = LOADING_NEW(loading, weft_field_desc, desc.field_count);
    weft_component *required = LOADING_NEW(loading, weft_component, desc.required_count);
    bool fits = depth <= 2 * WEFT_MAX_NESTING;
    for (size_t i = 0; fits && fields && i < desc.field_count; i++) {
        fields[i] = desc.fields[i];
        fits = handle_over_there(transfer, type->nested[i], depth).id == fields[i].nested.id;
    }
    for (size_t i = 0; fits && required && i < desc.required_count; i++) {
        required[i] = handle_over_there(transfer, weft_types_find(type->table, desc.required[i]), depth);
    }
    if (!fits || handle_over_there(transfer, type->element, depth).id != desc.element.id) {
        weft_document_fail(transfer->document, NULL, WEFT_ERROR_CONFLICT,
                           "%s holds a type that has another layout in the world to copy to (register %s there first)",
                           desc.name, desc.name);
    }
    desc.fields = fields;
    desc.required = required;
    weft_accessors accessors;
    if (type->foreign && desc.kind == WEFT_TYPE_OPAQUE_PROXY && loading_ok(loading)) {
        weft_describe_alias(
            &desc, &accessors,
            shape_make(&loading->world->heap, desc.element_type, weft_types_find(types, desc.element), 0));
    }
    return loading_ok(loading) ? weft_loading_register(loading, &desc, type->foreign) : NULL;
}

static wf_file_type *file_type_of(wf_transfer *transfer, const wf_type *type) {
    wf_file_type **file_type = &transfer->types[type->index];
    const wf_type *now = *file_type ? NULL : type_over_there(transfer, type, 0);
    if (now && (*file_type = weft_document_enter_type(transfer->document, span_of(type->desc.name)))) {
        // A stand-in may have the layout of the real type by chance.
        const bool same =
            now->handle.id == type->handle.id && now->in_charge == type->in_charge && now->foreign == type->foreign;
        (*file_type)->saved = same ? NULL : type;
        weft_document_bind(*file_type, transfer->loading.world->store.columns[now->index], NULL);
    }
    return *file_type;
}

static bool read_other_layout(wf_document *document, wf_item *item, void *value, bool overrides) {
    (void)overrides;
    if (weft_document_convert(item->type, value, item->data)) {
        weft_value_remap(item->type->column->type, value, weft_document_resolve, document);
    }
    return loading_ok(document->loading);
}

static void take_items(wf_transfer *transfer, wf_node *node, const wf_portrait *portrait) {
    const weft_world *from = transfer->saving.world;
    const wf_slot slot = locate_holder(from, portrait->entity);
    node->items = LOADING_NEW(&transfer->loading, wf_item, portrait->item_count);
    for (uint32_t i = 0; node->items && i < portrait->item_count; i++) {
        const wf_outgoing *item = &portrait->items[i];
        wf_file_type *type = file_type_of(transfer, item->column->type);
        if (type) {
            // The portrait's own value may be a passing one.
            node->items[node->item_count++] =
                (wf_item){type, column_value(item->column, slot), (uint8_t)item->claim, type->saved != NULL};
        }
    }
}

static void take_details(wf_transfer *transfer, wf_node *node, const wf_portrait *portrait) {
    wf_loading *loading = &transfer->loading;
    const wf_provenance *origin = saving_origin(&transfer->saving, portrait->entity);
    wf_details *details = portrait->parent.id || portrait->instance_of.id || portrait->prefab || origin
                              ? weft_node_details(loading, node)
                              : NULL;
    if (!details) {
        return;
    }
    const weft_world *from = transfer->saving.world;
    const weft_string *name =
        portrait->prefab ? column_value(scene_of(from)->names, slot_of(from, portrait->entity)) : NULL;
    details->name = name ? span_of(name->text) : (wf_span){0};
    details->parent.id = portrait->parent;
    details->instance_of.id = portrait->instance_of;
    details->root.id = portrait->unusual_root ? portrait->root : WEFT_NULL_ENTITY;
    details->unusual_root = portrait->unusual_root;
    details->key.id = origin ? origin->key : 0;
    details->file = origin && origin->file.length ? origin->file.text : NULL;
    const wf_pins pins = weft_pins_at(from, slot_of(from, portrait->entity));
    if (pins.count && (details->pins = LOADING_NEW(loading, wf_pin_list, 1))) {
        *details->pins = (wf_pin_list){pins.items, pins.count, NULL};
    }
    details->lost_nodes = LOADING_NEW(loading, wf_reference, portrait->lost_nodes.count);
    for (; details->lost_nodes && details->lost_count < portrait->lost_nodes.count; details->lost_count++) {
        details->lost_nodes[details->lost_count].id = portrait->lost_nodes.items[details->lost_count];
    }
}

static void take_nodes(wf_transfer *transfer) {
    wf_saving *saving = &transfer->saving;
    wf_loading *loading = &transfer->loading;
    for (const wf_import *import = saving->imports;
         saving->import_count && import < saving->imports + saving->import_count; import++) {
        wf_node *node = weft_document_add_node(transfer->document, NULL);
        wf_details *details = node ? weft_node_details(loading, node) : NULL;
        if (details) {
            node->id = import->entity;
            node->import = true;
            *details = (wf_details){.parent.id = import->parent,
                                    .name = span_of(import->name ? import->name : ""),
                                    .key = import->key,
                                    .file = saving->desc->prefabs_by_name ? NULL : import->file};
        }
    }
    for (uint32_t i = 0; i < saving->entities.count && loading_ok(loading); i++) {
        const wf_portrait *portrait = weft_saving_portray(saving, saving->entities.items[i]);
        wf_node *node = portrait ? weft_document_add_node(transfer->document, NULL) : NULL;
        if (!node) {
            return;
        }
        node->id = portrait->entity;
        node->prefab = portrait->prefab;
        take_details(transfer, node, portrait);
        take_items(transfer, node, portrait);
    }
    const wf_portrait *singletons = loading->desc->no_singletons ? NULL : weft_saving_portray(saving, WEFT_NULL_ENTITY);
    if (singletons) {
        take_items(transfer, &transfer->document->singletons, singletons);
    }
}

// The roots of what was selected: not the prefabs that came along, which others may need.
static void list_selected(wf_saving *saving, wf_entities *selected) {
    const weft_world *world = saving->world;
    const weft_selection *only = &saving->desc->only;
    for (size_t i = 0; i < only->root_count; i++) {
        saving_push(saving, selected, only->roots[i]);
    }
    for (uint32_t i = 0; i < saving->entities.count; i++) {
        const weft_entity entity = saving->entities.items[i];
        if (saving->whole || (only->query.id && weft_query_matches(world, only->query, entity))) {
            saving_push(saving, selected, entity);
        }
    }
}

// A prefab stays for as long as it has instances, so the rounds go on until one destroys nothing.
static void destroy_selected(weft_world *world, const wf_entities *selected) {
    for (bool progress = true; progress;) {
        progress = false;
        for (uint32_t i = 0; i < selected->count; i++) {
            const wf_slot slot = locate(world, selected->items[i]);
            const bool needed = slot.page && is_prefab(world, slot) &&
                                (parent_at(world, slot).id || weft_instances_any(world, selected->items[i]).id);
            progress |= slot.page && !needed && weft_destroy(world, selected->items[i]) == WEFT_OK;
        }
    }
}

static weft_status check_copy(weft_world *to, weft_world *from, const weft_copy_desc *desc,
                              const weft_load_desc *load) {
    const char *call = "weft_copy_entities";
    const weft_status status = weft_check_load(to, load, call);
    if (status != WEFT_OK) {
        return status;
    }
    if (!from || from == to) {
        return FAIL_ARGUMENT(to, "%s: %s", call,
                             from ? "the two worlds are the same (use weft_clone)" : "the world to copy from is NULL");
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(to, "%s: the description " RESERVED_ADVICE, call);
    }
    return world_locked(from) ? FAIL(to, WEFT_ERROR_BUSY, "%s: the world to copy from is in a system or hook", call)
                              : WEFT_OK;
}

weft_status weft_copy_entities(weft_world *to, weft_world *from, const weft_copy_desc *desc, weft_load_result *result) {
    const weft_copy_desc options = desc ? *desc : (weft_copy_desc){0};
    const weft_save_desc save = {.only = options.only,
                                 .prefabs_by_name = options.prefabs_by_name,
                                 .no_singletons = true,
                                 .no_systems = true,
                                 .no_clock = true};
    const weft_load_desc load = {.ids = options.ids,
                                 .parent = options.parent,
                                 .no_singletons = !options.singletons,
                                 .limits.max_memory = SIZE_MAX,
                                 .report = options.report,
                                 .loaded = options.loaded,
                                 .context = options.context};
    if (result) {
        *result = (weft_load_result){0};
    }
    weft_status status = check_copy(to, from, &options, &load);
    if (status != WEFT_OK) {
        return status;
    }
    wf_transfer transfer;
    wf_entities selected = {0};
    from->guards += GUARD_LOCK;
    weft_loading_begin(&transfer.loading, to, &load, __func__);
    transfer.document = weft_loading_add_document(&transfer.loading, __func__, NULL);
    transfer.types = LOADING_NEW(&transfer.loading, wf_file_type *, from->types.count);
    if (weft_saving_begin(&transfer.saving, from, &save, to, __func__) && transfer.document && transfer.types) {
        transfer.document->copies = true;
        transfer.document->is_part = !transfer.saving.whole;
        transfer.document->read = read_other_layout;
        if (options.move) {
            list_selected(&transfer.saving, &selected);
        }
        take_nodes(&transfer);
    }
    if (!saving_ok(&transfer.saving) && loading_ok(&transfer.loading)) {
        transfer.loading.edit.status = transfer.saving.status;
        transfer.loading.edit.error = transfer.saving.error;
    }
    if (loading_ok(&transfer.loading) && transfer.document) {
        weft_document_link_trees(transfer.document);
    }
    status = weft_loading_finish(&transfer.loading, result);
    weft_saving_free(&transfer.saving);
    from->guards -= GUARD_LOCK;
    if (status == WEFT_OK) {
        destroy_selected(from, &selected);
    }
    ARRAY_FREE(&from->heap, selected.items, selected.capacity);
    return status;
}
