// A module's record, for the layer that replaces the code of modules.
#ifndef WEFT_SRC_SCHEDULE_MODULE_H
#define WEFT_SRC_SCHEDULE_MODULE_H

#include "schedule/schedule.h"

typedef struct wf_module {
    weft_status (*setup)(weft_world *world, void *config);
    void (*teardown)(weft_world *world, void *config);
    char *config; // Followed by a copy of the bytes that it was imported with.
    size_t config_size;
    weft_module *dependencies;
    uint32_t dependency_count, dependency_capacity;
    uint64_t id;
    uint64_t serial;   // Counts the imports.
    uint64_t importer; // While it is being imported: the module that asked for it.
    uint64_t plugin;   // The one that it belongs to, or 0.
    bool ready;        // Its setup has succeeded.
    bool disabled;
    struct wf_module *next; // In a list of those that have been taken out.
    char name[WEFT_MAX_NAME + 1];
} wf_module;

// A module that is present and depends on the one with that id, or NULL.
const wf_module *weft_module_find_dependent(const weft_world *world, uint64_t id);

// Removes a plugin's modules, each before those that it depends on, whatever else depends on them. Returns their
// records, for the caller to free.
wf_module *weft_modules_take_out(weft_world *world, uint64_t plugin);
void weft_modules_free(weft_world *world, wf_module *list);

#endif
