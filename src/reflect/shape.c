#include "reflect/shape.h"

#include "reflect/containers.h"
#include "reflect/scalar.h"

weft_category weft_shape_category(wf_shape shape) {
    shape = shape_under_proxies(shape);
    if (shape.count) {
        return shape.kind == WEFT_TYPE_CHAR ? WEFT_CATEGORY_TEXT : WEFT_CATEGORY_SEQUENCE;
    }
    switch (shape.kind) {
    case WEFT_TYPE_BOOL:
        return WEFT_CATEGORY_BOOL;
    case WEFT_TYPE_ENTITY:
        return WEFT_CATEGORY_ENTITY;
    case WEFT_TYPE_ENUM:
        return WEFT_CATEGORY_ENUM;
    case WEFT_TYPE_FLAGS:
        return WEFT_CATEGORY_FLAGS;
    case WEFT_TYPE_STRING:
    case WEFT_TYPE_OPAQUE_TEXT:
        return WEFT_CATEGORY_TEXT;
    case WEFT_TYPE_VECTOR:
    case WEFT_TYPE_OPAQUE_SEQUENCE:
        return WEFT_CATEGORY_SEQUENCE;
    case WEFT_TYPE_STRUCT:
        return WEFT_CATEGORY_STRUCT;
    default:
        return WEFT_CATEGORY_NUMBER;
    }
}

wf_span weft_shape_text(wf_shape shape, const void *value) {
    wf_span chars = {value, 0};
    if (shape.kind == WEFT_TYPE_CHAR) {
        const char *end = memchr(value, 0, shape.count);
        chars.size = end ? (size_t)(end - chars.text) : shape.count;
    } else if (shape.kind == WEFT_TYPE_STRING) {
        const weft_string *string = value;
        chars = (wf_span){string->text, string->length};
    } else {
        const weft_component_desc *desc = &shape.type->desc;
        chars.text = desc->accessors->get_text(value, &chars.size, desc->hooks.context);
    }
    return chars.text ? chars : (wf_span){"", 0};
}

wf_span weft_shape_text_to_save(wf_shape shape, const void *value) {
    wf_span text = weft_shape_text(shape, value);
    if (shape.count && text.size == shape.count) {
        do {
            text.size--;
        } while (text.size && shape.count - text.size < 4 && (text.text[text.size] & 0xc0) == 0x80);
    }
    return text;
}

weft_status weft_shape_set_text(wf_shape shape, void *value, const char *text, size_t length) {
    text = length ? text : "";
    if (shape.kind == WEFT_TYPE_STRING) {
        return weft_string_splice(shape.heap, value, 0, text, length);
    }
    if (shape.kind == WEFT_TYPE_OPAQUE_TEXT) {
        const weft_component_desc *desc = &shape.type->desc;
        return desc->accessors->set_text(value, text, length, desc->hooks.context) ? WEFT_OK : WEFT_ERROR_HOOK_FAILED;
    }
    if (length >= shape.count || memchr(text, 0, length)) {
        return WEFT_ERROR_OUT_OF_RANGE;
    }
    memmove(value, text, length);
    memset((char *)value + length, 0, shape.count - length);
    return WEFT_OK;
}

size_t weft_shape_count(wf_shape shape, const void *value) {
    if (shape.count) {
        return shape.count;
    }
    const weft_component_desc *desc = &shape.type->desc;
    return shape.kind == WEFT_TYPE_VECTOR ? vector_load(value).count
                                          : desc->accessors->count(value, desc->hooks.context);
}

void *weft_shape_item(wf_shape shape, const void *value, size_t index) {
    if (shape.count) {
        return (char *)value + index * shape.size;
    }
    const weft_component_desc *desc = &shape.type->desc;
    return shape.kind == WEFT_TYPE_VECTOR ? (char *)vector_load(value).items + index * shape.type->element_size
                                          : desc->accessors->element((void *)value, index, desc->hooks.context);
}

