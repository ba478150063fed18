// Writing the descriptions of types.
#include "base/json.h"
#include "persist/descriptions.h"
#include "persist/saving.h"

#include <inttypes.h>

static bool is_json(wf_heap *heap, wf_span text) {
    wf_json json;
    wf_error error;
    const bool is =
        weft_json_open(&json, heap, text, NULL, 0, &error) && weft_json_skip(&json) && weft_json_finish(&json);
    weft_json_close(&json);
    return is || json.status == WEFT_ERROR_OUT_OF_MEMORY;
}

void weft_print_stored(wf_printer *printer, const wf_type *type, const void *value, const void *base) {
    if (!type->desc.size) {
        OUTPUT_LITERAL(printer->output, "{}");
    } else if (UNLIKELY(type->foreign && type_is_raw(type))) {
        // The host can write to the string like any other, and must not be able to break the file with it.
        const wf_span chars = weft_shape_text(shape_of_field(type, 0), value);
        const wf_span text = chars.size ? chars : span_of("{}");
        (is_json(type->table->heap, text) ? weft_output_bytes : weft_output_quoted)(printer->output, text.text,
                                                                                    text.size);
    } else if (LIKELY(type->desc.kind == WEFT_TYPE_STRUCT)) {
        weft_print_struct(printer, type, value, base);
    } else {
        weft_print_shape(printer, shape_of_type(type), value);
    }
}

// A type's name goes between colons if it could be taken for a scalar or an array.
static bool needs_colons(const char *name) {
    for (size_t i = 0; i < COUNT_OF(scalar_words); i++) {
        if (strcmp(name, scalar_words[i]) == 0) {
            return true;
        }
    }
    return name[0] == ':' || name[strlen(name) - 1] == ']';
}

static void print_type_name(wf_output *output, wf_shape shape) {
    const char *name = shape.type ? shape.type->desc.name : scalar_words[shape.kind];
    const char *colon = shape.type && needs_colons(name) ? ":" : "";
    weft_output_format(output, "\"%s", colon);
    weft_output_escaped(output, name, strlen(name));
    if (shape.count) {
        weft_output_format(output, "%s[%" PRIu32 "]\"", colon, shape.count);
    } else {
        weft_output_format(output, "%s\"", colon);
    }
}

// An object on one line, which is not written at all if it gets no member.
typedef struct wf_inline {
    wf_printer *printer;
    struct wf_inline *outer;
    const char *key; // In the outer one.
    bool begun;
} wf_inline;

static void inline_key(wf_inline *object, const char *key) {
    if (!object->begun && object->outer) {
        inline_key(object->outer, object->key);
    }
    weft_output_text(object->printer->output, object->begun ? ", " : "{");
    weft_print_key(object->printer, key);
    object->begun = true;
}

static void inline_end(const wf_inline *object) {
    weft_output_text(object->printer->output, object->begun ? "}" : object->outer ? "" : "{}");
}

static void print_fields(wf_inline *description, const wf_type *type, bool link) {
    wf_inline fields = {description->printer, description, "fields", false};
    const char *first = NULL;
    size_t entities = 0;
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        if (field_is_saved(field)) {
            first = field->offset ? first : field->name;
            entities += field->type == WEFT_TYPE_ENTITY && !field->count;
            inline_key(&fields, field->name);
            print_type_name(fields.printer->output, shape_of_field(type, i));
        }
    }
    inline_end(&fields);
    if (!fields.begun && type->desc.size) {
        // Unlike a tag, it can be part of another type.
        inline_key(description, "fields");
        OUTPUT_LITERAL(fields.printer->output, "{}");
    }
    // A tool may sort the keys, so their order cannot say which is the target.
    if (link && first && entities > 1) {
        inline_key(description, "first");
        weft_output_quoted(fields.printer->output, first, strlen(first));
    }
}

static void print_enumerators(wf_inline *description, const wf_type *type) {
    wf_output *output = description->printer->output;
    inline_key(description, type->desc.kind == WEFT_TYPE_ENUM ? "enum" : "flags");
    print_type_name(output, shape_of_element(type));
    wf_inline values = {description->printer, description, "values", false};
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        inline_key(&values, type->desc.enumerators[i].name);
        weft_output_format(output, "%" PRId64, type->desc.enumerators[i].value);
    }
    inline_end(&values);
}

