// The version, status codes, handles and the allocator interface.
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <weft/detail/compiler.h>

WEFT_BEGIN_DECLS_

#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 0
#define WEFT_VERSION_PATCH 0
#define WEFT_VERSION (WEFT_VERSION_MAJOR * 10000 + WEFT_VERSION_MINOR * 100 + WEFT_VERSION_PATCH)

/// The WEFT_VERSION of the library that is linked, which may be newer than the headers.
WEFT_API uint32_t weft_version(void);

/// The same as "major.minor.patch".
WEFT_API const char *weft_version_text(void);

#define WEFT_STATUS_LIST_(X)                                                                                           \
    X(WEFT_OK, "no error")                                                                                             \
    X(WEFT_ERROR_INVALID_ARGUMENT, "invalid argument")                                                                 \
    X(WEFT_ERROR_OUT_OF_MEMORY, "out of memory")                                                                       \
    X(WEFT_ERROR_STALE_HANDLE, "null or stale handle")                                                                 \
    X(WEFT_ERROR_UNKNOWN_COMPONENT, "component not registered")                                                        \
    X(WEFT_ERROR_NOT_FOUND, "not found")                                                                               \
    X(WEFT_ERROR_CONFLICT, "name already in use")                                                                      \
    X(WEFT_ERROR_LIMIT, "limit reached")                                                                               \
    X(WEFT_ERROR_BUSY, "not allowed at this moment")                                                                   \
    X(WEFT_ERROR_HOOK_FAILED, "a hook failed")                                                                         \
    X(WEFT_ERROR_NOT_COPYABLE, "value cannot be copied")                                                               \
    X(WEFT_ERROR_TYPE_MISMATCH, "wrong type")                                                                          \
    X(WEFT_ERROR_OUT_OF_RANGE, "value out of range")                                                                   \
    X(WEFT_ERROR_READ_ONLY, "read-only")                                                                               \
    X(WEFT_ERROR_CYCLE, "cycle")                                                                                       \
    X(WEFT_ERROR_UNDECLARED, "undeclared access")                                                                      \
    X(WEFT_ERROR_SYNTAX, "malformed text or file")                                                                     \
    X(WEFT_ERROR_VERSION, "made by a newer version")                                                                   \
    X(WEFT_ERROR_DATA_LOSS, "data would be lost")                                                                      \
    X(WEFT_ERROR_WRONG_BASE, "delta for another state")                                                                \
    X(WEFT_ERROR_IO, "input or output failed")                                                                         \
    X(WEFT_ERROR_PLATFORM, "refused by the platform")

#define WEFT_STATUS_ENUMERATOR_(name, text) name,
typedef enum weft_status { WEFT_STATUS_LIST_(WEFT_STATUS_ENUMERATOR_) } weft_status;

// Otherwise an enum would grow with its list, and move the members of structs.
WEFT_STATIC_ASSERT_(sizeof(weft_status) == 4, "Weft's enums have 32 bits: compile with -fno-short-enums");

/// A few fixed words for a status. Never NULL.
WEFT_API const char *weft_status_text(weft_status status);

typedef struct weft_world weft_world;

/// An entity: a 32-bit index in the low half and a generation in the high half. Zero is null.
/// It belongs to the world that issued it.
typedef struct weft_entity {
    uint64_t id;
} weft_entity;

/// A registered type. Zero is null. The id is a hash of the type's name and layout, so it is the same in every world,
/// library and plugin of a process that agree on both. It is not for storing in files.
typedef struct weft_component {
    uint64_t id;
} weft_component;

#define WEFT_NULL_ENTITY WEFT_LITERAL_(weft_entity, 0)

/// Stands for the singletons in the `weft_path_` calls and weft_entity_get_text. To any other call it is a stale
/// handle.
#define WEFT_SINGLETONS WEFT_LITERAL_(weft_entity, 1)

/// Where memory comes from. Give both functions, or neither for the C library's.
/// A world never calls them from two threads at once, and they must not call into that world.
typedef struct weft_allocator {
    /// Returns `size` bytes (never 0) aligned to `alignment` (a power of two), or NULL.
    void *(*allocate)(size_t size, size_t alignment, void *context);
    /// Takes back a block (never NULL), with the size and alignment that it was allocated with.
    void (*deallocate)(void *block, size_t size, size_t alignment, void *context);
    void *context;
} weft_allocator;

WEFT_END_DECLS_

#endif
