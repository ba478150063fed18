// Matching a file's components with the world's, and carrying values across where they differ.
#include "persist/descriptions.h"
#include "persist/loading.h"

static void note_conversion(const weft_conversion_note *note, void *context) {
    wf_file_type *type = context;
    const bool lost = note->kind == WEFT_FIELD_DROPPED || note->kind >= WEFT_VALUE_ALTERED;
    type->changed = true;
    if (lost && type->column->type->foreign && !type->document->loading->desc->drop_unknown) {
        weft_document_fail(type->document, type->described_at, WEFT_ERROR_DATA_LOSS,
                           "this program knows %s only from an earlier file, which describes it otherwise: %s "
                           "(register the real type, or set drop_unknown)",
                           type->name, note->message);
    }
    weft_document_note(type->document, type->described_at, lost ? WEFT_NOTE_DROPPED : WEFT_NOTE_CONVERTED, "%s",
                       note->message);
}

static bool enumerators_differ(const wf_convert_node *node) {
    const weft_component_desc *from = &node->from.type->desc;
    for (size_t i = 0; node->partners && i < from->enumerator_count; i++) {
        if (!node->partners[i] || node->partners[i]->value != from->enumerators[i].value) {
            return true;
        }
    }
    return false;
}

static void compare_descriptions(wf_file_type *type) {
    wf_loading *loading = type->document->loading;
    const wf_type *now = type->column->type, *saved = type->saved;
    if (!saved->desc.size || !now->desc.size || type_is_raw(now) != type_is_raw(saved)) {
        type->changed = now->desc.field_count || saved->desc.field_count || now->desc.kind != saved->desc.kind;
        return;
    }
    wf_error error;
    const weft_status status = weft_conversion_plan(
        &type->plan, now, saved, &(weft_conversion_desc){.report = note_conversion, .context = type}, &error);
    type->has_plan = status == WEFT_OK;
    type->changed |= !type->has_plan;
    weft_loading_check(loading, status != WEFT_ERROR_OUT_OF_MEMORY);
    for (const wf_convert_node *node = type->has_plan ? type->plan.nodes : NULL; node; node = node->next) {
        type->changed |= node->from.type && enumerators_differ(node);
    }
}

bool weft_file_type_adds(const wf_file_type *type, const wf_type *required) {
    if (type->document->copies) {
        return false;
    }
    for (uint32_t i = 0; type->saved && i < type->saved->required_count; i++) {
        const char *name = type->saved->required[i]->desc.name;
        if (weft_is_named(required->desc.name, required->desc.attributes, name, strlen(name))) {
            return false;
        }
    }
    return true;
}

bool weft_document_bind(wf_file_type *type, wf_column *column, const char *at) {
    wf_document *document = type->document;
    const weft_load_desc *desc = document->loading->desc;
    const wf_type *now = column->type;
    if (column->role >= ROLE_PARENT && column != scene_of(document->loading->world)->off) {
        return weft_document_fail(document, at, WEFT_ERROR_SYNTAX,
                                  "%s cannot be given as a component (use \"parent\", \"prefab\" or \"instance_of\")",
                                  now->desc.name);
    }
    type->column = column;
    type->resolved = true;
    if (type->saved) {
        compare_descriptions(type);
    }
    for (uint32_t i = 0; i < now->required_count; i++) {
        type->adds_required |= weft_file_type_adds(type, now->required[i]);
    }
    type->migrates = desc->migrate && column->size && column->role != ROLE_NAME && !now->foreign &&
                     (type->changed || document->version != desc->version);
    return loading_ok(document->loading);
}

static const wf_type *keep_unknown(wf_file_type *type, const char *at) {
    wf_document *document = type->document;
    wf_loading *loading = document->loading;
    wf_json *json = &document->json;
    if (type->described_at) {
        const char *resume = json->at;
        const uint32_t depth = json->depth;
        json->depth = 0;
        const wf_type *kept = weft_document_define(document, &loading->world->types, type, 0);
        json->depth = depth;
        json_seek(json, resume);
        return kept;
    }
    if (!*type->name || strlen(type->name) > WEFT_MAX_NAME) {
        weft_document_fail(document, at, WEFT_ERROR_SYNTAX, "the name of a component has 1 to %d bytes", WEFT_MAX_NAME);
        return NULL;
    }
    const weft_field_desc field = {.name = RAW_FIELD, .type = WEFT_TYPE_STRING};
    return weft_loading_register(loading,
                                 &(weft_component_desc){.name = type->name,
                                                        .size = sizeof(weft_string),
                                                        .alignment = _Alignof(weft_string),
                                                        .fields = &field,
                                                        .field_count = 1},
                                 true);
}

static wf_nearest suggest_component(const wf_types *types, wf_span name) {
    wf_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < types->count; i++) {
        if (!types->all[i]->foreign && !type_is_wefts(types->all[i])) {
            weft_nearest_offer(&nearest, types->all[i]->desc.name);
        }
    }
    return nearest;
}

