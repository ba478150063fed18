// The reflection table: describing types and listing them. reflect.h writes these descriptions from a struct.
#ifndef WEFT_TYPE_H
#define WEFT_TYPE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_COMPONENTS 16384 ///< Types in a world, Weft's own among them.
#define WEFT_MAX_NAME 127         ///< Bytes in the name of a type, field or system.
#define WEFT_MAX_SIZE (1 << 22)   ///< Bytes in a value.
#define WEFT_MAX_ALIGNMENT 4096
#define WEFT_MAX_NESTING 32 ///< Levels of structs inside structs.

typedef enum weft_field_type {
    WEFT_TYPE_BOOL = 1,
    WEFT_TYPE_CHAR, ///< Reads and writes as a number from 0 to 255 on every platform.
    WEFT_TYPE_I8,
    WEFT_TYPE_I16,
    WEFT_TYPE_I32,
    WEFT_TYPE_I64,
    WEFT_TYPE_U8,
    WEFT_TYPE_U16,
    WEFT_TYPE_U32,
    WEFT_TYPE_U64,
    WEFT_TYPE_F32,
    WEFT_TYPE_F64,
    WEFT_TYPE_ENTITY,
    WEFT_TYPE_STRUCT
} weft_field_type;

typedef struct weft_field_desc {
    const char *name; ///< Without '.', '[' or ']'.
    weft_field_type type;
    size_t offset;
    size_t count;          ///< The length of a fixed array; 0 for a single value.
    weft_component nested; ///< For WEFT_TYPE_STRUCT: a type that is already registered.
    void *reserved[6];
} weft_field_desc;

/// How to handle values that own something. Each hook is optional. A type with no hooks of its own uses those of its
/// nested fields; a type with any takes charge of the whole value.
/// Construct, copy and move must not change the world, and it refuses them. Only when a command is recorded outside a
/// system can it not, because other threads may be reading it.
typedef struct weft_hooks {
    /// Finishes a default value, whose bytes are already the type's default. False fails the call.
    bool (*construct)(void *value, void *context);
    /// Builds a copy in uninitialised memory. False, with nothing left to release in `to`, fails the call.
    /// A type with `destroy` and no `copy` can be moved but not copied (WEFT_ERROR_NOT_COPYABLE).
    bool (*copy)(void *to, const void *from, void *context);
    /// Moves a value to uninitialised memory and ends the life of `from`: `destroy` is not called for it.
    /// Without this hook the bytes are copied.
    void (*move)(void *to, void *from, void *context);
    /// Releases a value, exactly once. `entity` is the one that the value has just left, or null if there is none.
    /// The hook may use the world, except to put this component back on that entity or to add to an entity that is
    /// being destroyed or cleared. For an event, and while a failed call is being undone, the world
    /// refuses all changes. Of a dying entity's components, those with no destroy hook or removal observer go last.
    void (*destroy)(void *value, weft_world *world, weft_entity entity, void *context);
    void *context;
} weft_hooks;

typedef enum weft_storage {
    WEFT_STORAGE_AUTO,  ///< Each page picks an array or the pool, from the size and from how common the component is.
    WEFT_STORAGE_ARRAY, ///< Always 256 values a page: the fastest to iterate.
    WEFT_STORAGE_POOLED ///< Always one by one: the smallest for large, rare values.
} weft_storage;

typedef struct weft_component_desc {
    const char *name;
    size_t size;      ///< 0 for a tag.
    size_t alignment; ///< Default: the largest power of two that divides the size, up to 16.
    const weft_field_desc *fields;
    size_t field_count;
    /// `size` bytes, copied as they are. Default: zeros, and in each nested field its own type's default.
    const void *default_value;
    weft_hooks hooks;
    weft_storage storage;
    bool transient; ///< Not part of the logical state (a renderer's handle, say), so left out of the world's hash.

    void *reserved[8];
} weft_component_desc;

/// Registers a type, copying the whole description, and returns its handle or null.
/// Registering a name again with the same layout returns the same handle and keeps the first default, hooks and
/// options. Another layout, or hooks for a type that has none, is WEFT_ERROR_CONFLICT.
WEFT_API weft_component weft_component_register(weft_world *world, const weft_component_desc *desc);

/// Returns the type of that name, or null.
WEFT_API weft_component weft_component_find(const weft_world *world, const char *name);

/// The number of registered types. Weft's own come first; their names begin with "weft.".
WEFT_API size_t weft_component_count(const weft_world *world);

/// The types in order of registration, or null past the end. `index` is also the type's bit in a signature.
WEFT_API weft_component weft_component_at(const weft_world *world, size_t index);

/// The world's copy of the description, with the defaults filled in, or NULL. Valid until the world is destroyed.
WEFT_API const weft_component_desc *weft_component_describe(const weft_world *world, weft_component component);

/// Returns a default value that belongs to no entity, or NULL. The caller owns it until weft_value_destroy, which must
/// come before the world is destroyed.
WEFT_API void *weft_value_create(weft_world *world, weft_component component);

/// Destroys and frees a value from weft_value_create. A NULL value is allowed.
WEFT_API weft_status weft_value_destroy(weft_world *world, weft_component component, void *value);

/// The name of a field type as C spells it ("float", "uint8_t", "weft_entity"), or "struct". Never NULL.
WEFT_API const char *weft_field_type_name(weft_field_type type);

/// For the typed macros: if the last error is an unknown component, puts its name into the message.
WEFT_API void weft_name_unknown_component_(weft_world *world, const char *name);

WEFT_END_DECLS_

#endif
