// What a library provides for the workloads on entities and components to run on it.
// Each timed operation is a whole loop, so the call through this table costs nothing and the library's own calls
// inline as they would in a game.
#ifndef BENCH_STORE_H
#define BENCH_STORE_H

#include "workloads/inputs.h"

/// The rows that need nothing but a bench_store.
#define BENCH_STORE_ROWS                                                                                               \
    "create spawn destroy toggle get get-many dense kinds scattered compacted signatures "                             \
    "frame-calm frame-busy frame-storm memory-dense memory-rare"

/// The rows of ten million entities that the peers run too. All of them would take minutes.
#define BENCH_LARGE_ROWS "scale-get scale-dense stall-create stall-add stall-destroy"

typedef struct bench_plan {
    const bench_inputs *inputs;
    /// Room for a handle for each entity, by index. The adapter fills it in as it creates them.
    void *handles;
    /// The components to register. Position and Velocity are always among them.
    bench_set components;
    /// The components that every entity will have, for which a library may reserve room.
    bench_set common;
    /// Whether to prefer a small footprint to speed.
    bool is_lean;
    /// Whether the library must start small, as in a program that cannot know how many entities will come.
    bool reserves_nothing;
    /// Whether `sum_toggled` will be called.
    bool visits_toggled;
    /// From the case.
    int setting;
} bench_plan;

typedef struct bench_store {
    /// At most eight.
    size_t handle_size;

    // Not timed. Values come from bench_initial_value.

    /// Returns an empty world that holds whatever the library needs to run `move` and, if the plan says so,
    /// `sum_toggled`.
    void *(*open)(const bench_plan *plan);
    void (*close)(void *world);
    /// Creates an entity with `components`, which are some of BENCH_WIDE: all at once, if the library can.
    void (*spawn_one)(void *world, size_t index, bench_set components);
    void (*add_one)(void *world, size_t index, int component);
    /// Returns NULL if the entity is gone or lacks the component, and any other pointer for a tag that it has.
    const void *(*find)(void *world, size_t index, int component);
    /// Reorders storage for `move`. May be NULL.
    void (*compact)(void *world);
    /// Gives unused memory back. May be NULL.
    void (*shrink)(void *world);

    // Timed.

    /// Creates each entity of a range and then sets its Position and Velocity, with a call for each.
    void (*create)(void *world, size_t first, size_t end);
    /// Makes the same entities in bulk.
    void (*spawn)(void *world);
    void (*destroy)(void *world, bench_indices indices);
    /// Creates wide entities one by one, at indices that have none.
    void (*spawn_wide)(void *world, bench_indices indices);
    void (*add_toggled)(void *world, bench_indices indices);
    void (*remove_toggled)(void *world, bench_indices indices);
    uint64_t (*sum_toggled)(void *world);
    /// Sums bench_read over the handles, with a look-up that would notice a stale handle or a missing component.
    uint64_t (*get)(void *world, const void *handles, size_t count);
    /// The same sum in the fastest way, checked or not.
    uint64_t (*get_many)(void *world, const void *handles, size_t count);
    /// Calls bench_move on every entity with Position and Velocity.
    void (*move)(void *world, float dt);
} bench_store;

#endif
