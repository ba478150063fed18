// What a world keeps of its other states: snapshots, undo history, and how it stands to the source of its deltas.
#ifndef WEFT_SRC_PERSIST_TIMELINE_H
#define WEFT_SRC_PERSIST_TIMELINE_H

#include "base/multimap.h"
#include "reflect/convert.h"
#include "world/world.h"

// What a snapshot knows of the history.
typedef struct wf_bookmark {
    uint64_t tick, position;
    uint64_t keepers; // The records that keep an index from being reused.
} wf_bookmark;

typedef struct wf_timeline {
    weft_snapshot *snapshots;
    void (*free_snapshot)(weft_snapshot *snapshot);

    struct wf_history *history;
    wf_bookmark now;
    void (*rewind_history)(weft_world *world, wf_bookmark bookmark);
    void (*free_history)(weft_world *world);

    // From the source's ids to the replica's, where they differ. Derived, and valid in one epoch.
    wf_multimap locals;
    uint64_t locals_epoch;
    bool locals_valid;
} wf_timeline;

// NULL, with the error recorded, if memory ran out or the world is being destroyed.
wf_timeline *weft_timeline_open(weft_world *world, const char *call);

// Keeps the plan of the last conversion, for values that outlived their layout. Start with a zeroed one.
typedef struct wf_converter {
    wf_conversion plan;
    const wf_type *from; // NULL while there is no plan.
} wf_converter;

// Builds a copy, of the type `to`. Errors are not recorded.
weft_status weft_converter_build(wf_converter *converter, weft_world *world, const wf_type *to, void *value,
                                 const wf_type *from, const void *source);
void weft_converter_free(wf_converter *converter);

#endif
