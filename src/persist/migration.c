// The host's callback for values that need more than converting by name, and its view of what was saved.
#include "persist/json_load.h"
#include "world/host_buffer.h"

typedef struct wf_saved_value {
    wf_file_type *type;
    wf_json *json;
    const char *at;
} wf_saved_value;

bool weft_document_migrate(wf_file_type *type, void *value, wf_json *json, const char *at) {
    wf_document *document = type->document;
    const weft_load_desc *desc = document->loading->desc;
    wf_saved_value saved = {type, json, at};
    const weft_migration migration = {
        .component = type->column->handle, .value = value, .version = document->version, .state_ = &saved};
    if (type->migrates && loading_ok(document->loading) && !desc->migrate(&migration, desc->context)) {
        weft_document_fail(document, json == &document->json ? at : NULL, WEFT_ERROR_HOOK_FAILED,
                           "the migration of %s failed", type->name);
    }
    return loading_ok(document->loading);
}

// A reader of its own, so that a part which is missing or does not fit is no failure of the load.
static weft_status seek_path(const weft_migration *migration, const char *path, wf_json *json, wf_error *error) {
    const wf_saved_value *saved = migration->state_;
    weft_json_open(json, saved->json->unescaped.heap, span_of(""), NULL, saved->json->max_depth, error);
    json->start = json->at = saved->at;
    json->end = saved->json->end;
    return weft_json_follow(json, path ? path : "") ? WEFT_OK
           : json->status == WEFT_OK                ? WEFT_ERROR_NOT_FOUND
                                                    : json->status;
}

weft_status weft_migration_read(const weft_migration *migration, const char *path, weft_field_type as, void *out) {
    if (!migration || !out || as < WEFT_TYPE_BOOL || as > WEFT_TYPE_ENTITY) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    wf_file_type *type = ((const wf_saved_value *)migration->state_)->type;
    wf_json json;
    wf_error error;
    weft_status status = seek_path(migration, path, &json, &error);
    if (status == WEFT_OK) {
        wf_parser parser;
        weft_document_parser(type->document, type, &json, &parser);
        parser.saved = NULL;
        parser.tolerant = false;
        weft_parse_shape(&parser, shape_make(NULL, as, NULL, 0), out);
        status = json.status;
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
    weft_status status = seek_path(migration, path, &json, &error);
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
