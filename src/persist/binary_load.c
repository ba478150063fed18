// Reading a binary file into a document. docs/binary-format.md is the specification.
#include "persist/binary_load.h"

#include "persist/saved_pins.h"

bool weft_binary_refuse(wf_binary_reader *reader, const wf_cursor *cursor, const char *what) {
    return weft_document_fail(
        reader->document, NULL, WEFT_ERROR_SYNTAX,
        "%s is malformed near byte %zu, though the checksums hold (the file's writer is at fault)", what,
        offset_of(reader->document, cursor));
}

// Fails the load if the cursor has failed, or if something else is not `sound`.
static bool check(wf_binary_reader *reader, bool sound, const char *what) {
    return sound && !reader->cursor.failed ? loading_ok(reader->loading)
                                           : weft_binary_refuse(reader, &reader->cursor, what);
}

static unsigned enter_section(wf_binary_reader *reader, wf_cursor *sections) {
    reader->section = weft_section_take(sections, reader->section.checksum);
    reader->cursor = reader->section.contents;
    return reader->section.kind;
}

static bool read_head(wf_binary_reader *reader) {
    wf_document *document = reader->document;
    wf_cursor *cursor = &reader->cursor;
    document->version = (uint32_t)cursor_at_most(cursor, UINT32_MAX);
    if (!check(reader, true, "the head") ||
        !weft_document_open_json(document, (wf_span){(const char *)cursor->at, cursor_left(cursor)}) ||
        !weft_document_read_types(document)) {
        return false;
    }
    weft_json_finish(&document->json);
    size_t number = reader->type_count = document->saved_types.count;
    reader->types = LOADING_NEW(reader->loading, wf_binary_type, number);
    reader->numbered = LOADING_NEW(reader->loading, wf_binary_type *, number);
    reader->alike = LOADING_NEW(reader->loading, const wf_type *, number);
    if (!loading_sync(reader->loading, &document->json) || !reader->types || !reader->numbered) {
        return false;
    }
    // The document lists the newest first.
    for (wf_file_type *type = document->types; type; type = type->next) {
        if (!number || !type->saved || reader->types[type->saved->index].type) {
            return weft_binary_refuse(reader, cursor, "the list of types");
        }
        reader->numbered[--number] = &reader->types[type->saved->index];
        reader->numbered[number]->type = type;
    }
    return check(reader, !number, "the list of types");
}

// NULL after any failure.
static wf_binary_reader *open_file(wf_document *document, wf_cursor *sections) {
    document->format = WEFT_FORMAT_BINARY;
    document->read = weft_binary_read_item;
    wf_binary_reader *reader = document->reader = LOADING_NEW(document->loading, wf_binary_reader, 1);
    if (!reader || !weft_sections_open(document, sections)) {
        return NULL;
    }
    reader->document = document;
    reader->loading = document->loading;
    return check(reader, enter_section(reader, sections) == SECTION_HEAD, "the head") && read_head(reader) ? reader
                                                                                                           : NULL;
}

static wf_binary_type *numbered_type(wf_binary_reader *reader, uint64_t number) {
    return check(reader, number < reader->type_count, "the number of a type") ? reader->numbered[number] : NULL;
}

// Only a type that some entity has is looked for in the world.
static const wf_binary_type *component_type(wf_binary_reader *reader, uint64_t number) {
    wf_binary_type *type = numbered_type(reader, number);
    return type && (LIKELY(type->bound) || (weft_document_type(reader->document, span_of(type->type->name), NULL) &&
                                            weft_binary_prepare(reader, type)))
               ? type
               : NULL;
}

// A copy with a terminator.
static wf_span take_name(wf_binary_reader *reader) {
    wf_span name;
    name.text = weft_cursor_text(&reader->cursor, &name.size);
    check(reader, name.size <= WEFT_MAX_LENGTH && !memchr(name.text, 0, name.size), "a name");
    return weft_loading_keep(reader->loading, name);
}

