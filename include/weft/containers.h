// Strings and vectors that a component owns. Weft copies, compares and frees them, so the type needs no hooks.
//
// Zero is empty. A capacity of 0 means that the contents are borrowed: Weft never frees them, and makes an owned copy
// before it changes them. Copying a value always gives owned contents. Moving one keeps them borrowed, so they must
// then outlive it, and be writable if they hold entities that get remapped. Owned contents belong to one world.
//
// These calls take a const world, so parallel systems may use them on the values that they write. A failed call leaves
// the contents as they were. The hooks of elements, destroy included, must not change the world during one.
#ifndef WEFT_CONTAINERS_H
#define WEFT_CONTAINERS_H

#include <string.h>
#include <weft/base.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_LENGTH 0x7fffffff ///< Bytes in a string, or elements in a vector. More is WEFT_ERROR_LIMIT.

/// In a string that Weft has built or copied, `text` is never NULL and ends in a zero that `length` does not count.
typedef struct weft_string {
    const char *text;
    uint32_t length, capacity;
} weft_string;

/// The layout of each type that WEFT_VECTOR declares.
typedef struct weft_vector {
    void *items;
    uint32_t count, capacity;
} weft_vector;

// clang-format off
/// Initialises a string that borrows a literal: `WEFT_SET(world, ship, Label, WEFT_STRING("Argo"))`.
#define WEFT_STRING(literal) {"" literal, (uint32_t)(sizeof(literal) - 1), 0}

/// Initialises a vector field that borrows an array: `WEFT_SET(world, ship, Route, WEFT_ITEMS(stops))`.
#define WEFT_ITEMS(...) {(__VA_ARGS__), (uint32_t)(sizeof(__VA_ARGS__) / sizeof *(__VA_ARGS__)), 0}
// clang-format on

/// A string that borrows `text`, which may be NULL.
WEFT_INLINE_ weft_string weft_string_borrow(const char *text) {
    const size_t length = text ? strlen(text) : 0;
    const weft_string string = {text ? text : "", length < WEFT_MAX_LENGTH ? (uint32_t)length : WEFT_MAX_LENGTH, 0};
    return string;
}

/// Each copies the text, which may be part of the string itself, and reuses the string's memory if it has room.
WEFT_API weft_status weft_string_set(const weft_world *world, weft_string *string, const char *text);
WEFT_API weft_status weft_string_set_bytes(const weft_world *world, weft_string *string, const char *text,
                                           size_t length);
WEFT_API weft_status weft_string_append(const weft_world *world, weft_string *string, const char *text);

/// Sets it as printf would print. The arguments may point into the string itself.
WEFT_API weft_status weft_string_format(const weft_world *world, weft_string *string, const char *format, ...)
    WEFT_PRINTF_(3, 4);

/// Frees what the string owns and leaves it empty. Only a string that is in no component or loose value needs it.
WEFT_API weft_status weft_string_free(const weft_world *world, weft_string *string);

/// In the calls below, `type` is the vector's own, not that of its elements. Those that add may move the elements.
/// New elements are default values. Shrinking keeps the memory.
WEFT_API weft_status weft_vector_resize(const weft_world *world, weft_component type, void *vector, size_t count);

/// Makes the elements owned, with room for `capacity` in all.
WEFT_API weft_status weft_vector_reserve(const weft_world *world, weft_component type, void *vector, size_t capacity);

/// Copy `element`, which may be in the vector itself, or add a default value if it is NULL. An index past the end is
/// WEFT_ERROR_OUT_OF_RANGE.
WEFT_API weft_status weft_vector_push(const weft_world *world, weft_component type, void *vector, const void *element);
WEFT_API weft_status weft_vector_insert(const weft_world *world, weft_component type, void *vector, size_t index,
                                        const void *element);

/// Keeps the order of the others.
WEFT_API weft_status weft_vector_remove(const weft_world *world, weft_component type, void *vector, size_t index);

/// Destroys the elements, frees the memory and leaves the vector empty.
WEFT_API weft_status weft_vector_free(const weft_world *world, weft_component type, void *vector);

/// The typed forms: `WEFT_VECTOR_PUSH(world, Items, &bag->items, &item)`.
#define WEFT_VECTOR_RESIZE(world, V, vector, count) weft_vector_resize(world, WEFT_TYPED_VECTOR_(V, vector), count)
#define WEFT_VECTOR_RESERVE(world, V, vector, count) weft_vector_reserve(world, WEFT_TYPED_VECTOR_(V, vector), count)
#define WEFT_VECTOR_PUSH(world, V, vector, ...)                                                                        \
    weft_vector_push(world, WEFT_TYPED_VECTOR_(V, vector), WEFT_POINTER_TO_(weft_element_of_##V, (__VA_ARGS__)))
#define WEFT_VECTOR_INSERT(world, V, vector, index, ...)                                                               \
    weft_vector_insert(world, WEFT_TYPED_VECTOR_(V, vector), index,                                                    \
                       WEFT_POINTER_TO_(weft_element_of_##V, (__VA_ARGS__)))
#define WEFT_VECTOR_REMOVE(world, V, vector, index) weft_vector_remove(world, WEFT_TYPED_VECTOR_(V, vector), index)
#define WEFT_VECTOR_FREE(world, V, vector) weft_vector_free(world, WEFT_TYPED_VECTOR_(V, vector))

#ifdef __cplusplus
#define WEFT_TYPED_VECTOR_(V, vector) weft_key_of_##V(), static_cast<V *>(vector)
#else
#define WEFT_TYPED_VECTOR_(V, vector) weft_key_of_##V(), _Generic((vector), V * : (vector))
#endif

WEFT_END_DECLS_

#endif
