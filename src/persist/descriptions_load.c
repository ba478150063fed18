// Making types from a file's descriptions: in the document's own table to read by, and in the world for those that the
// program lacks.
#include "base/hash.h"
#include "persist/descriptions.h"
#include "persist/loading.h"
#include "world/migrate.h"

// Types within types, and components that require others.
#define MOST_DEFINITIONS_DEEP 64

wf_file_type *weft_document_enter_type(wf_document *document, wf_span name) {
    wf_loading *loading = document->loading;
    for (uint64_t key = weft_hash_bytes(0, name.text, name.size);; key = weft_key_mix_(key, 1)) {
        wf_file_type *type = map_find(&document->types_by_name, key);
        if (type && span_is(name, type->name)) {
            return type;
        }
        if (!type && (type = LOADING_NEW(loading, wf_file_type, 1))) {
            *type = (wf_file_type){
                .name = weft_loading_keep(loading, name).text, .document = document, .next = document->types};
            document->types = weft_loading_enter(loading, &document->types_by_name, key, type);
            return loading_ok(loading) ? type : NULL;
        }
        if (!loading_ok(loading)) {
            return NULL;
        }
    }
}

const wf_type *weft_loading_register(wf_loading *loading, const weft_component_desc *desc, bool foreign) {
    weft_world *world = loading->world;
    wf_type *type = NULL;
    // The scene's types come first, so that a failed load can take back all of these.
    if (weft_loading_open_scene(loading)) {
        loading->edit.status = weft_type_enter(world, desc, &type, &loading->edit.error);
    }
    if (!loading_ok(loading) || !type) {
        return NULL;
    }
    type->foreign = foreign;
    type->module = 0;
    weft_world_expect_foreign(world);
    return type;
}

typedef struct wf_definition {
    wf_document *document;
    wf_types *table;
    wf_file_type *type;
    uint32_t depth;
    weft_component_desc desc;
    weft_accessors accessors;
    const char *first, *default_at;
} wf_definition;

static bool refuse_description(wf_definition *job, const char *wanted) {
    char subject[WEFT_MAX_NAME + 32] = "";
    weft_text_append(subject, sizeof subject, "the description of %s", job->type->name);
    return loading_ok(job->document->loading) &&
           weft_json_expected(&job->document->json, job->document->json.at, subject, wanted);
}

static bool take_text(wf_definition *job, wf_span *text) {
    wf_json *json = &job->document->json;
    return json_peek(json) == JSON_STRING ? weft_json_text(json, text) : refuse_description(job, "a name in quotes");
}

// Defining it moves the reader, so that is put back.
static const wf_type *define_part(wf_definition *job, wf_span name) {
    wf_json *json = &job->document->json;
    const char *at = json->at;
    const uint32_t depth = json->depth;
    wf_file_type *part = weft_document_enter_type(job->document, name);
    json->depth = 0;
    const wf_type *type = part ? weft_document_define(job->document, job->table, part, job->depth + 1) : NULL;
    json->depth = depth;
    json_seek(json, at);
    if (!type) {
        weft_document_fail(job->document, at, WEFT_ERROR_NOT_FOUND,
                           "the description of %s names the unknown type \"%s\" (add it to \"types\", or give a scalar "
                           "such as f32 or string)",
                           job->type->name, part ? part->name : "");
    }
    return type;
}

// Such as "f32" or "Point[4]". Its kind is 0 after a failure.
static wf_shape take_shape(wf_definition *job) {
    wf_heap *heap = &job->document->loading->world->heap;
    wf_span name = {0};
    if (!take_text(job, &name)) {
        return (wf_shape){0};
    }
    size_t count = 0, open = name.size;
    while (open && name.text[open - 1] != '[') {
        open--;
    }
    wf_decimal number;
    if (open > 1 && name.text[name.size - 1] == ']' &&
        weft_decimal_scan(&number, name.text + open, name.text + name.size) == name.text + name.size - 1) {
        count = (size_t)MIN(number.digits, WEFT_MAX_SIZE + 1);
        name.size = open - 1;
    }
    for (weft_field_type kind = WEFT_TYPE_BOOL; kind <= WEFT_TYPE_STRING; kind++) {
        if (span_is(name, scalar_words[kind])) {
            return shape_make(heap, kind, NULL, count);
        }
    }
    const wf_type *type =
        define_part(job, name.size > 2 && *name.text == ':' ? (wf_span){name.text + 1, name.size - 2} : name);
    return type ? shape_make(heap, type->desc.kind, type, count) : (wf_shape){0};
}

