// The public face of the type table: registering and listing types, loose values, and fields.
#include "reflect/path.h"
#include "reflect/scalar.h"
#include "world/world.h"

weft_status weft_type_enter(weft_world *world, const weft_component_desc *desc, wf_type **type, wf_error *error) {
    if (weft_types_prepare(&world->types, &world->heap, desc, type, error) != WEFT_OK) {
        return error->status;
    }
    if ((*type)->index < world->types.count) {
        return WEFT_OK;
    }
    const bool relation = desc->relation != WEFT_NO_RELATION;
    if (relation && !world->store.prefabs) {
        weft_type_free(*type, &world->heap);
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s is a relation, so call weft_scene_register first",
                         desc->name);
    }
    if ((relation && !world->scene->reserve_relation(world)) || !weft_store_add_column(&world->store, *type)) {
        weft_type_free(*type, &world->heap);
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory registering %s", desc->name);
    }
    world->types.world = world;
    (*type)->module = world->importing;
    weft_types_insert(&world->types, *type);
    if (relation) {
        world->scene->add_relation(world, world->store.columns[(*type)->index]);
    }
    return WEFT_OK;
}

weft_component weft_component_register(weft_world *world, const weft_component_desc *desc) {
    const weft_component none = {0};
    if (check_changeable(world, __func__) != WEFT_OK) {
        return none;
    }
    if (!desc) {
        (void)FAIL_ARGUMENT(world, "%s: the description is NULL", __func__);
        return none;
    }
    wf_type *type = NULL;
    wf_error error;
    if (weft_type_enter(world, desc, &type, &error) != WEFT_OK) {
        weft_world_report(world, &error);
        return none;
    }
    type->module = type->module == MODULE_GONE && world->importing ? world->importing : type->module;
    return type->handle;
}

weft_component weft_component_find(const weft_world *world, const char *name) {
    const wf_type *type = world && name ? weft_types_find_name(&world->types, name) : NULL;
    return type ? type->handle : (weft_component){0};
}

size_t weft_component_count(const weft_world *world) {
    return world ? world->types.count : 0;
}

weft_component weft_component_at(const weft_world *world, size_t index) {
    return index < weft_component_count(world) ? world->types.all[index]->handle : (weft_component){0};
}

const weft_component_desc *weft_component_describe(const weft_world *world, weft_component component) {
    const wf_column *column = world ? store_column(&world->store, component) : NULL;
    return column ? &column->type->desc : NULL;
}

static const wf_type *check_value_type(weft_world *world, weft_component component, const char *call) {
    const wf_column *column = world ? check_component(world, component, NULL) : NULL;
    if (column && !column->size) {
        (void)FAIL_ARGUMENT(world, "%s: %s is a tag, which has no value", call, column->type->desc.name);
        return NULL;
    }
    return column ? column->type : NULL;
}

void *weft_value_create(weft_world *world, weft_component component) {
    const wf_type *type =
        check_changeable(world, __func__) == WEFT_OK ? check_value_type(world, component, __func__) : NULL;
    if (!type) {
        return NULL;
    }
    void *value = weft_heap_allocate(&world->heap, type->desc.size, type->desc.alignment);
    const weft_status status =
        value ? world_build_value(world, type, value, SOURCE_DEFAULT, NULL) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        return value;
    }
    weft_heap_free(&world->heap, value, type->desc.size, type->desc.alignment);
    weft_world_fail_value(world, status, type, __func__);
    return NULL;
}

weft_status weft_value_destroy(weft_world *world, weft_component component, void *value) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    const wf_type *type = check_value_type(world, component, __func__);
    if (!type) {
        return world->error.status;
    }
    if (value) {
        world_release_value(world, type, value, WEFT_NULL_ENTITY);
        weft_heap_free(&world->heap, value, type->desc.size, type->desc.alignment);
    }
    return WEFT_OK;
}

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

static weft_status check_field(const weft_world *world, const weft_field *field, weft_field_type as) {
    const wf_column *column = store_column(&world->store, field->component);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    if (as < WEFT_TYPE_BOOL || as > WEFT_TYPE_OPAQUE_PROXY ||
        (uint64_t)field->offset + weft_scalar_size(field->type) > column->size) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    return field->count ? WEFT_ERROR_TYPE_MISMATCH : WEFT_OK;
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
    weft_status status = check_field(world, field, as);
    return status == WEFT_OK ? weft_scalar_convert(out, as, value + field->offset, field->type) : status;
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
    weft_status status = check_field(world, field, as);
    if (status == WEFT_OK) {
        status = weft_scalar_convert(value + field->offset, field->type, in, as);
    }
    if (status == WEFT_ERROR_UNKNOWN_COMPONENT) {
        weft_world_fail_component(world, field->component, NULL);
    } else if (status == WEFT_ERROR_INVALID_ARGUMENT) {
        (void)FAIL_ARGUMENT(world, "weft_field_write: the type is invalid, or the field is not from weft_field_find");
    } else if (status != WEFT_OK) {
        char path[256] = "";
        weft_path_append(store_column(&world->store, field->component)->type, field, path, sizeof path);
        (void)FAIL(world, status, "%s is %s%s, and cannot hold %s %s", path, field->count ? "an array of " : "",
                   weft_field_type_name(field->type), status == WEFT_ERROR_OUT_OF_RANGE ? "this" : "a",
                   weft_field_type_name(as));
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
