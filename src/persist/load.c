// The public calls that load, and the steps of a load in their order.
#include "persist/binary.h"
#include "persist/loading.h"
#include "persist/streams.h"
#include "schedule/schedule.h"

#include <float.h>

#define MEMORY_FOR_A_BYTE 256

wf_document *weft_loading_open(wf_loading *loading, const weft_source *source, const char *file) {
    const weft_load_limits *limits = &loading->desc->limits;
    wf_document *document = weft_loading_add_document(loading, source_name(source), file);
    if (!document) {
        return NULL;
    }
    loading->edit.status =
        weft_source_read(source, limits->max_bytes ? limits->max_bytes : WEFT_DEFAULT_MAX_BYTES, &document->kept,
                         &document->bytes, &loading->edit.error, loading->edit.call);
    // The host's memory need last only until it is asked for the next file.
    if (loading_ok(loading) && source->bytes && document != loading->main &&
        weft_loading_check(loading, weft_bytes_append(&document->kept, source->bytes, source->size))) {
        document->bytes.text = document->kept.data;
    }
    if (!limits->max_memory) {
        loading->memory_limit +=
            MIN(document->bytes.size, (SIZE_MAX - loading->memory_limit) / MEMORY_FOR_A_BYTE) * MEMORY_FOR_A_BYTE;
    }
    return loading_ok(loading) ? document : NULL;
}

bool weft_document_read_scene(wf_document *document) {
    return (is_binary(document->bytes) ? weft_binary_read_scene : weft_json_read_scene)(document) &&
           weft_document_link_trees(document);
}

static bool is_time(double seconds) {
    return seconds >= 0 && seconds <= DBL_MAX;
}

static bool sets_clock(const wf_loading *loading) {
    // A file has no clock if that was at zero.
    const bool has_clock = loading->main->has_clock, replace = loading->desc->replace;
    return !loading->desc->no_clock &&
           (replace ? has_clock || loading->world->schedule : has_clock && loading->was_empty);
}

static void prepare_clock(wf_loading *loading) {
    weft_world *world = loading->world;
    const weft_clock *clock = &loading->main->clock;
    if (!is_time(clock->time) || !is_time(clock->accumulator) || !is_time(clock->dropped_time)) {
        weft_document_fail(loading->main, NULL, WEFT_ERROR_OUT_OF_RANGE,
                           "the clock has a time that is negative or not finite");
    } else if (!world->schedule) {
        world->guards -= GUARD_LOCK;
        weft_schedule_open(world, &loading->edit.status, loading->edit.call);
        world->guards += GUARD_LOCK;
        loading->edit.error = world->error;
    }
}

static void set_clock(weft_clock *clock, const weft_clock *saved) {
    clock->time = saved->time;
    clock->accumulator = saved->accumulator;
    clock->dropped_time = saved->dropped_time;
    clock->frames = saved->frames;
    clock->fixed_steps = saved->fixed_steps;
    clock->alpha = (float)MIN(clock->accumulator / clock->fixed_dt, 1 - FLT_EPSILON);
}

// Those that the world lacks are kept for the next save, after the ones that earlier loads left.
static void keep_unknown_systems(wf_loading *loading) {
    const weft_vector old = weft_kept_get(loading->world, KEPT_SYSTEMS);
    wf_system_state *kept = LOADING_NEW(loading, wf_system_state, (size_t)old.count + loading->system_count);
    wf_keymap seen = {0};
    size_t count = 0, fresh = 0;
    for (size_t i = 0; kept && i < (size_t)loading->system_count + old.count; i++) {
        const bool is_new = i < loading->system_count;
        wf_system_state *system =
            is_new ? &loading->systems[i] : (wf_system_state *)old.items + (i - loading->system_count);
        if (!weft_system_find(loading->world, system->name.text).id &&
            weft_loading_enter(loading, &seen, weft_key_mix_(0, weft_name_hash(system->name.text, system->name.length)),
                               system) == system) {
            kept[count++] = *system;
            fresh += is_new && weft_document_note(loading->main, NULL, WEFT_NOTE_KEPT,
                                                  "%s is not a system of this world, so its state was kept as it is",
                                                  system->name.text);
        }
    }
    weft_keymap_free(&seen, &loading->world->heap);
    if (fresh) {
        weft_kept_put(&loading->edit, KEPT_SYSTEMS, kept, count);
    }
}

