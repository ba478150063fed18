// The parser's walk through structs, sequences and proxies.
#include "reflect/parse.h"

#include "base/bits.h"

static NOINLINE bool parse_in_range(wf_parser *parser, wf_shape shape, void *value, const weft_field_desc *field,
                                    bool (*parse)(wf_parser *, wf_shape, void *)) {
    const weft_attributes *range = parser->range;
    const bool range_is_fields = parser->range_is_fields;
    if (field) {
        parser->range_is_fields = has_range(field->attributes);
        parser->range = parser->range_is_fields ? field->attributes : range;
    } else if (!range_is_fields && shape.type && has_range(shape.type->desc.attributes)) {
        parser->range = shape.type->desc.attributes;
    }
    const bool parsed = parse(parser, shape, value);
    parser->range = range;
    parser->range_is_fields = range_is_fields;
    return parsed;
}

static inline bool parse_field(wf_parser *parser, const wf_type *type, size_t index, char *value) {
    const weft_field_desc *field = &type->desc.fields[index];
    if (field->type < WEFT_TYPE_ENTITY && !field->count && !(parser->checks_ranges | parser->retyped) &&
        weft_parse_plain_numbers(parser->json, shape_of_field(type, index), value + field->offset, 1)) {
        return true;
    }
    parser->steps[parser->depth++].field = field;
    const wf_shape shape = shape_of_field(type, index);
    value += field->offset;
    const bool parsed = parser->checks_ranges ? parse_in_range(parser, shape, value, field, weft_parse_shape)
                        : shape.kind < WEFT_TYPE_STRUCT && !shape.count ? weft_parse_leaf(parser, shape, value)
                                                                        : weft_parse_shape(parser, shape, value);
    parser->depth--;
    return parsed;
}

// SIZE_MAX if the member has been dropped, or on failure.
static NOINLINE size_t find_field(wf_parser *parser, const wf_type *type, const wf_json_list *members) {
    const wf_spelling spelling = weft_spell_part(type, members->key);
    if (!spelling.likeness || spelling.rival) {
        if (span_is(members->key, "$schema") || weft_parser_stranger(parser, type, &spelling, members->key_at)) {
            weft_json_skip(parser->json);
        }
        return SIZE_MAX;
    }
    // A field that the file describes was reported when the descriptions were compared.
    const wf_type *saved = spelling.likeness == LIKE_A_FORMER_NAME ? weft_parser_saved(parser).type : NULL;
    if (spelling.likeness == LIKE_A_FORMER_NAME && !(saved && weft_spell_part(saved, members->key).likeness) &&
        !weft_parser_note(parser, members->key_at, false, "%s.%.*s is now called %s",
                          weft_parser_trail(parser, false).text, SPAN_SHOWN(members->key), spelling.name)) {
        return SIZE_MAX;
    }
    return spelling.index;
}

static bool parse_members(wf_parser *parser, const wf_type *type, char *value) {
    wf_json *json = parser->json;
    const size_t count = type->desc.field_count;
    uint64_t seen[WEFT_MAX_FIELDS / 64 + 1];
    seen[0] = 0;
    if (UNLIKELY(count >= 64)) {
        memset(seen, 0, sizeof seen);
    }
    size_t next = 0;
    for (wf_json_list members = json_enter(json);;) {
        size_t index = next;
        if (next == count || !json_take_member(json, &members, type->desc.fields[next].name)) {
            if (!weft_json_member(json, &members)) {
                break;
            }
            index = next < count && span_is(members.key, type->desc.fields[next].name)
                        ? next
                        : find_field(parser, type, &members);
        }
        if (index == SIZE_MAX) {
            continue;
        }
        if (UNLIKELY(bits_has(seen, (uint32_t)index))) {
            return weft_json_fail(json, members.key_at, WEFT_ERROR_SYNTAX, "%s.%s is given twice (keep one)",
                                  weft_parser_trail(parser, true).text, type->desc.fields[index].name);
        }
        bits_set(seen, index);
        next = index + 1;
        parse_field(parser, type, index, value);
    }
    return json->status == WEFT_OK;
}

