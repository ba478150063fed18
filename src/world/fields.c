// Fields at a fixed offset: found once, then read and written in any number of values.
#include "reflect/path.h"
#include "world/world.h"

weft_status weft_field_find(weft_world *world, weft_component component, const char *path, weft_field *field) {
    if (!world) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (!path || !field) {
        return FAIL_ARGUMENT(world, "%s: the %s is NULL", __func__, path ? "field" : "path");
    }
    const wf_column *column = check_component(world, component, NULL);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    wf_error error;
    return weft_path_resolve(column->type, path, field, &error) == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}

static weft_status find_place(const weft_world *world, const weft_field *field, const void *value, weft_field_type as,
                              wf_place *place) {
    const wf_column *column = store_column(&world->store, field->component);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    const wf_type *nested = field->nested.id ? weft_types_find_nested(&world->types, field->nested) : NULL;
    const wf_shape shape = shape_make(world->types.heap, field->type, nested, field->count);
    if (as < WEFT_TYPE_BOOL || as > WEFT_TYPE_OPAQUE_PROXY || !shape.size ||
        field->offset + (uint64_t)shape.size * MAX(shape.count, 1) > column->size) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    *place = (wf_place){.shape = shape, .value = (char *)value + field->offset};
    return WEFT_OK;
}

// The usual case, which needs no conversion: a single float as a float.
FORCE_INLINE bool is_plain_float(const weft_world *world, const weft_field *field, weft_field_type as) {
    const wf_keymap_entry *entry = keymap_first_try(&world->store.by_handle, field->component.id);
    return LIKELY(as == WEFT_TYPE_F32) && LIKELY(field->type == WEFT_TYPE_F32) && LIKELY(!field->count) &&
           LIKELY(entry->key == field->component.id) &&
           LIKELY((uint64_t)field->offset + 4 <= ((const wf_column *)entry->value)->size);
}

static NOINLINE weft_status read_converted(const weft_world *world, const weft_field *field, const char *value,
                                           weft_field_type as, void *out) {
    wf_place place;
    const weft_status status = find_place(world, field, value, as, &place);
    return status == WEFT_OK ? weft_place_read(&place, as, out) : status;
}

HOT weft_status weft_field_read(const weft_world *world, const weft_field *field, const void *value, weft_field_type as,
                                void *out) {
    if (UNLIKELY(!world) || UNLIKELY(!field) || UNLIKELY(!value) || UNLIKELY(!out)) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (LIKELY(is_plain_float(world, field, as))) {
        memmove(out, (const char *)value + field->offset, 4);
        return WEFT_OK;
    }
    return read_converted(world, field, value, as, out);
}

static NOINLINE weft_status write_converted(weft_world *world, const weft_field *field, char *value, weft_field_type as,
                                            const void *in) {
    if (!field || !value || !in) {
        return FAIL_ARGUMENT(world, "weft_field_write: the %s is NULL", !field ? "field" : !value ? "value" : "input");
    }
    wf_place place;
    wf_error error;
    weft_status status = find_place(world, field, value, as, &place);
    if (status == WEFT_ERROR_UNKNOWN_COMPONENT) {
        weft_world_fail_component(world, field->component, NULL);
    } else if (status != WEFT_OK) {
        (void)FAIL_ARGUMENT(world, "weft_field_write: the type is invalid, or the field is not from weft_field_find");
    } else if (weft_place_write(&place, as, in, &error) != WEFT_OK) {
        char path[256] = "";
        weft_path_append(store_column(&world->store, field->component)->type, field, path, sizeof path);
        status = FAIL(world, error.status, "%s: %s", path, error.message);
    }
    return status;
}

HOT weft_status weft_field_write(weft_world *world, const weft_field *field, void *value, weft_field_type as,
                                 const void *in) {
    if (UNLIKELY(!world)) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (LIKELY(field) && LIKELY(value) && LIKELY(in) && LIKELY(is_plain_float(world, field, as))) {
        memmove((char *)value + field->offset, in, 4);
        return WEFT_OK;
    }
    return write_converted(world, field, value, as, in);
}
