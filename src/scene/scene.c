// The lifetime of a scene, and its types.
#include "scene/prefab.h"
#include "world/watch.h"

#include <inttypes.h>
#include <stdio.h>

WEFT_REFLECT_AS("weft.Family", wf_family, first, previous, next, child_count);
WEFT_REFLECT_AS("weft.Instance", wf_instance, prefab, root);
WEFT_TAG_AS("weft.Off", wf_off);
WEFT_TAG_AS("weft.Targeted", wf_targeted, WEFT_OPTIONS(.transient = true));

static void trim_scene(weft_world *world) {
    wf_scene *scene = scene_of(world);
    weft_levels_free(world);
    weft_instances_tidy(world, WEFT_NULL_ENTITY);
    if (!scene->index.count) {
        weft_multimap_free(&scene->index, &world->heap);
    }
}

static void free_scene(weft_world *world) {
    wf_scene *scene = scene_of(world);
    weft_levels_free(world);
    weft_marks_remove(&world->store, &scene->doomed);
    weft_multimap_free(&scene->index, &world->heap);
    ARRAY_FREE(&world->heap, scene->relations, scene->relation_capacity);
    HEAP_DELETE(&world->heap, wf_scene, scene, 1);
    world->scene = NULL;
}

static bool reserve_relation(weft_world *world) {
    wf_scene *scene = scene_of(world);
    return ARRAY_RESERVE(&world->heap, scene->relations, scene->relation_capacity, scene->relation_count + 1);
}

static void add_relation(weft_world *world, wf_column *column) {
    wf_scene *scene = scene_of(world);
    uint32_t at = scene->relation_count++;
    // By name, so that what the death of a target sets off does not depend on the order of registration.
    for (; at && strcmp(scene->relations[at - 1]->type->desc.name, column->type->desc.name) > 0; at--) {
        scene->relations[at] = scene->relations[at - 1];
    }
    scene->relations[at] = column;
    weft_column_set_role(&world->store, column, ROLE_RELATION);
}

static bool is_off(const weft_world *world, weft_entity entity) {
    return scene_of(world)->complete && weft_tree_is_off(world, entity);
}

static wf_scene *create_scene(weft_world *world) {
    wf_scene *scene = HEAP_NEW(&world->heap, wf_scene, 1);
    if (!scene || !weft_marks_add(&world->store, &scene->doomed)) {
        HEAP_DELETE(&world->heap, wf_scene, scene, 1);
        return NULL;
    }
    scene->hooks = (wf_scene_hooks){.put = weft_scene_put,
                                    .erase = weft_scene_erase,
                                    .spawn = weft_scene_spawn,
                                    .clone = weft_tree_clone,
                                    .destroy = weft_scene_destroy,
                                    .check_destroy = weft_prefab_check_destroy,
                                    .check_destroy_many = weft_prefab_check_destroy_many,
                                    .check_modify = weft_prefab_check_modify,
                                    .is_off = is_off,
                                    .list = weft_scene_list,
                                    .unlist = weft_scene_unlist,
                                    .leave = weft_scene_leave,
                                    .source_pages = weft_source_pages,
                                    .levels = weft_levels_update,
                                    .reserve_relation = reserve_relation,
                                    .add_relation = add_relation,
                                    .trim = trim_scene,
                                    .free = free_scene};
    return scene;
}

static weft_status claim_type(weft_world *world, weft_register_fn_ enter, wf_role role, wf_column **column) {
    const weft_component component = *column ? (*column)->handle : enter(world);
    if (!component.id) {
        return world->error.status;
    }
    wf_column *found = store_column(&world->store, component);
    if (found->cell_count) {
        return FAIL(world, WEFT_ERROR_CONFLICT, "%s is Weft's own, and was in use before weft_scene_register",
                    found->type->desc.name);
    }
    *column = found;
    weft_column_set_role(&world->store, found, role);
    return WEFT_OK;
}

