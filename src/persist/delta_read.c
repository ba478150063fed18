#include "persist/delta_read.h"

#include "scene/scene.h"

#include <float.h>
#include <inttypes.h>

#define CHECKSUM_BYTES 8

static wf_cursor after_magic(const void *bytes, size_t size) {
    return cursor_over((const char *)bytes + 4, size - 4 - CHECKSUM_BYTES);
}

weft_status weft_delta_check(weft_world *world, const void *bytes, size_t size, bool *needs_scene, const char *call) {
    if (size < 4 + CHECKSUM_BYTES || memcmp(bytes, DELTA_MAGIC, 4) != 0) {
        return FAIL(world, WEFT_ERROR_SYNTAX, "%s: the bytes are not a delta", call);
    }
    wf_cursor cursor = after_magic(bytes, size);
    const uint64_t version = cursor_varint(&cursor);
    if (version > DELTA_VERSION) {
        return FAIL(world, WEFT_ERROR_VERSION,
                    "%s: the delta has format version %" PRIu64 ", and this Weft reads up to %d (link a newer one)",
                    call, version, DELTA_VERSION);
    }
    if (!version ||
        load_u64((const char *)bytes + size - CHECKSUM_BYTES) != weft_checksum(0, bytes, size - CHECKSUM_BYTES)) {
        return FAIL(world, WEFT_ERROR_SYNTAX, "%s: the delta is damaged or cut short: its checksum is wrong", call);
    }
    *needs_scene = cursor_varint(&cursor) & DELTA_SCENE;
    return WEFT_OK;
}

void weft_delta_fail_malformed(wf_edit *edit, const char *what) {
    EDIT_FAIL(edit, WEFT_ERROR_SYNTAX, "%s: the delta is malformed: %s", edit->call, what);
}

static double read_seconds(wf_cursor *cursor) {
    const double seconds = cursor_f64(cursor);
    if (!(seconds >= 0 && seconds <= DBL_MAX)) {
        cursor_fail(cursor);
    }
    return seconds;
}

static wf_column *find_column(wf_edit *edit, const char *name, uint64_t flags, uint64_t signature, bool skip_unknown) {
    weft_world *world = edit->world;
    const wf_type *type = weft_types_find_former(&world->types, name);
    wf_column *column = type ? world->store.columns[type->index] : NULL;
    const wf_scene *scene = scene_to_read(world);
    if (!column || type->desc.transient) {
        if (!skip_unknown) {
            EDIT_FAIL(edit, WEFT_ERROR_UNKNOWN_COMPONENT,
                      "%s: the delta has %s, which is %s (register it, or set skip_unknown)", edit->call, name,
                      column ? "transient here" : "not registered");
        }
        return NULL;
    }
    if (column->shares_of || (column->role && (!scene || column == scene->parents || column == scene->families)) ||
        (flags & TYPE_SHARES &&
         (!scene || flags & TYPE_VALUED || !column->size || (column->role && column->role != ROLE_NAME)))) {
        weft_delta_fail_malformed(edit, "it has a component that is never sent");
    } else if (flags & TYPE_SHARES) {
        return weft_shares_ensure(edit, column);
    } else if (!(flags & TYPE_VALUED) != !column->size ||
               (column->size && signature != weft_type_signature_narrowed(type))) {
        EDIT_FAIL(edit, WEFT_ERROR_TYPE_MISMATCH,
                  "%s: %s has other fields here than where the delta was written (run the same version on both)",
                  edit->call, name);
    }
    return column;
}

static wf_span unless_own_widths(wf_edit *edit, const wf_column *column, wf_span widths) {
    wf_bytes own = {.heap = &edit->world->heap};
    if (column && !weft_widths_find(&own, column->type)) {
        weft_edit_fail_memory(edit);
    }
    const bool same = own.size == widths.size && (!own.size || memcmp(own.data, widths.text, own.size) == 0);
    weft_bytes_free(&own);
    return same ? (wf_span){0} : widths;
}

