// Converting values between two versions of a type, which may be in different tables. weft/convert.h has the rules.
//
// The plan is a graph with a node for each pair of shapes, so names are compared once however many values follow.
#ifndef WEFT_SRC_REFLECT_CONVERT_H
#define WEFT_SRC_REFLECT_CONVERT_H

#include "reflect/value.h"

#include <weft/convert.h>

// A component that came with no description is a struct with one string of this name, which holds its JSON.
#define RAW_FIELD "weft:json"

static inline bool type_is_raw(const wf_type *type) {
    return type->desc.field_count == 1 && type->desc.fields[0].type == WEFT_TYPE_STRING &&
           strcmp(type->desc.fields[0].name, RAW_FIELD) == 0;
}

typedef enum wf_convert_op {
    CONVERT_NOTHING, // The shapes have nothing in common.
    CONVERT_COPY,
    CONVERT_NUMBER,
    CONVERT_ENUM,
    CONVERT_FLAGS,
    CONVERT_TO_NAME,
    CONVERT_FROM_NAME,
    CONVERT_TEXT,
    CONVERT_SEQUENCE, // One side may be a single value.
    CONVERT_STRUCT,
    CONVERT_FROM_RAW,
    CONVERT_FROM_PROXY,
    CONVERT_TO_PROXY
} wf_convert_op;

typedef struct wf_convert_step {
    struct wf_convert_node *node; // NULL for a run of plain bytes, which may span several fields.
    const char *field;
    uint32_t to, from, bytes;
} wf_convert_step;

typedef struct wf_convert_node {
    wf_shape to, from;
    wf_convert_op op;
    bool takes; // Something in it cannot be copied.
    uint32_t step_count;
    wf_convert_step *steps;           // Of a struct, with room for each field of `to`.
    const weft_enumerator **partners; // For each enumerator of `from`, that of `to` with its name, or NULL.
    struct wf_convert_node *inner;    // For the elements or the proxy.
    struct wf_convert_node *next;
} wf_convert_node;

typedef struct wf_conversion {
    weft_conversion_desc desc;
    wf_convert_node *root, *nodes;
    const wf_type *stranded; // A struct in the source that has changed and cannot be copied, or NULL.
    void *spare;             // Room for the largest part that cannot be copied.
    size_t spare_size, spare_alignment;
} wf_conversion;

// Reports what differs between the types. A `foreign` source is taken field by field even if its layout is the same, so
// that undescribed members get the target's default. Both types must outlive the plan, whose memory is from the heap of
// `to`. `desc` may be NULL. After a failure there is nothing to free.
weft_status weft_conversion_plan(wf_conversion *plan, const wf_type *to, const wf_type *from,
                                 const weft_conversion_desc *desc, wf_error *error);
void weft_conversion_free(wf_conversion *plan);

// Builds a value in uninitialised memory, like weft_value_build. Parts that cannot be copied are left as defaults.
weft_status weft_conversion_build(const wf_conversion *plan, void *to, const void *from);

// Swaps those parts between a converted value and its source, which is about to be released. It cannot fail.
void weft_conversion_take(const wf_conversion *plan, void *to, void *from);

// Whether a value of the one type is a value of the other just as it is.
static inline bool conversion_is_identity(const wf_conversion *plan) {
    return plan->root->op == CONVERT_COPY;
}

void weft_conversion_report(const wf_conversion *plan, weft_conversion_kind kind, const char *type, const char *field,
                            const char *format, ...) WEFT_PRINTF_(5, 6);

#endif
