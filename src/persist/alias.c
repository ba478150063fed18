// What stands in for an opaque type that the program lacks: a proxy for a value of the type that it was shown as.
#include "persist/descriptions.h"

// An alias of a registered type has that type for its context. One of a string has the heap, and of a scalar the size.

static void get_registered(const void *value, void *proxy, void *type) {
    memcpy(proxy, value, ((const wf_type *)type)->desc.size);
}

static bool set_registered(void *value, const void *proxy, void *type) {
    return weft_shape_assign(shape_of_type(type), value, SOURCE_COPY, proxy) == WEFT_OK;
}

static bool copy_registered(void *to, const void *from, void *type) {
    return weft_value_build(type, to, SOURCE_COPY, from) == WEFT_OK;
}

static void destroy_registered(void *value, weft_world *world, weft_entity entity, void *type) {
    (void)world;
    weft_value_release(type, value, entity);
}

static void get_string(const void *value, void *proxy, void *heap) {
    (void)heap;
    memcpy(proxy, value, sizeof(weft_string));
}

static bool set_string(void *value, const void *proxy, void *heap) {
    return weft_shape_assign(shape_make(heap, WEFT_TYPE_STRING, NULL, 0), value, SOURCE_COPY, proxy) == WEFT_OK;
}

static bool copy_string(void *to, const void *from, void *heap) {
    return weft_shape_build(shape_make(heap, WEFT_TYPE_STRING, NULL, 0), to, SOURCE_COPY, from) == WEFT_OK;
}

static void destroy_string(void *value, weft_world *world, weft_entity entity, void *heap) {
    (void)world;
    weft_shape_release(shape_make(heap, WEFT_TYPE_STRING, NULL, 0), value, entity);
}

static void get_scalar(const void *value, void *proxy, void *size) {
    memcpy(proxy, value, (uintptr_t)size);
}

static bool set_scalar(void *value, const void *proxy, void *size) {
    memcpy(value, proxy, (uintptr_t)size);
    return true;
}

void weft_describe_alias(weft_component_desc *desc, weft_accessors *accessors, wf_shape element) {
    desc->kind = WEFT_TYPE_OPAQUE_PROXY;
    desc->size = element.size;
    desc->alignment = shape_alignment(element);
    desc->accessors = accessors;
    if (element.type) {
        *accessors = (weft_accessors){.get = get_registered, .set = set_registered};
        desc->hooks = (weft_hooks){.context = (void *)element.type};
        desc->hooks.copy = element.type->managed ? copy_registered : NULL;
        desc->hooks.destroy = element.type->managed ? destroy_registered : NULL;
        desc->default_value = element.type->desc.default_value;
    } else if (element.kind == WEFT_TYPE_STRING) {
        *accessors = (weft_accessors){.get = get_string, .set = set_string};
        desc->hooks = (weft_hooks){.copy = copy_string, .destroy = destroy_string, .context = element.heap};
    } else {
        *accessors = (weft_accessors){.get = get_scalar, .set = set_scalar};
        desc->hooks = (weft_hooks){.context = (void *)(uintptr_t)element.size}; // NOLINT(performance-no-int-to-ptr)
    }
}
