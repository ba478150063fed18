// Reading the entities, imports and singletons of a JSON scene.
//
// Values of plain bytes are read at once. The others are passed over, and read when their entities exist.
#include "persist/json_entities.h"

// "children" may nest this deep, whatever the limit on brackets. A flat list has no limit.
#define MOST_CHILDREN_DEEP 256
static NOINLINE unsigned find_unusual_key(wf_scene_reader *reader, const wf_json_list *members, const wf_word *keys,
                                          unsigned first, unsigned end) {
    wf_nearest nearest = {.wanted = members->key};
    for (unsigned key = first; key < end; key++) {
        if (weft_span_is_like(members->key, keys[key])) {
            return key;
        }
        weft_nearest_offer(&nearest, keys[key]);
    }
    const wf_spelling type = weft_spell_type(&reader->loading->world->types, members->key);
    if (keys == entity_keys && type.likeness) {
        weft_document_fail(reader->document, members->key_at, WEFT_ERROR_SYNTAX,
                           "%s is a component, so it belongs in \"components\"", type.name);
    } else if (nearest.name && !reader->loading->desc->allow_misspelt) {
        weft_document_fail(reader->document, members->key_at, WEFT_ERROR_NOT_FOUND,
                           "the format has no key \"%.*s\" here" NEAREST_FORMAT, SPAN_SHOWN(members->key),
                           NEAREST_SHOWN(nearest));
    } else if (weft_document_note(reader->document, members->key_at, WEFT_NOTE_DROPPED,
                                  "the format has no key \"%.*s\" here, so it was dropped", SPAN_SHOWN(members->key))) {
        weft_json_skip(reader->json);
    }
    reading(reader);
    return KEY_NONE;
}

unsigned weft_json_find_key(wf_scene_reader *reader, const wf_json_list *members, const wf_word *keys, unsigned first,
                            unsigned end, uint32_t *seen) {
    const wf_span text = members->key;
    unsigned key = text.size && text.size < sizeof(wf_word) ? first : end;
    while (key < end && (keys[key][0] != text.text[0] || keys[key][text.size] || !keys[key][text.size - 1] ||
                         memcmp(keys[key], text.text, text.size) != 0)) {
        key++;
    }
    key = key < end ? key : find_unusual_key(reader, members, keys, first, end);
    if (key != KEY_NONE && *seen >> key & 1) {
        weft_json_fail(reader->json, members->key_at, WEFT_ERROR_SYNTAX, "\"%s\" is given twice (keep one)", keys[key]);
        return KEY_NONE;
    }
    *seen |= 1U << key;
    return key;
}

static bool read_reference(wf_scene_reader *reader, const char *key, wf_reference *reference) {
    wf_json *json = reader->json;
    const wf_json_kind kind = json_peek(json);
    *reference = (wf_reference){.at = json->at};
    wf_span text;
    if (kind != JSON_STRING) {
        return read_scalar(reader, key, shape_make(NULL, WEFT_TYPE_ENTITY, NULL, 0), &reference->id);
    }
    if (weft_json_text(json, &text) && !weft_parse_id(text, &reference->id)) {
        reference->label = weft_loading_keep(reader->loading, text);
    }
    return reading(reader);
}

static wf_item *add_item(wf_scene_reader *reader, wf_file_type *type, wf_claim claim) {
    if (!type || !weft_loading_check(reader->loading, ARRAY_RESERVE(&reader->loading->world->heap, reader->items,
                                                                    reader->item_capacity, reader->item_count + 1))) {
        reading(reader);
        return NULL;
    }
    wf_item *item = &reader->items[reader->item_count++];
    *item = (wf_item){.type = type, .claim = (uint8_t)claim};
    return item;
}

// Entities mostly list the same components as the one before.
static wf_file_type *find_type(wf_scene_reader *reader, wf_span name, const char *at) {
    wf_file_type *previous = reader->previous_type, *type = previous ? previous->follower : NULL;
    if (UNLIKELY(!type || !span_is(name, type->name))) {
        type = weft_document_type(reader->document, name, at);
        if (previous) {
            previous->follower = type;
        }
    }
    return reader->previous_type = type;
}

static void read_json_item(wf_scene_reader *reader, wf_item *item, bool later) {
    const wf_column *column = item->type->column;
    if (!column ||
        (column->size && (later || column->type->managed || column->type->has_entities || item->type->migrates))) {
        json_peek(reader->json);
        item->data = reader->json->at;
        item->unread = true;
        weft_json_skip(reader->json);
        return;
    }
    void *value = weft_loading_allocate(reader->loading, 1, column->size, column->type->desc.alignment);
    if (value) {
        copy_bytes(value, column->default_value, column->size);
        item->data = value;
        weft_json_read_component(item->type, reader->json, value, false);
    }
}