// Imports find a prefab's nodes by their names, so those cannot wait.
static void read_entity_name(wf_binary_reader *reader, const wf_binary_type *type, wf_node *node, wf_item *item) {
    wf_details *details = weft_node_details(reader->loading, node);
    weft_string *value = LOADING_NEW(reader->loading, weft_string, 1);
    const wf_span name = take_name(reader);
    if (details && value &&
        check(reader, type->direct && name.size && weft_utf8_valid(name.text, name.size), "a name")) {
        details->name = name;
        *value = (weft_string){name.text, (uint32_t)name.size, 0};
        item->data = value;
    }
}

static void read_item(wf_binary_reader *reader, wf_node *node, wf_item *item) {
    const void *start = reader->cursor.at;
    const uint64_t head = cursor_varint(&reader->cursor);
    const wf_binary_type *type = component_type(reader, head / ITEM_FORMS);
    const bool has_base = head % ITEM_FORMS == ITEM_OVERRIDE_WITH_BASE;
    if (!type) {
        return;
    }
    item->type = type->type;
    item->claim = (uint8_t)(has_base ? CLAIM_OVERRIDE : head % ITEM_FORMS);
    if (item->claim > CLAIM_OVERRIDE) {
        return;
    }
    if (item->type->column && item->type->column->role == ROLE_NAME) {
        read_entity_name(reader, type, node, item);
        if (has_base) {
            take_name(reader);
        }
    } else if (weft_binary_take_values(reader, type, item, has_base ? 2 : 1) && item->claim == CLAIM_OVERRIDE) {
        item->unread = true;
        item->data = start;
    }
}

static void read_items(wf_binary_reader *reader, wf_node *node) {
    const size_t count = cursor_count(&reader->cursor);
    node->items = count ? LOADING_NEW(reader->loading, wf_item, count) : NULL;
    while (node->items && node->item_count < count && loading_ok(reader->loading)) {
        read_item(reader, node, &node->items[node->item_count++]);
    }
}

// Never null, unless the cursor fails.
static weft_entity take_near(wf_cursor *cursor, weft_entity from) {
    const uint64_t head = cursor_at_most(cursor, (uint64_t)UINT32_MAX * 4);
    const int64_t index = id_index(from) + unzigzag(head / 2);
    const uint64_t generation = head % 2 ? cursor_at_most(cursor, UINT32_MAX) : 1;
    if (index <= 0 || index > UINT32_MAX) {
        cursor_fail(cursor);
    }
    return cursor->failed ? WEFT_NULL_ENTITY : make_id((uint32_t)index, (uint32_t)generation);
}

static void read_details(wf_binary_reader *reader, wf_node *node, uint64_t has) {
    wf_cursor *cursor = &reader->cursor;
    wf_details *details = weft_node_details(reader->loading, node);
    if (!details) {
        return;
    }
    details->parent.id = has & RECORD_PARENT ? take_near(cursor, node->id) : WEFT_NULL_ENTITY;
    details->instance_of.id = has & RECORD_INSTANCE ? weft_cursor_entity(cursor) : WEFT_NULL_ENTITY;
    details->unusual_root = has & RECORD_ROOT;
    details->root.id = has & RECORD_ROOT ? weft_cursor_entity(cursor) : WEFT_NULL_ENTITY;
    details->key = has & RECORD_KEY ? weft_cursor_entity(cursor) : WEFT_NULL_ENTITY;
    const size_t lost = has & RECORD_LOST_NODES ? cursor_count(cursor) : 0;
    details->lost_nodes = lost ? LOADING_NEW(reader->loading, wf_reference, lost) : NULL;
    while (details->lost_nodes && details->lost_count < lost) {
        details->lost_nodes[details->lost_count++].id = weft_cursor_entity(cursor);
    }
    node->prefab = has & RECORD_PREFAB;
}

