// A JSON Schema for scenes and values. It allows the forms that Weft writes and the commonest that people type.
#include "base/json.h"
#include "base/sort.h"
#include "persist/descriptions.h"
#include "persist/saving.h"
#include "persist/streams.h"

#include <float.h>
#include <inttypes.h>

typedef struct wf_schema {
    weft_world *world;
    const wf_type *only; // NULL for a scene.
    const wf_type **types;
    wf_printer printer;
    wf_output *output;
} wf_schema;

// The text has ' for each ", which keeps it readable.
static void put_schema_text(const wf_schema *schema, const char *text) {
    for (; *text; text++) {
        output_short(schema->output, *text == '\'' ? "\"" : text, 1);
    }
}

static void put_quoted(const wf_schema *schema, const char *text) {
    weft_output_quoted(schema->output, text, strlen(text));
}

// A name in a JSON pointer, which is itself in a URI.
static void put_pointer(const wf_schema *schema, const char *name) {
    put_schema_text(schema, "{'$ref': '#/definitions/type.");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        const bool plain = json_is_letter(*at) || (*at >= '0' && *at <= '9') || *at == '.' || *at == '-';
        if (*at == '~' || *at == '/') {
            weft_output_text(schema->output, *at == '~' ? "~0" : "~1");
        } else {
            weft_output_format(schema->output, plain ? "%c" : "%%%02X", *at);
        }
    }
    put_schema_text(schema, "'}");
}

static void put_bound(const wf_schema *schema, const char *key, double bound) {
    if (bound >= -DBL_MAX && bound <= DBL_MAX) {
        weft_output_format(schema->output, ", \"%s\": ", key);
        output_advance(schema->output, weft_print_f64(output_room(schema->output, NUMBER_TEXT_BYTES), bound));
    }
}

// As the field would print it, so that a float at the end of its range passes.
static double printed_bound(double bound, weft_field_type kind) {
    char text[NUMBER_TEXT_BYTES];
    wf_decimal decimal;
    if (kind == WEFT_TYPE_F32 && bound >= -FLT_MAX && bound <= FLT_MAX &&
        weft_decimal_scan(&decimal, text, weft_print_f32(text, (float)bound))) {
        weft_decimal_to_f64(&decimal, &bound);
    }
    return bound;
}

static void put_number_schema(const wf_schema *schema, wf_shape shape, const weft_attributes *range) {
    const bool real = shape.kind >= WEFT_TYPE_F32,
               is_signed = shape.kind >= WEFT_TYPE_I8 && shape.kind <= WEFT_TYPE_I64;
    put_schema_text(schema, real ? "{'type': ['number', 'string'], 'pattern': '^(NaN|-?Infinity)$'"
                            : shape.kind == WEFT_TYPE_CHAR
                                ? "{'type': ['integer', 'string'], 'minLength': 1, 'maxLength': 1"
                                : "{'type': 'integer'");
    if (range) {
        put_bound(schema, "minimum", printed_bound(range->min, shape.kind));
        put_bound(schema, "maximum", printed_bound(range->max, shape.kind));
    } else if (!real) {
        const uint64_t most = UINT64_MAX >> (64 - 8 * shape.size + is_signed);
        weft_output_format(schema->output, ", \"minimum\": %s%" PRIu64 ", \"maximum\": %" PRIu64, is_signed ? "-" : "",
                           is_signed ? most + 1 : 0, most);
    }
    put_schema_text(schema, "}");
}

static void put_shape(const wf_schema *schema, wf_shape shape, const weft_attributes *range) {
    if (shape_is_chars(shape)) {
        weft_output_format(schema->output, "{\"type\": \"string\", \"maxLength\": %" PRIu32 "}", shape.count - 1);
    } else if (shape.count) {
        weft_output_format(schema->output,
                           "{\"type\": [\"array\", \"object\"], \"maxItems\": %" PRIu32 ", \"items\": ", shape.count);
        put_shape(schema, shape_of_item(shape), range);
        put_schema_text(schema, ", 'propertyNames': {'pattern': '^[0-9]+$'}}");
    } else if (shape.type) {
        put_pointer(schema, shape.type->desc.name);
    } else if (shape.kind == WEFT_TYPE_BOOL || shape.kind >= WEFT_TYPE_ENTITY) {
        put_schema_text(schema, shape.kind == WEFT_TYPE_BOOL     ? "{'type': 'boolean'}"
                                : shape.kind == WEFT_TYPE_ENTITY ? "{'$ref': '#/definitions/reference'}"
                                                                 : "{'type': 'string'}");
    } else {
        put_number_schema(schema, shape, range);
    }
}