// `first` is the entity's first item.
static void read_values(wf_scene_reader *reader, const char *key, wf_claim claim, uint32_t first, bool later) {
    wf_json *json = reader->json;
    if (weft_json_take_word(json, "null") || !expect(reader, JSON_OBJECT, key)) {
        return;
    }
    for (wf_json_list members = json_enter(json); reading(reader) && weft_json_member(json, &members);) {
        wf_item *item = add_item(reader, find_type(reader, members.key, members.key_at), claim);
        for (const wf_item *other = item ? reader->items + first : NULL; item && other < item; other++) {
            if (UNLIKELY(other->type->column == item->type->column) && item->type->column &&
                other->claim <= CLAIM_OVERRIDE) {
                weft_json_fail(json, members.key_at, WEFT_ERROR_SYNTAX, "%s is given twice (keep one)",
                               item->type->name);
            }
        }
        if (item) {
            read_json_item(reader, item, later);
        }
    }
}

static void read_names(wf_scene_reader *reader, const char *key, wf_claim claim) {
    wf_json *json = reader->json;
    wf_span name;
    if (!expect(reader, JSON_ARRAY, key)) {
        return;
    }
    for (wf_json_list items = json_enter(json); weft_json_item(json, &items) && expect(reader, JSON_STRING, key);) {
        const char *at = json->at;
        wf_item *item = weft_json_text(json, &name)
                            ? add_item(reader, weft_document_type(reader->document, name, at), claim)
                            : NULL;
        if (item && claim != CLAIM_WITHOUT) {
            item->data = at;
        }
    }
}

static void read_name(wf_scene_reader *reader, wf_node *node, wf_details *details) {
    wf_json *json = reader->json;
    const wf_json_kind kind = json_peek(json);
    const char *at = json->at;
    wf_span name = {0};
    if (weft_json_take_word(json, "null") || (kind != JSON_STRING && !expect(reader, JSON_STRING, "name")) ||
        !weft_json_text(json, &name)) {
        return;
    }
    if (!weft_utf8_valid(name.text, name.size) || memchr(name.text, 0, name.size) || name.size > WEFT_MAX_LENGTH) {
        weft_json_fail(json, at, WEFT_ERROR_SYNTAX, "a name must be UTF-8, with no zero byte");
        return;
    }
    details->name = weft_loading_keep(reader->loading, name);
    weft_string *value = node->import ? NULL : LOADING_NEW(reader->loading, weft_string, 1);
    wf_item *item = value ? add_item(reader, weft_document_type(reader->document, span_of("weft.Name"), at),
                                     details->name.size ? CLAIM_VALUE : CLAIM_WITHOUT)
                          : NULL;
    if (item) {
        *value = (weft_string){details->name.text, (uint32_t)details->name.size, 0};
        item->data = value;
    }
}

static void read_lost_nodes(wf_scene_reader *reader, wf_details *details) {
    wf_json *json = reader->json;
    if (!expect(reader, JSON_ARRAY, entity_keys[KEY_WITHOUT_NODES])) {
        return;
    }
    wf_json_list items = json_enter(json);
    while (weft_json_item(json, &items) && weft_json_skip(json)) {
    }
    details->lost_nodes = reading(reader) ? LOADING_NEW(reader->loading, wf_reference, items.count) : NULL;
    if (details->lost_nodes) {
        json_seek(json, items.start);
        for (items = json_enter(json); weft_json_item(json, &items);) {
            read_reference(reader, entity_keys[KEY_WITHOUT_NODES], &details->lost_nodes[details->lost_count++]);
        }
    }
}

static NOINLINE void read_detail(wf_scene_reader *reader, wf_node *node, unsigned key) {
    wf_details *details = weft_node_details(reader->loading, node);
    const wf_shape flag = shape_make(NULL, WEFT_TYPE_BOOL, NULL, 0);
    const char *word = entity_keys[key];
    wf_reference reference;
    wf_span text;
    bool enabled = true;
    switch (details ? key : KEY_NONE) {
    case KEY_FILE:
        details->file = expect(reader, JSON_STRING, word) && weft_json_text(reader->json, &text)
                            ? weft_loading_keep(reader->loading, text).text
                            : NULL;
        break;
    case KEY_NAME:
        read_name(reader, node, details);
        break;
    case KEY_KEY:
        read_reference(reader, word, &reference);
        details->key = reference.id;
        break;
    case KEY_PREFAB:
        read_scalar(reader, word, flag, &node->prefab);
        break;
    case KEY_ENABLED:
        if (read_scalar(reader, word, flag, &enabled)) {
            add_item(reader, weft_document_type(reader->document, span_of("weft.Off"), node->at),
                     enabled ? CLAIM_WITHOUT : CLAIM_VALUE);
        }
        break;
    case KEY_PARENT:
    case KEY_INSTANCE_OF:
    case KEY_INSTANCE_ROOT:
        details->unusual_root |= key == KEY_INSTANCE_ROOT;
        read_reference(reader, word,
                       key == KEY_PARENT        ? &details->parent
                       : key == KEY_INSTANCE_OF ? &details->instance_of
                                                : &details->root);
        break;
    case KEY_WITHOUT_NODES:
        read_lost_nodes(reader, details);
        break;
    default:
        break;
    }
}

