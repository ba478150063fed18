// Modules. Whatever is registered while `world->importing` names a module is stamped with it.
#include "schedule/module.h"

#include "schedule/plan.h"
#include "world/watch.h"

#define CONFIG_ALIGNMENT 64

static wf_module *resolve_module(const weft_world *world, uint64_t id) {
    return world && world->schedule && id - 1 < world->schedule->module_count ? world->schedule->modules[id - 1] : NULL;
}

// The first module from `id` on that is present, or 0.
static uint64_t next_module(const weft_world *world, uint64_t id) {
    for (; world && world->schedule && id <= world->schedule->module_count; id++) {
        if (resolve_module(world, id)) {
            return id;
        }
    }
    return 0;
}

#define EACH_MODULE(world, id) for (uint64_t id = next_module(world, 1); id; (id) = next_module(world, (id) + 1))

// Those from an import on, or those of a plugin. Zero for both is all.
typedef struct wf_module_group {
    uint64_t first_serial, plugin;
} wf_module_group;

static bool module_is_among(const wf_module *module, wf_module_group group) {
    return module->serial >= group.first_serial && (!group.plugin || module->plugin == group.plugin);
}

static const wf_module *find_dependent(const weft_world *world, uint64_t id, wf_module_group group) {
    EACH_MODULE (world, other) {
        const wf_module *module = resolve_module(world, other);
        for (uint32_t i = 0; module_is_among(module, group) && i < module->dependency_count; i++) {
            if (module->dependencies[i].id == id) {
                return module;
            }
        }
    }
    return NULL;
}

const wf_module *weft_module_find_dependent(const weft_world *world, uint64_t id) {
    return find_dependent(world, id, (wf_module_group){0});
}

static void disown_module(weft_world *world, uint64_t id) {
    wf_schedule *schedule = world->schedule;
    for (uint32_t i = 0; i < schedule->system_count; i++) {
        wf_system *system = schedule->systems[i];
        if (system->module == id) {
            system->module = 0;
            system->retired = true;
            weft_system_take_out(world, system);
        }
    }
    for (uint32_t i = 0; i < schedule->phase_count; i++) {
        schedule->phases[i].module = schedule->phases[i].module == id ? MODULE_GONE : schedule->phases[i].module;
    }
    for (uint32_t i = 0; i < world->types.count; i++) {
        world->types.all[i]->module = world->types.all[i]->module == id ? MODULE_GONE : world->types.all[i]->module;
    }
    weft_order_drop_retired(schedule);
    weft_observers_remove_module(world, id);
}

static bool loops_over_module(const weft_world *world, uint64_t id) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        const wf_query *query = world->queries.entries[i].object;
        if (query && query->module == id && query->open_loops) {
            return true;
        }
    }
    return false;
}

// One over which a failed setup has left a loop open stays, as the world's.
static void destroy_module_queries(weft_world *world, uint64_t id) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        wf_query *query = world->queries.entries[i].object;
        if (query && query->module == id && query->open_loops) {
            query->module = 0;
        } else if (query && query->module == id) {
            handles_remove(&world->queries, (uint64_t)world->queries.entries[i].generation << 32 | i);
            weft_query_free(world, query);
        }
    }
}

void weft_modules_free(weft_world *world, wf_module *list) {
    for (wf_module *module = list, *next; module; module = next) {
        next = module->next;
        weft_heap_free(&world->heap, module->config, 2 * module->config_size, CONFIG_ALIGNMENT);
        ARRAY_FREE(&world->heap, module->dependencies, module->dependency_capacity);
        HEAP_DELETE(&world->heap, wf_module, module, 1);
    }
}

static wf_module *take_out_module(weft_world *world, wf_module *module) {
    disown_module(world, module->id);
    world->schedule->modules[module->id - 1] = NULL;
    if (module->ready && module->teardown) {
        world_enter_callback(world);
        module->teardown(world, module->config);
        world_leave_callback(world);
    }
    destroy_module_queries(world, module->id);
    return module;
}

// The newest that none of the group depends on. A reload can make modules depend on each other; then just the newest.
static wf_module *next_module_to_go(const weft_world *world, wf_module_group group) {
    wf_module *newest = NULL, *unneeded = NULL;
    EACH_MODULE (world, id) {
        wf_module *module = resolve_module(world, id);
        if (module_is_among(module, group)) {
            newest = !newest || module->serial > newest->serial ? module : newest;
            if ((!unneeded || module->serial > unneeded->serial) && !find_dependent(world, id, group)) {
                unneeded = module;
            }
        }
    }
    return unneeded ? unneeded : newest;
}

