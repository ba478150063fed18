// Reading the values of a JSON file: those that fit their types, those whose types have changed, and those of no type.
#include "persist/descriptions.h"
#include "persist/json_load.h"

// Deeper than any value that Weft can have written.
#define MOST_RAW_LEVELS (2 * WEFT_MAX_NESTING + 2)

static bool is_strict_number(wf_span text) {
    const char *at = text.text + (*text.text == '-'), *end = text.text + text.size;
    const char *point = memchr(at, '.', (size_t)(end - at));
    return *at >= '0' && *at <= '9' && (*at != '0' || at + 1 == end || at + 1 == point || (at[1] | 0x20) == 'e') &&
           (!point || (point + 1 < end && point[1] >= '0' && point[1] <= '9'));
}

static void echo_number(wf_json *json, wf_output *output) {
    const char *at = json->at;
    wf_decimal number;
    uint64_t magnitude;
    double real = 0;
    if (!weft_json_number(json, &number)) {
        return;
    }
    if (is_strict_number((wf_span){at, (size_t)(json->at - at)})) {
        weft_output_bytes(output, at, (size_t)(json->at - at));
    } else if (weft_decimal_magnitude(&number, &magnitude) == DECIMAL_WHOLE) {
        weft_output_text(output, number.negative ? "-" : "");
        output_advance(output, weft_print_u64(output_room(output, NUMBER_TEXT_BYTES), magnitude));
    } else if (weft_decimal_to_f64(&number, &real)) {
        output_advance(output, weft_print_f64(output_room(output, NUMBER_TEXT_BYTES), real));
    } else {
        weft_json_fail(json, at, WEFT_ERROR_OUT_OF_RANGE, "this number is too large");
    }
}

typedef struct wf_following {
    wf_document *document;
    bool changed;
} wf_following;

// A text that is the id or label of one of the file's entities is taken for a reference. Names need no change.
static bool echo_reference(wf_following *following, wf_output *output, wf_span text) {
    wf_reference reference = {0};
    const bool is_id = weft_parse_id(text, &reference.id);
    reference.label = is_id ? (wf_span){0} : text;
    if (!weft_document_knows(following->document, &reference)) {
        return false;
    }
    const weft_entity entity = weft_document_refer(following->document, &reference);
    following->changed |= !is_id || entity.id != reference.id.id;
    weft_print_entity(&(wf_printer){.output = output}, entity);
    return true;
}

// Writes the next value as strict JSON on one line. `following` may be NULL.
static void echo_value(wf_json *json, wf_output *output, uint32_t level, wf_following *following) {
    const wf_json_kind kind = json_peek(json);
    wf_span text;
    if (level > MOST_RAW_LEVELS) {
        weft_json_fail(json, json->at, WEFT_ERROR_LIMIT, "an unknown component is nested more than %d deep",
                       MOST_RAW_LEVELS);
    } else if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
        output_short(output, json->at, 1);
        for (wf_json_list list = json_enter(json);
             kind == JSON_OBJECT ? weft_json_member(json, &list) : weft_json_item(json, &list);) {
            weft_output_text(output, list.count > 1 ? ", " : "");
            if (kind == JSON_OBJECT) {
                weft_output_quoted(output, list.key.text, list.key.size);
                OUTPUT_LITERAL(output, ": ");
            }
            echo_value(json, output, level + 1, following);
        }
        weft_output_text(output, kind == JSON_OBJECT ? "}" : "]");
    } else if (kind == JSON_NUMBER) {
        echo_number(json, output);
    } else if (kind == JSON_NOTHING) {
        weft_json_skip(json);
    } else if (weft_json_text(json, &text) && !(following && echo_reference(following, output, text))) {
        const bool literal =
            kind == JSON_WORD && (span_is(text, "true") || span_is(text, "false") || span_is(text, "null"));
        (literal ? weft_output_bytes : weft_output_quoted)(output, text.text, text.size);
    }
}

