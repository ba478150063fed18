// The type table. A type is one allocation that holds its whole description, so nothing points into the caller.
//
// A type can name only types that were there before it, so types form no cycle, and WEFT_MAX_NESTING bounds every
// recursion over a value. A table need not be a world's: a zeroed one holds the types of a file just as well.
#ifndef WEFT_SRC_REFLECT_TYPES_H
#define WEFT_SRC_REFLECT_TYPES_H

#include "base/error.h"
#include "base/keymap.h"

#include <float.h>

#include <weft/field.h>

// So many bytes may be read after the terminator of any name in a type.
#define NAME_PADDING 7

typedef struct wf_type {
    // With every default filled in. The strings and vectors in `default_value` are borrowed from a type's allocation.
    weft_component_desc desc;
    weft_component handle;
    const struct wf_type **nested;   // For each field: its type, or NULL for a scalar or string.
    const struct wf_type *element;   // The same for the elements of a vector or opaque sequence, or for a proxy.
    const struct wf_type **required; // Directly or not, each once and after those that it requires itself.
    const uint16_t *name_order;      // The indexes of the fields, in order of name.
    const struct wf_types *table;
    uint64_t name_hash; // The same on every platform.
    uint64_t module;
    uint64_t build; // Of a plugin, if that registered it.
    uint32_t element_size;
    uint32_t required_count;
    uint32_t index; // The type's bit in a signature.
    uint32_t bytes; // Of this allocation.
    uint16_t block_alignment;
    uint8_t depth;

    bool foreign; // Described by a file, not by code. Registering its name replaces it.
    bool own_hooks;
    bool in_charge;     // It has a copy or destroy hook, so Weft does not build or release its parts.
    bool hooked;        // It or a type in it has hooks.
    bool managed;       // It is hooked, or has strings or vectors. Otherwise a value is plain bytes.
    bool owns_memory;   // It has strings or vectors that Weft frees.
    bool destroy_hooks; // Releasing a value may call the user.
    bool destroys;      // Either of the last two: a value must be released.
    bool relocates;     // Moving a value takes more than copying its bytes.
    bool copyable;
    bool has_entities;
    bool has_accessors; // It or a type in it is opaque.
    bool packed;        // Values are equal just if their bytes are: scalars cover every byte, or no field is described.
} wf_type;

typedef struct wf_types {
    wf_type **all;
    uint32_t count, capacity;
    uint16_t *by_name; // Open addressing on the name's part of the handle: an index plus one, or 0.
    uint32_t by_name_capacity;
    uint32_t retired_count, retired_capacity;
    wf_type **retired; // Layouts that have been replaced. Other types may still nest them.
    wf_heap *heap;     // Of the types, and of the strings and vectors in their values.
    weft_world *world; // Only to hand to destroy hooks.
} wf_types;

// Checks a description. Gives the type that has its name and layout already, or else a new one that the table has room
// for, whose index equals the table's count and which the caller must insert or free. The table must not move
// afterwards.
weft_status weft_types_prepare(wf_types *types, wf_heap *heap, const weft_component_desc *desc, wf_type **type,
                               wf_error *error);
void weft_types_insert(wf_types *types, wf_type *type);
// Frees the newest type, to which nothing may refer.
void weft_types_remove_last(wf_types *types);
void weft_type_free(wf_type *type, wf_heap *heap);
void weft_types_free(wf_types *types, wf_heap *heap);

const wf_type *weft_types_find(const wf_types *types, weft_component handle);
const wf_type *weft_types_find_name(const wf_types *types, const char *name);

// Also finds a layout that has been replaced, which the description of another type may still name.
const wf_type *weft_types_find_nested(const wf_types *types, weft_component handle);

// For names from files: the type that has the name, or else the first that once had it.
const wf_type *weft_types_find_former(const wf_types *types, const char *name);

// Says why `handle` is not in the table. `name` is NULL or what the caller calls it.
COLD weft_status weft_types_explain_unknown(const wf_types *types, weft_component handle, const char *name,
                                            wf_error *error);

// Refuses a name that is null, empty or too long. `what` is "a component", "a system"...
weft_status weft_check_name(const char *name, const char *what, wf_error *error);

// The bytes of a scalar, an entity or a string; 0 for any other type.
size_t weft_scalar_size(weft_field_type type);

// Whether `name`, which needs no terminator, is `current` or one of the former names in `attributes`, which may be
// NULL.
bool weft_is_named(const char *current, const weft_attributes *attributes, const char *name, size_t length);

// The index of the field with that name or former name, or SIZE_MAX.
size_t weft_type_find_field(const wf_type *type, const char *name, size_t length);

static inline size_t field_elements(const weft_field_desc *field) {
    return field->count ? field->count : 1;
}

static inline bool field_is_saved(const weft_field_desc *field) {
    return !field->attributes || !field->attributes->not_saved;
}

static inline bool has_range(const weft_attributes *attributes) {
    return attributes && attributes->min < attributes->max;
}

// A bound such as 0.1 has no float of its own, and must admit the one that it rounds to.
static inline double bound_as_held(double bound, weft_field_type kind) {
    return kind == WEFT_TYPE_F32 && bound >= -FLT_MAX && bound <= FLT_MAX ? (float)bound : bound;
}

static inline bool range_admits(const weft_attributes *range, weft_field_type kind, double number) {
    return number >= bound_as_held(range->min, kind) && number <= bound_as_held(range->max, kind);
}

static inline bool kind_is_enum(weft_field_type kind) {
    return kind == WEFT_TYPE_ENUM || kind == WEFT_TYPE_FLAGS;
}

static inline bool kind_is_opaque(weft_field_type kind) {
    return kind >= WEFT_TYPE_OPAQUE_TEXT;
}

static inline bool kind_has_element(weft_field_type kind) {
    return kind == WEFT_TYPE_VECTOR || kind == WEFT_TYPE_OPAQUE_SEQUENCE || kind == WEFT_TYPE_OPAQUE_PROXY;
}

#endif