// One whose field has gone goes with it.
static void read_pins(wf_binary_reader *reader, wf_details *details) {
    wf_cursor *cursor = &reader->cursor;
    for (size_t types = cursor_count(cursor); types && !cursor->failed; types--) {
        const wf_binary_type *type = component_type(reader, cursor_varint(cursor));
        const size_t count = cursor_count(cursor);
        wf_pin_list *list = LOADING_NEW(reader->loading, wf_pin_list, 1);
        uint64_t *pins = LOADING_NEW(reader->loading, uint64_t, count);
        if (!type || !list || !pins) {
            return;
        }
        *list = (wf_pin_list){pins, 0, details->pins};
        details->pins = list;
        for (size_t i = 0; i < count; i++) {
            wf_span path;
            path.text = weft_cursor_text(cursor, &path.size);
            const wf_column *column = type->type->column;
            list->count += column && weft_pin_of_path(column->type, path, &pins[list->count]);
        }
    }
}

static void read_records(wf_binary_reader *reader) {
    wf_cursor *cursor = &reader->cursor;
    weft_entity previous = WEFT_NULL_ENTITY;
    for (wf_node *node; cursor_left(cursor) && (node = weft_document_add_node(reader->document, NULL)) != NULL;) {
        const uint64_t has = cursor_at_most(cursor, RECORD_ALL);
        previous = node->id = take_near(cursor, previous);
        if (has) {
            read_details(reader, node, has);
        }
        read_items(reader, node);
        if (has & RECORD_PINS && node->details) {
            read_pins(reader, node->details);
        }
    }
}

// Returns how many there were.
static size_t read_ranges(wf_cursor *cursor, weft_entity *ids, size_t count) {
    size_t ranges = 0;
    for (size_t done = 0; done < count && !cursor->failed; ranges++) {
        const weft_entity first = take_near(cursor, done ? ids[done - 1] : WEFT_NULL_ENTITY);
        const size_t length = (size_t)cursor_at_most(cursor, MIN(count - done - 1, UINT32_MAX - id_index(first))) + 1;
        if (done && id_index(first) <= id_index(ids[done - 1])) {
            cursor_fail(cursor);
        }
        for (size_t i = 0; i < length; i++) {
            ids[done + i].id = first.id + i;
        }
        done += length;
    }
    return ranges;
}

static void read_table(wf_binary_reader *reader) {
    wf_cursor *cursor = &reader->cursor;
    wf_loading *loading = reader->loading;
    const size_t count = (size_t)cursor_at_most(cursor, MAX(cursor_left(cursor), FREE_TABLE_ROWS));
    wf_block *block = check(reader, count, "a table") ? LOADING_NEW(loading, wf_block, 1) : NULL;
    weft_entity *ids = LOADING_NEW(loading, weft_entity, count);
    wf_section *seal = LOADING_NEW(loading, wf_section, 1);
    if (!block || !ids || !seal) {
        return;
    }
    const bool one_range = read_ranges(cursor, ids, count) == 1;
    const size_t item_count = (size_t)cursor_at_most(cursor, MIN(reader->type_count, cursor_left(cursor)));
    wf_item *items = LOADING_NEW(loading, wf_item, item_count);
    uint64_t lowest = 0;
    for (size_t i = 0; items && i < item_count; i++) {
        const uint64_t number = cursor_varint(cursor);
        const wf_binary_type *type = component_type(reader, number);
        const wf_column *column = type ? type->type->column : NULL;
        if (!type || !check(reader, number >= lowest && !(column && type_is_wefts(column->type)), "a table")) {
            return;
        }
        lowest = number + 1;
        items[i].type = type->type;
        weft_binary_take_values(reader, type, &items[i], count);
    }
    *seal = reader->section;
    *block = (wf_block){.seal = seal,
                        .ids = ids,
                        .count = count,
                        .one_range = one_range,
                        .items = items,
                        .item_count = (uint32_t)item_count};
    weft_document_add_block(reader->document, block);
}

static void read_clock(wf_binary_reader *reader) {
    weft_clock *clock = &reader->document->clock;
    reader->document->has_clock = true;
    clock->time = cursor_f64(&reader->cursor);
    clock->accumulator = cursor_f64(&reader->cursor);
    clock->dropped_time = cursor_f64(&reader->cursor);
    clock->frames = cursor_varint(&reader->cursor);
    clock->fixed_steps = cursor_varint(&reader->cursor);
}

