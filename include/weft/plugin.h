// Plugins: modules in a shared library, which can be replaced while the world runs.
//
// A plugin has to call the host's copy of Weft. Either both link the shared libweft, or the host exports its own and
// the plugin links none. That copy must have the major version of the headers that the plugin was built with, and at
// least their minor version (WEFT_ERROR_VERSION).
//
// All calls that take a mutable world are refused (WEFT_ERROR_BUSY) inside a loop, system, callback or transaction.
// With WEFT_NO_LOADER they fail with WEFT_ERROR_PLATFORM.
#ifndef WEFT_PLUGIN_H
#define WEFT_PLUGIN_H

#include <weft/module.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it, and stays the same over reloads.
typedef struct weft_plugin {
    uint64_t id;
} weft_plugin;

typedef struct weft_plugin_desc {
    const char *path; ///< Of the library's file, in UTF-8. Nothing is added to it and no folder is searched.
    /// For the first module that the plugin lists, whose `config_size` must be the same. Default: its own default.
    const void *config;
    size_t config_size;
    /// Where the private copies of the library go. Default: beside it.
    const char *copy_directory;
    void *reserved[6];
} weft_plugin_desc;

/// Loads a private copy of the library, so that a build can overwrite the file, and imports the modules that it lists.
/// Returns null on failure. Modules that are there already stay the host's; those that the call imports are the
/// plugin's. The world unloads its plugins when it ends.
WEFT_API weft_plugin weft_plugin_load(weft_world *world, const weft_plugin_desc *desc);

/// Replaces the plugin's code by what is in the file now: tears its modules down and sets the new ones up.
/// - Entities and values stay. Where a struct has changed they migrate by field name. Component pointers to such a
///   struct, or to one with a copy or destroy hook, are invalid. The values of a type that is gone are kept.
/// - Modules and systems keep their handles and whether they are enabled, and modules their configuration. Systems that
///   are gone are removed.
/// - After a failure the old modules are set up again, with the old data, and the log has the cause.
WEFT_API weft_status weft_plugin_reload(weft_world *world, weft_plugin plugin);

/// Reloads if the file has changed since the last attempt, and returns whether the code was replaced. Call it between
/// frames; it costs one look at the file's attributes. Each version of the file that fails is logged once. While the
/// file is missing or a transaction is open, it waits.
WEFT_API bool weft_plugin_poll(weft_world *world, weft_plugin plugin);

/// Removes the plugin's modules and unloads its code. Its types and their values stay, without their hooks.
/// Refused (WEFT_ERROR_BUSY) while a module that is not the plugin's depends on one that is, and
/// (WEFT_ERROR_DATA_LOSS) while there are values of a type with hooks and no described fields.
WEFT_API weft_status weft_plugin_unload(weft_world *world, weft_plugin plugin);

/// The pointers are valid until the plugin is reloaded or unloaded.
typedef struct weft_plugin_info {
    const char *path;
    const char *loaded_path;    ///< Of the private copy, which is what a debugger or a backtrace shows.
    const weft_module *modules; ///< The plugin's own, in the order of weft_module_at.
    size_t module_count;
    uint64_t reloads;  ///< That succeeded.
    uint64_t failures; ///< Reloads that did not.
    void *reserved[6];
} weft_plugin_info;

WEFT_API weft_status weft_plugin_get_info(const weft_world *world, weft_plugin plugin, weft_plugin_info *info);

/// `WEFT_PLUGIN(&ships_module, &weapons_module);` goes at file scope, once in a library. It lists the addresses of any
/// number of weft_module_desc, which are imported in that order.
#define WEFT_PLUGIN(...)                                                                                               \
    WEFT_PLUGIN_EXPORT_ uint32_t weft_plugin_entry_(uint32_t host_version, weft_plugin_contents_ *contents);           \
    WEFT_PLUGIN_EXPORT_ uint32_t weft_plugin_entry_(uint32_t host_version, weft_plugin_contents_ *contents) {          \
        static const weft_module_desc *const weft_modules_[] = {WEFT_PLUGIN_NULL_, __VA_ARGS__};                       \
        if (host_version / 10000 == WEFT_VERSION_MAJOR) {                                                              \
            contents->library = weft_version_text();                                                                   \
            contents->modules = weft_modules_ + 1;                                                                     \
            contents->module_count = sizeof weft_modules_ / sizeof weft_modules_[0] - 1;                               \
        }                                                                                                              \
        return WEFT_VERSION;                                                                                           \
    }                                                                                                                  \
    WEFT_SEMICOLON_

// The entry point's signature is the same in every version, and it touches nothing unless the major versions agree.
typedef struct weft_plugin_contents_ {
    const char *library; // Its address tells which copy of Weft the plugin calls.
    const weft_module_desc *const *modules;
    size_t module_count;
    void *reserved[5];
} weft_plugin_contents_;

#ifdef __cplusplus
#define WEFT_PLUGIN_LINKAGE_ extern "C"
#define WEFT_PLUGIN_NULL_ nullptr
#else
#define WEFT_PLUGIN_LINKAGE_
#define WEFT_PLUGIN_NULL_ NULL
#endif

#if defined(_WIN32)
#define WEFT_PLUGIN_EXPORT_ WEFT_PLUGIN_LINKAGE_ __declspec(dllexport)
#elif defined(__GNUC__)
#define WEFT_PLUGIN_EXPORT_ WEFT_PLUGIN_LINKAGE_ __attribute__((visibility("default")))
#else
#define WEFT_PLUGIN_EXPORT_ WEFT_PLUGIN_LINKAGE_
#endif

WEFT_END_DECLS_

#endif
