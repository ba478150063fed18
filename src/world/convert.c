// The public face of conversion plans.
#include "reflect/convert.h"

#include "reflect/describe.h"
#include "world/world.h"

struct weft_converter {
    weft_world *world;
    wf_type *described; // The source, if it is not registered.
    wf_conversion plan;
};

static weft_status plan_converter(weft_converter *converter, const wf_type *to, const wf_type *from,
                                  const weft_conversion_desc *desc, wf_error *error) {
    if (!to->desc.size || !from->desc.size) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s is a tag, which has no value to convert",
                         (to->desc.size ? from : to)->desc.name);
    }
    converter->world->guards += GUARD_LOCK;
    const weft_status status = weft_conversion_plan(&converter->plan, to, from, desc, error);
    converter->world->guards -= GUARD_LOCK;
    if (status == WEFT_OK && converter->plan.root->takes) {
        return ERROR_SET(error, WEFT_ERROR_NOT_COPYABLE,
                         "%s holds a type with a destroy hook but no copy hook (give it one)", to->desc.name);
    }
    return status;
}

// The source is `from`, or else a type made of `from_desc`.
static weft_converter *create_converter(weft_world *world, weft_component to, const wf_type *from,
                                        const weft_component_desc *from_desc, const weft_conversion_desc *desc,
                                        const char *call) {
    const wf_column *target = check_component(world, to, NULL);
    if (!target) {
        return NULL;
    }
    weft_converter *converter = HEAP_NEW(&world->heap, weft_converter, 1);
    if (!converter) {
        (void)FAIL_MEMORY(world, call);
        return NULL;
    }
    converter->world = world;
    wf_error error;
    if (!from) {
        weft_component_desc full = *from_desc;
        if (weft_desc_check(&world->types, &full, &error) == WEFT_OK &&
            weft_desc_copy(&world->types, &full, &converter->described, &error) == WEFT_OK) {
            from = converter->described;
        }
    }
    if (from && plan_converter(converter, target->type, from, desc, &error) == WEFT_OK) {
        return converter;
    }
    weft_converter_destroy(converter);
    (void)FAIL(world, error.status, "%s: %s", call, error.message);
    return NULL;
}

weft_converter *weft_converter_create(weft_world *world, weft_component to, const weft_world *from_world,
                                      weft_component from, const weft_conversion_desc *desc) {
    if (check_changeable(world, __func__) != WEFT_OK) {
        return NULL;
    }
    if (!from_world) {
        (void)FAIL_ARGUMENT(world, "%s: the source's world is NULL", __func__);
        return NULL;
    }
    const wf_type *source = weft_types_find_nested(&from_world->types, from);
    if (!source) {
        wf_error error;
        (void)weft_types_explain_unknown(&from_world->types, from, NULL, &error);
        (void)FAIL(world, error.status, "%s: in the source's world, %s", __func__, error.message);
        return NULL;
    }
    return create_converter(world, to, source, NULL, desc, __func__);
}

weft_converter *weft_converter_create_described(weft_world *world, weft_component to, const weft_component_desc *from,
                                                const weft_conversion_desc *desc) {
    if (check_changeable(world, __func__) != WEFT_OK) {
        return NULL;
    }
    if (!from) {
        (void)FAIL_ARGUMENT(world, "%s: the source's description is NULL", __func__);
        return NULL;
    }
    return create_converter(world, to, NULL, from, desc, __func__);
}

weft_status weft_converter_run(weft_converter *converter, void *to, const void *from) {
    weft_world *world = converter ? converter->world : NULL;
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!to || !from) {
        return FAIL_ARGUMENT(world, "%s: a value is NULL", __func__);
    }
    const wf_shape shape = converter->plan.root->to;
    wf_scratch scratch;
    void *fresh = scratch_take(&scratch, shape);
    world->guards += GUARD_LOCK;
    status = fresh ? weft_conversion_build(&converter->plan, fresh, from) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        weft_value_release(shape.type, to, WEFT_NULL_ENTITY);
        (void)weft_value_build(shape.type, to, SOURCE_MOVE, fresh);
    }
    world->guards -= GUARD_LOCK;
    scratch_give(&scratch, shape);
    return status == WEFT_OK ? WEFT_OK
                             : FAIL(world, status, "%s: %s while converting to %s", __func__, weft_status_text(status),
                                    shape_name(shape));
}

void weft_converter_destroy(weft_converter *converter) {
    if (converter) {
        wf_heap *heap = &converter->world->heap;
        weft_conversion_free(&converter->plan);
        if (converter->described) {
            weft_type_free(converter->described, heap);
        }
        HEAP_DELETE(heap, weft_converter, converter, 1);
    }
}
