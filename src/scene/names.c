// The public calls on names.
#include "scene/names.h"

#include "world/commands.h"

#include <inttypes.h>
#include <stdio.h>

weft_status weft_set_name(weft_world *world, weft_entity entity, const char *name) {
    wf_slot slot;
    const weft_status status = weft_scene_check(world, entity, &slot, __func__);
    const size_t length = name ? strlen(name) : 0;
    if (status == WEFT_OK && length >= INT32_MAX) {
        return FAIL(world, WEFT_ERROR_LIMIT, "%s: a name must be shorter than 2 GiB", __func__);
    }
    const weft_name value = {{name, (uint32_t)length, 0}};
    return status == WEFT_OK ? weft_ruled_put(world, slot, scene_of(world)->names, SOURCE_COPY, &value, __func__)
                             : status;
}

static weft_status apply_name(weft_world *world, const wf_call *call, const wf_arguments *arguments) {
    (void)arguments;
    return weft_set_name(world, call->entities[0], call->text);
}

weft_status weft_defer_set_name(weft_commands *commands, weft_entity entity, const char *name) {
    const wf_call call = {.apply = apply_name, .entities = {entity}, .text = name};
    return weft_buffer_record_call(commands, &call, NULL, 0, NULL, __func__);
}

const char *weft_get_name(const weft_world *world, weft_entity entity) {
    const wf_slot slot = slot_to_read(world, entity);
    return slot.page ? name_at(world, slot).text : NULL;
}

wf_label weft_label_of(const weft_world *world, weft_entity entity) {
    const char *name = weft_get_name(world, entity);
    wf_label label;
    if (name) {
        (void)snprintf(label.text, sizeof label.text, "\"%.*s\"", SPAN_SHOWN(span_of(name)));
    } else {
        (void)snprintf(label.text, sizeof label.text, "entity %" PRIu32, id_index(entity));
    }
    return label;
}

typedef struct wf_borrowers {
    wf_instance_fn visit;
    void *context;
} wf_borrowers;

static bool visit_with_borrowers(const weft_world *world, wf_slot slot, wf_borrowers *search);

static bool visit_borrower(const weft_world *world, wf_slot slot, void *search) {
    return !slot_borrows(scene_of(world)->names, slot) || visit_with_borrowers(world, slot, search);
}

static bool visit_with_borrowers(const weft_world *world, wf_slot slot, wf_borrowers *search) {
    return search->visit(world, slot, search->context) &&
           (!is_prefab(world, slot) || weft_instances_visit(world, slot_entity(slot), visit_borrower, search));
}

// The index has the owners of a name, and the borrowers are found through them.
bool weft_namesakes_visit(const weft_world *world, uint64_t hash, bool borrowers, wf_instance_fn visit, void *context) {
    const wf_scene *scene = scene_of(world);
    EACH_ENTRY (&scene->index, key_of(scene->names, hash), entry) {
        const wf_slot slot = slot_of(world, (weft_entity){entry->member});
        if (!(borrowers ? visit_with_borrowers(world, slot, &(wf_borrowers){visit, context})
                        : visit(world, slot, context))) {
            return false;
        }
    }
    return true;
}

typedef struct wf_name_search {
    const char *text;
    bool prefabs;
    wf_pick pick;
} wf_name_search;

static bool pick_named(const weft_world *world, wf_slot slot, void *context) {
    wf_name_search *search = context;
    if ((search->prefabs ? is_prefab_root(world, slot) : !is_prefab(world, slot)) &&
        span_is(name_at(world, slot), search->text)) {
        weft_pick_add(&search->pick, slot);
    }
    return true;
}

static size_t find_named(const weft_world *world, const char *name, bool prefabs, weft_entity *entities,
                         size_t capacity) {
    wf_name_search search = {name, prefabs, {entities, capacity, 0}};
    if (scene_to_read(world) && name) {
        // A variant that has no name of its own is not what is looked for under its base's.
        weft_namesakes_visit(world, weft_name_hash(name, strlen(name)), !prefabs, pick_named, &search);
    }
    return weft_pick_finish(&search.pick, world);
}

size_t weft_find_all(const weft_world *world, const char *name, weft_entity *entities, size_t capacity) {
    return find_named(world, name, false, entities, capacity);
}

weft_entity weft_find(const weft_world *world, const char *name) {
    weft_entity found = {0};
    find_named(world, name, false, &found, 1);
    return found;
}

weft_entity weft_find_prefab(const weft_world *world, const char *name) {
    weft_entity found = {0};
    find_named(world, name, true, &found, 1);
    return found;
}
