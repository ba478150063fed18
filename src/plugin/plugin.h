// Plugins, and the builds of them that are in memory.
//
// A build stays mapped for as long as anything in the world may point into it. Loading, reloading and unloading are one
// operation, the exchange of one build for another, of which either may be missing.
#ifndef WEFT_SRC_PLUGIN_PLUGIN_H
#define WEFT_SRC_PLUGIN_PLUGIN_H

#include "base/loader.h"
#include "schedule/module.h"

typedef struct wf_build {
    wf_library library;
    weft_plugin_contents_ contents;
    uint64_t serial; // The `build` of the types whose hooks it gave.
    bool reported;   // The log has said why it is still mapped.
    struct wf_build *next;
} wf_build;

typedef struct wf_plugin {
    uint64_t id;
    char *given_path, *path, *copy_folder;
    wf_build *build;
    weft_module *modules;
    uint32_t module_count, module_capacity;
    wf_module *stranded; // Those that did not start again after a failure. The next reload inherits from them.
    uint64_t reloads, failures;
    wf_file_stamp tried;   // The file, at the last attempt.
    wf_file_stamp partial; // The file, when a poll last found it half written.
    bool awaits_flush;     // The last attempt was refused while commands were pending.
    uint64_t conflict_at;  // If it met another plugin's layout: the count of exchanges then. Otherwise 0.
} wf_plugin;

typedef struct wf_plugins {
    wf_handles all;
    wf_build *leaving; // No plugin runs them any more.
    uint64_t build_serial;
    uint64_t exchanges;           // That succeeded.
    struct wf_exchange *exchange; // The one that is under way.
} wf_plugins;

// exchange.c

// Makes `next` the plugin's build, or after a failure leaves the old one running. Either way the other one is added to
// those that are leaving. `next` is NULL to unload. `desc` is NULL or gives the first module's configuration.
weft_status weft_plugin_exchange(weft_world *world, wf_plugin *plugin, wf_build *next, const weft_plugin_desc *desc,
                                 wf_error *error);

// handover.c: what systems keep when their code is replaced.

typedef struct wf_handover {
    struct wf_carried_state *systems;
    uint32_t system_count;
    wf_edge *edges; // Those that did not come from the plugin.
    uint32_t edge_count, edge_capacity;
} wf_handover;

// False if memory ran out. It must be ended in any case.
bool weft_handover_begin(wf_handover *handover, weft_world *world, uint64_t plugin);

// For the systems that have been added again, and those that a migration which was taken back had removed.
void weft_handover_apply(const wf_handover *handover, weft_world *world, bool layouts_are_back);
void weft_handover_end(wf_handover *handover, weft_world *world);

// plain_types.c

// Whether the type's own hooks or accessors are the build's, and whether those of any type in it are.
bool weft_type_is_of_build(const wf_type *type, const wf_build *build);
bool weft_type_needs_build(const wf_type *type, const void *build);

// Migrates each current type that needs the build to one that does not. Records any error.
weft_status weft_types_leave_build(weft_world *world, const wf_build *build);

// eviction.c

// Removes the systems, observers and views that the build's code has added outside its modules.
void weft_build_disconnect(weft_world *world, const wf_build *build);

// Unloads those of the leaving builds that nothing needs. The first time, the log says why one has to stay.
void weft_builds_evict(weft_world *world);
void weft_build_free(weft_world *world, wf_build *build);

// Whether a library has all that code built with those headers may use. A patch adds nothing.
static inline bool version_serves(uint32_t library, uint32_t headers) {
    return library / 10000 == headers / 10000 && library / 100 >= headers / 100;
}

#endif
