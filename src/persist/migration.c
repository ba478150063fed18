// The host's callback for values that need more than converting by name, and its view of what was saved.
#include "persist/json_load.h"
#include "world/host_buffer.h"

// An override is a layer over the text of its prefab's value, which may be one in turn.
typedef struct wf_saved_value {
    wf_file_type *type;
    wf_json *json;
    const char *at;
    const wf_node *node; // For a layer.
    const struct wf_saved_value *below;
} wf_saved_value;

static bool call_host(const wf_saved_value *saved, void *value) {
    const wf_file_type *type = saved->type;
    wf_document *document = type->document;
    const weft_load_desc *desc = document->loading->desc;
    const weft_migration migration = {
        .component = type->column->handle, .value = value, .version = document->version, .state_ = (void *)saved};
    if (loading_ok(document->loading) && !desc->migrate(&migration, desc->context)) {
        weft_document_fail(document, saved->json == &document->json ? saved->at : NULL, WEFT_ERROR_HOOK_FAILED,
                           "the migration of %s failed", type->name);
    }
    return loading_ok(document->loading);
}

bool weft_document_migrate(wf_file_type *type, void *value, wf_json *json, const char *at) {
    return type->migrates ? call_host(&(wf_saved_value){.type = type, .json = json, .at = at}, value)
                          : loading_ok(type->document->loading);
}

// Carries references from the value of `from`, which `node` derives from, into the instance of `node`.
static void localise_from(const weft_world *world, const wf_node *node, const wf_node *from, const wf_type *type,
                          void *value) {
    if (node != from && type->has_entities) {
        localise_from(world, node_prefab(node), from, type, value);
        const wf_instance instance = instance_at(world, slot_of(world, node->made));
        wf_counterparts known = {0};
        weft_offer_localise(world, type, value, instance, &known);
        counterparts_free(&known, world);
    }
}

static NOINLINE bool read_layer(const wf_saved_value *layer, void *value) {
    wf_parser parser;
    weft_document_parser(layer->type->document, layer->type, layer->json, &parser);
    json_seek(layer->json, layer->at);
    weft_parse_shape(&parser, shape_of_type(layer->type->column->type), value);
    return loading_sync(layer->type->document->loading, layer->json);
}

static bool read_layers(const wf_saved_value *layer, void *value) {
    const wf_loading *loading = layer->type->document->loading;
    if (layer->below && read_layers(layer->below, value)) {
        localise_from(loading->world, layer->node, layer->below->node, layer->type->column->type, value);
    }
    return loading_ok(loading) && read_layer(layer, value);
}

// Links the layers under the first. False unless they are all JSON that is being migrated from the same version.
static bool find_layers(wf_saved_value *layers) {
    const wf_document *document = layers->type->document;
    const wf_column *column = layers->type->column;
    const wf_node *node = node_prefab(layers->node);
    for (int depth = 0; node && slot_has(column, slot_of(document->loading->world, node->made));
         node = node_prefab(node)) {
        const wf_item *item = node->document ? node_item(node, column, CLAIM_VALUE, CLAIM_OVERRIDE) : NULL;
        if (!node->document || ++depth > WEFT_MAX_PREFAB_DEPTH ||
            (item && (!item->type->migrates || node->document->format != WEFT_FORMAT_JSON ||
                      node->document->version != document->version))) {
            return false;
        }
        if (item) {
            layers[1] = (wf_saved_value){item->type, &node->document->json, item->data, node, NULL};
            layers->below = &layers[1];
            layers++;
        }
    }
    return true;
}

