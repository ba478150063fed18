// Reading, writing and walking values by path, through vectors and opaque types too: what an inspector needs.
//
// On a value, a path is like "items[2].count", and "" is the value itself. On an entity it starts with the name of a
// component: "Inventory.items[2].count". WEFT_SINGLETONS may stand for the entity. Former names of fields work too.
// An unknown name is WEFT_ERROR_NOT_FOUND, and an index past the end WEFT_ERROR_OUT_OF_RANGE.
//
// A change is whole or not made. It is refused for a read-only place (WEFT_ERROR_READ_ONLY), and for a number outside
// the place's range or an enum value with no name (WEFT_ERROR_OUT_OF_RANGE). On an entity it is made to a copy that is
// then set, so that observers see it; a value that cannot be copied is changed in place, as by weft_modify.
#ifndef WEFT_PATH_H
#define WEFT_PATH_H

#include <weft/detail/deduce.h>
#include <weft/type.h>

WEFT_BEGIN_DECLS_

/// `as` is the type of `out` or `in`, and converts as for weft_field_read.
WEFT_API weft_status weft_value_read(const weft_world *world, weft_component component, const void *value,
                                     const char *path, weft_field_type as, void *out);
WEFT_API weft_status weft_value_write(weft_world *world, weft_component component, void *value, const char *path,
                                      weft_field_type as, const void *in);
WEFT_API weft_status weft_path_read(const weft_world *world, weft_entity entity, const char *path, weft_field_type as,
                                    void *out);
WEFT_API weft_status weft_path_write(weft_world *world, weft_entity entity, const char *path, weft_field_type as,
                                     const void *in);

/// The same, with `as` taken from the type of the last pointer.
#define WEFT_VALUE_READ(world, component, value, path, out)                                                            \
    weft_value_read(world, component, value, path, WEFT_TYPE_AT_(out), out)
#define WEFT_VALUE_WRITE(world, component, value, path, ...)                                                           \
    weft_value_write(world, component, value, path, WEFT_TYPE_AT_((__VA_ARGS__)), (__VA_ARGS__))
#define WEFT_PATH_READ(world, entity, path, out) weft_path_read(world, entity, path, WEFT_TYPE_AT_(out), out)
#define WEFT_PATH_WRITE(world, entity, path, ...)                                                                      \
    weft_path_write(world, entity, path, WEFT_TYPE_AT_((__VA_ARGS__)), (__VA_ARGS__))

/// For a vector or an opaque sequence. New elements are default values, and the others keep their order.
WEFT_API weft_status weft_value_resize(weft_world *world, weft_component component, void *value, const char *path,
                                       size_t count);
WEFT_API weft_status weft_value_insert(weft_world *world, weft_component component, void *value, const char *path,
                                       size_t index);
WEFT_API weft_status weft_value_erase(weft_world *world, weft_component component, void *value, const char *path,
                                      size_t index);
WEFT_API weft_status weft_path_resize(weft_world *world, weft_entity entity, const char *path, size_t count);
WEFT_API weft_status weft_path_insert(weft_world *world, weft_entity entity, const char *path, size_t index);
WEFT_API weft_status weft_path_erase(weft_world *world, weft_entity entity, const char *path, size_t index);

/// What is at a path. An opaque type with a proxy appears as that proxy.
typedef struct weft_place {
    const char *path; ///< As the call that found it takes paths. In a walk, valid until the callback returns.
    const char *name; ///< Of the field, or of the type for a whole value. NULL for an element.
    uint32_t depth;   ///< 0 where the walk began.
    weft_category category;
    weft_field_type type;  ///< For a fixed array, that of its elements, like `nested`.
    weft_component nested; ///< If the type is a registered one. Its description has the enumerators or the fields.
    size_t count;          ///< The fields of a struct, the elements of a sequence, or the bytes of a text.
    size_t fixed_count;    ///< The length of a fixed array, `char[N]` too. 0 for anything else.
    /// Those of the field, which its elements share, or else those of its type. May be NULL.
    const weft_attributes *attributes;
    double min, max;       ///< The nearest range around it. Both zero for none.
    bool read_only, saved; ///< Taking into account what it is in.
    void *reserved[4];
} weft_place;

WEFT_API weft_status weft_value_inspect(const weft_world *world, weft_component component, const void *value,
                                        const char *path, weft_place *place);
WEFT_API weft_status weft_path_inspect(const weft_world *world, weft_entity entity, const char *path,
                                       weft_place *place);

typedef enum weft_walk_step { WEFT_WALK_INTO, WEFT_WALK_OVER, WEFT_WALK_STOP } weft_walk_step;

/// It may read the value, and must not change it or the world: note an edit, and make it after the walk.
typedef weft_walk_step (*weft_walk_fn)(const weft_place *place, void *context);

/// Calls `visit` for the place at `path` and then, depth first, for its fields or elements.
WEFT_API weft_status weft_value_walk(const weft_world *world, weft_component component, const void *value,
                                     const char *path, weft_walk_fn visit, void *context);
WEFT_API weft_status weft_path_walk(const weft_world *world, weft_entity entity, const char *path, weft_walk_fn visit,
                                    void *context);

WEFT_END_DECLS_

#endif
