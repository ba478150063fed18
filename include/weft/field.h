// Reading and writing the fields of a value whose struct the caller has never seen, at an offset that is found once.
// path.h reaches further, and heeds ranges and read-only fields, which these calls do not.
#ifndef WEFT_FIELD_H
#define WEFT_FIELD_H

#include <weft/detail/deduce.h>
#include <weft/type.h>

WEFT_BEGIN_DECLS_

/// A place inside the values of one type. Find it once and use it on any number of them.
typedef struct weft_field {
    weft_component component; ///< The type that it was found in.
    weft_component nested;    ///< If its type is a registered one.
    weft_field_type type;
    uint32_t offset; ///< From the start of the outermost value.
    uint32_t count;  ///< The length if the path names a whole array, else 0.
    void *reserved[3];
} weft_field;

/// Resolves a path such as "x", "bounds.min.x" or "corners[2].y".
/// WEFT_ERROR_NOT_FOUND for an unknown name, WEFT_ERROR_OUT_OF_RANGE for an index past the end, and
/// WEFT_ERROR_TYPE_MISMATCH for a path into a vector or an opaque type.
WEFT_API weft_status weft_field_find(weft_world *world, weft_component component, const char *path, weft_field *field);

/// Reads a single value from `value` into `out`, which is of type `as`. Numbers, enums and flags convert to any number;
/// one that does not fit, or has a fraction where an integer is wanted, is WEFT_ERROR_OUT_OF_RANGE, and floats round to
/// the nearest. A sequence, a struct, or an entity as a number is WEFT_ERROR_TYPE_MISMATCH.
/// With WEFT_TYPE_STRING it reads any text, or the name of an enum's value, as weft_string_set would: `out` is a valid
/// string (zero will do), and the caller frees it.
WEFT_API weft_status weft_field_read(const weft_world *world, const weft_field *field, const void *value,
                                     weft_field_type as, void *out);

/// The reverse of weft_field_read, with the same conversions. Take `value` from weft_modify or weft_value_create.
WEFT_API weft_status weft_field_write(weft_world *world, const weft_field *field, void *value, weft_field_type as,
                                      const void *in);

/// The same, with `as` taken from the type of the last pointer.
#define WEFT_FIELD_READ(world, field, value, out) weft_field_read(world, field, value, WEFT_TYPE_AT_(out), out)
#define WEFT_FIELD_WRITE(world, field, value, ...)                                                                     \
    weft_field_write(world, field, value, WEFT_TYPE_AT_((__VA_ARGS__)), (__VA_ARGS__))

WEFT_END_DECLS_

#endif
