// Exchanging one build of a plugin for another, all or nothing.
//
// The old modules are torn down first, while the layouts are the ones that their code knows. What the new ones then do
// is recorded, and each migration keeps the values that it replaces. After a failure both are taken back and the old
// modules are set up again, which comes to a reload of the old build.
#include "plugin/plugin.h"

#ifndef WEFT_NO_LOADER

#include "base/hash.h"
#include "persist/kept.h"
#include "persist/transaction.h"
#include "world/migrate.h"

#include <inttypes.h>

typedef struct wf_exchange {
    weft_world *world;
    wf_plugin *plugin;
    wf_build *old, *next;
    const weft_plugin_desc *desc;
    wf_module *parked; // The old build's modules.
    wf_handover handover;
    weft_conversion_desc conversion;
    wf_migration_pass pass;
    wf_recording recording;
    uint64_t altered_values;
    uint64_t notes[64]; // Hashes of those that have been logged.
    bool returning;     // The old build is being set up again.
} wf_exchange;

#define EACH_PRESENT_MODULE(world, module)                                                                             \
    for (uint32_t module##_index = 0; module##_index < (world)->schedule->module_count; module##_index++)              \
        for (wf_module *module = (world)->schedule->modules[module##_index]; module; (module) = NULL)

// A change to a struct is noted again for each type that nests it.
static bool note_is_news(wf_exchange *exchange, const weft_conversion_note *note) {
    const uint64_t hash = weft_hash_bytes(0, note->message, strlen(note->message));
    uint64_t *seen = &exchange->notes[hash % COUNT_OF(exchange->notes)];
    const bool news = *seen != hash;
    *seen = hash;
    return news;
}

static void log_conversion_note(const weft_conversion_note *note, void *context) {
    wf_exchange *exchange = context;
    const bool of_value = note->kind == WEFT_VALUE_ALTERED || note->kind == WEFT_VALUE_LOST;
    if (of_value ? !exchange->altered_values++ : note_is_news(exchange, note)) {
        weft_log(exchange->world, of_value || note->kind == WEFT_FIELD_DROPPED ? WEFT_LOG_WARNING : WEFT_LOG_INFO,
                 __FILE__, __LINE__, "%s", note->message);
    }
}

// A configuration that was never changed follows the new code. Any other stays, but for its pointers into the old code.
static void inherit_config(const wf_exchange *exchange, wf_module *module, const wf_module *parked) {
    const size_t size = parked->config_size;
    if (!size || memcmp(parked->config, parked->config + size, size) == 0) {
        return;
    }
    if (size != module->config_size) {
        WEFT_LOG(exchange->world, WEFT_LOG_WARNING,
                 "the configuration of the module %s has changed size, so it starts as the default", module->name);
        return;
    }
    memcpy(module->config, parked->config, size);
    for (size_t at = 0; !exchange->returning && at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
        uintptr_t word;
        memcpy(&word, module->config + at, sizeof word);
        if (library_contains(&exchange->old->library, word)) {
            memcpy(module->config + at, module->config + size + at, sizeof word);
        }
    }
}

static const wf_module *find_parked(const wf_exchange *exchange, const char *name) {
    const wf_module *parked = exchange->parked;
    while (parked && strcmp(parked->name, name) != 0) {
        parked = parked->next;
    }
    return parked;
}

static void adopt_module(weft_world *world, wf_module *module) {
    const wf_exchange *exchange = world->plugins->exchange;
    const wf_module *parked = find_parked(exchange, module->name);
    const weft_plugin_desc *desc = exchange->desc;
    module->plugin = exchange->plugin->id;
    if (parked) {
        module->id = parked->id;
        inherit_config(exchange, module, parked);
    } else if (desc && desc->config && desc->config_size == module->config_size &&
               strcmp(module->name, exchange->next->contents.modules[0]->name) == 0) {
        memcpy(module->config, desc->config, desc->config_size);
    }
}

static bool list_plugin_modules(weft_world *world, wf_plugin *plugin) {
    plugin->module_count = 0;
    EACH_PRESENT_MODULE(world, module) {
        if (module->plugin == plugin->id) {
            if (!ARRAY_RESERVE(&world->heap, plugin->modules, plugin->module_capacity, plugin->module_count + 1)) {
                return false;
            }
            plugin->modules[plugin->module_count++] = (weft_module){module->id};
        }
    }
    return true;
}

// Records any error.
static weft_status import_build(wf_exchange *exchange, const wf_build *build) {
    weft_world *world = exchange->world;
    weft_status status = WEFT_OK;
    world->schedule->adopt_module = adopt_module;
    for (size_t i = 0; build && i < build->contents.module_count && status == WEFT_OK; i++) {
        status = weft_module_import(world, build->contents.modules[i], NULL).id ? WEFT_OK : world->error.status;
    }
    world->schedule->adopt_module = NULL;
    return list_plugin_modules(world, exchange->plugin) || status != WEFT_OK ? status
                                                                             : FAIL_MEMORY(world, "listing modules");
}

// Hooks may lie in a library that is unloaded with the build, so their addresses alone do not tell.
static void mark_types_of_build(const wf_exchange *exchange) {
    const wf_types *types = &exchange->world->types;
    for (uint32_t i = exchange->pass.type_count; i < types->count; i++) {
        types->all[i]->build = exchange->next->serial;
    }
    for (const wf_migration_step *step = exchange->pass.steps; step; step = step->next) {
        types->all[step->old->index]->build = exchange->next->serial;
    }
}

static weft_status check_dependents(const wf_exchange *exchange) {
    weft_world *world = exchange->world;
    for (const wf_module *parked = exchange->parked; parked; parked = parked->next) {
        const wf_module *dependent = weft_module_find_dependent(world, parked->id);
        if (dependent && !world->schedule->modules[parked->id - 1]) {
            return FAIL(world, WEFT_ERROR_BUSY, "the module %s is gone from it, and %s depends on that", parked->name,
                        dependent->name);
        }
    }
    return WEFT_OK;
}

// Records any error.
static weft_status try_next_build(wf_exchange *exchange) {
    weft_status status = import_build(exchange, exchange->next);
    if (exchange->next) {
        mark_types_of_build(exchange);
    }
    status = status == WEFT_OK ? check_dependents(exchange) : status;
    return status == WEFT_OK && exchange->old ? weft_types_leave_build(exchange->world, exchange->old) : status;
}

static void resume_modules(const wf_exchange *exchange, bool layouts_are_back) {
    weft_world *world = exchange->world;
    weft_handover_apply(&exchange->handover, world, layouts_are_back);
    for (const wf_module *parked = exchange->parked; parked; parked = parked->next) {
        if (parked->disabled && world->schedule->modules[parked->id - 1]) {
            (void)weft_module_enable(world, (weft_module){parked->id}, false);
        }
    }
}

static void keep_next_build(wf_exchange *exchange) {
    weft_world *world = exchange->world;
    weft_transaction_free(weft_recording_end(&exchange->recording, world), world);
    (void)weft_migration_pass_settle(world, &exchange->pass, false, NULL);
    weft_migration_pass_end(world, &exchange->pass);
    resume_modules(exchange, false);
    weft_kept_apply_to_systems(world, exchange->handover.system_count);
    if (exchange->altered_values > 1) {
        WEFT_LOG(world, WEFT_LOG_WARNING, "%" PRIu64 " more values did not fit their new types",
                 exchange->altered_values - 1);
    }
}

// Returns whether the old build runs again.
static bool return_to_old_build(wf_exchange *exchange) {
    weft_world *world = exchange->world;
    weft_modules_free(world, weft_modules_take_out(world, exchange->plugin->id));
    if (exchange->next) {
        weft_build_disconnect(world, exchange->next);
    }
    weft_systems_forget(world, exchange->handover.system_count);
    wf_transaction *transaction = weft_recording_end(&exchange->recording, world);
    if (transaction->count) {
        (void)weft_transaction_apply(transaction, world, "taking back what the plugin's setup did");
    }
    weft_transaction_free(transaction, world);
    wf_error error;
    const bool layouts_are_back = weft_migration_pass_settle(world, &exchange->pass, true, &error) == WEFT_OK;
    weft_migration_pass_end(world, &exchange->pass);
    if (!layouts_are_back) {
        (void)weft_world_report(world, &error);
    }
    exchange->returning = true;
    const bool runs = import_build(exchange, exchange->old) == WEFT_OK;
    resume_modules(exchange, layouts_are_back);
    return runs;
}

static weft_status check_next_build(const wf_exchange *exchange, wf_error *error) {
    const weft_plugin_contents_ *contents = &exchange->next->contents;
    const weft_plugin_desc *desc = exchange->desc;
    for (size_t i = 0; i < contents->module_count; i++) {
        const weft_module_desc *listed = contents->modules[i];
        const uint64_t id = listed ? weft_module_find(exchange->world, listed->name).id : 0;
        const wf_module *known = id ? exchange->world->schedule->modules[id - 1] : NULL;
        if (!listed || !listed->name) {
            return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "it lists a module that is NULL or has no name");
        }
        if (known && known->plugin && known->plugin != exchange->plugin->id) {
            return ERROR_SET(error, WEFT_ERROR_CONFLICT, "its module %s has come with another plugin", listed->name);
        }
        if (known && i == 0 && desc && desc->config) {
            return ERROR_SET(error, WEFT_ERROR_CONFLICT,
                             "its module %s is imported already, so it cannot take a configuration", listed->name);
        }
    }
    const size_t size = contents->module_count ? contents->modules[0]->config_size : 0;
    if (desc && desc->config && desc->config_size != size) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT,
                         "its first module takes a configuration of %zu bytes, not %zu", size, desc->config_size);
    }
    return WEFT_OK;
}

