// Modules: named groups of types, systems, observers and queries that come and go together.
#ifndef WEFT_MODULE_H
#define WEFT_MODULE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_module {
    uint64_t id;
} weft_module;

typedef struct weft_module_desc {
    const char *name;
    /// Registers what belongs to the module. `config` is the world's copy, which lasts until the module is removed and
    /// so can be a system's context; NULL if `config_size` is 0. Any status but WEFT_OK undoes the import.
    weft_status (*setup)(weft_world *world, void *config);
    /// Optional. Called when the module has been removed, or after the entities and singletons when the world ends.
    void (*teardown)(weft_world *world, void *config);
    size_t config_size;         ///< The copy is aligned to 64 bytes.
    const void *default_config; ///< Default: zeros.
    /// Imported first, with their default configuration, unless they are there already. For one that must be there, a
    /// description with only its name will do.
    const struct weft_module_desc *const *dependencies;
    size_t dependency_count;
    void *reserved[6];
} weft_module_desc;

/// In C, the members of a weft_module_desc at file scope that list its dependencies:
/// `WEFT_DEPENDS_ON(&physics_module)`.
#define WEFT_DEPENDS_ON(...)                                                                                           \
    .dependencies = (const weft_module_desc *const[]){__VA_ARGS__},                                                    \
    .dependency_count = sizeof((const weft_module_desc *[]){__VA_ARGS__}) / sizeof(const weft_module_desc *)

/// Imports a module and returns its handle, or null. `config` is NULL or `config_size` bytes.
/// A module of that name that is there already is returned as it is; giving a `config` then is WEFT_ERROR_CONFLICT,
/// because it would be ignored. A module that `setup` imports becomes a dependency. A cycle is WEFT_ERROR_CYCLE.
/// A failure removes the modules that the call had imported.
WEFT_API weft_module weft_module_import(weft_world *world, const weft_module_desc *desc, const void *config);

/// Removes the module's systems and observers for good, calls its teardown, and then destroys the queries and sorted
/// views that its setup made and that remain. Its phases and types stay, and so do their values, so no data is lost and
/// importing it again carries on from there. Refused (WEFT_ERROR_BUSY) while another module depends on it, while a loop
/// over one of those queries is open, and inside a system or callback.
WEFT_API weft_status weft_module_remove(weft_world *world, weft_module module);

/// While a module is disabled, so are its systems and observers, whatever their own setting.
WEFT_API weft_status weft_module_enable(weft_world *world, weft_module module, bool enabled);

WEFT_API weft_module weft_module_find(const weft_world *world, const char *name);

/// The modules that are present, in the order in which their imports began. Null past the end.
WEFT_API size_t weft_module_count(const weft_world *world);
WEFT_API weft_module weft_module_at(const weft_world *world, size_t index);

/// The pointers are valid until the module is removed or its plugin is reloaded.
typedef struct weft_module_info {
    const char *name;
    void *config;
    const weft_module *dependencies;
    size_t dependency_count;
    bool enabled;
    void *reserved[6];
} weft_module_info;

WEFT_API weft_status weft_module_get_info(const weft_world *world, weft_module module, weft_module_info *info);

/// The module, still present, that registered the type first; or null.
WEFT_API weft_module weft_component_module(const weft_world *world, weft_component component);

WEFT_END_DECLS_

#endif
