// The reflection table: describing types and listing them. reflect.h writes these descriptions from a struct.
#ifndef WEFT_TYPE_H
#define WEFT_TYPE_H

#include <weft/attributes.h>
#include <weft/base.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_COMPONENTS 16384 ///< Types in a world, Weft's own among them.
#define WEFT_MAX_NAME 127         ///< Bytes in the name of a type, field or system.
#define WEFT_MAX_SIZE (1 << 22)   ///< Bytes in a value.
#define WEFT_MAX_ALIGNMENT 4096
#define WEFT_MAX_NESTING 32     ///< Levels of types inside types.
#define WEFT_MAX_FIELDS 4096    ///< Fields of a struct, or enumerators of an enum.
#define WEFT_MAX_PROXY_SIZE 256 ///< Bytes in the proxy of an opaque type, which is aligned to at most 16.

typedef enum weft_field_type {
    WEFT_TYPE_BOOL = 1,
    /// Alone, a number from 0 to 255 on every platform. `char[N]` is a text of up to N - 1 bytes, ended by a zero:
    /// a save cuts and reports one that lacks it. For N bytes of any value, use `uint8_t[N]`.
    WEFT_TYPE_CHAR,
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
    WEFT_TYPE_STRING, ///< A weft_string.

    // The kinds of registered type.
    WEFT_TYPE_STRUCT,
    WEFT_TYPE_ENUM,
    WEFT_TYPE_FLAGS,
    WEFT_TYPE_VECTOR, ///< With the layout of weft_vector.
    WEFT_TYPE_OPAQUE_TEXT,
    WEFT_TYPE_OPAQUE_SEQUENCE,
    WEFT_TYPE_OPAQUE_PROXY
} weft_field_type;

/// What a value is to a tool, however it is stored.
typedef enum weft_category {
    WEFT_CATEGORY_BOOL = 1,
    WEFT_CATEGORY_NUMBER,
    WEFT_CATEGORY_ENTITY,
    WEFT_CATEGORY_ENUM,
    WEFT_CATEGORY_FLAGS,
    WEFT_CATEGORY_TEXT,     ///< `char[N]`, a weft_string or an opaque text.
    WEFT_CATEGORY_SEQUENCE, ///< Any other fixed array, a vector or an opaque sequence.
    WEFT_CATEGORY_STRUCT
} weft_category;

typedef struct weft_field_desc {
    const char *name; ///< Without '.', '[' or ']'.
    /// With `nested`, zero or WEFT_TYPE_STRUCT will do for a type of any kind. The world's copy has the kind.
    weft_field_type type;
    size_t offset;
    size_t count;          ///< The length of a fixed array; 0 for a single value.
    weft_component nested; ///< A type that is already registered.
    const weft_attributes *attributes;
    void *reserved[3];
} weft_field_desc;

/// A name for a value of an enum, or for one or more bits of flags. Of several with one value, the first is shown.
typedef struct weft_enumerator {
    const char *name; ///< Without '|'.
    int64_t value;
    const weft_attributes *attributes;
} weft_enumerator;

/// How Weft sees into an opaque type. Give the functions of its kind; `context` is that of its hooks. They must not
/// change the world, and several threads may call them at once on different values. Returning false fails the call with
/// WEFT_ERROR_HOOK_FAILED, and must leave the value as it was.
typedef struct weft_accessors {
    /// WEFT_TYPE_OPAQUE_TEXT. The text needs no terminator. That given to `set_text` may be part of the value's own.
    const char *(*get_text)(const void *value, size_t *length, void *context);
    bool (*set_text)(void *value, const char *text, size_t length, void *context);

    /// WEFT_TYPE_OPAQUE_SEQUENCE. The container constructs, copies and destroys its elements itself, so they cannot
    /// hold a weft_string or a vector. Weft writes through `element` only if it may change the value. Shrinking must
    /// not fail.
    size_t (*count)(const void *value, void *context);
    void *(*element)(void *value, size_t index, void *context);
    bool (*resize)(void *value, size_t count, void *context);

    /// WEFT_TYPE_OPAQUE_PROXY. `get` fills in a value of the proxy type, which starts as its default and is never
    /// destroyed: strings and vectors in it borrow from `value`. The proxy type has no hooks. One that holds entities
    /// is plain bytes, and `set` must accept any entities in it.
    void (*get)(const void *value, void *proxy, void *context);
    bool (*set)(void *value, const void *proxy, void *context);

    void *reserved[4];
} weft_accessors;

