// The life of a value: building, moving and releasing it.
#include "reflect/value.h"

#include "reflect/containers.h"

static void release_fields(const wf_type *type, char *value, size_t count, weft_entity entity) {
    for (size_t i = 0; i < count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        if (field->type >= WEFT_TYPE_STRING) {
            weft_shape_release(shape_of_field(type, i), value + field->offset, entity);
        }
    }
}

void weft_value_release(const wf_type *type, void *value, weft_entity entity) {
    const weft_hooks *hooks = &type->desc.hooks;
    if (hooks->destroy) {
        hooks->destroy(value, type->table->world, entity, hooks->context);
    } else if (type->desc.kind == WEFT_TYPE_VECTOR) {
        const weft_vector vector = vector_load(value);
        if (vector.capacity) {
            const wf_shape element = shape_of_element(type);
            weft_shape_release_many(element, vector.items, vector.count, entity);
            items_free(element, vector);
        }
    } else if (type->destroys) {
        release_fields(type, value, type->desc.field_count, entity);
    }
}

void weft_shape_release_many(wf_shape shape, void *values, size_t count, weft_entity entity) {
    if (shape.kind == WEFT_TYPE_STRING) {
        for (size_t i = 0; i < count; i++) {
            string_release(shape.heap, (const weft_string *)values + i);
        }
    } else if (shape.type && shape.type->destroys) {
        for (size_t i = 0; i < count; i++) {
            weft_value_release(shape.type, (char *)values + i * shape.size, entity);
        }
    }
}

// In the functions that finish a value, `to` already holds the bytes of `from`.
static weft_status finish_value(const wf_type *type, char *to, wf_source source, const char *from);

static weft_status finish_string(wf_heap *heap, void *to) {
    weft_string *string = to;
    string->capacity = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it cannot tell that the bytes have been copied.
    return weft_string_splice(heap, string, 0, string->text, string->length);
}

static weft_status finish_vector(const wf_type *type, void *to) {
    const weft_vector vector = vector_load(to);
    vector_store(to, (weft_vector){vector.count ? vector.items : NULL, vector.count, 0});
    return weft_items_reserve(type, to, 0);
}

// `from` advances by `stride`, which is 0 where each value starts from the same default.
static weft_status finish_many(wf_shape shape, char *to, size_t count, wf_source source, const char *from,
                               size_t stride) {
    if (source == SOURCE_MOVE ? !shape.type || !shape.type->relocates : !shape_is_managed(shape)) {
        return WEFT_OK;
    }
    for (size_t i = 0; i < count; i++) {
        char *one = to + i * shape.size;
        const weft_status status =
            shape.type ? finish_value(shape.type, one, source, from + i * stride) : finish_string(shape.heap, one);
        if (status != WEFT_OK) {
            weft_shape_release_many(shape, to, i, WEFT_NULL_ENTITY);
            return status;
        }
    }
    return WEFT_OK;
}

static weft_status finish_fields(const wf_type *type, char *to, wf_source source, const char *from) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        if (field->type < WEFT_TYPE_STRING) {
            continue;
        }
        const wf_shape shape = shape_of_field(type, i);
        const weft_status status =
            finish_many(shape, to + field->offset, field_elements(field), source, from + field->offset, shape.size);
        if (status != WEFT_OK) {
            release_fields(type, to, i, WEFT_NULL_ENTITY);
            return status;
        }
    }
    return WEFT_OK;
}

static weft_status finish_value(const wf_type *type, char *to, wf_source source, const char *from) {
    const weft_hooks *hooks = &type->desc.hooks;
    if (type->desc.kind == WEFT_TYPE_VECTOR) {
        return finish_vector(type, to);
    }
    if (source == SOURCE_MOVE && hooks->move) {
        hooks->move(to, (void *)from, hooks->context);
        return WEFT_OK;
    }
    if (source == SOURCE_COPY && type->in_charge) {
        return !hooks->copy                            ? WEFT_ERROR_NOT_COPYABLE
               : hooks->copy(to, from, hooks->context) ? WEFT_OK
                                                       : WEFT_ERROR_HOOK_FAILED;
    }
    const size_t built = type->in_charge ? 0 : type->desc.field_count;
    const weft_status status = built ? finish_fields(type, to, source, from) : WEFT_OK;
    if (status == WEFT_OK && source == SOURCE_DEFAULT && hooks->construct && !hooks->construct(to, hooks->context)) {
        release_fields(type, to, built, WEFT_NULL_ENTITY);
        return WEFT_ERROR_HOOK_FAILED;
    }
    return status;
}

weft_status weft_value_build(const wf_type *type, void *to, wf_source source, const void *from) {
    if (source == SOURCE_DEFAULT) {
        from = type->desc.default_value;
    }
    copy_bytes(to, from, type->desc.size);
    return (source == SOURCE_MOVE ? type->relocates : type->managed) ? finish_value(type, to, source, from) : WEFT_OK;
}

weft_status weft_shape_build_many(wf_shape shape, void *to, size_t count, wf_source source, const void *from) {
    if (source != SOURCE_DEFAULT) {
        copy_bytes(to, from, count * shape.size);
        return finish_many(shape, to, count, source, from, shape.size);
    }
    if (shape.type) {
        from = shape.type->desc.default_value;
        for (size_t i = 0; i < count; i++) {
            copy_bytes((char *)to + i * shape.size, from, shape.size);
        }
    } else {
        memset(to, 0, count * shape.size);
    }
    return finish_many(shape, to, count, source, from, 0);
}

weft_status weft_shape_assign(wf_shape shape, void *to, wf_source source, const void *from) {
    if (!shape_is_managed(shape)) {
        return weft_shape_build(shape, to, source, from);
    }
    wf_scratch scratch;
    void *fresh = scratch_take(&scratch, shape);
    const weft_status status = fresh ? weft_shape_build(shape, fresh, source, from) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        weft_shape_release(shape, to, WEFT_NULL_ENTITY);
        (void)weft_shape_build(shape, to, SOURCE_MOVE, fresh);
    }
    scratch_give(&scratch, shape);
    return status;
}
