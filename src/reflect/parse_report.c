// What the parser says about a text that does not fit its type, and whether that is an error.
#include "reflect/parse.h"

wf_trail weft_parser_trail(const wf_parser *parser, bool indexes) {
    wf_trail trail = {""};
    weft_text_append(trail.text, sizeof trail.text, "%s", parser->subject);
    for (uint32_t i = 0; i < parser->depth; i++) {
        if (parser->steps[i].field) {
            weft_text_append(trail.text, sizeof trail.text, ".%s", parser->steps[i].field->name);
        } else if (indexes) {
            weft_text_append(trail.text, sizeof trail.text, "[%zu]", parser->steps[i].index);
        } else {
            weft_text_append(trail.text, sizeof trail.text, "[]");
        }
    }
    return trail;
}

static wf_shape saved_step(wf_shape shape, const weft_field_desc *field) {
    const weft_category category = weft_shape_category(shape);
    if (!field) {
        return category == WEFT_CATEGORY_SEQUENCE ? shape_of_item(shape) : (wf_shape){0};
    }
    for (size_t i = 0; category == WEFT_CATEGORY_STRUCT && i < shape.type->desc.field_count; i++) {
        const char *name = shape.type->desc.fields[i].name;
        if (weft_is_named(field->name, field->attributes, name, strlen(name))) {
            return shape_of_field(shape.type, i);
        }
    }
    return (wf_shape){0};
}

wf_shape weft_parser_saved(const wf_parser *parser) {
    wf_shape shape = parser->saved ? shape_under_proxies(shape_of_type(parser->saved)) : (wf_shape){0};
    for (uint32_t i = 0; shape.kind && i < parser->depth; i++) {
        shape = shape_under_proxies(saved_step(shape, parser->steps[i].field));
    }
    return shape;
}

bool weft_parser_note(wf_parser *parser, const char *at, bool dropped, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(message, sizeof message, format, arguments);
    va_end(arguments);
    return !parser->note || parser->note(parser, at, dropped, message);
}

static bool has_changed(const wf_parser *parser, wf_shape shape) {
    const wf_shape saved = weft_parser_saved(parser);
    if (!saved.kind || weft_shape_category(saved) != weft_shape_category(shape)) {
        return saved.kind;
    }
    return saved.count != shape.count || (shape.kind < WEFT_TYPE_ENTITY && saved.kind != shape.kind) ||
           (kind_is_enum(shape.kind) && saved.size != shape.size);
}

bool weft_parser_misfit(wf_parser *parser, wf_shape shape, const char *at, weft_status status, const char *wanted) {
    wf_json *json = parser->json;
    if (json->status != WEFT_OK) {
        return false;
    }
    if (parser->tolerant || has_changed(parser, shape)) {
        json_seek(json, at);
        return weft_json_skip(json) && weft_parser_note(parser, at, true, "%s now takes %s, so its value was dropped",
                                                        weft_parser_trail(parser, false).text, wanted);
    }
    weft_json_expected(json, at, weft_parser_trail(parser, true).text, wanted);
    if (json->status == WEFT_ERROR_TYPE_MISMATCH) {
        json->status = json->error->status = status;
    }
    return false;
}

static void append_names(char *text, size_t size, const weft_component_desc *desc) {
    const size_t count = desc->field_count + desc->enumerator_count;
    for (size_t i = 0; i < MIN(count, 12); i++) {
        weft_text_append(text, size, "%s%s%s", i ? ", " : " (it has ",
                         desc->field_count ? desc->fields[i].name : desc->enumerators[i].name,
                         i + 1 == count ? ")"
                         : i == 11      ? "...)"
                                        : "");
    }
}

bool weft_parser_stranger(wf_parser *parser, const wf_type *type, const wf_spelling *spelling, const char *at) {
    wf_json *json = parser->json;
    const wf_span name = spelling->wanted;
    if (spelling->rival) {
        return weft_json_fail(json, at, WEFT_ERROR_NOT_FOUND, "%s: " AMBIGUOUS_FORMAT,
                              weft_parser_trail(parser, true).text, AMBIGUOUS_SHOWN(*spelling));
    }
    const bool is_field = !kind_is_enum(type->desc.kind);
    const char *what = is_field ? "field" : "value";
    const wf_shape saved = weft_parser_saved(parser);
    const bool explained = saved.type && weft_spell_part(saved.type, name).likeness;
    if (explained || parser->tolerant || (!is_field && has_changed(parser, shape_of_type(type)))) {
        return weft_parser_note(parser, at, true, "%s no longer has the %s \"%.*s\", so it was dropped",
                                weft_parser_trail(parser, false).text, what, SPAN_SHOWN(name));
    }
    const wf_nearest nearest = weft_suggest_part(type, name);
    if (parser->strangers == STRANGERS_DROP ||
        (parser->strangers == STRANGERS_FAIL_IF_NEAR && is_field && !nearest.name)) {
        return weft_parser_note(parser, at, true, "%s has no %s \"%.*s\", so it was dropped" NEAREST_FORMAT,
                                weft_parser_trail(parser, false).text, what, SPAN_SHOWN(name), NEAREST_SHOWN(nearest));
    }
    char names[200] = "";
    if (!nearest.name) {
        append_names(names, sizeof names, &type->desc);
    }
    return weft_json_fail(json, at, WEFT_ERROR_NOT_FOUND, "%s has no %s \"%.*s\"%s" NEAREST_FORMAT,
                          weft_parser_trail(parser, true).text, what, SPAN_SHOWN(name), names, NEAREST_SHOWN(nearest));
}

bool weft_parser_check(wf_parser *parser, const char *at, weft_status status) {
    if (status != WEFT_OK) {
        return weft_json_fail(parser->json, at, status, "cannot write %s: %s", weft_parser_trail(parser, true).text,
                              weft_status_text(status));
    }
    return !parser->memory_limit || parser->json->unescaped.heap->bytes <= parser->memory_limit ||
           weft_json_fail(parser->json, at, WEFT_ERROR_LIMIT,
                          "%s needs more memory than the file's size explains (raise max_memory)",
                          weft_parser_trail(parser, true).text);
}