// The prefab's value is up to date, and must not be migrated again. So what the callback makes of that value alone, it
// has not made of the override, and is taken back.
static void migrate_over_current(wf_saved_value *override, void *value) {
    wf_loading *loading = override->type->document->loading;
    const wf_type *type = override->type->column->type;
    void *current = weft_edit_temporary(&loading->edit, type, SOURCE_COPY, value);
    void *twice = weft_edit_temporary(&loading->edit, type, SOURCE_COPY, value);
    wf_json nothing;
    wf_error error;
    weft_json_open(&nothing, &loading->world->heap, span_of("{}"), NULL, 0, &error);
    override->below = NULL;
    if (current && twice && read_layer(override, value) && call_host(override, value) &&
        call_host(&(wf_saved_value){.type = override->type, .json = &nothing, .at = nothing.at}, twice)) {
        bool changed = false;
        const weft_status status = weft_value_merge(type, value, twice, current, &changed);
        if (status != WEFT_OK) {
            weft_edit_fail_value(&loading->edit, status, type);
        }
    }
}

// The callback gets the whole value as it was saved, where the files still hold the rest of it.
bool weft_document_migrate_override(wf_file_type *type, void *value, const char *at) {
    wf_loading *loading = type->document->loading;
    wf_saved_value layers[WEFT_MAX_PREFAB_DEPTH + 1] = {{type, &type->document->json, at, loading->filling, NULL}};
    if (!find_layers(layers)) {
        migrate_over_current(layers, value);
        return loading_ok(loading);
    }
    const weft_status status = weft_shape_assign(shape_of_type(type->column->type), value, SOURCE_DEFAULT, NULL);
    if (status != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, status, type->column->type);
    }
    return loading_ok(loading) && read_layers(layers, value) && call_host(layers, value);
}

// Opens a reader of its own, so that a part which is missing or does not fit is no failure of the load. `*layer`
// becomes the one that has the part.
static weft_status seek_path(const wf_saved_value **layer, const char *path, wf_json *json, wf_error *error) {
    weft_json_open(json, (*layer)->json->unescaped.heap, span_of(""), NULL, (*layer)->json->max_depth, error);
    for (;; *layer = (*layer)->below) {
        json->start = json->at = (*layer)->at;
        json->end = (*layer)->json->end;
        json->depth = 0;
        if (weft_json_follow(json, path ? path : "") || json->status != WEFT_OK) {
            return json->status;
        }
        if (!(*layer)->below) {
            return WEFT_ERROR_NOT_FOUND;
        }
    }
}

weft_status weft_migration_read(const weft_migration *migration, const char *path, weft_field_type as, void *out) {
    if (!migration || !out || as < WEFT_TYPE_BOOL || as > WEFT_TYPE_ENTITY) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_saved_value *top = migration->state_, *layer = top;
    wf_json json;
    wf_error error;
    weft_status status = seek_path(&layer, path, &json, &error);
    if (status == WEFT_OK) {
        wf_parser parser;
        weft_document_parser(layer->type->document, layer->type, &json, &parser);
        parser.saved = NULL;
        parser.tolerant = false;
        weft_parse_shape(&parser, shape_make(NULL, as, NULL, 0), out);
        status = json.status;
    }
    if (status == WEFT_OK && as == WEFT_TYPE_ENTITY && layer != top) {
        const weft_world *world = top->type->document->loading->world;
        localise_from(world, top->node, layer->node, scene_of(world)->parents->type, out);
    }
    weft_json_close(&json);
    return status;
}

weft_status weft_migration_get_text(const weft_migration *migration, const char *path, weft_buffer *text) {
    if (!migration || !text) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    wf_json json;
    wf_error error;
    wf_filling filling;
    wf_span found = {0};
    const wf_saved_value *layer = migration->state_;
    weft_status status = seek_path(&layer, path, &json, &error);
    if (status == WEFT_OK && json_peek(&json) == JSON_STRING) {
        weft_json_text(&json, &found);
    } else if (status == WEFT_OK) {
        found.text = json.at;
        found.size = weft_json_skip(&json) ? (size_t)(json.at - found.text) : 0;
    }
    status = status == WEFT_OK ? json.status : status;
    weft_filling_begin(&filling, text, json.unescaped.heap);
    if (!weft_filling_end(&filling, status == WEFT_OK && weft_bytes_append(&filling.bytes, found.text, found.size)) &&
        status == WEFT_OK) {
        status = WEFT_ERROR_OUT_OF_MEMORY;
    }
    weft_json_close(&json);
    return status;
}
