// Reading a JSON scene into a document. docs/json-format.md is the specification.
#include "persist/json_entities.h"

static void read_json_clock(wf_scene_reader *reader) {
    wf_json *json = reader->json;
    uint32_t seen = 0;
    reader->document->has_clock = true;
    for (wf_json_list members = json_enter(json); weft_json_member(json, &members);) {
        const unsigned key = weft_json_find_key(reader, &members, clock_keys, 0, COUNT_OF(clock_keys), &seen);
        if (key != KEY_NONE) {
            read_scalar(reader, clock_keys[key], clock_shape(key),
                        (char *)&reader->document->clock + clock_offsets[key]);
        }
    }
}

static void read_json_systems(wf_scene_reader *reader) {
    wf_json *json = reader->json;
    for (wf_json_list members = json_enter(json); reading(reader) && weft_json_member(json, &members);) {
        const wf_span name = weft_loading_keep(reader->loading, members.key);
        const wf_json_kind kind = json_peek(json);
        const char *at = json->at;
        wf_span text = {"", 0};
        if (kind == JSON_STRING || kind == JSON_WORD) {
            weft_json_text(json, &text);
        }
        uint32_t state = weft_span_is_like(text, "true")    ? 0
                         : weft_span_is_like(text, "false") ? SYSTEM_DISABLED
                                                            : UINT32_MAX;
        for (uint32_t i = 0; i < COUNT_OF(system_states); i++) {
            state = weft_span_is_like(text, system_states[i]) ? i : state;
        }
        if (state == UINT32_MAX) {
            weft_json_expected(json, at, name.text, "\"enabled\", \"disabled\" or \"removed\"");
        } else {
            weft_document_add_system(reader->document, name, state);
        }
    }
}

static bool read_later(wf_document *document, wf_item *item, void *value, bool overrides) {
    json_seek(&document->json, item->data);
    return weft_json_read_component(item->type, &document->json, value, overrides);
}

static void read_section(wf_scene_reader *reader, unsigned key) {
    wf_document *document = reader->document;
    const char *word = scene_keys[key];
    if (key == KEY_ENTITIES || key == KEY_IMPORTS) {
        weft_json_read_nodes(reader, word, NULL, key == KEY_IMPORTS);
    } else if (key == KEY_SINGLETONS && document == reader->loading->main && !reader->loading->desc->no_singletons) {
        weft_json_read_singletons(reader, word);
    } else if (key == KEY_CLOCK || key == KEY_SYSTEMS) {
        if (expect(reader, JSON_OBJECT, word)) {
            (key == KEY_CLOCK ? read_json_clock : read_json_systems)(reader);
        }
    } else {
        weft_json_skip(reader->json);
    }
}

// The versions and the descriptions must be known before anything else is read. A file that Weft wrote starts with
// them, so the search ends at the entities if the descriptions have come by then.
static void read_preamble(wf_scene_reader *reader) {
    wf_json *json = reader->json;
    const char *types = NULL;
    bool has_format = false, has_version = false, known = false;
    wf_json_list members = json_enter(json);
    while (reading(reader) && weft_json_member(json, &members)) {
        for (size_t key = 0; key < COUNT_OF(scene_keys); key++) {
            wf_nearest nearest = {.wanted = members.key};
            weft_nearest_offer(&nearest, scene_keys[key]);
            known |= nearest.name && nearest.distance <= 1;
        }
        uint64_t version = 0;
        if (weft_span_is_like(members.key, scene_keys[KEY_WEFT])) {
            has_format =
                read_scalar(reader, "the format's version", shape_make(NULL, WEFT_TYPE_U64, NULL, 0), &version) &&
                weft_document_check_version(reader->document, members.key_at, version);
        } else if (weft_span_is_like(members.key, scene_keys[KEY_VERSION])) {
            read_scalar(reader, scene_keys[KEY_VERSION], shape_make(NULL, WEFT_TYPE_U32, NULL, 0),
                        &reader->document->version);
            has_version = true;
        } else if (has_format && types && (has_version || !reader->loading->desc->migrate) &&
                   span_is(members.key, scene_keys[KEY_ENTITIES])) {
            json->depth--;
            break;
        } else {
            types = !types && weft_span_is_like(members.key, scene_keys[KEY_TYPES]) ? json->at : types;
            weft_json_skip(json);
        }
    }
    if (members.count && !known) {
        weft_json_fail(json, members.start, WEFT_ERROR_SYNTAX, "this is not a scene: it has no \"entities\"");
    }
    if (types && reading(reader)) {
        json_seek(json, types);
        weft_document_read_types(reader->document);
    }
    json_seek(json, members.start);
}

bool weft_json_read_scene(wf_document *document) {
    wf_json *json = &document->json;
    wf_scene_reader reader = {.document = document, .loading = document->loading, .json = json};
    document->read = read_later;
    if (!weft_document_open_json(document, document->bytes)) {
        return false;
    }
    if (json_peek(json) != JSON_OBJECT) {
        weft_json_expected(json, json->at, NULL, "a scene, which starts with '{'");
        return reading(&reader);
    }
    read_preamble(&reader);
    uint32_t seen = 0;
    for (wf_json_list members = reading(&reader) ? json_enter(json) : (wf_json_list){0};
         reading(&reader) && weft_json_member(json, &members);) {
        const unsigned key = weft_json_find_key(&reader, &members, scene_keys, 0, COUNT_OF(scene_keys), &seen);
        if (key == KEY_VERSION) {
            read_scalar(&reader, scene_keys[key], shape_make(NULL, WEFT_TYPE_U32, NULL, 0), &document->version);
        } else if (key != KEY_NONE) {
            read_section(&reader, key);
        }
    }
    weft_json_finish(json);
    ARRAY_FREE(&reader.loading->world->heap, reader.items, reader.item_capacity);
    return reading(&reader);
}
