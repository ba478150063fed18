// The two steps from a caller's description to a type: checking it, and copying it.
#ifndef WEFT_SRC_REFLECT_DESCRIBE_H
#define WEFT_SRC_REFLECT_DESCRIBE_H

#include "reflect/types.h"

// Fills in the defaults of `desc` itself, and refuses whatever is wrong in it.
weft_status weft_desc_check(const wf_types *types, weft_component_desc *desc, wf_error *error);

// Refuses a checked description that is not of the type which has its name's hash.
weft_status weft_desc_check_repeat(const wf_type *known, const weft_component_desc *desc, wf_error *error);

// The same for one with its name, and of the layout alone.
weft_status weft_desc_check_layout(const wf_type *known, const weft_component_desc *desc, wf_error *error);

weft_component weft_desc_handle(const weft_component_desc *desc);
uint64_t weft_name_key(const char *name);

// Makes a type of a checked description, without `required`.
weft_status weft_desc_copy(const wf_types *types, const weft_component_desc *desc, wf_type **type, wf_error *error);

// The type whose name has the same hash, which is nearly always the same name.
const wf_type *weft_types_find_namesake(const wf_types *types, const char *name);

// Fills `by_name` anew.
void weft_types_index_names(wf_types *types);

// What a type will be and require, once another has been replaced.
typedef struct wf_closure {
    const wf_type *type; // NULL if it is not affected.
    const wf_type **required;
    uint32_t count;
} wf_closure;

// Allocates the list of all that `type` requires, if that is anything. `staged` is NULL or has an entry for each index.
bool weft_required_close(const wf_types *types, const wf_type *type, const wf_closure *staged,
                         const wf_type ***required, uint32_t *required_count);

static inline bool has_hooks(const weft_hooks *hooks) {
    return hooks->construct || hooks->copy || hooks->move || hooks->destroy;
}

// The bits of an enumerator that a type of `size` bytes holds.
static inline uint64_t enumerator_bits(int64_t value, size_t size) {
    return (uint64_t)value & UINT64_MAX >> (64 - 8 * size);
}

#endif
