// Comparing two worlds. diff.c pairs their entities and components, and diff_values.c compares and reports.
#ifndef WEFT_SRC_PERSIST_DIFF_H
#define WEFT_SRC_PERSIST_DIFF_H

#include "base/bytes.h"
#include "base/output.h"
#include "world/world.h"

// A place in a value of one world. `value` is NULL if that world lacks it.
typedef struct wf_side {
    wf_shape shape;
    const void *value;
} wf_side;

typedef struct wf_diff {
    weft_world *worlds[2];
    weft_diff_desc desc;
    weft_status status;
    size_t count;

    weft_entity entity;
    wf_bytes path; // Of the place that is being compared.
    wf_bytes texts[2], entity_path, message;
    wf_output output;
} wf_diff;

static inline bool diff_goes_on(const wf_diff *diff) {
    return diff->status == WEFT_OK && (!diff->desc.limit || diff->count < diff->desc.limit);
}

// Adds to the path, and returns what to set its size back to.
size_t weft_diff_enter(wf_diff *diff, const char *separator, const char *name);
size_t weft_diff_enter_item(wf_diff *diff, size_t index);

// Each reports one difference of the current entity, at the current path.
void weft_diff_tell(wf_diff *diff, weft_difference_kind kind, const char *a, const char *b);
void weft_diff_tell_values(wf_diff *diff, weft_difference_kind kind, wf_side a, wf_side b);

// Reports each part in which they differ.
void weft_diff_values(wf_diff *diff, wf_side a, wf_side b);

#endif