// Room for each member or item of the next value, which is of that kind.
static void *room_for_entries(wf_definition *job, wf_json_kind kind, size_t size) {
    wf_json *json = &job->document->json;
    if (json_peek(json) != kind) {
        refuse_description(job, kind == JSON_OBJECT ? "an object" : "a list");
        return NULL;
    }
    wf_json_list list = json_enter(json);
    while ((kind == JSON_OBJECT ? weft_json_member(json, &list) : weft_json_item(json, &list)) &&
           weft_json_skip(json)) {
    }
    json_seek(json, list.start);
    return json->status == WEFT_OK ? weft_loading_allocate(job->document->loading, list.count, size, 8) : NULL;
}

static bool take_fields(wf_definition *job) {
    wf_json *json = &job->document->json;
    weft_field_desc *fields = room_for_entries(job, JSON_OBJECT, sizeof *fields);
    if (!fields) {
        return false;
    }
    job->desc.fields = fields;
    job->desc.field_count = 0;
    for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
        const char *name = weft_loading_keep(job->document->loading, members.key).text;
        const wf_shape shape = take_shape(job);
        if (!shape.kind) {
            return false;
        }
        fields[job->desc.field_count++] =
            (weft_field_desc){.name = name,
                              .type = shape.kind,
                              .count = shape.count,
                              .nested = shape.type ? shape.type->handle : (weft_component){0}};
    }
    return true;
}

static bool take_enumerators(wf_definition *job) {
    wf_json *json = &job->document->json;
    weft_enumerator *enumerators = room_for_entries(job, JSON_OBJECT, sizeof *enumerators);
    if (!enumerators) {
        return false;
    }
    job->desc.enumerators = enumerators;
    job->desc.enumerator_count = 0;
    for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
        weft_enumerator *enumerator = &enumerators[job->desc.enumerator_count++];
        enumerator->name = weft_loading_keep(job->document->loading, members.key).text;
        wf_decimal number;
        uint64_t magnitude = 0;
        if (json_peek(json) != JSON_NUMBER || !weft_json_number(json, &number) ||
            weft_decimal_magnitude(&number, &magnitude) != DECIMAL_WHOLE) {
            return refuse_description(job, "a whole number");
        }
        enumerator->value = (int64_t)(number.negative ? 0 - magnitude : magnitude);
    }
    return true;
}

static bool take_required(wf_definition *job) {
    wf_json *json = &job->document->json;
    weft_component *required = room_for_entries(job, JSON_ARRAY, sizeof *required);
    if (!required) {
        return false;
    }
    job->desc.required = required;
    job->desc.required_count = 0;
    for (wf_json_list items = json_enter(json); weft_json_item(json, &items);) {
        wf_span name = {0};
        const wf_type *type = take_text(job, &name) ? define_part(job, name) : NULL;
        if (!type) {
            return false;
        }
        required[job->desc.required_count++] = type->handle;
    }
    return true;
}

static bool take_kind(wf_definition *job, weft_field_type kind) {
    const wf_shape element = take_shape(job);
    if (!element.kind || element.count) {
        return refuse_description(job, "a type that is not an array");
    }
    job->desc.kind = kind;
    if (kind_is_enum(kind)) {
        job->desc.size = element.size;
        return true;
    }
    job->desc.element_type = element.kind;
    job->desc.element = element.type ? element.type->handle : (weft_component){0};
    if (kind == WEFT_TYPE_OPAQUE_PROXY) {
        weft_describe_alias(&job->desc, &job->accessors, element);
    }
    return true;
}

