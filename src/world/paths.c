#include "world/paths.h"

#include "base/nearest.h"

static weft_status find_value_type(const weft_world *world, weft_component component, const void *value,
                                   const char *path, const wf_type **type, wf_error *error) {
    if (!world || !path) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the %s is NULL", world ? "path" : "world");
    }
    *type = weft_types_find(&world->types, component);
    if (!*type) {
        (void)weft_types_explain_unknown(&world->types, component, NULL, error);
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    return value || !(*type)->desc.size
               ? WEFT_OK
               : ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the value of %s is NULL", (*type)->desc.name);
}

static weft_status refuse_path_component(const weft_world *world, const char *path, wf_error *error) {
    wf_nearest nearest = {.wanted = {path, strcspn(path, ".[")}};
    for (uint32_t i = 0; i < world->types.count; i++) {
        weft_nearest_offer(&nearest, world->types.all[i]->desc.name);
    }
    return ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "\"%.*s\" does not start with the name of a component" NEAREST_FORMAT,
                     SPAN_SHOWN(span_of(path)), NEAREST_SHOWN(nearest));
}

static bool is_entity(weft_entity holder) {
    return holder.id != WEFT_SINGLETONS.id;
}

weft_status weft_path_holder(const weft_world *world, weft_entity holder, wf_slot *slot, wf_error *error) {
    *slot = is_entity(holder) ? index_locate(&world->store, holder) : store_singletons(&world->store);
    return slot->page ? WEFT_OK
                      : ERROR_SET(error, WEFT_ERROR_STALE_HANDLE, "the entity %s",
                                  holder.id ? "has been destroyed" : "is null (WEFT_SINGLETONS gives the singletons)");
}

static const void *path_root(const weft_world *world, weft_entity entity, const wf_type *type) {
    return is_entity(entity) ? weft_get(world, entity, type->handle) : weft_singleton_get(world, type->handle);
}

// A type's name may hold dots, so it is the longest start of the path that names one of the entity's components.
static weft_status split_path(const weft_world *world, weft_entity entity, const char *path, const wf_type **type,
                              const char **rest, wf_error *error) {
    if (!world || !path) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the %s is NULL", world ? "path" : "world");
    }
    wf_slot slot;
    if (weft_path_holder(world, entity, &slot, error) != WEFT_OK) {
        return error->status;
    }
    const wf_type *lacking = NULL;
    char name[WEFT_MAX_NAME + 1];
    size_t length = MIN(strlen(path), WEFT_MAX_NAME);
    for (memcpy(name, path, length); length > 0; length--) {
        name[length] = 0;
        *type = strchr(".[", path[length]) ? weft_types_find_name(&world->types, name) : NULL;
        if (*type && (is_entity(entity) ? weft_has(world, entity, (*type)->handle)
                                        : weft_singleton_has(world, (*type)->handle))) {
            // A dot with no name after it stays, to be refused.
            *rest = path + length + (path[length] == '.' && !strchr(".[", path[length + 1]));
            return WEFT_OK;
        }
        lacking = lacking ? lacking : *type;
    }
    return lacking ? ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "%.*s: %s %s (add it first)", SPAN_SHOWN(span_of(path)),
                               is_entity(entity) ? "the entity has no" : "there is no singleton", lacking->desc.name)
                   : refuse_path_component(world, path, error);
}

weft_status weft_value_path_read(const weft_world *world, weft_component component, const void *value, const char *path,
                                 wf_place_fn visit, void *context, wf_error *error) {
    const wf_type *type = NULL;
    const weft_status status = find_value_type(world, component, value, path, &type, error);
    return status == WEFT_OK ? weft_path_visit(type, (void *)value, path, false, visit, context, error) : status;
}

weft_status weft_entity_path_read(const weft_world *world, weft_entity entity, const char *path, wf_place_fn visit,
                                  void *context, wf_error *error) {
    const wf_type *type = NULL;
    const weft_status status = split_path(world, entity, path, &type, &path, error);
    ASSUME(status != WEFT_OK || type);
    return status == WEFT_OK
               ? weft_path_visit(type, (void *)path_root(world, entity, type), path, false, visit, context, error)
               : status;
}

static weft_status edit(weft_world *world, const wf_type *type, void *value, const char *path, wf_place_fn visit,
                        void *context) {
    wf_error error;
    world->guards += GUARD_LOCK;
    const weft_status status = weft_path_visit(type, value, path, true, visit, context, &error);
    world->guards -= GUARD_LOCK;
    return status == WEFT_OK ? WEFT_OK : weft_world_report(world, &error);
}

weft_status weft_value_path_edit(weft_world *world, weft_component component, void *value, const char *path,
                                 wf_place_fn visit, void *context, const char *call) {
    const wf_type *type = NULL;
    wf_error error;
    weft_status status = check_changeable(world, call);
    if (status != WEFT_OK) {
        return status;
    }
    status = find_value_type(world, component, value, path, &type, &error);
    return status == WEFT_OK ? edit(world, type, value, path, visit, context)
                             : FAIL(world, status, "%s: %s", call, error.message);
}