static weft_status check_unloading(const wf_exchange *exchange, wf_error *error) {
    const wf_schedule *schedule = exchange->world->schedule;
    EACH_PRESENT_MODULE(exchange->world, module) {
        for (uint32_t i = 0; module->plugin != exchange->plugin->id && i < module->dependency_count; i++) {
            const wf_module *needed = schedule->modules[module->dependencies[i].id - 1];
            if (needed && needed->plugin == exchange->plugin->id) {
                return ERROR_SET(error, WEFT_ERROR_BUSY, "the module %s depends on its module %s", module->name,
                                 needed->name);
            }
        }
    }
    return WEFT_OK;
}

// What the build's systems have imported or registered is the plugin's too.
static void claim_late_arrivals(const wf_exchange *exchange) {
    const wf_types *types = &exchange->world->types;
    EACH_PRESENT_MODULE(exchange->world, module) {
        if (library_contains(&exchange->old->library, (uintptr_t)module->setup)) {
            module->plugin = exchange->plugin->id;
        }
    }
    for (uint32_t i = 0; i < types->count; i++) {
        if (!types->all[i]->module && weft_type_is_of_build(types->all[i], exchange->old)) {
            types->all[i]->module = MODULE_GONE;
        }
    }
}

static void park_modules(wf_exchange *exchange) {
    wf_module **end = &exchange->parked;
    for (*end = weft_modules_take_out(exchange->world, exchange->plugin->id); *end;) {
        end = &(*end)->next;
    }
    *end = exchange->plugin->stranded;
    exchange->plugin->stranded = NULL;
}

