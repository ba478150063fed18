// A sorted view: a roster of what a query matches, and what keeps it up to date.
//
// Nothing is done for a view when an entity leaves it. An update finds who came and went by comparing each page's masks
// with those that it saw last, and whose keys changed from the marks of a tracking query.
#ifndef WEFT_SRC_SCENE_SORTED_H
#define WEFT_SRC_SCENE_SORTED_H

#include "scene/filter.h"
#include "scene/roster.h"

typedef struct wf_sort_key {
    weft_key_fn function; // Or else a path:
    void *context;
    const wf_column *column;
    wf_span path;
    wf_probe probe;
    bool descending;
    bool optional; // An entity may match without the component.
    bool may_miss;
} wf_sort_key;

typedef struct wf_sorted {
    // The terms without their targets, which masks alone can match. It stands for the view in the world's table of
    // queries, and frees the view with itself.
    wf_query *shape;
    wf_query *linked;  // The terms with their targets, if any has one.
    wf_filter *filter; // NULL if there are no comparisons.
    wf_query *tracker; // Only for its marks. NULL if there is nothing to track.
    // The columns that can come or go while an entity keeps its shape, and matter all the same.
    const wf_column *sides[WEFT_MAX_TERMS];
    uint32_t side_count;
    bool blind; // Nothing marks an entity that takes the slot of another, so the ids are compared.
    bool plain; // The keys can be read a page at a time.
    bool always, invalid;

    wf_sort_key keys[WEFT_MAX_SORT_KEYS];
    uint32_t key_count, group_keys, group_parts;
    char *paths;
    uint32_t path_capacity;

    const wf_type *types[WEFT_MAX_TERMS]; // Of the terms, at the last update.
    uint64_t epoch;
    wf_bitset held;  // The pages that have a sheet.
    wf_bitset whole; // Those in which every row had the shape.
    wf_roster roster;
} wf_sorted;

// NULL for a stale handle.
wf_sorted *weft_sorted_find(const weft_world *world, weft_sorted sorted);

// The same if `*status` is WEFT_OK so far, and else NULL. The second also refuses a locked world and an open loop. Both
// record any error.
wf_sorted *weft_sorted_check(weft_world *world, weft_sorted sorted, weft_status *status, const char *call);
wf_sorted *weft_sorted_check_idle(weft_world *world, weft_sorted sorted, weft_status *status, const char *call);

// Empties the roster and lays it out for the keys' probes.
void weft_sorted_lay_out(wf_sorted *view);

// Changes only the view, so it may run while the world is locked. Records any error.
weft_status weft_sorted_refresh(weft_world *world, wf_sorted *view, const char *call);

#endif