static weft_status edit_copy(weft_world *world, weft_entity entity, const wf_type *type, const char *path,
                             wf_place_fn visit, void *context, const char *call) {
    wf_scratch scratch;
    void *copy = scratch_take(&scratch, shape_of_type(type));
    weft_status status = copy ? world_build_value(world, type, copy, SOURCE_COPY, path_root(world, entity, type))
                              : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        status = edit(world, type, copy, path, visit, context);
        if (status == WEFT_OK) {
            status = is_entity(entity) ? weft_set_moved(world, entity, type->handle, copy)
                                       : weft_singleton_set_moved(world, type->handle, copy);
        }
        if (status != WEFT_OK) {
            world->guards += GUARD_LOCK;
            weft_value_release(type, copy, WEFT_NULL_ENTITY);
            world->guards -= GUARD_LOCK;
        }
    } else {
        weft_world_fail_value(world, status, type, call);
    }
    scratch_give(&scratch, shape_of_type(type));
    return status;
}

weft_status weft_entity_path_edit(weft_world *world, weft_entity entity, const char *path, wf_place_fn visit,
                                  void *context, const char *call) {
    const wf_type *type = NULL;
    wf_error error;
    wf_slot slot;
    weft_status status = is_entity(entity) ? check_entity(world, entity, &slot, call) : check_changeable(world, call);
    if (status != WEFT_OK) {
        return status;
    }
    status = split_path(world, entity, path, &type, &path, &error);
    if (status != WEFT_OK) {
        return FAIL(world, status, "%s: %s", call, error.message);
    }
    ASSUME(type);
    if (!type->desc.size) {
        return FAIL(world, WEFT_ERROR_TYPE_MISMATCH, "%s: %s is a tag, which has no value", call, type->desc.name);
    }
    if (type->copyable) {
        return edit_copy(world, entity, type, path, visit, context, call);
    }
    void *value =
        is_entity(entity) ? weft_modify(world, entity, type->handle) : weft_singleton_modify(world, type->handle);
    return value ? edit(world, type, value, path, visit, context) : world->error.status;
}

typedef struct typed {
    weft_field_type as;
    void *data;
} typed;

static weft_status check_typed(const typed *access, wf_error *error) {
    return access->data && access->as >= WEFT_TYPE_BOOL && access->as <= WEFT_TYPE_OPAQUE_PROXY
               ? WEFT_OK
               : ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the input is NULL, or its type is invalid");
}

static weft_status read_place(const wf_place *place, void *context, wf_error *error) {
    const typed *access = context;
    const weft_status status = check_typed(access, error);
    return status == WEFT_OK ? weft_place_explain(place, weft_place_read(place, access->as, access->data), error)
                             : status;
}

static weft_status write_place(const wf_place *place, void *context, wf_error *error) {
    const typed *access = context;
    const weft_status status = check_typed(access, error);
    return status == WEFT_OK ? weft_place_write(place, access->as, access->data, error) : status;
}

static weft_status resize_place(const wf_place *place, void *count, wf_error *error) {
    return weft_place_resize(place, *(size_t *)count, error);
}

static weft_status insert_in_place(const wf_place *place, void *index, wf_error *error) {
    return weft_place_insert(place, *(size_t *)index, error);
}

static weft_status erase_in_place(const wf_place *place, void *index, wf_error *error) {
    return weft_place_erase(place, *(size_t *)index, error);
}

weft_status weft_value_read(const weft_world *world, weft_component component, const void *value, const char *path,
                            weft_field_type as, void *out) {
    wf_error error;
    return weft_value_path_read(world, component, value, path, read_place, &(typed){as, out}, &error);
}

weft_status weft_path_read(const weft_world *world, weft_entity entity, const char *path, weft_field_type as,
                           void *out) {
    wf_error error;
    return weft_entity_path_read(world, entity, path, read_place, &(typed){as, out}, &error);
}

weft_status weft_value_write(weft_world *world, weft_component component, void *value, const char *path,
                             weft_field_type as, const void *in) {
    return weft_value_path_edit(world, component, value, path, write_place, &(typed){as, (void *)in}, __func__);
}

weft_status weft_path_write(weft_world *world, weft_entity entity, const char *path, weft_field_type as,
                            const void *in) {
    return weft_entity_path_edit(world, entity, path, write_place, &(typed){as, (void *)in}, __func__);
}

weft_status weft_value_resize(weft_world *world, weft_component component, void *value, const char *path,
                              size_t count) {
    return weft_value_path_edit(world, component, value, path, resize_place, &count, __func__);
}

weft_status weft_value_insert(weft_world *world, weft_component component, void *value, const char *path,
                              size_t index) {
    return weft_value_path_edit(world, component, value, path, insert_in_place, &index, __func__);
}

weft_status weft_value_erase(weft_world *world, weft_component component, void *value, const char *path, size_t index) {
    return weft_value_path_edit(world, component, value, path, erase_in_place, &index, __func__);
}

weft_status weft_path_resize(weft_world *world, weft_entity entity, const char *path, size_t count) {
    return weft_entity_path_edit(world, entity, path, resize_place, &count, __func__);
}

weft_status weft_path_insert(weft_world *world, weft_entity entity, const char *path, size_t index) {
    return weft_entity_path_edit(world, entity, path, insert_in_place, &index, __func__);
}

weft_status weft_path_erase(weft_world *world, weft_entity entity, const char *path, size_t index) {
    return weft_entity_path_edit(world, entity, path, erase_in_place, &index, __func__);
}
