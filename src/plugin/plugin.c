// The public calls on plugins.
#include "plugin/plugin.h"

#ifdef WEFT_NO_LOADER

static weft_status refuse_without_loader(weft_world *world, const char *call) {
    return world ? FAIL(world, WEFT_ERROR_PLATFORM,
                        "%s: Weft was built with WEFT_NO_LOADER or WEFT_NO_FILES (import the modules instead)", call)
                 : WEFT_ERROR_INVALID_ARGUMENT;
}

weft_plugin weft_plugin_load(weft_world *world, const weft_plugin_desc *desc) {
    (void)desc;
    (void)refuse_without_loader(world, __func__);
    return (weft_plugin){0};
}

weft_status weft_plugin_reload(weft_world *world, weft_plugin plugin) {
    (void)plugin;
    return refuse_without_loader(world, __func__);
}

bool weft_plugin_poll(weft_world *world, weft_plugin plugin) {
    (void)plugin;
    return refuse_without_loader(world, __func__) == WEFT_OK;
}

weft_status weft_plugin_unload(weft_world *world, weft_plugin plugin) {
    (void)plugin;
    return refuse_without_loader(world, __func__);
}

weft_status weft_plugin_get_info(const weft_world *world, weft_plugin plugin, weft_plugin_info *info) {
    (void)plugin;
    return world && info ? WEFT_ERROR_STALE_HANDLE : WEFT_ERROR_INVALID_ARGUMENT;
}

#else

typedef uint32_t (*wf_plugin_entry_fn)(uint32_t host_version, weft_plugin_contents_ *contents);

static void free_plugin(weft_world *world, wf_plugin *plugin) {
    weft_loader_free_path(&world->heap, plugin->given_path);
    weft_loader_free_path(&world->heap, plugin->path);
    weft_loader_free_path(&world->heap, plugin->copy_folder);
    ARRAY_FREE(&world->heap, plugin->modules, plugin->module_capacity);
    weft_modules_free(world, plugin->stranded);
    weft_build_free(world, plugin->build);
    HEAP_DELETE(&world->heap, wf_plugin, plugin, 1);
}

static void end_plugins(weft_world *world) {
    wf_plugins *plugins = world->plugins;
    for (uint32_t i = plugins->all.count; i-- > 0;) {
        if (plugins->all.entries[i].object) {
            free_plugin(world, plugins->all.entries[i].object);
        }
    }
    while (plugins->leaving) {
        wf_build *build = plugins->leaving;
        plugins->leaving = build->next;
        weft_build_free(world, build);
    }
    handles_free(&plugins->all, &world->heap);
    HEAP_DELETE(&world->heap, wf_plugins, plugins, 1);
}

static wf_plugin *resolve_plugin(const weft_world *world, weft_plugin plugin) {
    return world && world->plugins ? handles_find(&world->plugins->all, plugin.id) : NULL;
}

static weft_status check_plugin(weft_world *world, weft_plugin handle, wf_plugin **plugin, const char *call) {
    const weft_status status = weft_check_idle(world, call);
    *plugin = resolve_plugin(world, handle);
    if (status == WEFT_OK && !*plugin) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the plugin is null or has been unloaded", call);
    }
    return status;
}

static weft_status enter_build(wf_build *build, wf_plugin_entry_fn entry, wf_error *error) {
    if (!entry) {
        return ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "it has no entry point (add WEFT_PLUGIN to one of its files)");
    }
    const unsigned version = entry(WEFT_VERSION, &build->contents);
    if (!version_serves(WEFT_VERSION, version)) {
        return ERROR_SET(error, WEFT_ERROR_VERSION,
                         "it was built for Weft %u.%u.%u, and the host has %s (rebuild it with the host's headers)",
                         version / 10000, version / 100 % 100, version % 100, weft_version_text());
    }
    // A second copy would leave pointers to its own functions all over the world.
    if (build->contents.library != weft_version_text()) {
        return ERROR_SET(error, WEFT_ERROR_CONFLICT,
                         "it calls another copy of Weft than the host does (link both to the shared libweft, or export "
                         "the host's and link none)");
    }
    return WEFT_OK;
}

static weft_status open_build(weft_world *world, const wf_plugin *plugin, wf_build **build, wf_error *error) {
    *build = HEAP_NEW(&world->heap, wf_build, 1);
    if (!*build) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    (*build)->serial = ++world->plugins->build_serial;
    wf_library_fn entry = NULL;
    weft_status status = weft_library_open(&(*build)->library, &world->heap, plugin->path, plugin->copy_folder,
                                           "weft_plugin_entry_", &entry, error);
    status = status == WEFT_OK ? enter_build(*build, (wf_plugin_entry_fn)entry, error) : status;
    if (status != WEFT_OK) {
        weft_build_free(world, *build);
        *build = NULL;
    }
    return status;
}

static weft_status check_plugin_desc(weft_world *world, const weft_plugin_desc *desc) {
    if (!desc || !desc->path || !*desc->path) {
        return FAIL_ARGUMENT(world, "weft_plugin_load: the %s", desc ? "path is missing" : "description is NULL");
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "the description of the plugin %s " RESERVED_ADVICE, desc->path);
    }
    if (!desc->config != !desc->config_size) {
        return FAIL_ARGUMENT(world, "the plugin %s needs both config and config_size, or neither", desc->path);
    }
    return WEFT_OK;
}

