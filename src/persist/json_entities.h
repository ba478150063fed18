// What json_load.c, which reads the outermost object of a scene, shares with json_entities.c.
#ifndef WEFT_SRC_PERSIST_JSON_ENTITIES_H
#define WEFT_SRC_PERSIST_JSON_ENTITIES_H

#include "persist/json_keys.h"
#include "persist/json_load.h"

#define KEY_NONE 31U

typedef struct wf_scene_reader {
    wf_document *document;
    wf_loading *loading;
    wf_json *json;
    wf_item *items; // Of the entities that are being read, the innermost last.
    uint32_t item_count, item_capacity;
    wf_file_type *previous_type;
    uint32_t children_deep;
} wf_scene_reader;

static inline bool reading(wf_scene_reader *reader) {
    return loading_sync(reader->loading, reader->json) || json_stop(reader->json, reader->loading->edit.status);
}

static inline bool expect(wf_scene_reader *reader, wf_json_kind kind, const char *key) {
    static const wf_word wanted[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list", [JSON_STRING] = "a text in quotes"};
    if (LIKELY(json_peek(reader->json) == kind)) {
        return true;
    }
    char subject[48] = "";
    weft_text_append(subject, sizeof subject, "\"%s\"", key);
    return weft_json_expected(reader->json, reader->json->at, subject, wanted[kind]);
}

static inline bool read_scalar(wf_scene_reader *reader, const char *key, wf_shape shape, void *value) {
    wf_parser parser = {.json = reader->json, .subject = key};
    return weft_parse_shape(&parser, shape, value);
}

// Which of the keys from `first` to before `end` the member has. KEY_NONE if it has been dropped, or on failure.
unsigned weft_json_find_key(wf_scene_reader *reader, const wf_json_list *members, const wf_word *keys, unsigned first,
                            unsigned end, uint32_t *seen);

// Each reads the value of `key`.
void weft_json_read_nodes(wf_scene_reader *reader, const char *key, wf_node *parent, bool imports);
void weft_json_read_singletons(wf_scene_reader *reader, const char *key);

#endif
