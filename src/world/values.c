// The public calls on whole values that belong to no entity.
#include "world/world.h"

static weft_status check_value_type(weft_world *world, weft_component component, const wf_type **type,
                                    const char *call) {
    const weft_status status = check_changeable(world, call);
    if (status != WEFT_OK) {
        return status;
    }
    const wf_column *column = check_component(world, component, NULL);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    *type = column->type;
    return column->size ? WEFT_OK
                        : FAIL_ARGUMENT(world, "%s: %s is a tag, which has no value", call, (*type)->desc.name);
}

static void *make_value(weft_world *world, weft_component component, wf_source source, const void *from,
                        const char *call) {
    const wf_type *type;
    if (check_value_type(world, component, &type, call) != WEFT_OK) {
        return NULL;
    }
    if (source == SOURCE_COPY && !from) {
        (void)FAIL_ARGUMENT(world, "%s: the value of %s is NULL", call, type->desc.name);
        return NULL;
    }
    void *value = weft_heap_allocate(&world->heap, type->desc.size, type->desc.alignment);
    const weft_status status = value ? world_build_value(world, type, value, source, from) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        return value;
    }
    weft_heap_free(&world->heap, value, type->desc.size, type->desc.alignment);
    weft_world_fail_value(world, status, type, call);
    return NULL;
}

void *weft_value_create(weft_world *world, weft_component component) {
    return make_value(world, component, SOURCE_DEFAULT, NULL, __func__);
}

void *weft_value_clone(weft_world *world, weft_component component, const void *value) {
    return make_value(world, component, SOURCE_COPY, value, __func__);
}

weft_status weft_value_destroy(weft_world *world, weft_component component, void *value) {
    // A value may outlive a migration of its type.
    const wf_type *type = world ? weft_types_find_nested(&world->types, component) : NULL;
    const weft_status status = type && type->desc.size ? check_changeable(world, __func__)
                                                       : check_value_type(world, component, &type, __func__);
    if (status == WEFT_OK && value) {
        world_release_value(world, type, value, WEFT_NULL_ENTITY);
        weft_heap_free(&world->heap, value, type->desc.size, type->desc.alignment);
    }
    return status;
}

weft_status weft_value_assign(weft_world *world, weft_component component, void *to, const void *from) {
    const wf_type *type;
    weft_status status = check_value_type(world, component, &type, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!to) {
        return FAIL_ARGUMENT(world, "%s: the value of %s is NULL", __func__, type->desc.name);
    }
    world->guards += GUARD_LOCK;
    status = weft_shape_assign(shape_of_type(type), to, from ? SOURCE_COPY : SOURCE_DEFAULT, from);
    world->guards -= GUARD_LOCK;
    if (status != WEFT_OK) {
        weft_world_fail_value(world, status, type, __func__);
    }
    return status;
}

static const wf_type *type_of_value(const weft_world *world, weft_component component, const void *value) {
    const wf_column *column = world && value ? store_column(&world->store, component) : NULL;
    return column ? column->type : NULL;
}

bool weft_value_equals(const weft_world *world, weft_component component, const void *a, const void *b) {
    const wf_type *type = type_of_value(world, component, a);
    return type && b && weft_value_equal(type, a, b);
}

uint64_t weft_value_hash(const weft_world *world, weft_component component, const void *value) {
    const wf_type *type = type_of_value(world, component, value);
    return type ? weft_value_mix(type, value, type->name_hash) : 0;
}

weft_status weft_value_remap_entities(const weft_world *world, weft_component component, void *value,
                                      weft_entity (*remap)(weft_entity entity, void *context), void *context) {
    if (!world || !value || !remap) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_type *type = type_of_value(world, component, value);
    if (type) {
        weft_value_remap(type, value, remap, context);
    }
    return type ? WEFT_OK : WEFT_ERROR_UNKNOWN_COMPONENT;
}
