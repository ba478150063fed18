// A host for the scenarios: a world, a file that stands for a build's output, and a log.
#ifndef TESTS_PLUGIN_RIG_H
#define TESTS_PLUGIN_RIG_H

#include "heap.h"
#include "libraries/shared.h"
#include "scenarios.h"

#define RIG_PATH_BYTES 1024

struct plugin_rig {
    plugin_options options;
    plugin_result result;
    test_heap heap;
    weft_world *world;
    weft_plugin plugin;
    ledger ledger;
    int engine_setups;
    char path[RIG_PATH_BYTES];
    size_t installs;
    char log[16384]; ///< A line for each message, with its level first: "error: ...".
    char text[512];
};

bool rig_fail(plugin_rig *rig, const char *file, int line, const char *condition);

/// Ends the scenario unless the condition holds.
#define REQUIRE(...)                                                                                                   \
    do {                                                                                                               \
        if (!(__VA_ARGS__)) {                                                                                          \
            return rig_fail(rig, __FILE__, __LINE__, #__VA_ARGS__);                                                    \
        }                                                                                                              \
    } while (0)
#define REQUIRE_OK(...) REQUIRE((__VA_ARGS__) == WEFT_OK)

/// Returns the bytes of one of the libraries, for the caller to free, or NULL.
char *rig_read_library(const plugin_rig *rig, const char *library, size_t *size);
bool write_file(const char *path, const void *bytes, size_t size);
bool file_exists(const char *path);

/// Overwrites the plugin's file with one of the libraries, such as "game1".
bool rig_install(plugin_rig *rig, const char *library);

/// These install the library first.
weft_status rig_load(plugin_rig *rig, const char *library);
weft_status rig_reload(plugin_rig *rig, const char *library);

weft_plugin_info rig_info(const plugin_rig *rig);
bool rig_is_sound(plugin_rig *rig);

/// How often the log has the text. Counting it also empties the log.
int rig_take_log(plugin_rig *rig, const char *text);

// The host knows the plugins' types by name alone. A null entity stands for the singletons.

weft_component rig_type(const plugin_rig *rig, const char *name);

/// Adds the component and sets it from JSON.
bool rig_put(plugin_rig *rig, weft_entity entity, const char *component, const char *json);

/// Whether what is at the path, such as "Position.x", has that JSON.
bool rig_reads(plugin_rig *rig, weft_entity entity, const char *path, const char *json);

/// Sends an event from JSON.
bool rig_emit(plugin_rig *rig, const char *component, const char *json);

weft_system_info rig_system(const plugin_rig *rig, const char *name);

#endif