// Whether it is other than zero or, in a field, than its own type's default. The bytes of an opaque default may not
// make a value yet, so those count as usual.
static bool is_unusual(wf_shape shape, const char *value, bool field) {
    static const wf_proxy zeros;
    if (shape_is_chars(shape) || (shape.type && shape.type->has_accessors)) {
        return !shape.type && *value;
    }
    const void *usual = field && shape.type ? shape.type->desc.default_value : zeros.bytes;
    for (size_t i = 0; i < MAX(shape.count, 1); i++) {
        if (weft_shape_differs(shape.count ? shape_of_item(shape) : shape, value + i * shape.size, usual)) {
            return true;
        }
    }
    return false;
}

static void print_default(wf_inline *description, const wf_type *type) {
    const char *value = type->desc.default_value;
    if (type->desc.kind != WEFT_TYPE_STRUCT && is_unusual(shape_of_type(type), value, false)) {
        inline_key(description, "default");
        weft_print_shape(description->printer, shape_of_type(type), value);
    }
    wf_inline fields = {description->printer, description, "default", false};
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        if (field_is_saved(field) && is_unusual(shape_of_field(type, i), value + field->offset, true)) {
            inline_key(&fields, field->name);
            weft_print_shape(fields.printer, shape_of_field(type, i), value + field->offset);
        }
    }
    inline_end(&fields);
}

static void print_required(wf_inline *description, const wf_type *type) {
    wf_output *output = description->printer->output;
    bool begun = false;
    for (size_t i = 0; i < type->desc.required_count; i++) {
        const wf_type *required = weft_types_find(type->table, type->desc.required[i]);
        if (required && !required->desc.transient) {
            if (!begun) {
                inline_key(description, "requires");
            }
            weft_output_text(output, begun ? ", " : "[");
            weft_output_quoted(output, required->desc.name, strlen(required->desc.name));
            begun = true;
        }
    }
    weft_output_text(output, begun ? "]" : "");
}

static bool is_link(const wf_saving *saving, const wf_type *type) {
    bool is = type->desc.relation;
    for (uint32_t i = 0; type->has_entities && i < saving->type_count; i++) {
        is |= saving->types[i]->desc.relation && saving->types[i]->element == type;
    }
    return is;
}

static void print_description(const wf_saving *saving, wf_printer *printer, const wf_type *type) {
    const weft_field_type kind = type->desc.kind;
    wf_inline description = {.printer = printer};
    if (kind == WEFT_TYPE_STRUCT) {
        print_fields(&description, type, is_link(saving, type));
    } else if (kind_is_enum(kind)) {
        print_enumerators(&description, type);
    } else {
        inline_key(&description, kind == WEFT_TYPE_VECTOR || kind == WEFT_TYPE_OPAQUE_SEQUENCE ? "vector" : "as");
        print_type_name(printer->output,
                        kind_has_element(kind) ? shape_of_element(type) : shape_make(NULL, WEFT_TYPE_STRING, NULL, 0));
    }
    print_default(&description, type);
    if (type->desc.relation) {
        inline_key(&description, "relation");
        weft_output_text(printer->output,
                         type->desc.relation == WEFT_DROP_LINK ? "\"drop_link\"" : "\"destroy_source\"");
    }
    print_required(&description, type);
    inline_end(&description);
}

static bool is_part_of_another(const wf_saving *saving, const wf_type *part) {
    for (uint32_t i = 0; i < saving->type_count; i++) {
        const wf_type *type = saving->types[i];
        bool is = type->element == part;
        for (size_t k = 0; k < type->desc.field_count; k++) {
            is |= type->nested[k] == part;
        }
        for (uint32_t k = 0; k < type->required_count; k++) {
            is |= type->required[k] == part;
        }
        if (is) {
            return true;
        }
    }
    return false;
}

void weft_saving_print_types(const wf_saving *saving, wf_output *output, bool indented) {
    wf_printer printer = {.output = output, .level = 1};
    size_t lines = 0, count = 0;
    OUTPUT_LITERAL(output, "{");
    for (uint32_t i = 0; i < saving->type_count; i++) {
        const wf_type *type = saving->types[i];
        if (indented && (type_is_raw(type) || (type_is_wefts(type) && !is_part_of_another(saving, type)))) {
            continue;
        }
        if (indented) {
            print_next_line(&printer, &lines);
        } else if (count++) {
            OUTPUT_LITERAL(output, ", ");
        }
        weft_print_key(&printer, type->desc.name);
        print_description(saving, &printer, type);
    }
    print_close(&printer, lines, '}');
}
