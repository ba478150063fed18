// Events: a queue of values for each type, read by the systems and queries that have a WEFT_EVENT term for it.
//
// Each reader sees each event that is sent after its creation once, in the order of sending; for commands that is their
// order. An event is kept until every reader has seen it, and not at all if there is none.
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/commands.h>
#include <weft/component.h>

WEFT_BEGIN_DECLS_

/// How many unread events a queue keeps from one frame to the next, unless weft_events_set_limit says otherwise.
#define WEFT_DEFAULT_EVENT_LIMIT (1 << 20)

/// Copies an event into its queue. `value` is NULL for the default value, and for a tag.
WEFT_API weft_status weft_emit(weft_world *world, weft_component component, const void *value);

/// The same as a command. Provisional ids in its reflected entity fields become real ones.
WEFT_API weft_status weft_defer_emit(weft_commands *commands, weft_component component, const void *value);

/// Bounds what a reader that has stopped (it is disabled, or paused) can cost. At the end of each frame, and of each
/// phase or system that the host runs by itself, the oldest beyond `limit` are dropped and counted, with a warning.
/// The limit also holds for the type's queue of removals.
WEFT_API weft_status weft_events_set_limit(weft_world *world, weft_component component, size_t limit);

typedef struct weft_event_stats {
    uint64_t pending; ///< Events that some reader has not seen.
    uint64_t dropped; ///< Events that some reader will never see.
    uint64_t pending_removals, dropped_removals;
    uint64_t reserved[4];
} weft_event_stats;

WEFT_API weft_status weft_events_get_stats(const weft_world *world, weft_component component, weft_event_stats *stats);

#define WEFT_EMIT(world, T, ...) weft_typed_emit_(world, WEFT_COMPONENT(T), #T, WEFT_TEMPORARY_(T, __VA_ARGS__))
#define WEFT_DEFER_EMIT(commands, T, ...)                                                                              \
    weft_typed_defer_emit_(commands, WEFT_COMPONENT(T), #T, WEFT_TEMPORARY_(T, __VA_ARGS__))

WEFT_INLINE_ weft_status weft_typed_emit_(weft_world *world, weft_component component, const char *name,
                                          const void *value) {
    return weft_typed_status_(world, weft_emit(world, component, value), name);
}

WEFT_INLINE_ weft_status weft_typed_defer_emit_(weft_commands *commands, weft_component component, const char *name,
                                                const void *value) {
    return weft_typed_recorded_(commands, weft_defer_emit(commands, component, value), component, name);
}

WEFT_END_DECLS_

#endif