static bool take_member(wf_definition *job, wf_span key) {
    static const struct {
        char key[8];
        weft_field_type kind;
    } kinds[] = {{"enum", WEFT_TYPE_ENUM},
                 {"flags", WEFT_TYPE_FLAGS},
                 {"vector", WEFT_TYPE_VECTOR},
                 {"as", WEFT_TYPE_OPAQUE_PROXY}};
    wf_json *json = &job->document->json;
    wf_span text = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (weft_span_is_like(key, kinds[i].key)) {
            return job->desc.kind ? refuse_description(job, "only one kind") : take_kind(job, kinds[i].kind);
        }
    }
    if (weft_span_is_like(key, "fields")) {
        return take_fields(job);
    }
    if (weft_span_is_like(key, "values")) {
        return take_enumerators(job);
    }
    if (weft_span_is_like(key, "requires")) {
        return take_required(job);
    }
    if (weft_span_is_like(key, "first")) {
        return take_text(job, &text) && (job->first = weft_loading_keep(job->document->loading, text).text);
    }
    if (weft_span_is_like(key, "relation")) {
        const bool taken = take_text(job, &text);
        job->desc.relation = taken && weft_span_is_like(text, "destroy_source") ? WEFT_DESTROY_SOURCE : WEFT_DROP_LINK;
        return taken;
    }
    job->default_at = weft_span_is_like(key, "default") ? json->at : job->default_at;
    return weft_json_skip(json);
}

// A link's target must be at the start, wherever it is among the fields.
static void lay_out_fields(wf_definition *job) {
    weft_component_desc *desc = &job->desc;
    for (size_t i = 0; !job->first && i < desc->field_count; i++) {
        job->first = desc->fields[i].type == WEFT_TYPE_ENTITY && !desc->fields[i].count ? desc->fields[i].name : NULL;
    }
    uint64_t size = 0;
    for (int firsts = 1; desc->fields && firsts >= 0; firsts--) {
        for (weft_field_desc *field = (weft_field_desc *)desc->fields; field < desc->fields + desc->field_count;
             field++) {
            if ((job->first && strcmp(field->name, job->first) == 0) == firsts) {
                const wf_shape shape =
                    shape_make(NULL, field->type, weft_types_find(job->table, field->nested), field->count);
                const size_t alignment = shape_alignment(shape);
                field->offset = align_up((size_t)size, alignment);
                size = MIN(field->offset + (uint64_t)shape.size * MAX(shape.count, 1), (uint64_t)2 * WEFT_MAX_SIZE);
                desc->alignment = MAX(desc->alignment, alignment);
            }
        }
        desc->size = align_up(MAX((size_t)size, 1), MAX(desc->alignment, 1));
    }
}

static wf_type *prepare_type(wf_definition *job) {
    wf_loading *loading = job->document->loading;
    wf_type *type = NULL;
    wf_error error;
    if (weft_loading_afford(loading, job->desc.size) &&
        weft_types_prepare(job->table, &loading->world->heap, &job->desc, &type, &error) != WEFT_OK) {
        weft_document_fail(job->document, job->type->described_at,
                           error.status == WEFT_ERROR_INVALID_ARGUMENT ? WEFT_ERROR_SYNTAX : error.status, "%s",
                           error.message);
    }
    return loading_ok(loading) ? type : NULL;
}

static const wf_type *insert_type(wf_definition *job) {
    wf_loading *loading = job->document->loading;
    wf_type *type = prepare_type(job);
    if (type && job->table == &loading->world->types) {
        weft_type_free(type, &loading->world->heap);
        return weft_loading_register(loading, &job->desc, true);
    }
    if (type) {
        type->foreign = true;
        weft_types_insert(job->table, type);
    }
    return type;
}

// The bytes of a default are copied as they are, so they must not hold what a hook or an accessor has made.
static const void *without_hooked_parts(wf_loading *loading, const wf_type *type, const char *value) {
    char *plain = weft_loading_allocate(loading, 1, type->desc.size, type->desc.alignment);
    if (plain) {
        memcpy(plain, type->desc.default_value, type->desc.size);
    }
    for (size_t i = 0; plain && i < type->desc.field_count; i++) {
        const size_t offset = type->desc.fields[i].offset;
        if (!type->nested[i] || !type->nested[i]->hooked) {
            memcpy(plain + offset, value + offset, shape_bytes(shape_of_field(type, i)));
        }
    }
    return plain;
}