static void keep_stranded_modules(wf_exchange *exchange) {
    for (wf_module **link = &exchange->parked, *module; (module = *link);) {
        if (exchange->world->schedule->modules[module->id - 1]) {
            link = &module->next;
        } else {
            *link = module->next;
            module->next = exchange->plugin->stranded;
            exchange->plugin->stranded = module;
        }
    }
}

static weft_status run_exchange(wf_exchange *exchange, wf_error *error) {
    weft_world *world = exchange->world;
    if (!weft_timeline_open(world, "exchanging code") ||
        !weft_handover_begin(&exchange->handover, world, exchange->plugin->id)) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    park_modules(exchange);
    if (!weft_recording_begin(&exchange->recording, world, "")) {
        exchange->returning = true;
        (void)import_build(exchange, exchange->old);
        resume_modules(exchange, true);
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    exchange->recording.lenient = true;
    exchange->conversion = (weft_conversion_desc){.report = log_conversion_note, .context = exchange};
    weft_migration_pass_begin(world, &exchange->pass, &exchange->conversion);
    exchange->pass.reloads = true;
    if (try_next_build(exchange) == WEFT_OK) {
        keep_next_build(exchange);
        return WEFT_OK;
    }
    *error = world->error;
    if (!return_to_old_build(exchange)) {
        weft_text_append(error->message, sizeof error->message, "; the old code did not start again either");
    }
    return error->status;
}

weft_status weft_plugin_exchange(weft_world *world, wf_plugin *plugin, wf_build *next, const weft_plugin_desc *desc,
                                 wf_error *error) {
    wf_plugins *plugins = world->plugins;
    wf_exchange exchange = {.world = world, .plugin = plugin, .old = plugin->build, .next = next, .desc = desc};
    if (exchange.old) {
        claim_late_arrivals(&exchange);
    }
    plugins->exchange = &exchange;
    weft_status status = next ? check_next_build(&exchange, error) : check_unloading(&exchange, error);
    status = status == WEFT_OK ? run_exchange(&exchange, error) : status;
    plugins->exchange = NULL;
    plugins->exchanges += status == WEFT_OK;
    weft_handover_end(&exchange.handover, world);
    if (status != WEFT_OK) {
        keep_stranded_modules(&exchange);
    }
    weft_modules_free(world, exchange.parked);
    wf_build *leaving = status == WEFT_OK ? exchange.old : next;
    plugin->build = status == WEFT_OK ? next : exchange.old;
    if (leaving) {
        leaving->next = plugins->leaving;
        plugins->leaving = leaving;
    }
    weft_builds_evict(world);
    return status;
}

#endif
