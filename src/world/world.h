// The world, and the checks that every public call makes.
#ifndef WEFT_SRC_WORLD_WORLD_H
#define WEFT_SRC_WORLD_WORLD_H

#include "base/arena.h"
#include "base/handles.h"
#include "store/index.h"
#include "store/shares.h"
#include "world/extras.h"
#include "world/scene_hooks.h"

#include <weft/weft.h>

// While there is a hold (an open loop, a destroy hook, a world system), the rows of dead entities are not reused and
// nothing may move. While there is a lock (a declared system, any other hook, the log), nothing may change at all.
#define GUARD_HOLD UINT64_C(1)
#define GUARD_RECORD (UINT64_C(1) << 31) // A hold during which every change is recorded, so there are no short cuts.
#define GUARD_LOCK (UINT64_C(1) << 32)

// In the place of the module of a type or phase, once that has been removed and until another claims it.
#define MODULE_GONE UINT64_MAX

typedef struct wf_observers {
    struct wf_observer **items;
    uint32_t count, capacity;
} wf_observers;

// In checking mode: what the running system may read by id, and the first component that it read besides.
typedef struct wf_checker {
    const char *system;
    const wf_bitset *lookups;
    const wf_column *undeclared;
} wf_checker;

typedef struct wf_entities {
    weft_entity *items;
    uint32_t count, capacity;
} wf_entities;

// Hears of changes, before they happen, while a transaction is open. It records no errors.
typedef struct wf_recorder {
    weft_status (*keep)(weft_world *world, wf_slot slot, const wf_column *column);
    weft_status (*keep_tree)(weft_world *world, wf_slot slot); // All of an entity and its subtree.
    void (*will_die)(weft_world *world, wf_slot slot);
    weft_status (*born)(weft_world *world, const weft_entity *entities, size_t count);
    weft_status lost;                  // The first failure that could not stop its change.
    const wf_type *failed, *lost_type; // What the last failure and that one were about, or NULL.
} wf_recorder;

static inline void recorder_note(wf_recorder *recorder, weft_status status) {
    if (status != WEFT_OK && recorder->lost == WEFT_OK) {
        recorder->lost = status;
        recorder->lost_type = recorder->failed;
    }
}

struct weft_world {
    wf_store store;
    uint64_t guards;    // The sum of the holds and locks, so that the fast paths test both at once.
    uint32_t callbacks; // Holds under which the library's own frames are on the stack.
    uint32_t setups;    // Of those, the ones for the setup of a module, under which no value is in use.
    bool closing;
    bool has_teardown; // Something may look at the world when its entities and singletons have gone.
    bool logging;
    bool avx2, avx2_known; // See weft_world_has_avx2.

    wf_mutex mutex; // Over the allocator, the log, the last error and the ties.
    wf_heap heap;
    wf_types types;
    // Optional: sees each registration first, and returns true if it has dealt with it. See migrate.h.
    bool (*replace_type)(weft_world *world, const weft_component_desc *desc, weft_component *handle);
    struct wf_migration_pass *migration_pass;
    wf_column *disabled;
    wf_part *parts; // Scratch for one spawn.
    uint32_t part_capacity;

    wf_handles queries;
    uint64_t query_serial;
    struct wf_loop *loops; // The open ones.
    wf_freelist loop_pool, veto_pool;

    struct wf_watch *watches;
    wf_handles observers;
    wf_observers matchers; // The observers of terms, in order.
    wf_observers restore_observers;
    bool observers_removed;
    wf_checker *checker;
    uint64_t importing; // The module that new types and observers belong to.

    wf_chunk_pool chunks;
    weft_commands *buffers;
    uint64_t next_serial;
    uint64_t dropped_commands;
    weft_tie_ *ties;

    uint64_t epoch; // Goes up when the entities' slots may have changed: by compaction or a restore. Also when a type
                    // is migrated.

    wf_extras extras;

    // The layers above hang their state here.
    wf_scene_hooks *scene;
    wf_recorder *recorder;
    struct wf_timeline *timeline;
    void (*end_timeline)(weft_world *world); // Before the entities go.
    struct wf_schedule *schedule;
    void (*end_schedule)(weft_world *world); // When the entities have gone, but the world can still be read.
    void (*trim_schedule)(weft_world *world);
    void (*outdate_systems)(weft_world *world, const wf_column *column); // Its layout has changed.
    struct wf_plugins *plugins;
    void (*end_plugins)(weft_world *world); // When no more of the user's code can be called.

    weft_log_fn log;
    void *log_context;
    wf_error error;
    weft_component unknown; // The handle that the last error is about, until a typed macro has named it.
};

// Records an error and logs it. The world must be in order again by then.
COLD weft_status weft_world_report(weft_world *world, const wf_error *error);
COLD void weft_world_fail(weft_world *world, weft_status status, const char *file, int line, const char *format, ...)
    WEFT_PRINTF_(5, 6);
COLD void weft_world_fail_locked(weft_world *world, const char *call);
COLD void weft_world_fail_entity(weft_world *world, weft_entity entity, const char *call);
COLD void weft_world_fail_component(weft_world *world, weft_component component, const char *name);
COLD void weft_world_fail_value(weft_world *world, weft_status status, const wf_type *type, const char *call);
COLD weft_status weft_explain_value(wf_error *error, weft_status status, const wf_type *type, const char *call);