// Only putting a removed system back can fail, so that comes before the commit, and is undone if the load fails.
#define SYSTEM_WAS_RESTORED 0x100U

static void restore_systems(wf_loading *loading) {
    weft_world *world = loading->world;
    world->guards -= GUARD_LOCK;
    for (wf_system_state *state = loading->systems;
         state < loading->systems + loading->system_count && loading_ok(loading); state++) {
        const weft_system handle = weft_system_find(world, state->name.text);
        const wf_system *system = weft_system_resolve(world, handle);
        if (system && system->removed && !system->retired && !system->outdated && !(state->state & SYSTEM_REMOVED)) {
            loading->edit.status = weft_system_restore(world, handle);
            loading->edit.error = world->error;
            state->state |= loading_ok(loading) ? SYSTEM_WAS_RESTORED : 0;
        }
    }
    world->guards += GUARD_LOCK;
}

static void settle_systems(const wf_loading *loading, bool loaded) {
    weft_world *world = loading->world;
    for (uint32_t i = 0; i < loading->system_count; i++) {
        const uint32_t state = loading->systems[i].state;
        wf_system *system = weft_system_resolve(world, weft_system_find(world, loading->systems[i].name.text));
        if (system && loaded) {
            system->body.desc.disabled = state & SYSTEM_DISABLED;
        }
        if (system && !system->removed && state & (loaded ? SYSTEM_REMOVED : SYSTEM_WAS_RESTORED)) {
            weft_system_take_out(world, system);
        }
    }
}

static weft_entity first_root(const wf_document *document) {
    weft_entity prefab = WEFT_NULL_ENTITY;
    EACH_LISTED_NODE (document, node) {
        if (!node->parent && !node->import && !node->dropped) {
            if (!node->prefab) {
                return node->made;
            }
            prefab = prefab.id ? prefab : node->made;
        }
    }
    return document->first_block && document->first_block->count ? document->first_block->made[0] : prefab;
}

static void tell_loaded(const wf_loading *loading) {
    weft_world *world = loading->world;
    const weft_load_desc *desc = loading->desc;
    world_enter_callback(world);
    EACH_LISTED_NODE (loading->main, node) {
        if (!node->import && !node->dropped && weft_alive(world, node->made)) {
            desc->loaded(world, node->made, node->id, desc->context);
        }
    }
    for (const wf_block *block = loading->main->first_block; block; block = block->next) {
        for (size_t i = 0; i < block->count; i++) {
            if (weft_alive(world, block->made[i])) {
                desc->loaded(world, block->made[i], block->ids[i], desc->context);
            }
        }
    }
    world_leave_callback(world);
}

static void check_game_versions(wf_loading *loading) {
    const weft_load_desc *desc = loading->desc;
    EACH_DOCUMENT (loading, document) {
        const bool newer = document->version > desc->version;
        if (desc->version && (newer || (document->version < desc->version && !desc->migrate))) {
            weft_document_note(
                document, NULL, newer ? WEFT_NOTE_DROPPED : WEFT_NOTE_CONVERTED,
                "the file's version is %lu and the program's is %lu, so its data may mean something else",
                (unsigned long)document->version, (unsigned long)desc->version);
        }
    }
}

weft_status weft_loading_finish(wf_loading *loading, weft_load_result *result) {
    if (loading_ok(loading) && weft_loading_link_imports(loading) && weft_loading_order(loading) &&
        weft_loading_spawn(loading) && weft_loading_fill(loading)) {
        check_game_versions(loading);
        weft_loading_note_namesakes(loading);
        weft_loading_note_lost_prefabs(loading);
        weft_loading_note_origins(loading);
        if (loading_ok(loading) && sets_clock(loading)) {
            prepare_clock(loading);
        }
        if (loading->system_count) {
            keep_unknown_systems(loading);
            restore_systems(loading);
        }
        weft_loading_bury_stale_ids(loading);
    }
    if (!loading_ok(loading) && loading->main && loading->main->vouch) {
        loading->main->vouch(loading->main, NULL);
    }
    const weft_status status = weft_loading_end(loading);
    settle_systems(loading, status == WEFT_OK);
    if (status == WEFT_OK && sets_clock(loading)) {
        set_clock(&loading->world->schedule->clock, &loading->main->clock);
    }
    if (status == WEFT_OK && result) {
        *result = (weft_load_result){.root = first_root(loading->main),
                                     .entity_count = loading->made_count,
                                     .note_count = loading->notes.by_message.count,
                                     .format = loading->main->format,
                                     .version = loading->main->version,
                                     .kept_ids = loading->keeps_ids};
    }
    if (status == WEFT_OK && loading->desc->loaded) {
        tell_loaded(loading);
    }
    weft_loading_free(loading);
    return status;
}

