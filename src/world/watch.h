// Who wants to know about a component: observers, queries that track changes, and readers of its events and removals.
// A column that nobody has ever watched has no wf_watch.
#ifndef WEFT_SRC_WORLD_WATCH_H
#define WEFT_SRC_WORLD_WATCH_H

#include "world/query.h"
#include "world/queue.h"

typedef struct wf_observer {
    weft_observer_fn callback;
    void *context;
    uint32_t active; // What it is called for now: `on`, or 0 while it is disabled, muted or removed.
    uint32_t on;
    bool disabled, muted, removed;
    uint64_t handle, module;
    wf_column *column; // Or else:
    wf_query *query;
    wf_marks members; // The entities that have entered and not left.
    void (*release)(void *context);
    struct wf_observer *next_purged;
} wf_observer;

// Calls the `release` of an observer or a system, if it has one.
static inline void world_release_context(weft_world *world, void (*release)(void *context), void *context) {
    if (release) {
        world_enter_callback(world);
        release(context);
        world_leave_callback(world);
    }
}

typedef struct wf_tracker {
    wf_query *query;
    bool changes; // Else only adds.
} wf_tracker;

typedef struct wf_watch {
    wf_observer *sole; // The only observer, if there is one and nothing tracks changes.
    wf_observers observers;
    // Once it has had an observer: the rows whose add, or if they lack the component whose removal, an edit has yet to
    // notify.
    wf_marks untold;
    wf_tracker *trackers;
    uint32_t tracker_count, tracker_capacity;
    uint32_t matcher_count; // Observers of terms that name the component.
    bool tracks_changes, observes_removal;
    wf_queue events, removals;
    size_t queue_limit;
    wf_column *column;
    struct wf_watch *next;
} wf_watch;

wf_watch *weft_watch_ensure(weft_world *world, wf_column *column);

// To be called when the watchers have changed.
void weft_watch_update(weft_world *world, wf_column *column);

// Starts or stops a query's tracking of changes and its reading of a queue. Stopping twice is harmless.
bool weft_query_subscribe(weft_world *world, wf_query *query);
void weft_query_unsubscribe(weft_world *world, wf_query *query);

// The same for a query that may be a plain system's.
static inline bool subscribe_if_needed(weft_world *world, wf_query *query) {
    return !(query->stream || query->tracks) || world->extras.query_subscribe(world, query);
}

static inline void unsubscribe_if_needed(weft_world *world, wf_query *query) {
    if (query->queue || query->marks.rows) {
        world->extras.query_unsubscribe(world, query);
    }
}

void weft_watches_limit_queues(weft_world *world);
void weft_watches_drain(weft_world *world);
void weft_watches_trim(weft_world *world);
void weft_watches_free(weft_world *world);

// A value is moved only on success.
weft_status weft_event_push(weft_world *world, wf_column *column, wf_source source, const void *from, const char *call);

// The three steps of a mutation, for a column that has a watch. Reserving may fail; recording calls nobody.

static inline bool watch_reserve(weft_world *world, wf_watch *watch, size_t count) {
    return !watch->removals.reader_count || weft_queue_reserve(world, &watch->removals, count);
}

static inline void watch_record_add(const wf_watch *watch, wf_slot slot) {
    for (uint32_t i = 0; i < watch->tracker_count; i++) {
        marks_set(&watch->trackers[i].query->marks, slot.page->number, slot.row);
    }
}

void weft_watch_record_removal(wf_watch *watch, wf_slot slot);

// Several threads may call this at once. `writer`, which may be NULL, is not told of its own change.
void weft_watch_record_changes(const wf_watch *watch, uint32_t page, const uint64_t *rows, const wf_query *writer);

static inline void watch_record_change(const wf_watch *watch, uint32_t page, uint32_t row) {
    for (uint32_t i = 0; i < watch->tracker_count; i++) {
        if (watch->trackers[i].changes) {
            marks_set(&watch->trackers[i].query->marks, page, row);
        }
    }
}

static inline bool watch_is_untold(const wf_watch *watch, wf_slot slot) {
    return watch->untold.rows && bits_has(watch->untold.rows[slot.page->number], slot.row);
}

static inline void watch_set_untold(const wf_watch *watch, wf_slot slot) {
    if (watch->untold.rows) {
        bits_set(watch->untold.rows[slot.page->number], slot.row);
    }
}

// From now on the observers count as told.
static inline bool watch_take_untold(const wf_watch *watch, wf_slot slot) {
    const bool untold = watch_is_untold(watch, slot);
    if (untold) {
        bits_clear(watch->untold.rows[slot.page->number], slot.row);
    }
    return untold;
}

// For these three the caller has entered a callback. An add or set is told only while the slot has the component.
void weft_notify_observers(weft_world *world, wf_slot slot, const wf_column *column, weft_change change);
void weft_notify_removal(weft_world *world, wf_slot slot, weft_entity entity, const wf_column *column,
                         const void *value);

// Stands for a removed value that the slot borrowed. It is looked up for each observer, as one may edit the prefab.
static inline const void *value_still_lent(const wf_column *column) {
    return column;
}

// Tells the observers of terms whose verdict on the slot has changed. `column` is the cause, or NULL for any.
void weft_notify_matchers(weft_world *world, wf_slot slot, const wf_column *column, const void *removed_value);

// For a row that is dead already, and still held.
void weft_notify_matchers_of_death(weft_world *world, wf_slot slot);

// When the store has been replaced: takes what matches now as known, and later tells those who asked.
void weft_matchers_reset(weft_world *world);
void weft_notify_restore(weft_world *world);

// Frees the observers that have been removed, which has to wait until none is being called.
void weft_observers_purge(weft_world *world);
void weft_observers_mute(weft_world *world, uint64_t module, bool muted);
void weft_observers_remove_module(weft_world *world, uint64_t module);
void weft_observers_free(weft_world *world);

#endif