static wf_module *take_out_modules(weft_world *world, wf_module_group group) {
    wf_module *list = NULL;
    for (wf_module *module; (module = next_module_to_go(world, group)); list = module) {
        take_out_module(world, module)->next = list;
    }
    return list;
}

wf_module *weft_modules_take_out(weft_world *world, uint64_t plugin) {
    return take_out_modules(world, (wf_module_group){.plugin = plugin});
}

static void end_modules(weft_world *world) {
    wf_schedule *schedule = world->schedule;
    weft_modules_free(world, take_out_modules(world, (wf_module_group){0}));
    ARRAY_FREE(&world->heap, schedule->modules, schedule->module_capacity);
    schedule->module_count = 0;
}

static weft_status check_module_desc(weft_world *world, const weft_module_desc *desc, const void *config) {
    wf_error error;
    if (!desc) {
        return FAIL_ARGUMENT(world, "weft_module_import: the description is NULL");
    }
    if (weft_check_name(desc->name, "a module", &error) != WEFT_OK) {
        return weft_world_report(world, &error);
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "the description of the module %s " RESERVED_ADVICE, desc->name);
    }
    const bool lacks_setup = !desc->setup && !weft_module_find(world, desc->name).id;
    if (lacks_setup || (desc->dependency_count && !desc->dependencies) || (config && !desc->config_size)) {
        return FAIL_ARGUMENT(world, "the module %s %s", desc->name,
                             lacks_setup                    ? "has no setup function, and has not been imported"
                             : config && !desc->config_size ? "takes no configuration"
                                                            : "has a count of dependencies but no list");
    }
    return WEFT_OK;
}

static weft_status check_known(weft_world *world, const wf_module *known, const void *config) {
    if (known->ready) {
        return config ? FAIL(world, WEFT_ERROR_CONFLICT,
                             "the module %s is imported already, so it cannot take another configuration "
                             "(import it before the modules that depend on it)",
                             known->name)
                      : WEFT_OK;
    }
    wf_error error;
    (void)ERROR_SET(&error, WEFT_ERROR_CYCLE, "the modules depend on each other: %s", known->name);
    const wf_module *module = NULL;
    for (uint64_t id = world->importing; module != known && (module = resolve_module(world, id));
         id = module->importer) {
        weft_text_append(error.message, sizeof error.message, " is needed by %s", module->name);
    }
    return weft_world_report(world, &error);
}

static wf_module *create_module(weft_world *world, const weft_module_desc *desc, const void *config) {
    wf_schedule *schedule = world->schedule;
    schedule->end_modules = end_modules;
    wf_module *module =
        ARRAY_RESERVE(&world->heap, schedule->modules, schedule->module_capacity, schedule->module_count + 1)
            ? HEAP_NEW(&world->heap, wf_module, 1)
            : NULL;
    if (!module) {
        return NULL;
    }
    if (desc->config_size) {
        module->config_size = desc->config_size;
        module->config = weft_heap_allocate_zeroed(&world->heap, 2, desc->config_size, CONFIG_ALIGNMENT);
        if (!module->config) {
            weft_modules_free(world, module);
            return NULL;
        }
        if (config || desc->default_config) {
            memcpy(module->config, config ? config : desc->default_config, desc->config_size);
            memcpy(module->config + desc->config_size, module->config, desc->config_size);
        }
    }
    memcpy(module->name, desc->name, strlen(desc->name));
    module->setup = desc->setup;
    module->teardown = desc->teardown;
    world->has_teardown |= desc->teardown != NULL;
    module->importer = world->importing;
    module->serial = ++schedule->module_serial;
    if (schedule->adopt_module) {
        schedule->adopt_module(world, module);
    }
    module->id = module->id ? module->id : ++schedule->module_count;
    return schedule->modules[module->id - 1] = module;
}

static weft_status set_up(weft_world *world, const weft_module_desc *desc, wf_module *module) {
    for (size_t i = 0; i < desc->dependency_count; i++) {
        if (!weft_module_import(world, desc->dependencies[i], NULL).id) {
            return world->error.status;
        }
    }
    const wf_error earlier = world->error;
    world->error.status = WEFT_OK;
    world_enter_callback(world);
    world->setups++;
    const weft_status status = desc->setup(world, module->config);
    world->setups--;
    world_leave_callback(world);
    if (status != WEFT_OK) {
        return FAIL(world, status, "the setup of the module %s failed: %s", module->name,
                    world->error.status == status ? world->error.message : weft_status_text(status));
    }
    world->error = world->error.status == WEFT_OK ? earlier : world->error;
    return WEFT_OK;
}

