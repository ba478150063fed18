// The public calls on prefabs and their instances.
#include "scene/prefab.h"

#include "world/commands.h"

static weft_status check_prefab_root(weft_world *world, weft_entity prefab, wf_slot *slot, const char *call) {
    if (!prefab.id) {
        return world ? FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the prefab is null", call)
                     : WEFT_ERROR_INVALID_ARGUMENT;
    }
    const weft_status status = weft_scene_check(world, prefab, slot, call);
    if (status == WEFT_OK && !is_prefab_root(world, *slot)) {
        return FAIL_ARGUMENT(world, "%s: %s is not the root of a prefab (%s)", call, weft_label_of(world, prefab).text,
                             is_prefab(world, *slot) ? "it has a parent" : "add weft_prefab to it, or clone it");
    }
    return status;
}

static weft_status instantiate(weft_world *world, wf_slot prefab, size_t count, const wf_part *parts, size_t part_count,
                               weft_entity *roots, const char *call) {
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    return weft_edit_deliver(&edit, weft_scene_make(&edit, prefab, parts, part_count, count), count, roots);
}

static weft_entity create_prefab(weft_world *world, wf_slot base, const char *name, const weft_value *values,
                                 size_t value_count, const char *call) {
    weft_entity made = {0};
    if (weft_parts_resolve(world, values, value_count, call) != WEFT_OK) {
        return made;
    }
    const wf_scene *scene = scene_of(world);
    const weft_name text = {{name, name ? (uint32_t)MIN(strlen(name), UINT32_MAX) : 0, 0}};
    size_t count = value_count;
    if (text.text.length && !parts_include(world->parts, value_count, UINT64_MAX, scene->names)) {
        world->parts[count++] = (wf_part){.column = scene->names, .data = &text, .source = SOURCE_COPY};
    }
    if (!parts_include(world->parts, value_count, UINT64_MAX, scene->prefabs)) {
        world->parts[count++] = (wf_part){.column = scene->prefabs};
    }
    instantiate(world, base, 1, world->parts, count, &made, call);
    return made;
}

weft_entity weft_prefab_create(weft_world *world, const char *name, const weft_value *values, size_t value_count) {
    return weft_scene_open(world, __func__) == WEFT_OK
               ? create_prefab(world, (wf_slot){0}, name, values, value_count, __func__)
               : WEFT_NULL_ENTITY;
}

weft_entity weft_prefab_create_variant(weft_world *world, weft_entity base, const char *name, const weft_value *values,
                                       size_t value_count) {
    wf_slot slot;
    return check_prefab_root(world, base, &slot, __func__) == WEFT_OK
               ? create_prefab(world, slot, name, values, value_count, __func__)
               : WEFT_NULL_ENTITY;
}

static weft_status instantiate_values(weft_world *world, weft_entity prefab, size_t count, const weft_value *values,
                                      size_t value_count, weft_entity *roots, const char *call) {
    wf_slot slot;
    weft_status status = check_prefab_root(world, prefab, &slot, call);
    status = status == WEFT_OK ? weft_parts_resolve(world, values, value_count, call) : status;
    return status == WEFT_OK ? instantiate(world, slot, count, world->parts, value_count, roots, call) : status;
}

weft_entity weft_instantiate(weft_world *world, weft_entity prefab, const weft_value *values, size_t value_count) {
    weft_entity root = {0};
    instantiate_values(world, prefab, 1, values, value_count, &root, __func__);
    return root;
}

weft_status weft_instantiate_many(weft_world *world, weft_entity prefab, size_t count, const weft_value *values,
                                  size_t value_count, weft_entity *roots) {
    return instantiate_values(world, prefab, count, values, value_count, roots, __func__);
}

static weft_status apply_instantiate(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    wf_slot slot;
    const weft_status status = check_prefab_root(world, call->entities[0], &slot, COMMAND_NAME);
    return status == WEFT_OK ? instantiate(world, slot, call->spawn_count, arguments->parts, arguments->part_count,
                                           arguments->spawned, COMMAND_NAME)
                             : status;
}

weft_entity weft_defer_instantiate(weft_commands *commands, weft_entity prefab, const weft_value *values,
                                   size_t value_count) {
    const wf_call call = {.apply = apply_instantiate, .entities = {prefab}, .spawn_count = 1};
    weft_entity root = {0};
    weft_buffer_record_call(commands, &call, values, value_count, &root, __func__);
    return root;
}

weft_status weft_defer_instantiate_many(weft_commands *commands, weft_entity prefab, size_t count,
                                        const weft_value *values, size_t value_count, weft_entity *roots) {
    const wf_call call = {.apply = apply_instantiate, .entities = {prefab}, .spawn_count = count};
    return weft_buffer_record_call(commands, &call, values, value_count, roots, __func__);
}

static weft_status change_alone(weft_world *world, wf_slot slot, wf_column *column, bool shares, const char *call) {
    const bool borrows = slot_borrows(column, slot);
    const wf_change change = {borrows ? CHANGE_PUT : CHANGE_KEEP, shares, SOURCE_COPY,
                              slot_value(&world->store, column, slot), NULL};
    wf_edit edit;
    weft_edit_begin(&edit, world, call);
    weft_prefab_change(&edit, slot, column, &change);
    return weft_edit_end(&edit);
}