/// How to handle values that own something other than strings and vectors. Each hook is optional. A type with `copy` or
/// `destroy` takes charge of the whole value. In any other, Weft builds and releases each field as its type needs.
/// Construct, copy and move must not change the world, and it refuses them. Only when a command is recorded outside a
/// system can it not, because other threads may be reading it.
typedef struct weft_hooks {
    /// Finishes a default value, which starts as the type's default. False fails the call.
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

/// Whether a component links its entity to others, and what happens when a target dies.
typedef enum weft_relation_policy { WEFT_NO_RELATION, WEFT_DROP_LINK, WEFT_DESTROY_SOURCE } weft_relation_policy;

typedef struct weft_component_desc {
    const char *name;
    size_t size;      ///< 0 for a tag.
    size_t alignment; ///< Default: the largest power of two that divides the size, up to 16.
    const weft_field_desc *fields;
    size_t field_count;
    /// `size` bytes, copied as they are, with the contents of strings and vectors. Default: zeros, and in each nested
    /// field its own type's default.
    const void *default_value;
    weft_hooks hooks;
    weft_storage storage;
    bool transient; ///< Not part of the logical state (a renderer's handle, say), so left out of the world's hash.

    /// A relation is a struct with a weft_entity field at offset 0, or a vector of such structs or of weft_entity.
    weft_relation_policy relation;
    /// Registered components that are added with this one.
    const weft_component *required;
    size_t required_count;
    const weft_attributes *attributes;

    weft_field_type kind; ///< WEFT_TYPE_STRUCT, the default, or one after it. Only a struct has fields.
    /// The elements of a vector or opaque sequence, or a proxy, as `type` and `nested` describe a field. For an enum or
    /// flags the world fills in the integer type, which is signed if an enum has a negative enumerator.
    weft_field_type element_type;
    weft_component element;
    const weft_enumerator *enumerators;
    size_t enumerator_count;
    const weft_accessors *accessors;

    void *reserved[8];
} weft_component_desc;

/// Registers a type, copying the whole description, and returns its handle or null.
/// Registering a name again with the same layout returns the same handle and keeps the first default, hooks and
/// options. Another layout, or hooks or a relation policy for a type that has none, is WEFT_ERROR_CONFLICT.
/// weft_component_migrate replaces a type.
WEFT_API weft_component weft_component_register(weft_world *world, const weft_component_desc *desc);

/// Returns the type of that name, or null.
WEFT_API weft_component weft_component_find(const weft_world *world, const char *name);

/// Whether the world has this type, with this layout. O(1).
WEFT_API bool weft_component_is_registered(const weft_world *world, weft_component component);

/// The number of registered types. Weft's own come first; their names begin with "weft.".
WEFT_API size_t weft_component_count(const weft_world *world);

/// The types in order of registration, or null past the end. `index` is also the type's bit in a signature.
WEFT_API weft_component weft_component_at(const weft_world *world, size_t index);

/// The world's copy of the description, with the defaults filled in, or NULL. Valid until the world is destroyed.
/// It knows the layouts that migration has replaced too, which other types may still nest.
WEFT_API const weft_component_desc *weft_component_describe(const weft_world *world, weft_component component);

/// The name of a field type as C spells it ("float", "weft_entity"), or of a kind ("struct", "vector"). Never NULL.
WEFT_API const char *weft_field_type_name(weft_field_type type);

/// For the typed macros: if the last error is an unknown component, puts its name into the message.
WEFT_API void weft_name_unknown_component_(weft_world *world, const char *name);

WEFT_END_DECLS_

#endif