static weft_module import_new(weft_world *world, const weft_module_desc *desc, const void *config) {
    const uint32_t module_count = world->schedule->module_count;
    wf_module *module = create_module(world, desc, config);
    if (!module) {
        (void)FAIL_MEMORY(world, desc->name);
        return (weft_module){0};
    }
    const uint32_t system_count = world->schedule->system_count;
    const uint64_t id = world->importing = module->id;
    module->ready = set_up(world, desc, module) == WEFT_OK;
    world->importing = module->importer;
    if (module->ready) {
        return (weft_module){id};
    }
    const wf_error error = world->error;
    weft_modules_free(world, take_out_modules(world, (wf_module_group){.first_serial = module->serial}));
    world->schedule->module_count = module_count;
    weft_systems_forget(world, system_count);
    world->error = error;
    return (weft_module){0};
}

weft_module weft_module_import(weft_world *world, const weft_module_desc *desc, const void *config) {
    const weft_module none = {0};
    weft_status status;
    if (!weft_schedule_open(world, &status, __func__) || check_module_desc(world, desc, config) != WEFT_OK) {
        return none;
    }
    weft_module handle = weft_module_find(world, desc->name);
    const wf_module *known = resolve_module(world, handle.id);
    wf_module *importer = resolve_module(world, world->importing);
    if (known && check_known(world, known, config) != WEFT_OK) {
        return none;
    }
    if (importer && !ARRAY_RESERVE(&world->heap, importer->dependencies, importer->dependency_capacity,
                                   importer->dependency_count + 1)) {
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    handle = known ? handle : import_new(world, desc, config);
    bool listed = !importer || !handle.id;
    for (uint32_t i = 0; !listed && i < importer->dependency_count; i++) {
        listed = importer->dependencies[i].id == handle.id;
    }
    if (!listed) {
        importer->dependencies[importer->dependency_count++] = handle;
    }
    return handle;
}

static weft_status check_module(weft_world *world, weft_module module, const char *call) {
    weft_status status = check_changeable(world, call);
    if (status == WEFT_OK && !resolve_module(world, module.id)) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the module is null or has been removed", call);
    }
    return status;
}

weft_status weft_module_remove(weft_world *world, weft_module module) {
    weft_status status = check_module(world, module, __func__);
    if (status != WEFT_OK || !weft_schedule_open_at_rest(world, &status, __func__)) {
        return status;
    }
    const wf_module *dependent = weft_module_find_dependent(world, module.id);
    if (dependent) {
        return FAIL(world, WEFT_ERROR_BUSY, "the module %s cannot be removed while %s depends on it",
                    resolve_module(world, module.id)->name, dependent->name);
    }
    if (loops_over_module(world, module.id)) {
        return FAIL(world, WEFT_ERROR_BUSY, "the module %s cannot be removed inside a loop over one of its queries",
                    resolve_module(world, module.id)->name);
    }
    weft_modules_free(world, take_out_module(world, resolve_module(world, module.id)));
    return WEFT_OK;
}

weft_status weft_module_enable(weft_world *world, weft_module module, bool enabled) {
    weft_status status = check_module(world, module, __func__);
    if (status == WEFT_OK) {
        resolve_module(world, module.id)->disabled = !enabled;
        weft_observers_mute(world, module.id, !enabled);
        for (uint32_t i = 0; i < world->schedule->system_count; i++) {
            wf_system *system = world->schedule->systems[i];
            system->muted = system->module == module.id ? !enabled : system->muted;
        }
    }
    return status;
}

weft_module weft_module_find(const weft_world *world, const char *name) {
    EACH_MODULE (world, id) {
        if (name && strcmp(world->schedule->modules[id - 1]->name, name) == 0) {
            return (weft_module){id};
        }
    }
    return (weft_module){0};
}

size_t weft_module_count(const weft_world *world) {
    size_t count = 0;
    EACH_MODULE (world, id) {
        count++;
    }
    return count;
}

weft_module weft_module_at(const weft_world *world, size_t index) {
    EACH_MODULE (world, id) {
        if (index-- == 0) {
            return (weft_module){id};
        }
    }
    return (weft_module){0};
}

weft_status weft_module_get_info(const weft_world *world, weft_module module, weft_module_info *info) {
    if (!world || !info) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_module *found = resolve_module(world, module.id);
    if (!found) {
        return WEFT_ERROR_STALE_HANDLE;
    }
    *info = (weft_module_info){.name = found->name,
                               .config = found->config,
                               .dependencies = found->dependencies,
                               .dependency_count = found->dependency_count,
                               .enabled = !found->disabled};
    return WEFT_OK;
}

weft_module weft_component_module(const weft_world *world, weft_component component) {
    const wf_column *column = world ? store_column(&world->store, component) : NULL;
    return (weft_module){column && column->type->module != MODULE_GONE ? column->type->module : 0};
}
