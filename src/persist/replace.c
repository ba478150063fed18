// Emptying a world: for good, or to make room for a load that takes its place.
#include "persist/loading.h"
#include "persist/patch.h"
#include "persist/timeline.h"
#include "world/watch.h"

void weft_world_forget_past(weft_world *world) {
    wf_timeline *timeline = world->timeline;
    weft_watches_drain(world);
    if (scene_to_read(world)) {
        weft_instances_tidy(world, WEFT_NULL_ENTITY);
    }
    if (timeline && timeline->history) {
        timeline->rewind_history(world, (wf_bookmark){.position = ++timeline->now.tick});
    }
}

weft_status weft_world_clear(weft_world *world) {
    weft_status status = weft_check_idle(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    // A list, so that what the callbacks create is not destroyed in turn.
    wf_entities all = {0};
    if (!ARRAY_RESERVE(&world->heap, all.items, all.capacity, world->store.entity_count)) {
        return FAIL_MEMORY(world, __func__);
    }
    all.count = (uint32_t)weft_list_entities(world, all.items, all.capacity);
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    weft_kept_put(&edit, KEPT_ORIGINS, NULL, 0);
    status = weft_edit_end(&edit);
    if (status == WEFT_OK) {
        weft_world_forget_past(world);
        world_hold(world);
        for (uint32_t i = 0; all.items && i < all.count; i++) {
            const wf_slot slot = locate(world, all.items[i]);
            if (slot.page) {
                weft_slot_destroy(world, slot);
            }
        }
        world_let_go(world);
    }
    ARRAY_FREE(&world->heap, all.items, all.capacity);
    return status;
}

// One of the world's prefabs.
typedef struct wf_resident {
    weft_entity root;
    const char *name, *file; // Each may be NULL. The load has its own copy of the name.
    bool goes;
    bool needed; // It has a name or a file to be found by, or one that has derives from it.
    struct wf_resident *next;
} wf_resident;

static wf_resident *resident_of(const wf_loading *loading, weft_entity node) {
    return map_find(&loading->residents, id_key(weft_tree_top(loading->world, node)));
}

static void add_resident(wf_loading *loading, wf_slot slot) {
    const weft_world *world = loading->world;
    wf_resident *resident = LOADING_NEW(loading, wf_resident, 1);
    if (resident) {
        const weft_name *name = column_value(scene_of(world)->names, slot);
        *resident = (wf_resident){.root = slot_entity(slot),
                                  .name = name ? weft_loading_keep(loading, span_of(name->text.text)).text : NULL,
                                  .file = weft_prefab_get_file(world, slot_entity(slot)),
                                  .next = loading->first_resident};
        resident->needed = resident->name || resident->file;
        loading->first_resident = resident;
        weft_loading_enter(loading, &loading->residents, id_key(resident->root), resident);
    }
}

#define EACH_RESIDENT(loading, resident)                                                                               \
    for (wf_resident *resident = (loading)->first_resident; resident; (resident) = (resident)->next)

// Each gives whether it has marked any more.

static bool mark_bases(const wf_loading *loading, const wf_resident *resident) {
    const weft_world *world = loading->world;
    bool more = false;
    EACH_NODE (world, resident->root, node) {
        const weft_entity prefab = instance_at(world, slot_of(world, node)).prefab;
        wf_resident *base = prefab.id ? resident_of(loading, prefab) : NULL;
        if (base && !base->needed) {
            more = base->needed = true;
        }
    }
    return more;
}

static bool mark_if_its_base_goes(const wf_loading *loading, wf_resident *resident) {
    const weft_world *world = loading->world;
    EACH_NODE (world, resident->root, node) {
        const weft_entity prefab = instance_at(world, slot_of(world, node)).prefab;
        const wf_resident *base = prefab.id ? resident_of(loading, prefab) : NULL;
        resident->goes |= base && base->goes;
    }
    return resident->goes;
}

// A file is opened only by a load that finds none of its prefabs, so they go together.
static bool mark_file(const wf_loading *loading, const char *file) {
    bool more = false;
    for (wf_resident *resident = file ? loading->first_resident : NULL; resident; resident = resident->next) {
        if (!resident->goes && resident->file && strcmp(resident->file, file) == 0) {
            more = resident->goes = true;
        }
    }
    return more;
}

static void choose_prefabs_that_go(const wf_loading *loading) {
    EACH_RESIDENT(loading, resident) {
        resident->goes = resident->name && weft_document_prefab_named(loading->main, span_of(resident->name));
    }
    mark_file(loading, loading->main->file);
    for (bool more = true; more;) {
        more = false;
        EACH_RESIDENT(loading, resident) {
            more |= resident->goes ? mark_file(loading, resident->file) : mark_if_its_base_goes(loading, resident);
        }
    }
    for (bool more = true; more;) {
        more = false;
        EACH_RESIDENT(loading, resident) {
            more |= resident->needed && !resident->goes && mark_bases(loading, resident);
        }
    }
    EACH_RESIDENT(loading, resident) {
        resident->goes |= !resident->needed;
    }
}

// Gives how many of the entities go, which it moves to the front.
static size_t choose_entities_that_go(wf_loading *loading, weft_entity *entities, size_t count) {
    const weft_world *world = loading->world;
    for (size_t i = 0; i < count; i++) {
        const wf_slot slot = slot_of(world, entities[i]);
        if (is_prefab_root(world, slot)) {
            add_resident(loading, slot);
        }
    }
    choose_prefabs_that_go(loading);
    size_t going = 0;
    for (size_t i = 0; i < count && loading_ok(loading); i++) {
        const weft_entity entity = entities[i];
        const wf_resident *resident = is_prefab(world, slot_of(world, entity)) ? resident_of(loading, entity) : NULL;
        if (!resident || resident->goes) {
            entities[i] = entities[going];
            entities[going++] = entity;
        }
    }
    return going;
}

// The end of the edit drops the dead links of a value that has been put.
static void renew_links(wf_edit *edit, wf_slot slot) {
    const wf_scene *scene = scene_of(edit->world);
    for (uint32_t i = 0; i < scene->relation_count; i++) {
        wf_column *relation = scene->relations[i];
        const wf_links links = links_of(relation->type, column_value(relation, slot));
        size_t living = 0;
        while (living < links.count && weft_alive(edit->world, link_target(links, living))) {
            living++;
        }
        if (living < links.count) {
            weft_edit_put(edit, slot, relation, SOURCE_COPY, column_value(relation, slot));
        }
    }
}

// The load may bring their ids back, for other prefabs.
static void forget_dead_origins(wf_edit *edit) {
    const weft_vector old = weft_kept_get(edit->world, KEPT_ORIGINS);
    wf_provenance *origins = old.count ? EDIT_NEW(edit, wf_provenance, (size_t)old.count) : NULL;
    size_t count = 0;
    for (uint32_t i = 0; origins && i < old.count; i++) {
        origins[count] = ((const wf_provenance *)old.items)[i];
        count += weft_alive(edit->world, origins[count].node);
    }
    if (origins) {
        weft_kept_put(edit, KEPT_ORIGINS, origins, count);
    }
}

static void remove_other_singletons(wf_loading *loading) {
    const wf_store *store = &loading->world->store;
    const wf_slot slot = store_singletons(store);
    for (uint32_t i = 0; i < slot.page->column_count; i++) {
        wf_column *column = store->columns[slot.page->columns[i]];
        if (!column->type->desc.transient && !type_is_wefts(column->type) &&
            !node_item(&loading->main->singletons, column, CLAIM_VALUE, CLAIM_OVERRIDE)) {
            weft_edit_erase(&loading->edit, slot, column);
        }
    }
}

// Whole trees go, with all their instances, so no family or instance that stays needs mending.
static void evict(wf_edit *edit, const weft_entity *entities, size_t count) {
    const weft_world *world = edit->world;
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        weft_patch_unshare(edit, slot_of(world, entities[i]));
    }
    for (size_t i = 0; i < count && edit_ok(edit); i++) {
        weft_patch_vacate(edit, slot_of(world, entities[i]));
    }
}