static void read_types(wf_edit *edit, wf_cursor *cursor, bool skip_unknown, wf_delta *delta) {
    delta->type_count = (size_t)cursor_at_most(cursor, MIN(cursor_left(cursor), WEFT_MAX_COMPONENTS));
    delta->types = EDIT_NEW(edit, wf_delta_type, delta->type_count);
    uint64_t seen[WEFT_MAX_COMPONENTS / 64] = {0};
    for (size_t i = 0; delta->types && i < delta->type_count && edit_ok(edit); i++) {
        char name[WEFT_MAX_NAME + 1] = "";
        size_t length;
        const char *text = weft_cursor_text(cursor, &length);
        const uint64_t flags = cursor_at_most(cursor, TYPE_WIDTHS | TYPE_VALUED);
        const uint64_t signature = flags & TYPE_VALUED ? cursor_u64(cursor) : 0,
                       check = flags & TYPE_VALUED ? cursor_u64(cursor) : 0;
        wf_span widths = {"", 0};
        if (flags & TYPE_WIDTHS) {
            widths.text = weft_cursor_text(cursor, &widths.size);
        }
        if (cursor->failed || length > WEFT_MAX_NAME || flags == TYPE_WIDTHS) {
            weft_delta_fail_malformed(edit, "its list of types is cut short");
            return;
        }
        wf_column *column = find_column(edit, memcpy(name, text, length), flags, signature, skip_unknown);
        delta->types[i] =
            (wf_delta_type){column, check, 0, flags & TYPE_VALUED, unless_own_widths(edit, column, widths)};
        if (column && bits_has(seen, column->index)) {
            weft_delta_fail_malformed(edit, "it lists a type twice");
        } else if (column) {
            bits_set(seen, column->index);
        }
    }
}

static void read_delta_items(wf_edit *edit, wf_cursor *cursor, wf_delta *delta, size_t number, uint64_t count) {
    wf_delta_subject *subject = &delta->subjects[number];
    wf_delta_item *items =
        count <= MIN(delta->type_count, cursor_left(cursor)) ? EDIT_NEW(edit, wf_delta_item, (size_t)count) : NULL;
    subject->items = items;
    for (uint64_t i = 0; i < count && !cursor->failed; i++) {
        const uint64_t code = cursor_varint(cursor);
        wf_delta_type *type = items && code >> ITEM_BITS < delta->type_count ? &delta->types[code >> ITEM_BITS] : NULL;
        wf_delta_item item = {type, "", 0, (wf_item_op)(code % (1U << ITEM_BITS))};
        if (!type || type->last_subject == number + 1 || (item.op != ITEM_ADD && subject->born) ||
            (item.op > ITEM_ADD && !type->valued) || (!subject->entity.id && type->column && type->column->role)) {
            cursor_fail(cursor);
            return;
        }
        type->last_subject = number + 1;
        item.bytes = type->valued && item.op != ITEM_REMOVE ? weft_cursor_text(cursor, &item.size) : "";
        if (type->column) {
            items[subject->item_count++] = item;
        }
    }
}

static void read_subjects(wf_edit *edit, wf_cursor *cursor, wf_delta *delta) {
    const size_t deaths = cursor_count(cursor);
    delta->subject_count = deaths + cursor_count(cursor);
    delta->subjects = EDIT_NEW(edit, wf_delta_subject, delta->subject_count);
    uint32_t index = 0;
    for (size_t i = 0; delta->subjects && i < delta->subject_count && !cursor->failed && edit_ok(edit); i++) {
        wf_delta_subject *subject = &delta->subjects[i];
        index += (uint32_t)unzigzag(cursor_varint(cursor));
        const weft_entity entity = make_id(index, (uint32_t)cursor_at_most(cursor, INT32_MAX));
        const uint64_t code = i < deaths ? 0 : cursor_varint(cursor);
        *subject = (wf_delta_subject){
            .entity = entity, .dies = i < deaths, .born = code & SUBJECT_BORN, .moved = code & SUBJECT_MOVED};
        if (subject->moved) {
            subject->parent = weft_cursor_entity(cursor);
            subject->next = weft_cursor_entity(cursor);
        }
        if ((subject->moved && !scene_to_read(edit->world)) ||
            (!entity.id && (subject->dies || subject->born || subject->moved)) ||
            (entity.id && delta->whole && !subject->born)) {
            cursor_fail(cursor);
        }
        read_delta_items(edit, cursor, delta, i, code >> SUBJECT_BITS);
    }
}

void weft_delta_read(wf_edit *edit, const void *bytes, size_t size, bool skip_unknown, wf_delta *delta) {
    wf_cursor cursor = after_magic(bytes, size);
    cursor_varint(&cursor);
    *delta = (wf_delta){.whole = cursor_at_most(&cursor, DELTA_WHOLE | DELTA_SCENE) & DELTA_WHOLE};
    delta->base = cursor_u64(&cursor);
    delta->state = cursor_u64(&cursor);
    delta->clock.time = read_seconds(&cursor);
    delta->clock.accumulator = read_seconds(&cursor);
    delta->clock.frames = cursor_varint(&cursor);
    delta->clock.fixed_steps = cursor_varint(&cursor);
    read_types(edit, &cursor, skip_unknown, delta);
    if (edit_ok(edit)) {
        read_subjects(edit, &cursor, delta);
    }
    if (cursor.failed || cursor_left(&cursor)) {
        weft_delta_fail_malformed(edit, "its parts do not add up");
    }
}