static void read_systems(wf_binary_reader *reader) {
    while (cursor_left(&reader->cursor) && loading_ok(reader->loading)) {
        const wf_span name = take_name(reader);
        const uint64_t state = cursor_at_most(&reader->cursor, SYSTEM_DISABLED | SYSTEM_REMOVED);
        weft_document_add_system(reader->document, name, (uint32_t)state);
    }
}

static void read_singletons(wf_binary_reader *reader) {
    wf_node *node = &reader->document->singletons;
    read_items(reader, node);
    for (uint32_t i = 0; node->items && i < node->item_count && loading_ok(reader->loading); i++) {
        check(reader, node->items[i].claim == CLAIM_VALUE, "a singleton");
    }
}

static void read_imports(wf_binary_reader *reader) {
    wf_cursor *cursor = &reader->cursor;
    while (cursor_left(cursor)) {
        wf_node *node = weft_document_add_node(reader->document, NULL);
        wf_details *details = node ? weft_node_details(reader->loading, node) : NULL;
        if (!details) {
            return;
        }
        node->import = true;
        node->id = weft_cursor_entity(cursor);
        details->parent.id = weft_cursor_entity(cursor);
        details->key = weft_cursor_entity(cursor);
        const wf_span file = take_name(reader);
        details->file = file.size ? file.text : NULL;
        details->name = take_name(reader);
    }
}

bool weft_binary_read_scene(wf_document *document) {
    static const char order[] = {SECTION_CLOCK, SECTION_SYSTEMS, SECTION_SINGLETONS, SECTION_IMPORTS};
    void (*const readers[])(wf_binary_reader *) = {read_clock, read_systems, read_singletons, read_imports};
    wf_cursor sections;
    wf_binary_reader *reader = open_file(document, &sections);
    if (!reader) {
        return false;
    }
    unsigned kind = enter_section(reader, &sections);
    if (kind == SECTION_VALUE) {
        return weft_document_fail(document, NULL, WEFT_ERROR_TYPE_MISMATCH,
                                  "the file holds one value, not a scene (use weft_load_value)");
    }
    for (size_t i = 0; i < COUNT_OF(order) && loading_ok(reader->loading); i++) {
        if (kind == (unsigned)order[i]) {
            readers[i](reader);
            check(reader, !cursor_left(&reader->cursor), "a section");
            kind = enter_section(reader, &sections);
        }
    }
    while ((kind == SECTION_RECORDS || kind == SECTION_TABLE) && loading_ok(reader->loading)) {
        // Of another file only the prefabs are wanted, and a table has none.
        if (kind == SECTION_RECORDS || document == reader->loading->main) {
            (kind == SECTION_RECORDS ? read_records : read_table)(reader);
            check(reader, !cursor_left(&reader->cursor), "a section of entities");
        }
        kind = enter_section(reader, &sections);
    }
    return check(reader, kind == SECTION_END && !cursor_left(&reader->cursor), "the order of the sections");
}

bool weft_binary_read_value(wf_document *document, wf_column *column, void *value) {
    const weft_component_desc *desc = &column->type->desc;
    wf_cursor sections;
    wf_binary_reader *reader = open_file(document, &sections);
    if (reader && enter_section(reader, &sections) != SECTION_VALUE) {
        return weft_document_fail(document, NULL, WEFT_ERROR_TYPE_MISMATCH,
                                  "the file holds a scene, not one value (use weft_load)");
    }
    wf_binary_type *type = reader ? numbered_type(reader, cursor_varint(&reader->cursor)) : NULL;
    if (!type) {
        return false;
    }
    const char *name = type->type->name;
    if (!weft_is_named(desc->name, desc->attributes, name, strlen(name))) {
        return weft_document_fail(document, NULL, WEFT_ERROR_TYPE_MISMATCH,
                                  "the file holds a value of %s, not of %s (if it was renamed, give the former name)",
                                  name, desc->name);
    }
    wf_item item = {.type = type->type};
    return weft_document_bind(item.type, column, NULL) && weft_binary_prepare(reader, type) &&
           weft_binary_take_values(reader, type, &item, 1) &&
           check(reader, !cursor_left(&reader->cursor) && enter_section(reader, &sections) == SECTION_END,
                 "the value") &&
           weft_binary_read_item(document, &item, value, false);
}