static weft_status check_has(weft_world *world, wf_slot slot, const wf_column *column, const char *call) {
    return slot_has(column, slot) ? WEFT_OK
                                  : FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: %s has no %s (add or set it first)", call,
                                         weft_label_of(world, slot_entity(slot)).text, column->type->desc.name);
}

weft_status weft_prefab_share(weft_world *world, weft_entity node, weft_component component, bool shared) {
    wf_slot slot;
    wf_column *column;
    weft_status status = weft_scene_check_with(world, node, &slot, component, &column, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!is_prefab(world, slot)) {
        return FAIL_ARGUMENT(world, "%s: %s is not a prefab", __func__, weft_label_of(world, node).text);
    }
    if (column->role || !column->size) {
        return shared == (column->role == ROLE_NAME)
                   ? WEFT_OK
                   : FAIL_ARGUMENT(world, "%s: %s is %s shared", __func__, column->type->desc.name,
                                   shared ? "never" : "always");
    }
    status = check_has(world, slot, column, __func__);
    return status != WEFT_OK || shared == slot_shares(column, slot)
               ? status
               : change_alone(world, slot, column, shared, __func__);
}

weft_status weft_override(weft_world *world, weft_entity entity, weft_component component) {
    wf_slot slot;
    wf_column *column;
    weft_status status = weft_scene_check_with(world, entity, &slot, component, &column, __func__);
    status = status == WEFT_OK ? check_has(world, slot, column, __func__) : status;
    return status != WEFT_OK || !slot_borrows(column, slot)
               ? status
               : change_alone(world, slot, column, is_prefab(world, slot) && !column->role, __func__);
}

static weft_status check_instance(weft_world *world, wf_slot slot, const char *call) {
    return instance_at(world, slot).prefab.id ? WEFT_OK
                                              : FAIL_ARGUMENT(world, "%s: %s is not an instance of a prefab", call,
                                                              weft_label_of(world, slot_entity(slot)).text);
}

weft_status weft_revert(weft_world *world, weft_entity entity, weft_component component) {
    wf_slot slot;
    wf_column *column;
    weft_status status = weft_scene_check_with(world, entity, &slot, component, &column, __func__);
    status = status == WEFT_OK ? check_instance(world, slot, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    if (column_is_structure(column) || column_is_hidden(column)) {
        return FAIL_ARGUMENT(world, "%s: %s does not come from the prefab", __func__, column->type->desc.name);
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    if (!slot_borrows(column, slot)) {
        weft_prefab_revert(&edit, slot, column);
    }
    return weft_edit_end(&edit);
}

static weft_status apply_override(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    (void)arguments;
    return (call->flag ? weft_override : weft_revert)(world, call->entities[0], call->component);
}

weft_status weft_defer_override(weft_commands *commands, weft_entity entity, weft_component component) {
    const wf_call call = {.apply = apply_override, .entities = {entity}, .component = component, .flag = true};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

weft_status weft_defer_revert(weft_commands *commands, weft_entity entity, weft_component component) {
    const wf_call call = {.apply = apply_override, .entities = {entity}, .component = component};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

weft_status weft_unpack(weft_world *world, weft_entity root) {
    wf_slot slot;
    weft_status status = weft_scene_check(world, root, &slot, __func__);
    status = status == WEFT_OK ? check_instance(world, slot, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    const weft_entity instance = instance_at(world, slot).root;
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    EACH_NODE (world, root, node) {
        if (instance_at(world, slot_of(world, node)).root.id == instance.id) {
            weft_instance_rebase(&edit, slot_of(world, node), (wf_instance){0});
        }
    }
    return weft_edit_end(&edit);
}

static wf_instance read_instance(const weft_world *world, weft_entity entity) {
    const wf_slot slot = slot_to_read(world, entity);
    return slot.page ? instance_at(world, slot) : (wf_instance){0};
}

weft_entity weft_get_prefab(const weft_world *world, weft_entity entity) {
    return read_instance(world, entity).prefab;
}

bool weft_is_instance_of(const weft_world *world, weft_entity entity, weft_entity prefab) {
    for (uint32_t depth = 0; depth <= WEFT_MAX_PREFAB_DEPTH && (entity = weft_get_prefab(world, entity)).id; depth++) {
        if (weft_same(entity, prefab)) {
            return true;
        }
    }
    return false;
}

weft_entity weft_get_instance_root(const weft_world *world, weft_entity entity) {
    const weft_entity root = read_instance(world, entity).root;
    return weft_alive(world, root) ? root : WEFT_NULL_ENTITY;
}

bool weft_is_shared(const weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = scene_to_read(world) ? store_column(&world->store, component) : NULL;
    const wf_slot slot = column ? locate(world, entity) : (wf_slot){0};
    return slot.page &&
           (is_prefab(world, slot) ? offer_is_lent(weft_offer_at(world, slot, column)) : slot_shares(column, slot));
}