// After a failure some types are registered, and refuse every value until a later call has completed the scene.
static weft_status register_types(weft_world *world, wf_scene *scene) {
    const struct {
        weft_register_fn_ enter;
        wf_role role;
        wf_column **column;
    } types[] = {
        {weft_register_of_wf_family, ROLE_INNER, &scene->families},
        {weft_register_of_wf_instance, ROLE_INSTANCE, &scene->instances},
        {weft_register_of_wf_off, ROLE_INNER, &scene->off},
        {weft_register_of_wf_pins, ROLE_INNER, &scene->pins},
        {weft_register_of_wf_targeted, ROLE_INNER, &scene->targeted},
        {weft_register_of_weft_name, ROLE_NAME, &scene->names},
        {weft_register_of_weft_parent, ROLE_PARENT, &scene->parents},
        {weft_register_of_weft_prefab, ROLE_PREFAB, &scene->prefabs},
    };
    weft_status status = WEFT_OK;
    const uint64_t importing = world->importing;
    world->importing = 0;
    scene->opening = true;
    for (size_t i = 0; status == WEFT_OK && i < COUNT_OF(types); i++) {
        status = claim_type(world, types[i].enter, types[i].role, types[i].column);
    }
    scene->opening = false;
    world->importing = importing;
    scene->complete = status == WEFT_OK;
    if (scene->complete) {
        world->store.parents = scene->parents;
        world->store.instances = scene->instances;
        world->store.prefabs = scene->prefabs;
    }
    return status;
}

weft_status weft_scene_open(weft_world *world, const char *call) {
    const weft_status status = check_changeable(world, call);
    if (status != WEFT_OK || (world->scene && (scene_of(world)->complete || scene_of(world)->opening))) {
        return status;
    }
    wf_scene *scene = world->scene ? scene_of(world) : create_scene(world);
    if (!scene) {
        return FAIL_MEMORY(world, call);
    }
    world->scene = &scene->hooks;
    weft_world_expect_extras(world);
    return register_types(world, scene);
}

weft_status weft_scene_register(weft_world *world) {
    return weft_scene_open(world, __func__);
}

weft_status weft_scene_check(weft_world *world, weft_entity entity, wf_slot *slot, const char *call) {
    const weft_status status = check_entity(world, entity, slot, call);
    return status == WEFT_OK ? weft_scene_open(world, call) : status;
}

weft_status weft_scene_check_with(weft_world *world, weft_entity entity, wf_slot *slot, weft_component component,
                                  wf_column **column, const char *call) {
    const weft_status status = weft_scene_check(world, entity, slot, call);
    *column = status == WEFT_OK ? check_component(world, component, NULL) : NULL;
    return status == WEFT_OK && !*column ? WEFT_ERROR_UNKNOWN_COMPONENT : status;
}

wf_column *weft_shares_ensure(wf_edit *edit, wf_column *column) {
    weft_world *world = edit->world;
    if (!edit_ok(edit) || column->shares) {
        return edit_ok(edit) ? column->shares : NULL;
    }
    char name[WEFT_MAX_NAME + 1];
    const wf_type *shared = column->type;
    if (snprintf(name, sizeof name, "weft.Shares.%s", shared->desc.name) > WEFT_MAX_NAME) {
        (void)snprintf(name, sizeof name, "weft.Shares#%" PRIx64, shared->name_hash);
    }
    const weft_component_desc desc = {.name = name, .transient = shared->desc.transient};
    wf_type *type = NULL;
    edit->status = weft_type_enter(world, &desc, &type, &edit->error);
    wf_column *shares = edit_ok(edit) ? world->store.columns[type->index] : NULL;
    if (!shares || shares->cell_count) {
        EDIT_FAIL(edit, WEFT_ERROR_CONFLICT, "%s: %s is Weft's own, and is in use", edit->call, name);
        return NULL;
    }
    type->module = 0;
    shares->shares_of = column;
    column->shares = shares;
    weft_column_set_role(&world->store, shares, ROLE_SHARES);
    if (column->watch) {
        weft_watch_update(world, column);
    }
    return shares;
}
