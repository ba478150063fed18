// Observers: callbacks that run, on the calling thread, as soon as a change has been made.
//
// Every way of making a change notifies alike: immediate calls, commands, spawning, cloning, destroying, and the end of
// the world. Writes through a pointer (from weft_modify or a term) notify nobody; change tracking finds those.
// A callback may use the world as a destroy hook may. If it undoes the change, later observers are not told of it,
// though the component's later observers are told of the undoing. Enter and leave always alternate.
#ifndef WEFT_OBSERVER_H
#define WEFT_OBSERVER_H

#include <weft/term.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_observer {
    uint64_t id;
} weft_observer;

typedef enum weft_change {
    WEFT_ON_ADD = 1,     ///< The entity has gained the component, which has its value already.
    WEFT_ON_SET = 2,     ///< It has been given a value other than the default by a set, spawn or clone. Follows an add.
    WEFT_ON_REMOVE = 4,  ///< It has lost the component, whose value is destroyed when the observers have seen it.
    WEFT_ON_ENTER = 8,   ///< It has begun to match the terms.
    WEFT_ON_LEAVE = 16,  ///< It has ceased to. If it is being destroyed or cleared, it still has all its components.
    WEFT_ON_RESTORE = 32 ///< A snapshot has been restored, so anything may have changed. No other notice tells of that.
} weft_change;

typedef struct weft_notice {
    weft_change change;
    weft_entity entity;       ///< Null for a singleton.
    weft_component component; ///< For enter and leave: the one that was added or removed, if one alone was the cause.
    const void *value;        ///< That component's value, or NULL.
    void *context;
    void *reserved[2];
} weft_notice;

typedef void (*weft_observer_fn)(weft_world *world, const weft_notice *notice);

typedef struct weft_observer_desc {
    uint32_t on;              ///< weft_change bits: some of add, set and remove; or of enter and leave; or restore.
    weft_component component; ///< For add, set and remove.
    /// For enter and leave: all-of, any-of, none-of and optional terms, at least one of the first two sorts.
    const weft_term *terms;
    size_t term_count;
    weft_observer_fn callback;
    void *context;
    bool catch_up; ///< Tell it now of what is already there, as adds, sets or entries.
    /// Optional: frees the context, once, when the observer has been removed and no callback, loop or system is
    /// running, or when the world ends. It may use the world as a callback may. It is not called if weft_observer_add
    /// fails.
    void (*release)(void *context);
    void *reserved[5];
} weft_observer_desc;

/// Returns an observer, or null. For one change, observers of the component come first and then those of terms, each in
/// the order in which they were added; on a removal, those of terms come first.
WEFT_API weft_observer weft_observer_add(weft_world *world, const weft_observer_desc *desc);

/// It is not called again, even for a change that is being notified.
WEFT_API weft_status weft_observer_remove(weft_world *world, weft_observer observer);

/// A disabled observer misses what happens meanwhile.
WEFT_API weft_status weft_observer_enable(weft_world *world, weft_observer observer, bool enabled);

/// `WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_REMOVE, callback, context, Health)`
#define WEFT_OBSERVE(world, on, callback, context, T)                                                                  \
    weft_observe_(world, on, callback, context, WEFT_COMPONENT(T), #T, NULL, 0)

/// `WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER, callback, context, WEFT_WITH(Ship), WEFT_WITHOUT(Shield))`
#define WEFT_OBSERVE_QUERY(world, on, callback, context, ...)                                                          \
    weft_observe_(world, on, callback, context, WEFT_LITERAL_(weft_component, 0), NULL, WEFT_TERMS(__VA_ARGS__))

WEFT_INLINE_ weft_observer weft_observe_(weft_world *world, uint32_t on, weft_observer_fn callback, void *context,
                                         weft_component component, const char *name, const weft_term *terms,
                                         size_t term_count) {
    weft_observer_desc desc = WEFT_ZERO_;
    desc.on = on;
    desc.component = component;
    desc.terms = terms;
    desc.term_count = term_count;
    desc.callback = callback;
    desc.context = context;
    weft_observer observer = weft_observer_add(world, &desc);
    if (!observer.id) {
        weft_name_unknown_component_(world, name);
    }
    return observer;
}

WEFT_END_DECLS_

#endif