void *weft_shape_items(wf_shape shape, const void *value) {
    if (shape.count) {
        return (void *)value;
    }
    return shape.kind == WEFT_TYPE_VECTOR && vector_load(value).count ? vector_load(value).items : NULL;
}

weft_status weft_shape_own(wf_shape shape, void *value) {
    return !shape.count && shape.kind == WEFT_TYPE_VECTOR ? weft_items_reserve(shape.type, value, 0) : WEFT_OK;
}

// The container knows nothing of the default that its element was described with.
static weft_status resize_opaque(wf_shape shape, void *value, size_t count) {
    const weft_component_desc *desc = &shape.type->desc;
    const size_t before = weft_shape_count(shape, value);
    if (count > WEFT_MAX_LENGTH) {
        return WEFT_ERROR_LIMIT;
    }
    if (!desc->accessors->resize(value, count, desc->hooks.context)) {
        return WEFT_ERROR_HOOK_FAILED;
    }
    const wf_shape element = shape_of_element(shape.type);
    weft_status status = WEFT_OK;
    for (size_t i = before; i < count && status == WEFT_OK; i++) {
        status = weft_shape_assign(element, weft_shape_item(shape, value, i), SOURCE_DEFAULT, NULL);
    }
    if (status != WEFT_OK) {
        (void)desc->accessors->resize(value, before, desc->hooks.context);
    }
    return status;
}

weft_status weft_shape_resize(wf_shape shape, void *value, size_t count) {
    if (shape.count) {
        return count == shape.count ? WEFT_OK : WEFT_ERROR_OUT_OF_RANGE;
    }
    return shape.kind == WEFT_TYPE_VECTOR ? weft_items_resize(shape.type, value, count)
                                          : resize_opaque(shape, value, count);
}

void weft_proxy_get(wf_shape shape, const void *value, wf_proxy *proxy) {
    const wf_type *type = shape.type;
    if (type->element) {
        memcpy(proxy->bytes, type->element->desc.default_value, type->element_size);
    } else {
        memset(proxy->bytes, 0, type->element_size);
    }
    type->desc.accessors->get(value, proxy->bytes, type->desc.hooks.context);
}

weft_status weft_proxy_open(wf_shape shape, const void *value, wf_proxy *proxy) {
    wf_proxy borrowed;
    weft_proxy_get(shape, value, &borrowed);
    return weft_shape_build(shape_of_element(shape.type), proxy->bytes, SOURCE_COPY, borrowed.bytes);
}

weft_status weft_proxy_close(wf_shape shape, void *value, wf_proxy *proxy, weft_status status) {
    const weft_component_desc *desc = &shape.type->desc;
    if (status == WEFT_OK && !desc->accessors->set(value, proxy->bytes, desc->hooks.context)) {
        status = WEFT_ERROR_HOOK_FAILED;
    }
    weft_shape_release(shape_of_element(shape.type), proxy->bytes, WEFT_NULL_ENTITY);
    return status;
}

int64_t weft_enum_load(const wf_type *type, const void *value) {
    int64_t number = 0;
    (void)weft_scalar_convert(&number, WEFT_TYPE_I64, value,
                              type->desc.size == 8 ? WEFT_TYPE_I64 : type->desc.element_type);
    return number;
}

bool weft_enum_store(const wf_type *type, void *value, int64_t number) {
    return weft_scalar_convert(value, type->desc.size == 8 ? WEFT_TYPE_I64 : type->desc.element_type, &number,
                               WEFT_TYPE_I64) == WEFT_OK;
}

const weft_enumerator *weft_enum_by_value(const wf_type *type, int64_t number) {
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        if (type->desc.enumerators[i].value == number) {
            return &type->desc.enumerators[i];
        }
    }
    return NULL;
}

const weft_enumerator *weft_enum_by_name(const wf_type *type, const char *name, size_t length) {
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        const weft_enumerator *enumerator = &type->desc.enumerators[i];
        if (weft_is_named(enumerator->name, enumerator->attributes, name, length)) {
            return enumerator;
        }
    }
    return NULL;
}
