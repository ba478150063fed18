// Reading the values of a binary file: those that fit their types, and those whose types have changed.
#include "persist/binary_load.h"

#include "persist/descriptions.h"
#include "persist/json_load.h"
#include "reflect/pack.h"

// A type that a file has described has none, and is not searched.
static bool has_ranges(const wf_type *type) {
    bool has = type && !type->foreign && (has_range(type->desc.attributes) || has_ranges(type->element));
    for (size_t i = 0; !has && type && !type->foreign && i < type->desc.field_count; i++) {
        has = has_range(type->desc.fields[i].attributes) || has_ranges(type->nested[i]);
    }
    return has;
}

// The parser is what checks ranges, and a component that came with no description is JSON on one side.
static bool goes_through_json(const wf_file_type *type) {
    const wf_type *now = type->column->type;
    return type_is_raw(type->saved) != type_is_raw(now) || (type->document->loading->value_only && has_ranges(now));
}

bool weft_binary_prepare(wf_binary_reader *reader, wf_binary_type *binary) {
    wf_file_type *type = binary->type;
    binary->bound = true;
    if (!type->column) {
        return true;
    }
    const wf_shape now = shape_of_type(type->column->type);
    binary->direct = !type->changed && !type->migrates && !goes_through_json(type) &&
                     weft_shapes_pack_alike(now, shape_of_type(type->saved), reader->alike);
    binary->flat = binary->direct && !now.type->managed && weft_shape_is_flat(now, true);
    // No value will be read for a tag, so this is the moment to report that it had one.
    return now.size || weft_document_convert(type, NULL, NULL);
}

bool weft_binary_take_values(wf_binary_reader *reader, const wf_binary_type *binary, wf_item *item, size_t count) {
    const wf_file_type *type = binary->type;
    wf_cursor *cursor = &reader->cursor;
    item->data = cursor->at;
    item->unread = !binary->flat;
    if (binary->flat) {
        cursor_take(cursor, (uint64_t)count * type->column->size);
    } else {
        weft_skip_packed(cursor, shape_of_type(type->saved), count);
    }
    return !cursor->failed || weft_binary_refuse(reader, cursor, type->name);
}

static bool unpack(wf_binary_reader *reader, wf_cursor *cursor, const wf_type *type, void *value, wf_remap_fn map) {
    wf_loading *loading = reader->loading;
    wf_unpacker unpacker = {
        .cursor = cursor, .map = map, .context = reader->document, .as_listed = true, .terminates = true};
    unpacker.budget = loading->memory_limit - MIN(loading->world->heap.bytes, loading->memory_limit);
    const weft_status status = weft_unpack_shape(&unpacker, shape_of_type(type), value);
    if (status == WEFT_ERROR_LIMIT) {
        weft_loading_afford(loading, UINT64_MAX);
    } else if (status == WEFT_ERROR_SYNTAX) {
        weft_binary_refuse(reader, cursor, type->desc.name);
    } else if (status != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, status, type);
    }
    return loading_ok(loading);
}

// A default value, or NULL.
static void *open_value(wf_loading *loading, const wf_type *type, wf_scratch *scratch) {
    const wf_shape shape = shape_of_type(type);
    void *value = scratch_take(scratch, shape);
    const weft_status status = value ? weft_value_build(type, value, SOURCE_DEFAULT, NULL) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, status, type);
        scratch_give(scratch, shape);
    }
    return status == WEFT_OK ? value : NULL;
}

static void close_value(const wf_type *type, wf_scratch *scratch) {
    weft_value_release(type, scratch->value, WEFT_NULL_ENTITY);
    scratch_give(scratch, shape_of_type(type));
}