weft_status weft_check_load(weft_world *world, const weft_load_desc *desc, const char *call) {
    const weft_status status = CHECK_DESC(world, desc, call);
    if (status != WEFT_OK) {
        return status;
    }
    if ((unsigned)desc->ids > WEFT_IDS_REMAP) {
        return FAIL_ARGUMENT(world, "%s: %d is not a weft_id_mode", call, (int)desc->ids);
    }
    const wf_slot parent = locate(world, desc->parent);
    if (desc->parent.id && (!parent.page || is_sealed(parent))) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the parent has been destroyed, or is not of this world", call);
    }
    if (parent.page && is_prefab(world, parent)) {
        return FAIL_ARGUMENT(world, "%s: the parent is a prefab (load first, and then attach the roots to it)", call);
    }
    return WEFT_OK;
}

static weft_status check_scene_load(weft_world *world, const weft_load_desc *desc, const char *call) {
    if (desc->replace) {
        return desc->parent.id ? FAIL_ARGUMENT(world, "%s: a load that replaces the world can have no parent", call)
                               : weft_check_idle(world, "weft_load with replace");
    }
    return desc->as_file && weft_kept_has_file(world, desc->as_file)
               ? FAIL(world, WEFT_ERROR_CONFLICT,
                      "%s: the world has the prefabs of \"%s\" already, and a load does not update them "
                      "(destroy them first, or set replace)",
                      call, desc->as_file)
               : WEFT_OK;
}

weft_status weft_load(weft_world *world, const weft_load_desc *desc, weft_load_result *result) {
    if (result) {
        *result = (weft_load_result){0};
    }
    weft_status status = weft_check_load(world, desc, __func__);
    status = status == WEFT_OK ? check_scene_load(world, desc, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    wf_loading loading;
    weft_loading_begin(&loading, world, desc, __func__);
    wf_document *document =
        weft_loading_open(&loading, &desc->from, desc->as_file && *desc->as_file ? desc->as_file : NULL);
    if (document && weft_document_read_scene(document) && desc->replace) {
        weft_loading_make_room(&loading);
    }
    return weft_loading_finish(&loading, result);
}

static void load_one_value(wf_loading *loading, wf_column *column, void *value) {
    const wf_type *type = column->type;
    weft_source source = loading->desc->from;
    source.name = source.name || source.path ? source.name : type->desc.name;
    wf_document *document = weft_loading_open(loading, &source, NULL);
    void *fresh = document ? weft_loading_allocate(loading, 1, type->desc.size, type->desc.alignment) : NULL;
    const weft_status built = fresh ? weft_value_build(type, fresh, SOURCE_DEFAULT, NULL) : WEFT_ERROR_OUT_OF_MEMORY;
    if (built != WEFT_OK) {
        weft_edit_fail_value(&loading->edit, built, type);
        return;
    }
    const bool read =
        (is_binary(document->bytes) ? weft_binary_read_value : weft_json_read_value)(document, column, fresh);
    weft_value_release(type, read ? value : fresh, WEFT_NULL_ENTITY);
    if (read) {
        weft_value_build(type, value, SOURCE_MOVE, fresh);
    }
}

weft_status weft_load_value(weft_world *world, weft_component component, void *value, const weft_load_desc *desc) {
    wf_column *column = NULL;
    weft_status status = weft_check_load(world, desc, __func__);
    status = status == WEFT_OK ? check_lone_value(world, component, value, &column, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    wf_loading loading;
    weft_loading_begin(&loading, world, desc, __func__);
    loading.value_only = true;
    load_one_value(&loading, column, value);
    status = weft_loading_end(&loading);
    weft_loading_free(&loading);
    return status;
}