// Gives `status`, which is evaluated twice.
#define FAIL(world, status, ...)                                                                                       \
    (weft_world_fail(world, status, __FILE__, __LINE__, __VA_ARGS__), (weft_status)(status))
#define FAIL_ARGUMENT(world, ...) FAIL(world, WEFT_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define FAIL_MEMORY(world, call) FAIL(world, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", call)

static inline bool world_locked(const weft_world *world) {
    return world->guards >= GUARD_LOCK;
}

// In these checks, `call` is the name of the public function, for the message.
static inline weft_status check_changeable(weft_world *world, const char *call) {
    if (UNLIKELY(!world)) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (UNLIKELY(world_locked(world))) {
        weft_world_fail_locked(world, call);
        return WEFT_ERROR_BUSY;
    }
    return WEFT_OK;
}

// For calls that need the world to themselves.
weft_status weft_check_idle(weft_world *world, const char *call);

// weft_component_register for a world that is not locked, without recording the error.
weft_status weft_type_enter(weft_world *world, const weft_component_desc *desc, wf_type **type, wf_error *error);

FORCE_INLINE weft_status check_entity(weft_world *world, weft_entity entity, wf_slot *slot, const char *call) {
    weft_status status = check_changeable(world, call);
    if (UNLIKELY(status != WEFT_OK)) {
        return status;
    }
    *slot = index_locate(&world->store, entity);
    if (UNLIKELY(!slot->page)) {
        weft_world_fail_entity(world, entity, call);
        return WEFT_ERROR_STALE_HANDLE;
    }
    return WEFT_OK;
}

// NULL, with the error recorded, if it is not registered.
static inline wf_column *check_component(weft_world *world, weft_component component, const char *name) {
    wf_column *column = store_column(&world->store, component);
    if (UNLIKELY(!column)) {
        weft_world_fail_component(world, component, name);
    }
    return column;
}

static inline void world_hold(weft_world *world) {
    world->guards += GUARD_HOLD;
}

// Does what had to wait for the last hold to end.
void weft_world_settle(weft_world *world);

// For a list of ties, whose head must not move. Unless `all` is set, only the early ones are cut.
void weft_ties_add(weft_world *world, weft_tie_ **ties, weft_tie_ *tie);
void weft_ties_cut(weft_tie_ *ties, bool all);

// Asks the processor only when it first matters: under a hypervisor that costs more than the rest of creating a world.
bool weft_world_has_avx2(weft_world *world);

static inline void world_let_go(weft_world *world) {
    world->guards -= GUARD_HOLD;
    if (UNLIKELY(world->store.first_held || world->observers_removed) && (uint32_t)world->guards == 0) {
        weft_world_settle(world);
    }
}

static inline void world_enter_callback(weft_world *world) {
    world_hold(world);
    world->callbacks++;
}

static inline void world_leave_callback(weft_world *world) {
    world->callbacks--;
    world_let_go(world);
}

static inline void world_note_read(const weft_world *world, const wf_column *column) {
    wf_checker *checker = world->checker;
    // No system can write a column that has a role.
    if (UNLIKELY(checker) && column && !column->role && !checker->undeclared &&
        !bitset_has(checker->lookups, column->index)) {
        checker->undeclared = column;
    }
}

// One of these comes before the slot's own value is added, written or removed: the first if the change can be refused.
static inline weft_status world_may_change(weft_world *world, wf_slot slot, const wf_column *column) {
    return UNLIKELY(world->recorder) ? world->recorder->keep(world, slot, column) : WEFT_OK;
}

static inline void world_will_change(weft_world *world, wf_slot slot, const wf_column *column) {
    if (UNLIKELY(world->recorder)) {
        recorder_note(world->recorder, world->recorder->keep(world, slot, column));
    }
}

// For a failure of the recorder.
COLD weft_status weft_explain_unrecorded(wf_error *error, const weft_world *world, weft_status status,
                                         const char *call);
COLD weft_status weft_world_fail_unrecorded(weft_world *world, weft_status status, const char *call);

static inline weft_status check_recorded(weft_world *world, wf_slot slot, const wf_column *column, const char *call) {
    const weft_status status = world_may_change(world, slot, column);
    return UNLIKELY(status != WEFT_OK) ? weft_world_fail_unrecorded(world, status, call) : WEFT_OK;
}

// Without the clock, which belongs to the layer above.
uint64_t weft_entities_hash(const weft_world *world);

// weft_value_build, with the world locked against the hooks.
static inline weft_status world_build_value(weft_world *world, const wf_type *type, void *to, wf_source source,
                                            const void *from) {
    world->guards += GUARD_LOCK;
    const weft_status status = weft_value_build(type, to, source, from);
    world->guards -= GUARD_LOCK;
    return status;
}

// weft_value_release, for a hook that may use the world.
static inline void world_release_value(weft_world *world, const wf_type *type, void *value, weft_entity entity) {
    if (type->destroys) {
        world_enter_callback(world);
        weft_value_release(type, value, entity);
        world_leave_callback(world);
    }
}

#endif