static const wf_type *meet_unknown(wf_file_type *type, const char *at) {
    wf_document *document = type->document;
    const weft_load_desc *desc = document->loading->desc;
    const wf_span name = span_of(type->name);
    const wf_nearest nearest =
        type->described_at ? (wf_nearest){0} : suggest_component(&document->loading->world->types, name);
    if (nearest.name && nearest.distance <= 2 && !desc->allow_misspelt) {
        weft_document_fail(document, at, WEFT_ERROR_UNKNOWN_COMPONENT, "there is no component \"%.*s\"" NEAREST_FORMAT,
                           SPAN_SHOWN(name), NEAREST_SHOWN(nearest));
        return NULL;
    }
    const bool drops = desc->drop_unknown || name_is_wefts(type->name);
    weft_document_note(document, at, drops ? WEFT_NOTE_DROPPED : WEFT_NOTE_KEPT,
                       "%s is not a component of this program, so it was %s" NEAREST_FORMAT, type->name,
                       drops ? "dropped" : "kept as it is", NEAREST_SHOWN(nearest));
    return drops || !loading_ok(document->loading) ? NULL : keep_unknown(type, at);
}

// What the file describes under a name of another letter case is most likely the same type.
static void borrow_description(wf_file_type *type, const char *name) {
    const wf_file_type *proper = type->saved ? NULL : weft_document_enter_type(type->document, span_of(name));
    if (proper) {
        type->saved = proper->saved;
        type->described_at = proper->described_at;
    }
}

wf_file_type *weft_document_type(wf_document *document, wf_span name, const char *at) {
    wf_loading *loading = document->loading;
    const wf_types *types = &loading->world->types;
    wf_file_type *type = weft_document_enter_type(document, name);
    if (!type || type->resolved || (name_is_wefts(type->name) && !weft_loading_open_scene(loading))) {
        return loading_ok(loading) ? type : NULL;
    }
    type->resolved = true;
    wf_spelling spelling = weft_spell_type(types, span_of(type->name));
    // A file that describes both Ship and SHIP means two types.
    if (spelling.likeness == LIKE_BUT_FOR_CASE && type->saved &&
        (spelling.rival || types->all[spelling.index]->foreign ||
         weft_types_find_name(&document->saved_types, spelling.name))) {
        spelling = (wf_spelling){0};
    }
    if (spelling.rival) {
        weft_document_fail(document, at, WEFT_ERROR_UNKNOWN_COMPONENT, AMBIGUOUS_FORMAT, AMBIGUOUS_SHOWN(spelling));
    } else if (spelling.likeness == LIKE_A_FORMER_NAME) {
        weft_document_note(document, at, WEFT_NOTE_CONVERTED, "%s is now called %s", type->name, spelling.name);
    } else if (spelling.likeness == LIKE_BUT_FOR_CASE) {
        borrow_description(type, spelling.name);
    }
    const wf_type *now = spelling.likeness ? types->all[spelling.index] : meet_unknown(type, at);
    if (now && loading_ok(loading)) {
        weft_document_bind(type, loading->world->store.columns[now->index], at);
    }
    return loading_ok(loading) ? type : NULL;
}

static bool refer_in_file(wf_parser *parser, wf_span label, const char *at, weft_entity *entity) {
    wf_document *document = parser->context;
    *entity =
        weft_document_refer(document, &(wf_reference){*entity, label, parser->json == &document->json ? at : NULL});
    return loading_ok(document->loading) || json_stop(parser->json, document->loading->edit.status);
}

static bool note_in_file(wf_parser *parser, const char *at, bool dropped, const char *message) {
    wf_document *document = parser->context;
    return weft_document_note(document, parser->json == &document->json ? at : NULL,
                              dropped ? WEFT_NOTE_DROPPED : WEFT_NOTE_CONVERTED, "%s", message) ||
           json_stop(parser->json, document->loading->edit.status);
}

void weft_document_parser(wf_document *document, const wf_file_type *type, wf_json *json, wf_parser *parser) {
    const wf_loading *loading = document->loading;
    // The steps are many, and are written before they are read.
    memset(parser, 0, offsetof(wf_parser, steps));
    parser->json = json;
    parser->subject = type->column->type->desc.name;
    parser->saved = type->saved;
    parser->refer = refer_in_file;
    parser->note = note_in_file;
    parser->context = document;
    parser->memory_limit = loading->memory_limit;
    parser->strangers = loading->desc->allow_misspelt ? STRANGERS_DROP : STRANGERS_FAIL_IF_NEAR;
    parser->tolerant = type->migrates && !type->saved;
}

bool weft_document_convert(wf_file_type *type, void *value, const void *saved) {
    wf_loading *loading = type->document->loading;
    const wf_shape shape = shape_of_type(type->column->type);
    if (!type->has_plan) {
        return !type->saved->desc.size || !type->changed ||
               weft_document_note(type->document, type->described_at, WEFT_NOTE_DROPPED,
                                  "nothing of the saved %s fits that of this program, so it was dropped", type->name);
    }
    wf_scratch scratch;
    void *fresh = scratch_take(&scratch, shape);
    weft_status status = fresh ? weft_conversion_build(&type->plan, fresh, saved) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        weft_shape_release(shape, value, WEFT_NULL_ENTITY);
        status = weft_shape_build(shape, value, SOURCE_MOVE, fresh);
    }
    scratch_give(&scratch, shape);
    if (status != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, status, shape.type);
    }
    return weft_loading_afford(loading, 0);
}