static NOINLINE void read_raw(wf_document *document, const wf_type *type, wf_json *json, void *value,
                              wf_following *following) {
    wf_bytes text = {.heap = type->table->heap};
    wf_output output = {.writer = weft_bytes_writer(&text)};
    echo_value(json, &output, 0, following);
    if (json->status == WEFT_OK && (!following || following->changed)) {
        weft_loading_check(document->loading,
                           weft_output_finish(&output) &&
                               weft_shape_set_text(shape_of_field(type, 0), value, text.data, text.size) == WEFT_OK);
    }
    weft_bytes_free(&text);
}

void weft_document_follow_raw(wf_document *document, const wf_type *type, void *value, const char *at) {
    const wf_span chars = weft_shape_text(shape_of_field(type, 0), value);
    wf_following following = {document, false};
    wf_json json;
    wf_error error;
    if (weft_json_open(&json, type->table->heap, chars, NULL, 0, &error)) {
        read_raw(document, type, &json, value, &following);
    }
    weft_loading_check(document->loading, json.status != WEFT_ERROR_OUT_OF_MEMORY);
    if (following.changed && json.status == WEFT_OK) {
        weft_document_note(
            document, at, WEFT_NOTE_CONVERTED,
            "%s has no description, so texts in it that match the id of an entity were taken for references",
            type->desc.name);
    }
    weft_json_close(&json);
}

// By way of the file's own description, as a binary file would be. False, with no failure, if the value does not follow
// that: someone may have edited it for today's type.
static NOINLINE bool read_as_saved(wf_file_type *type, wf_json *json, void *value) {
    wf_loading *loading = type->document->loading;
    const wf_shape shape = shape_of_type(type->saved);
    wf_scratch scratch;
    void *saved = scratch_take(&scratch, shape);
    if (!weft_loading_check(loading, saved && weft_shape_build(shape, saved, SOURCE_DEFAULT, NULL) == WEFT_OK)) {
        scratch_give(&scratch, shape);
        return false;
    }
    const wf_json before = *json;
    wf_parser parser;
    weft_document_parser(type->document, type, json, &parser);
    parser.saved = NULL;
    parser.strangers = STRANGERS_FAIL;
    const bool follows = weft_parse_shape(&parser, shape, saved);
    if (follows) {
        weft_document_convert(type, value, saved);
    } else if (loading_ok(loading) && json->status != WEFT_ERROR_OUT_OF_MEMORY && json->status != WEFT_ERROR_LIMIT) {
        json->status = WEFT_OK;
        json->at = before.at;
        json->depth = before.depth;
    }
    weft_shape_release(shape, saved, WEFT_NULL_ENTITY);
    scratch_give(&scratch, shape);
    return follows;
}

bool weft_json_read_component(wf_file_type *type, wf_json *json, void *value, bool overrides) {
    wf_document *document = type->document;
    const wf_type *now = type->column->type;
    const char *at = json->at;
    if (UNLIKELY(type->migrates) && overrides) {
        return weft_document_migrate_override(type, value, at);
    }
    if (UNLIKELY(now->foreign && type_is_raw(now))) {
        read_raw(document, now, json, value, NULL);
    } else if (LIKELY(!type->changed) || overrides || !type->has_plan || !read_as_saved(type, json, value)) {
        wf_parser parser;
        weft_document_parser(document, type, json, &parser);
        parser.checks_ranges = document->loading->value_only;
        parser.retyped = type->changed;
        weft_parse_shape(&parser, shape_of_type(now), value);
    }
    return loading_sync(document->loading, json) &&
           (LIKELY(!type->migrates) || weft_document_migrate(type, value, json, at));
}

bool weft_json_read_value(wf_document *document, wf_column *column, void *value) {
    wf_json *json = &document->json;
    wf_file_type *type = weft_document_open_json(document, document->bytes)
                             ? weft_document_enter_type(document, span_of(column->type->desc.name))
                             : NULL;
    if (type && weft_document_bind(type, column, NULL) && weft_json_read_component(type, json, value, false)) {
        weft_json_finish(json);
    }
    return loading_sync(document->loading, json);
}