// Members of an object that has more after them.
static void put_help(const wf_schema *schema, const weft_attributes *attributes) {
    if (attributes && (attributes->description || attributes->unit)) {
        const char *description = attributes->description ? attributes->description : "";
        put_schema_text(schema, "'description': '");
        weft_output_escaped(schema->output, description, strlen(description));
        if (attributes->unit) {
            put_schema_text(schema, *description ? " (" : "(");
            weft_output_escaped(schema->output, attributes->unit, strlen(attributes->unit));
            put_schema_text(schema, ")");
        }
        put_schema_text(schema, "', ");
    }
    put_schema_text(schema, attributes && attributes->read_only ? "'readOnly': true, " : "");
}

static void put_field(wf_schema *schema, const wf_type *type, size_t index) {
    const weft_field_desc *field = &type->desc.fields[index];
    const wf_shape shape = shape_of_field(type, index);
    weft_print_key(&schema->printer, field->name);
    put_schema_text(schema, "{");
    put_help(schema, field->attributes);
    if (!shape.type || !shape.type->has_accessors) {
        put_schema_text(schema, "'default': ");
        weft_print_shape(&schema->printer, shape, (const char *)type->desc.default_value + field->offset);
        put_schema_text(schema, ", ");
    }
    put_schema_text(schema, "'allOf': [");
    put_shape(schema, shape,
              has_range(field->attributes)       ? field->attributes
              : has_range(type->desc.attributes) ? type->desc.attributes
                                                 : NULL);
    put_schema_text(schema, "]}");
}

static void put_fields(wf_schema *schema, const wf_type *type) {
    size_t count = 0;
    put_schema_text(schema, type->desc.field_count ? "'type': ['object', 'array'], " : "'type': 'object', ");
    put_schema_text(schema, "'additionalProperties': false, 'properties': {");
    if (type == schema->only) {
        print_next_line(&schema->printer, &count);
        put_schema_text(schema, "'$schema': {'type': 'string'}");
    }
    for (size_t i = 0; i < type->desc.field_count; i++) {
        if (field_is_saved(&type->desc.fields[i])) {
            print_next_line(&schema->printer, &count);
            put_field(schema, type, i);
        }
    }
    print_close(&schema->printer, count, '}');
}

static void put_enumerators(const wf_schema *schema, const wf_type *type) {
    const bool flags = type->desc.kind == WEFT_TYPE_FLAGS;
    put_schema_text(schema, flags ? "'type': 'array', 'items': {'anyOf': [" : "'anyOf': [");
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        put_schema_text(schema, "{");
        put_help(schema, type->desc.enumerators[i].attributes);
        put_schema_text(schema, "'const': ");
        put_quoted(schema, type->desc.enumerators[i].name);
        put_schema_text(schema, "}, ");
    }
    put_schema_text(schema, flags ? "{'type': 'integer'}]}" : "{'type': 'integer'}]");
}

static void put_definition(wf_schema *schema, const wf_type *type) {
    const weft_field_type kind = type->desc.kind;
    put_schema_text(schema, "'type.");
    weft_output_escaped(schema->output, type->desc.name, strlen(type->desc.name));
    put_schema_text(schema, "': {");
    put_help(schema, type->desc.attributes);
    if (type_is_raw(type)) {
        put_schema_text(schema, "'description': 'Not known to the program'");
    } else if (kind == WEFT_TYPE_STRUCT) {
        put_fields(schema, type);
    } else if (kind_is_enum(kind)) {
        put_enumerators(schema, type);
    } else if (kind == WEFT_TYPE_OPAQUE_TEXT) {
        put_schema_text(schema, "'type': 'string'");
    } else {
        put_schema_text(schema, kind == WEFT_TYPE_OPAQUE_PROXY ? "'allOf': [" : "'type': 'array', 'items': ");
        put_shape(schema, shape_of_element(type), has_range(type->desc.attributes) ? type->desc.attributes : NULL);
        put_schema_text(schema, kind == WEFT_TYPE_OPAQUE_PROXY ? "]" : "");
    }
    put_schema_text(schema, "}");
}

static bool is_component(const wf_schema *schema, const wf_type *type) {
    const wf_role role = schema->world->store.columns[type->index]->role;
    return !type->desc.transient && (role == ROLE_NONE || role == ROLE_RELATION);
}

