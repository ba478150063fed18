#include "persist/saved_pins.h"

#include "base/wire.h"
#include "reflect/leaves.h"
#include "scene/pins.h"

typedef struct wf_pin_search {
    wf_saving *saving;
    wf_slot slot;
    const wf_outgoing *item;
    char *pinned;
} wf_pin_search;

// A leaf that differs needs no pin.
static void mark_pinned(wf_pin_search *search, wf_branch branch) {
    const size_t count = branch_count(branch.shape);
    for (size_t i = 0; i < count; i++) {
        if (branch_is_saved(branch.shape, i)) {
            mark_pinned(search, branch_at(branch, i));
        }
    }
    const wf_outgoing *item = search->item;
    const wf_type *type = item->column->type;
    if (count || !weft_pins_have(search->saving->world, search->slot, make_pin(type, branch.key)) ||
        weft_shape_differs(branch.shape, (const char *)item->value + branch.offset,
                           (const char *)item->base + branch.offset)) {
        return;
    }
    if (!search->pinned) {
        search->pinned = weft_arena_allocate(&search->saving->scratch, type->desc.size, 1);
        if (!saving_check(search->saving, search->pinned) || !search->pinned) {
            return;
        }
        memset(search->pinned, 0, type->desc.size);
    }
    memset(search->pinned + branch.offset, 1, shape_bytes(branch.shape));
}

const char *weft_saving_find_pins(wf_saving *saving, wf_slot slot, const wf_outgoing *item) {
    wf_pin_search search = {saving, slot, item, NULL};
    if (item->base && weft_pins_hold(saving->world, slot, item->column)) {
        mark_pinned(&search, (wf_branch){.shape = shape_of_type(item->column->type)});
    }
    return search.pinned;
}

typedef struct wf_path_list {
    const char *pinned;
    wf_bytes path, *texts; // Without `texts`, they are only counted.
    size_t count;
} wf_path_list;

static bool append_path_step(wf_bytes *path, wf_shape shape, size_t index) {
    if (shape.count) {
        char text[24] = "";
        weft_text_append(text, sizeof text, "[%zu]", index);
        return weft_bytes_append(path, text, strlen(text));
    }
    const char *name = shape.type->desc.fields[index].name;
    return (!path->size || weft_bytes_append(path, ".", 1)) && weft_bytes_append(path, name, strlen(name));
}

static bool list_pinned(wf_path_list *list, wf_branch branch) {
    const size_t count = branch_count(branch.shape), length = list->path.size;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const wf_branch part = branch_at(branch, i);
        ok = !memchr(list->pinned + part.offset, 1, shape_bytes(part.shape)) ||
             (append_path_step(&list->path, branch.shape, i) && list_pinned(list, part));
        list->path.size = length;
    }
    list->count += !count;
    return ok && (count || !list->texts || weft_put_text(list->texts, length ? list->path.data : "", length));
}

bool weft_put_pinned_paths(wf_bytes *bytes, const wf_outgoing *item) {
    const wf_branch whole = {.shape = shape_of_type(item->column->type)};
    wf_path_list list = {.pinned = item->pinned, .path.heap = bytes->heap};
    bool ok = list_pinned(&list, whole) && weft_put_varint(bytes, list.count);
    list.texts = bytes;
    ok = ok && list_pinned(&list, whole);
    weft_bytes_free(&list.path);
    return ok;
}

// Which part a key or a step of a path names: a field by any name that it goes by, or an element by its number.
// SIZE_MAX for none.
static size_t branch_named(wf_shape shape, wf_span name) {
    if (!shape.count) {
        const wf_spelling spelling = weft_spell_part(shape.type, name);
        return spelling.likeness && !spelling.rival ? spelling.index : SIZE_MAX;
    }
    wf_decimal index;
    const char *end = name.text + name.size;
    return name.size && weft_decimal_scan(&index, name.text, end) == end && !index.exponent && !index.negative &&
                   index.digits < shape.count
               ? (size_t)index.digits
               : SIZE_MAX;
}

bool weft_pin_of_path(const wf_type *type, wf_span path, uint64_t *pin) {
    wf_branch branch = {.shape = shape_of_type(type)};
    for (size_t start = 0, end = 0; start < path.size; start = ++end) {
        while (end < path.size && path.text[end] != '.' && path.text[end] != '[' && path.text[end] != ']') {
            end++;
        }
        if (end == start) {
            continue;
        }
        const size_t index = branch_count(branch.shape)
                                 ? branch_named(branch.shape, (wf_span){path.text + start, end - start})
                                 : SIZE_MAX;
        if (index == SIZE_MAX) {
            return false;
        }
        branch = branch_at(branch, index);
    }
    *pin = make_pin(type, branch.key);
    return !branch_count(branch.shape);
}

typedef struct wf_given {
    wf_pinning pinning;
    wf_json *json;
    const wf_type *type;
    const char *value, *base;
} wf_given;

static void pin_given(wf_given *given, wf_branch branch) {
    wf_json *json = given->json;
    const size_t count = branch_count(branch.shape);
    const wf_json_kind kind = json_peek(json);
    if (!count || (kind != JSON_OBJECT && kind != JSON_ARRAY)) {
        const bool described =
            branch.shape.kind != WEFT_TYPE_STRUCT || (branch.shape.type && branch.shape.type->desc.field_count);
        if (!count && described &&
            weft_shape_equal(branch.shape, given->value + branch.offset, given->base + branch.offset)) {
            weft_pinning_add(&given->pinning, make_pin(given->type, branch.key));
        }
        weft_json_skip(json);
        return;
    }
    for (wf_json_list list = json_enter(json);
         kind == JSON_OBJECT ? weft_json_member(json, &list) : weft_json_item(json, &list);) {
        const size_t index = kind == JSON_OBJECT ? branch_named(branch.shape, list.key) : list.count - 1;
        if (index < count) {
            pin_given(given, branch_at(branch, index));
        } else {
            weft_json_skip(json);
        }
    }
}

void weft_document_pin_given(wf_document *document, const wf_item *item, const void *value, const void *inherited) {
    wf_loading *loading = document->loading;
    const wf_type *type = item->type->column->type;
    const wf_slot slot = slot_of(loading->world, loading->filling->made);
    wf_given given = {{&loading->edit, slot, NULL}, &document->json, type, value, inherited};
    json_seek(given.json, item->data);
    pin_given(&given, (wf_branch){.shape = shape_of_type(type)});
    weft_pinning_end(&given.pinning);
    loading_sync(loading, given.json);
}