static wf_plugin *create_plugin(weft_world *world, const weft_plugin_desc *desc) {
    wf_heap *heap = &world->heap;
    if (!world->plugins && (world->plugins = HEAP_NEW(heap, wf_plugins, 1))) {
        world->end_plugins = end_plugins;
    }
    wf_plugin *plugin =
        world->plugins && handles_reserve(&world->plugins->all, heap) ? HEAP_NEW(heap, wf_plugin, 1) : NULL;
    if (!plugin) {
        return NULL;
    }
    plugin->given_path = weft_loader_keep_path(heap, desc->path, false);
    plugin->path = weft_loader_keep_path(heap, desc->path, true);
    plugin->copy_folder = desc->copy_directory ? weft_loader_keep_path(heap, desc->copy_directory, true) : NULL;
    if (!plugin->given_path || !plugin->path || (desc->copy_directory && !plugin->copy_folder)) {
        free_plugin(world, plugin);
        return NULL;
    }
    plugin->id = handles_insert(&world->plugins->all, plugin);
    return plugin;
}

static void remove_plugin(weft_world *world, wf_plugin *plugin) {
    handles_remove(&world->plugins->all, plugin->id);
    free_plugin(world, plugin);
}

weft_plugin weft_plugin_load(weft_world *world, const weft_plugin_desc *desc) {
    weft_status status = weft_check_idle(world, __func__);
    if (status != WEFT_OK || check_plugin_desc(world, desc) != WEFT_OK ||
        !weft_schedule_open(world, &status, __func__)) {
        return (weft_plugin){0};
    }
    wf_plugin *plugin = create_plugin(world, desc);
    if (!plugin) {
        (void)FAIL_MEMORY(world, __func__);
        return (weft_plugin){0};
    }
    wf_error error;
    wf_build *build;
    plugin->tried = weft_loader_stamp(plugin->path);
    status = open_build(world, plugin, &build, &error);
    status = status == WEFT_OK ? weft_plugin_exchange(world, plugin, build, desc, &error) : status;
    if (status != WEFT_OK) {
        remove_plugin(world, plugin);
        (void)FAIL(world, status, "cannot load %s%s: %s", PATH_SHOWN(desc->path), error.message);
        return (weft_plugin){0};
    }
    WEFT_LOG(world, WEFT_LOG_INFO, "loaded %s", desc->path);
    return (weft_plugin){plugin->id};
}

static bool world_has_commands(const weft_world *world) {
    const weft_commands *buffer = world->buffers;
    while (buffer && !buffer->segment_count) {
        buffer = buffer->next;
    }
    return buffer != NULL;
}

static weft_status reload_plugin(weft_world *world, wf_plugin *plugin, wf_file_stamp stamp, bool patient) {
    wf_error error;
    wf_build *build;
    weft_status status = open_build(world, plugin, &build, &error);
    // A linker is probably at work, and Windows may not let the file be read meanwhile. That is no news unless the next
    // poll finds the same.
    if (patient && (status == WEFT_ERROR_SYNTAX || status == WEFT_ERROR_IO) && !stamps_agree(stamp, plugin->partial)) {
        plugin->partial = stamp;
        return status;
    }
    plugin->tried = stamp;
    status = status == WEFT_OK ? weft_plugin_exchange(world, plugin, build, NULL, &error) : status;
    plugin->awaits_flush = status == WEFT_ERROR_BUSY && world_has_commands(world);
    plugin->conflict_at = status == WEFT_ERROR_CONFLICT ? world->plugins->exchanges : 0;
    if (status != WEFT_OK) {
        plugin->failures++;
        return FAIL(world, status, "cannot reload %s%s: %s", PATH_SHOWN(plugin->given_path), error.message);
    }
    plugin->reloads++;
    WEFT_LOG(world, WEFT_LOG_INFO, "reloaded %s", plugin->given_path);
    return WEFT_OK;
}

weft_status weft_plugin_reload(weft_world *world, weft_plugin plugin) {
    wf_plugin *found;
    const weft_status status = check_plugin(world, plugin, &found, __func__);
    return status == WEFT_OK ? reload_plugin(world, found, weft_loader_stamp(found->path), false) : status;
}

bool weft_plugin_poll(weft_world *world, weft_plugin plugin) {
    wf_plugin *found = resolve_plugin(world, plugin);
    if ((found && world->guards == GUARD_RECORD) || check_plugin(world, plugin, &found, __func__) != WEFT_OK) {
        return false;
    }
    const wf_file_stamp stamp = weft_loader_stamp(found->path);
    const bool due = !stamps_agree(stamp, found->tried) || (found->awaits_flush && !world_has_commands(world)) ||
                     (found->conflict_at && found->conflict_at != world->plugins->exchanges);
    return due && stamp.identity && reload_plugin(world, found, stamp, true) == WEFT_OK;
}

weft_status weft_plugin_unload(weft_world *world, weft_plugin plugin) {
    wf_plugin *found;
    weft_status status = check_plugin(world, plugin, &found, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_error error;
    status = weft_plugin_exchange(world, found, NULL, NULL, &error);
    if (status != WEFT_OK) {
        return FAIL(world, status, "cannot unload %s: %s", found->given_path, error.message);
    }
    WEFT_LOG(world, WEFT_LOG_INFO, "unloaded %s", found->given_path);
    remove_plugin(world, found);
    return WEFT_OK;
}

weft_status weft_plugin_get_info(const weft_world *world, weft_plugin plugin, weft_plugin_info *info) {
    if (!world || !info) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_plugin *found = resolve_plugin(world, plugin);
    if (!found) {
        return WEFT_ERROR_STALE_HANDLE;
    }
    *info = (weft_plugin_info){.path = found->given_path,
                               .loaded_path = found->build ? found->build->library.copy : NULL,
                               .modules = found->modules,
                               .module_count = found->module_count,
                               .reloads = found->reloads,
                               .failures = found->failures};
    return WEFT_OK;
}

#endif
