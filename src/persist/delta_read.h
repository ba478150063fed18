// A delta taken apart, with nothing decoded or changed yet.
#ifndef WEFT_SRC_PERSIST_DELTA_READ_H
#define WEFT_SRC_PERSIST_DELTA_READ_H

#include "persist/delta.h"
#include "world/edit.h"

typedef struct wf_delta_type {
    wf_column *column; // NULL if it is skipped.
    uint64_t check;
    size_t last_subject; // Plus one.
    bool valued;
    wf_span widths; // The source's, or a NULL text if they are this world's too.
} wf_delta_type;

typedef struct wf_delta_item {
    wf_delta_type *type;
    const char *bytes;
    size_t size;
    wf_item_op op;
} wf_delta_item;

typedef struct wf_delta_subject {
    weft_entity entity, parent, next; // By the source's ids.
    const wf_delta_item *items;
    uint32_t item_count;
    bool dies, born, moved;
} wf_delta_subject;

typedef struct wf_delta {
    bool whole;
    uint64_t base, state;
    weft_clock clock; // Its time, accumulator and counts.
    wf_delta_type *types;
    wf_delta_subject *subjects;
    size_t type_count, subject_count;
} wf_delta;

// Checks the frame of the bytes, and says whether they need the scene's types. Records any error.
weft_status weft_delta_check(weft_world *world, const void *bytes, size_t size, bool *needs_scene, const char *call);

// For bytes that have been checked. The memory is the edit's.
void weft_delta_read(wf_edit *edit, const void *bytes, size_t size, bool skip_unknown, wf_delta *delta);

COLD void weft_delta_fail_malformed(wf_edit *edit, const char *what);

#endif
