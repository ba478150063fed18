// The type table. A type is one allocation that holds its whole description, so nothing points into the caller.
#ifndef WEFT_SRC_REFLECT_TYPES_H
#define WEFT_SRC_REFLECT_TYPES_H

#include "base/error.h"
#include "base/keymap.h"

#include <weft/field.h>

typedef struct wf_type {
    weft_component_desc desc; // With every default filled in.
    weft_component handle;
    const struct wf_type **nested; // For each field: its type if it is a struct.
    weft_world *world;             // Only to hand to destroy hooks.
    size_t bytes;                  // Of this allocation.
    uint32_t index;                // The type's bit in a signature.
    uint32_t depth;
    bool own_hooks;
    bool managed;  // It or a type nested in it has hooks. Otherwise a value is plain bytes.
    bool destroys; // Among them is a destroy hook.
    bool copyable;
    bool has_entities;
    bool packed;        // Its fields cover every byte, or none is described.
    uint64_t name_hash; // The same on every platform.
    uint64_t module;
} wf_type;

typedef struct wf_types {
    wf_type **all;
    uint32_t count, capacity;
    wf_keymap by_name; // By the name's part of the handle.
} wf_types;

// Checks a description. Gives the type that has its name and layout already, or else a new one that the table has room
// for, whose index equals the table's count and which the caller must insert or free.
weft_status weft_types_prepare(wf_types *types, wf_heap *heap, const weft_component_desc *desc, wf_type **type,
                               wf_error *error);
void weft_types_insert(wf_types *types, wf_type *type);
void weft_type_free(wf_type *type, wf_heap *heap);
void weft_types_free(wf_types *types, wf_heap *heap);

const wf_type *weft_types_find(const wf_types *types, weft_component handle);
const wf_type *weft_types_find_name(const wf_types *types, const char *name);

// Says why `handle` is not in the table. `name` is NULL or what the caller calls it.
COLD weft_status weft_types_explain_unknown(const wf_types *types, weft_component handle, const char *name,
                                            wf_error *error);

// Refuses a name that is null, empty or too long. `what` is "a component", "a system"...
weft_status weft_check_name(const char *name, const char *what, wf_error *error);

// 0 for a struct or an invalid type.
size_t weft_scalar_size(weft_field_type type);

static inline size_t field_elements(const weft_field_desc *field) {
    return field->count ? field->count : 1;
}

#endif