static void read_id(wf_scene_reader *reader, wf_node *node) {
    wf_reference id;
    wf_details *details = read_reference(reader, entity_keys[KEY_ID], &id) && id.label.size
                              ? weft_node_details(reader->loading, node)
                              : NULL;
    node->id = id.id;
    if (details) {
        details->label = id.label;
    }
}

// Values that came before "instance_of" were read over their defaults, and have to be read over the prefab's instead.
static void put_off_values(wf_scene_reader *reader, const char *at, uint32_t first, uint32_t end) {
    wf_json *json = reader->json;
    const char *resume = json->at;
    json_seek(json, at);
    if (json_peek(json) == JSON_OBJECT) {
        for (wf_json_list members = json_enter(json); weft_json_member(json, &members) && first < end; first++) {
            read_json_item(reader, &reader->items[first], true);
        }
    }
    json_seek(json, resume);
}

static void keep_items(wf_scene_reader *reader, wf_node *node, uint32_t first) {
    const uint32_t count = reader->item_count - first;
    node->items = count ? LOADING_NEW(reader->loading, wf_item, count) : NULL;
    if (node->items) {
        memcpy(node->items, reader->items + first, count * sizeof *node->items);
        node->item_count = count;
    }
    reader->item_count = first;
}

static void read_node(wf_scene_reader *reader, wf_node *node) {
    wf_json *json = reader->json;
    const uint32_t first = reader->item_count;
    uint32_t seen = 0, early_first = 0, early_end = 0;
    const char *early_at = NULL;
    for (wf_json_list members = json_enter(json); reading(reader) && weft_json_member(json, &members);) {
        const unsigned key = weft_json_find_key(reader, &members, entity_keys, node->import ? KEY_FILE : KEY_ID,
                                                node->import ? KEY_COMPONENTS : COUNT_OF(entity_keys), &seen);
        if (key == KEY_ID) {
            read_id(reader, node);
        } else if (key == KEY_COMPONENTS && !(seen >> KEY_INSTANCE_OF & 1)) {
            early_at = json->at;
            early_first = reader->item_count;
            read_values(reader, entity_keys[key], CLAIM_VALUE, first, false);
            early_end = reader->item_count;
        } else if (key == KEY_COMPONENTS || key == KEY_OVERRIDES) {
            read_values(reader, entity_keys[key], (wf_claim)(key - KEY_COMPONENTS), first, true);
        } else if (key >= KEY_WITHOUT && key <= KEY_OWNED) {
            read_names(reader, entity_keys[key], (wf_claim)(key - KEY_COMPONENTS));
        } else if (key == KEY_CHILDREN) {
            weft_json_read_nodes(reader, entity_keys[key], node, false);
        } else if (key != KEY_NONE) {
            read_detail(reader, node, key);
        }
    }
    if (early_at && seen >> KEY_INSTANCE_OF & 1 && reading(reader)) {
        put_off_values(reader, early_at, early_first, early_end);
    }
    keep_items(reader, node, first);
}

void weft_json_read_nodes(wf_scene_reader *reader, const char *key, wf_node *parent, bool imports) {
    wf_json *json = reader->json;
    if (weft_json_take_word(json, "null") || !expect(reader, JSON_ARRAY, key)) {
        return;
    }
    if (reader->children_deep++ > MOST_CHILDREN_DEEP) { // The scene's own list is the first.
        weft_json_fail(json, json->at, WEFT_ERROR_LIMIT, "\"children\" are nested more than %d deep (use \"parent\")",
                       MOST_CHILDREN_DEEP);
        return;
    }
    for (wf_json_list items = json_enter(json); reading(reader) && weft_json_item(json, &items);) {
        if (json_peek(json) != JSON_OBJECT) {
            weft_json_expected(json, json->at, "an entity", "an object");
            break;
        }
        wf_node *node = weft_document_add_node(reader->document, json->at);
        if (node && (!imports || weft_node_details(reader->loading, node))) {
            node->parent = parent;
            node->import = imports;
            read_node(reader, node);
        }
    }
    reader->children_deep--;
}

void weft_json_read_singletons(wf_scene_reader *reader, const char *key) {
    wf_node *singletons = &reader->document->singletons;
    singletons->at = reader->json->at;
    read_values(reader, key, CLAIM_VALUE, 0, true);
    keep_items(reader, singletons, 0);
}
