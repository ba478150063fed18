// The public calls on strings and vectors. They touch nothing of the world but its heap, which has its own lock.
#include "reflect/containers.h"

#include "world/world.h"

#include <stdarg.h>
#include <stdio.h>

weft_status weft_string_set_bytes(const weft_world *world, weft_string *string, const char *text, size_t length) {
    return world && string && (text || !length) ? weft_string_splice(world->types.heap, string, 0, text, length)
                                                : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_status weft_string_set(const weft_world *world, weft_string *string, const char *text) {
    return text ? weft_string_set_bytes(world, string, text, strlen(text)) : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_status weft_string_append(const weft_world *world, weft_string *string, const char *text) {
    return world && string && text ? weft_string_splice(world->types.heap, string, string->length, text, strlen(text))
                                   : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_status weft_string_format(const weft_world *world, weft_string *string, const char *format, ...) {
    if (!world || !string || !format) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < (int)sizeof brief) {
        return length < 0 ? WEFT_ERROR_INVALID_ARGUMENT : weft_string_set_bytes(world, string, brief, (size_t)length);
    }
    const size_t size = (size_t)length + 1;
    char *text = weft_heap_allocate(world->types.heap, size, 1);
    if (!text) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    const weft_status status = weft_string_set_bytes(world, string, text, size - 1);
    weft_heap_free(world->types.heap, text, size, 1);
    return status;
}

weft_status weft_string_free(const weft_world *world, weft_string *string) {
    if (!world || !string) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    string_release(world->types.heap, string);
    *string = (weft_string){"", 0, 0};
    return WEFT_OK;
}

static weft_status find_vector(const weft_world *world, weft_component handle, const void *vector,
                               const wf_type **type) {
    if (!world || !vector) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_column *column = store_column(&world->store, handle);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    *type = column->type;
    return column->type->desc.kind == WEFT_TYPE_VECTOR ? WEFT_OK : WEFT_ERROR_TYPE_MISMATCH;
}

weft_status weft_vector_resize(const weft_world *world, weft_component type, void *vector, size_t count) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    return status == WEFT_OK ? weft_items_resize(found, vector, count) : status;
}

weft_status weft_vector_reserve(const weft_world *world, weft_component type, void *vector, size_t capacity) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    return status == WEFT_OK ? weft_items_reserve(found, vector, capacity) : status;
}

weft_status weft_vector_insert(const weft_world *world, weft_component type, void *vector, size_t index,
                               const void *element) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    if (status != WEFT_OK) {
        return status;
    }
    return index <= vector_load(vector).count
               ? weft_items_insert(found, vector, index, element ? SOURCE_COPY : SOURCE_DEFAULT, element)
               : WEFT_ERROR_OUT_OF_RANGE;
}

weft_status weft_vector_push(const weft_world *world, weft_component type, void *vector, const void *element) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    return status == WEFT_OK ? weft_items_insert(found, vector, vector_load(vector).count,
                                                 element ? SOURCE_COPY : SOURCE_DEFAULT, element)
                             : status;
}

weft_status weft_vector_remove(const weft_world *world, weft_component type, void *vector, size_t index) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    if (status != WEFT_OK) {
        return status;
    }
    return index < vector_load(vector).count ? weft_items_remove(found, vector, index, 1) : WEFT_ERROR_OUT_OF_RANGE;
}

weft_status weft_vector_free(const weft_world *world, weft_component type, void *vector) {
    const wf_type *found;
    const weft_status status = find_vector(world, type, vector, &found);
    if (status == WEFT_OK) {
        weft_value_release(found, vector, WEFT_NULL_ENTITY);
        vector_store(vector, (weft_vector){0});
    }
    return status;
}