bool weft_loading_make_room(wf_loading *loading) {
    weft_world *world = loading->world;
    wf_edit *edit = &loading->edit;
    // What it takes to hold the old entities until the end is not the file's doing.
    const size_t before = world->heap.bytes, limit = loading->memory_limit, count = world->store.entity_count;
    loading->memory_limit = SIZE_MAX;
    weft_entity *entities = EDIT_NEW(edit, weft_entity, count + 1);
    if (entities) {
        weft_list_entities(world, entities, count);
        const size_t going = choose_entities_that_go(loading, entities, count);
        evict(edit, entities, going);
        for (size_t i = going; i < count && edit_ok(edit); i++) {
            renew_links(edit, slot_of(world, entities[i]));
        }
    }
    forget_dead_origins(edit);
    if (!loading->desc->no_singletons) {
        remove_other_singletons(loading);
    }
    const size_t taken = MAX(world->heap.bytes, before) - before;
    loading->heap_before += taken;
    loading->memory_limit = limit + MIN(taken, SIZE_MAX - limit);
    loading->was_empty = !world->store.entity_count;
    return loading_ok(loading);
}

void weft_loading_note_lost_prefabs(wf_loading *loading) {
    EACH_RESIDENT(loading, resident) {
        if (resident->goes && resident->name && !weft_loading_prefab_named(loading, span_of(resident->name))) {
            weft_document_note(loading->main, NULL, WEFT_NOTE_DROPPED,
                               "the world's prefab \"%s\" went with one that the file replaces", resident->name);
        }
    }
}