// Opens `json`, in any case, on the saved value as a JSON file would have had it.
static NOINLINE bool show_as_json(const wf_file_type *type, const void *saved, wf_bytes *text, wf_json *json) {
    wf_loading *loading = type->document->loading;
    wf_output output = {.writer = weft_bytes_writer(text)};
    weft_print_stored(&(wf_printer){.output = &output}, type->saved, saved, NULL);
    const bool printed = weft_loading_check(loading, weft_output_finish(&output));
    weft_json_open(json, text->heap, printed ? (wf_span){text->data, text->size} : span_of(""), type->document->name,
                   loading->desc->limits.max_depth, &loading->edit.error);
    return loading_sync(loading, json);
}

static void convert_saved(wf_file_type *type, void *value, void *saved) {
    wf_document *document = type->document;
    const bool parses = goes_through_json(type), shows = parses || type->migrates;
    wf_bytes text = {.heap = &document->loading->world->heap};
    wf_json json;
    const bool ready = !shows || show_as_json(type, saved, &text, &json);
    if (ready && parses) {
        wf_file_type described = *type;
        described.saved = type_is_raw(type->saved) ? NULL : type->saved;
        weft_json_read_component(&described, &json, value, false);
    } else if (ready) {
        weft_value_remap(type->saved, saved, weft_document_resolve, document);
        if (weft_document_convert(type, value, saved) && shows) {
            weft_document_migrate(type, value, &json, json.at);
        }
    }
    if (shows) {
        weft_json_close(&json);
    }
    weft_bytes_free(&text);
}

static bool read_value(wf_binary_reader *reader, wf_file_type *type, wf_cursor *cursor, void *value) {
    if (LIKELY(reader->types[type->saved->index].direct)) {
        return unpack(reader, cursor, type->column->type, value, weft_document_resolve);
    }
    wf_scratch scratch;
    void *saved = open_value(reader->loading, type->saved, &scratch);
    if (saved && unpack(reader, cursor, type->saved, saved, NULL)) {
        convert_saved(type, value, saved);
    }
    if (saved) {
        close_value(type->saved, &scratch);
    }
    return loading_ok(reader->loading);
}

// `value` is the prefab's, or the default if that has lost the component. What the instance had in common with the
// prefab of that time is to follow it.
static NOINLINE void read_over_base(wf_binary_reader *reader, wf_file_type *type, wf_cursor *cursor, void *value,
                                    bool overrides) {
    const wf_type *now = type->column->type;
    wf_scratch own_room, base_room;
    void *own = open_value(reader->loading, now, &own_room);
    void *base = own ? open_value(reader->loading, now, &base_room) : NULL;
    if (base && read_value(reader, type, cursor, own) && read_value(reader, type, cursor, base)) {
        wf_loading *loading = reader->loading;
        if (overrides) {
            weft_pins_merge(&loading->edit, slot_of(loading->world, loading->filling->made), type->column, own, base,
                            value);
        }
        weft_status status = overrides ? WEFT_OK : weft_value_merge(now, own, base, value, &(bool){false});
        status = status == WEFT_OK ? weft_shape_assign(shape_of_type(now), value, SOURCE_COPY, own) : status;
        if (status != WEFT_OK) {
            weft_edit_fail_value(&reader->loading->edit, status, now);
        }
    }
    if (base) {
        close_value(now, &base_room);
    }
    if (own) {
        close_value(now, &own_room);
    }
}

bool weft_binary_read_item(wf_document *document, wf_item *item, void *value, bool overrides) {
    wf_binary_reader *reader = document->reader;
    const char *at = item->data;
    wf_cursor cursor = cursor_over(at, (size_t)(document->bytes.text + document->bytes.size - at));
    const bool has_base =
        item->claim == CLAIM_OVERRIDE && cursor_varint(&cursor) % ITEM_FORMS == ITEM_OVERRIDE_WITH_BASE;
    if (has_base && item->type->column->type->copyable) {
        read_over_base(reader, item->type, &cursor, value, overrides);
    } else {
        read_value(reader, item->type, &cursor, value);
    }
    item->data = item->claim == CLAIM_VALUE ? cursor.at : item->data;
    return loading_ok(reader->loading);
}