// A type may be defined in the world's table too, later, which must not tell it again.
static bool note_in_default(wf_parser *parser, const char *at, bool dropped, const char *message) {
    const wf_definition *job = parser->context;
    wf_document *document = job->document;
    return !dropped || job->table != &document->saved_types ||
           weft_document_note(document, at, WEFT_NOTE_DROPPED, "the default of %s", message) ||
           json_stop(parser->json, document->loading->edit.status);
}

// The default can be read only into a value of the type, so a first one is made for that.
static NOINLINE const wf_type *insert_with_default(wf_definition *job) {
    wf_document *document = job->document;
    wf_loading *loading = document->loading;
    wf_type *draft = prepare_type(job);
    void *value = draft ? weft_loading_allocate(loading, 1, draft->desc.size, draft->desc.alignment) : NULL;
    const wf_type *type = NULL;
    if (value && weft_loading_check(loading, weft_value_build(draft, value, SOURCE_DEFAULT, NULL) == WEFT_OK)) {
        wf_parser parser = {.json = &document->json,
                            .subject = job->type->name,
                            .note = note_in_default,
                            .context = job,
                            .memory_limit = loading->memory_limit,
                            .tolerant = true};
        json_seek(&document->json, job->default_at);
        weft_parse_shape(&parser, shape_of_type(draft), value);
        job->desc.default_value = draft->hooked ? without_hooked_parts(loading, draft, value) : value;
        type = loading_sync(loading, &document->json) ? insert_type(job) : NULL;
        weft_value_release(draft, value, WEFT_NULL_ENTITY);
    }
    if (draft) {
        weft_type_free(draft, &loading->world->heap);
    }
    return type;
}

const wf_type *weft_document_define(wf_document *document, wf_types *table, wf_file_type *type, uint32_t depth) {
    wf_loading *loading = document->loading;
    wf_json *json = &document->json;
    const bool in_world = table == &loading->world->types;
    if (in_world && !weft_loading_open_scene(loading)) {
        return NULL;
    }
    const wf_type *known =
        in_world ? weft_types_find_former(table, type->name) : weft_types_find_name(table, type->name);
    if (known || !type->described_at) {
        return known;
    }
    if (type->defining) {
        weft_document_fail(document, type->described_at, WEFT_ERROR_CYCLE, "the type %s is described as part of itself",
                           type->name);
        return NULL;
    }
    if (depth > MOST_DEFINITIONS_DEEP) {
        weft_document_fail(document, type->described_at, WEFT_ERROR_LIMIT,
                           "the type %s lies more than %d deep in types that hold or require it", type->name,
                           MOST_DEFINITIONS_DEEP);
        return NULL;
    }
    wf_definition job = {.document = document, .table = table, .type = type, .depth = depth, .desc.name = type->name};
    type->defining = true;
    json_seek(json, type->described_at);
    if (json_peek(json) != JSON_OBJECT) {
        refuse_description(&job, "an object");
    } else {
        for (wf_json_list members = json_enter(json);
             weft_json_member(json, &members) && take_member(&job, members.key);) {
        }
    }
    type->defining = false;
    if (!loading_sync(loading, json)) {
        return NULL;
    }
    lay_out_fields(&job);
    return job.default_at && job.desc.kind != WEFT_TYPE_OPAQUE_PROXY && (job.desc.kind || job.desc.size)
               ? insert_with_default(&job)
               : insert_type(&job);
}

bool weft_document_read_types(wf_document *document) {
    wf_json *json = &document->json;
    if (json_peek(json) != JSON_OBJECT) {
        weft_json_expected(json, json->at, "\"types\"", "an object");
        return loading_sync(document->loading, json);
    }
    for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
        wf_file_type *type = weft_document_enter_type(document, members.key);
        if (!type || type->described_at) {
            return type && weft_document_fail(document, members.key_at, WEFT_ERROR_SYNTAX,
                                              "%s is described twice (keep one)", type->name);
        }
        type->described_at = json->at;
        weft_json_skip(json);
    }
    const char *end = json->at;
    for (wf_file_type *type = document->types; type && loading_sync(document->loading, json); type = type->next) {
        type->saved = weft_document_define(document, &document->saved_types, type, 0);
    }
    json_seek(json, end);
    return loading_sync(document->loading, json);
}