static bool parse_struct(wf_parser *parser, wf_shape shape, char *value) {
    wf_json *json = parser->json;
    ASSUME(shape.type);
    const size_t count = shape.type->desc.field_count;
    const wf_json_kind kind = json_peek(json);
    if (LIKELY(kind == JSON_OBJECT)) {
        return parse_members(parser, shape.type, value);
    }
    if (!count && (weft_json_take_word(json, "true") || weft_json_take_word(json, "null"))) {
        return true;
    }
    if (kind != JSON_ARRAY || !count) {
        return weft_parser_misfit(parser, shape, json->at, WEFT_ERROR_TYPE_MISMATCH,
                                  count ? "an object of its fields" : "{}");
    }
    for (wf_json_list items = json_enter(json); weft_json_item(json, &items);) {
        if (items.count <= count) {
            parse_field(parser, shape.type, items.count - 1, value);
        } else {
            weft_parser_misfit(parser, shape, json->at, WEFT_ERROR_OUT_OF_RANGE, "no more items than it has fields");
        }
    }
    return json->status == WEFT_OK;
}

static inline bool parse_item(wf_parser *parser, wf_shape item, size_t index, void *value) {
    parser->steps[parser->depth].field = NULL;
    parser->steps[parser->depth++].index = index;
    const bool parsed = item.type ? weft_parse_shape(parser, item, value) : weft_parse_leaf(parser, item, value);
    parser->depth--;
    return parsed;
}

static COLD bool too_many_items(wf_parser *parser, wf_shape shape) {
    char wanted[48] = "";
    weft_text_append(wanted, sizeof wanted, "at most %u items", (unsigned)shape.count);
    json_peek(parser->json);
    return weft_parser_misfit(parser, shape, parser->json->at, WEFT_ERROR_OUT_OF_RANGE, wanted);
}

// {"2": 5} gives some elements of a fixed array.
static bool parse_chosen_items(wf_parser *parser, wf_shape shape, char *value) {
    wf_json *json = parser->json;
    for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
        wf_decimal index;
        if (!decimal_scan_all(&index, members.key) || index.exponent || index.negative) {
            json->depth--;
            return weft_parser_misfit(parser, shape, members.start, WEFT_ERROR_TYPE_MISMATCH, "a list");
        }
        if (index.digits >= shape.count) {
            too_many_items(parser, shape);
        } else {
            parse_item(parser, shape_of_item(shape), (size_t)index.digits, value + index.digits * shape.size);
        }
    }
    return json->status == WEFT_OK;
}

static bool parse_array(wf_parser *parser, wf_shape shape, char *value) {
    wf_json *json = parser->json;
    const wf_json_kind kind = json_peek(json);
    if (UNLIKELY(kind != JSON_ARRAY)) {
        return kind == JSON_OBJECT ? parse_chosen_items(parser, shape, value)
                                   : weft_parser_misfit(parser, shape, json->at, WEFT_ERROR_TYPE_MISMATCH, "a list");
    }
    const wf_shape item = shape_of_item(shape);
    wf_json_list items = json_enter(json);
    if (item.kind < WEFT_TYPE_ENTITY && !parser->range && !parser->retyped) {
        items.count = weft_parse_plain_numbers(json, item, value, shape.count);
    }
    while (weft_json_item(json, &items)) {
        if (LIKELY(items.count <= shape.count)) {
            parse_item(parser, item, items.count - 1, value + (items.count - 1) * item.size);
        } else {
            too_many_items(parser, shape);
        }
    }
    return json->status == WEFT_OK;
}

