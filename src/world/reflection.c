// The public face of the type table: registering and listing types.
#include "world/world.h"

static COLD weft_status enter_type(weft_world *world, const weft_component_desc *desc, wf_type **type,
                                   wf_error *error) {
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

weft_status weft_type_enter(weft_world *world, const weft_component_desc *desc, wf_type **type, wf_error *error) {
    weft_world_expect_extras(world);
    return enter_type(world, desc, type, error);
}

weft_component weft_component_register_plain_(weft_world *world, const weft_component_desc *desc) {
    static const char call[] = "weft_component_register";
    const weft_component none = {0};
    if (check_changeable(world, call) != WEFT_OK) {
        return none;
    }
    if (!desc) {
        (void)FAIL_ARGUMENT(world, "%s: the description is NULL", call);
        return none;
    }
    weft_component replaced;
    if (UNLIKELY(world->replace_type) && world->replace_type(world, desc, &replaced)) {
        return replaced;
    }
    wf_type *type = NULL;
    wf_error error;
    if (enter_type(world, desc, &type, &error) != WEFT_OK) {
        weft_world_report(world, &error);
        return none;
    }
    type->module = type->module == MODULE_GONE && world->importing ? world->importing : type->module;
    return type->handle;
}

weft_component weft_component_register(weft_world *world, const weft_component_desc *desc) {
    if (check_changeable(world, __func__) != WEFT_OK) {
        return (weft_component){0};
    }
    weft_world_expect_extras(world);
    return weft_component_register_plain_(world, desc);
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
    const wf_type *type = world ? weft_types_find_nested(&world->types, component) : NULL;
    return type ? &type->desc : NULL;
}
