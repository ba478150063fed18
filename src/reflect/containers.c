#include "reflect/containers.h"

weft_status weft_string_splice(wf_heap *heap, weft_string *string, size_t kept, const char *text, size_t length) {
    if (kept > WEFT_MAX_LENGTH || length > WEFT_MAX_LENGTH - kept) {
        return WEFT_ERROR_LIMIT;
    }
    const size_t total = kept + length;
    if (!total && !string->capacity) {
        *string = (weft_string){"", 0, 0};
        return WEFT_OK;
    }
    const weft_string old = *string;
    char *room = (char *)old.text;
    size_t capacity = old.capacity;
    if (total >= capacity) {
        // Only appending is likely to happen again.
        capacity = MAX(total, MIN(2 * kept, WEFT_MAX_LENGTH)) + 1;
        room = weft_heap_allocate(heap, capacity, 1);
        if (!room) {
            return WEFT_ERROR_OUT_OF_MEMORY;
        }
        memcpy(room, kept ? old.text : "", kept);
    }
    memmove(room + kept, length ? text : "", length);
    room[total] = 0;
    *string = (weft_string){room, (uint32_t)total, (uint32_t)capacity};
    if (room != old.text) {
        string_release(heap, &old);
    }
    return WEFT_OK;
}

// Like memmove: the ranges may overlap.
static void move_items(wf_shape element, char *to, char *from, size_t count) {
    if (!element.type || !element.type->relocates) {
        copy_bytes(to, from, count * element.size);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t at = ((uintptr_t)to < (uintptr_t)from ? i : count - 1 - i) * element.size;
        (void)weft_value_build(element.type, to + at, SOURCE_MOVE, from + at);
    }
}

weft_status weft_items_reserve(const wf_type *type, void *vector, size_t capacity) {
    const weft_vector old = vector_load(vector);
    capacity = MAX(capacity, old.count);
    if (capacity <= old.capacity) {
        return WEFT_OK;
    }
    if (capacity > WEFT_MAX_LENGTH) {
        return WEFT_ERROR_LIMIT;
    }
    const wf_shape element = shape_of_element(type);
    capacity = MAX(capacity, MIN(2 * (size_t)old.capacity, WEFT_MAX_LENGTH));
    const weft_vector grown = {items_allocate(element, capacity), old.count, (uint32_t)capacity};
    if (!grown.items) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    if (old.capacity) {
        move_items(element, grown.items, old.items, old.count);
        items_free(element, old);
    } else {
        const weft_status status = weft_shape_build_many(element, grown.items, old.count, SOURCE_COPY, old.items);
        if (status != WEFT_OK) {
            items_free(element, grown);
            return status;
        }
    }
    vector_store(vector, grown);
    return WEFT_OK;
}

weft_status weft_items_resize(const wf_type *type, void *vector, size_t count) {
    const size_t before = vector_load(vector).count;
    if (count <= before) {
        if (!count && !vector_load(vector).capacity) {
            vector_store(vector, (weft_vector){0});
            return WEFT_OK;
        }
        return weft_items_remove(type, vector, count, before - count);
    }
    weft_status status = weft_items_reserve(type, vector, count);
    weft_vector grown = vector_load(vector);
    if (status == WEFT_OK) {
        status = weft_shape_build_many(shape_of_element(type), (char *)grown.items + before * type->element_size,
                                       count - before, SOURCE_DEFAULT, NULL);
    }
    if (status == WEFT_OK) {
        grown.count = (uint32_t)count;
        vector_store(vector, grown);
    }
    return status;
}

weft_status weft_items_insert(const wf_type *type, void *vector, size_t index, wf_source source, const void *from) {
    const weft_vector old = vector_load(vector);
    const size_t size = type->element_size, offset = (uintptr_t)from - (uintptr_t)old.items;
    weft_status status = weft_items_reserve(type, vector, (size_t)old.count + 1);
    if (status != WEFT_OK) {
        return status;
    }
    const wf_shape element = shape_of_element(type);
    weft_vector grown = vector_load(vector);
    char *place = (char *)grown.items + index * size;
    if (from && offset < old.count * size) {
        from = (char *)grown.items + offset + (offset >= index * size ? size : 0);
    }
    move_items(element, place + size, place, old.count - index);
    status = weft_shape_build(element, place, source, from);
    if (status != WEFT_OK) {
        move_items(element, place, place + size, old.count - index);
        return status;
    }
    grown.count++;
    vector_store(vector, grown);
    return WEFT_OK;
}

weft_status weft_items_remove(const wf_type *type, void *vector, size_t index, size_t count) {
    const weft_status status = weft_items_reserve(type, vector, 0);
    if (status != WEFT_OK || !count) {
        return status;
    }
    const wf_shape element = shape_of_element(type);
    weft_vector shrunk = vector_load(vector);
    char *first = (char *)shrunk.items + index * element.size;
    weft_shape_release_many(element, first, count, WEFT_NULL_ENTITY);
    shrunk.count -= (uint32_t)count;
    move_items(element, first, first + count * element.size, shrunk.count - index);
    vector_store(vector, shrunk);
    return WEFT_OK;
}