static bool parse_vector(wf_parser *parser, wf_shape shape, void *value) {
    wf_json *json = parser->json;
    const wf_json_kind kind = json_peek(json);
    const char *at = json->at;
    if (kind != JSON_ARRAY) {
        return weft_json_take_word(json, "null")
                   ? weft_parser_check(parser, at, weft_shape_resize(shape, value, 0))
                   : weft_parser_misfit(parser, shape, at, WEFT_ERROR_TYPE_MISMATCH, "a list");
    }
    if (!weft_parser_check(parser, at,
                           parser->editing ? weft_shape_own(shape, value) : weft_shape_resize(shape, value, 0))) {
        return false;
    }
    const size_t kept = weft_shape_count(shape, value);
    wf_json_list items = json_enter(json);
    while (weft_json_item(json, &items) &&
           (items.count <= kept || weft_parser_check(parser, json->at, weft_shape_resize(shape, value, items.count)))) {
        parse_item(parser, shape_of_item(shape), items.count - 1, weft_shape_item(shape, value, items.count - 1));
    }
    return json->status == WEFT_OK &&
           (items.count >= kept || weft_parser_check(parser, at, weft_shape_resize(shape, value, items.count)));
}

static NOINLINE bool parse_proxy(wf_parser *parser, wf_shape shape, void *value,
                                 bool (*parse)(wf_parser *, wf_shape, void *)) {
    const char *at = parser->json->at;
    wf_proxy proxy;
    if (!weft_parser_check(parser, at, weft_proxy_open(shape, value, &proxy))) {
        return false;
    }
    parse(parser, shape_of_element(shape.type), proxy.bytes);
    return weft_parser_check(parser, at, weft_proxy_close(shape, value, &proxy, parser->json->status));
}

static bool parse_any(wf_parser *parser, wf_shape shape, void *value) {
    if (shape.count) {
        return shape_is_chars(shape) ? weft_parse_leaf(parser, shape, value) : parse_array(parser, shape, value);
    }
    switch (shape.kind) {
    case WEFT_TYPE_STRUCT:
        return parse_struct(parser, shape, value);
    case WEFT_TYPE_VECTOR:
    case WEFT_TYPE_OPAQUE_SEQUENCE:
        return parse_vector(parser, shape, value);
    case WEFT_TYPE_OPAQUE_PROXY:
        return parse_proxy(parser, shape, value, weft_parse_shape);
    default:
        return weft_parse_leaf(parser, shape, value);
    }
}

bool weft_parse_shape(wf_parser *parser, wf_shape shape, void *value) {
    return parser->checks_ranges && shape.type ? parse_in_range(parser, shape, value, NULL, parse_any)
                                               : parse_any(parser, shape, value);
}

static bool is_one_string(wf_json *json) {
    wf_json trial = *json;
    wf_error ignored;
    wf_span text;
    trial.error = &ignored;
    const bool is = json->at < json->end && *json->at == '"' && weft_json_text(&trial, &text) && trial.at == trial.end;
    json->unescaped = trial.unescaped;
    return is || trial.status == WEFT_ERROR_OUT_OF_MEMORY;
}

static bool parse_bare(wf_parser *parser, wf_shape shape, void *value) {
    wf_json *json = parser->json;
    if (shape_is_proxy(shape)) {
        return parse_proxy(parser, shape, value, weft_parse_bare);
    }
    const weft_category category = weft_shape_category(shape);
    bool bare = category == WEFT_CATEGORY_TEXT && !is_one_string(json);
    if (category == WEFT_CATEGORY_ENUM || category == WEFT_CATEGORY_FLAGS || category == WEFT_CATEGORY_ENTITY) {
        bare = json_peek(json) != JSON_STRING && json_peek(json) != JSON_ARRAY && !weft_json_take_word(json, "null");
        json_seek(json, json->start);
    }
    const wf_span text = {json->start, (size_t)(json->end - json->start)};
    if (bare && kind_is_enum(shape.kind)) {
        const int64_t before = weft_enum_load(shape.type, value);
        return weft_parse_spelled(parser, shape, value, text, json->start) &&
               weft_parser_check_named(parser, shape, value, before, json->start);
    }
    return bare ? weft_parse_spelled(parser, shape, value, text, json->start)
                : parse_any(parser, shape, value) && weft_json_finish(json);
}

bool weft_parse_bare(wf_parser *parser, wf_shape shape, void *value) {
    return parse_in_range(parser, shape, value, NULL, parse_bare);
}