static void put_components(wf_schema *schema) {
    size_t count = 0;
    put_schema_text(schema, "'components': {'type': 'object', 'additionalProperties': false, 'properties': {");
    for (uint32_t i = 0; i < schema->world->types.count; i++) {
        if (is_component(schema, schema->types[i])) {
            print_next_line(&schema->printer, &count);
            weft_print_key(&schema->printer, schema->types[i]->desc.name);
            put_pointer(schema, schema->types[i]->desc.name);
        }
    }
    print_close(&schema->printer, count, '}');
    put_schema_text(schema, "},\n    'names': {'type': 'array', 'items': {'enum': [");
    for (uint32_t i = 0, listed = 0; i < schema->world->types.count; i++) {
        if (is_component(schema, schema->types[i])) {
            put_schema_text(schema, listed++ ? ", " : "");
            put_quoted(schema, schema->types[i]->desc.name);
        }
    }
    put_schema_text(schema, "]}},\n    ");
}

#define REF(name) "{'$ref': '#/definitions/" name "'}"

// clang-format off
static const char scene_schema[] =
    "  'type': 'object', 'additionalProperties': false, 'properties': {\n"
    "    '$schema': {'type': 'string'},\n"
    "    'weft': {'const': 1},\n"
    "    'version': {'type': 'integer', 'minimum': 0},\n"
    "    'types': {'type': 'object', 'additionalProperties': {'type': 'object'}},\n"
    "    'clock': {'type': 'object', 'additionalProperties': {'type': 'number', 'minimum': 0}},\n"
    "    'systems': {'type': 'object', 'additionalProperties': "
            "{'enum': ['enabled', 'disabled', 'removed', 'removed_disabled']}},\n"
    "    'singletons': " REF("components") ",\n"
    "    'imports': {'type': 'array', 'items': " REF("import") "},\n"
    "    'entities': " REF("entities") "\n"
    "  },\n";

static const char entity_schema[] =
    "'import': {'type': 'object', 'additionalProperties': false, 'properties': {\n"
    "      'id': " REF("reference") ", 'parent': " REF("reference") ", 'key': " REF("reference") ",\n"
    "      'file': {'type': 'string'}, 'name': {'type': 'string'}\n"
    "    }},\n"
    "    'entities': {'type': 'array', 'items': {'type': 'object', 'additionalProperties': false, 'properties': {\n"
    "      'id': " REF("reference") ", 'parent': " REF("reference") ", 'key': " REF("reference") ",\n"
    "      'name': {'type': 'string'}, 'prefab': {'type': 'boolean'}, 'enabled': {'type': 'boolean'},\n"
    "      'instance_of': " REF("reference") ", 'instance_root': " REF("reference") ",\n"
    "      'components': " REF("components") ", 'overrides': " REF("components") ",\n"
    "      'without': " REF("names") ", 'shared': " REF("names") ", 'owned': " REF("names") ",\n"
    "      'without_nodes': {'type': 'array', 'items': " REF("reference") "},\n"
    "      'children': " REF("entities") "\n"
    "    }}},\n    ";
// clang-format on

static weft_status write_schema(wf_output *output, void *context) {
    wf_schema *schema = context;
    schema->output = output;
    schema->printer = (wf_printer){.output = output, .level = 2};
    put_schema_text(schema, "{\n  '$schema': 'http://json-schema.org/draft-07/schema#',\n");
    if (schema->only) {
        put_schema_text(schema, "  'allOf': [");
        put_pointer(schema, schema->only->desc.name);
    }
    put_schema_text(schema, schema->only ? "],\n" : scene_schema);
    put_schema_text(schema, "  'definitions': {\n    ");
    if (!schema->only) {
        put_schema_text(schema, entity_schema);
        put_components(schema);
    }
    for (uint32_t i = 0; i < schema->world->types.count; i++) {
        if (!column_is_hidden(schema->world->store.columns[schema->types[i]->index])) {
            put_definition(schema, schema->types[i]);
            weft_print_break(&schema->printer, true);
        }
    }
    put_schema_text(schema, "'reference': {'description': 'An id such as #256, a label, a name or a path', 'type': "
                            "['string', 'integer', 'null']}\n  }\n}\n");
    return WEFT_OK;
}

weft_status weft_save_schema(weft_world *world, weft_component component, weft_destination to) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    const wf_column *column = component.id ? check_component(world, component, NULL) : NULL;
    if (component.id && !column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    const uint32_t count = world->types.count;
    wf_schema schema = {
        .world = world, .only = column ? column->type : NULL, .types = HEAP_NEW(&world->heap, const wf_type *, count)};
    if (!schema.types) {
        destination_clear(&to);
        return FAIL_MEMORY(world, __func__);
    }
    memcpy(schema.types, world->types.all, count * sizeof *schema.types);
    weft_sort(schema.types, count, sizeof *schema.types, type_name_is_lower);
    wf_error error;
    status = weft_destination_fill(world, &to, write_schema, &schema, &error, __func__);
    HEAP_DELETE(&world->heap, const wf_type *, schema.types, count);
    return status == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}
