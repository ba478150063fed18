// Systems and phases, through plain functions. system_macros.h makes a system from a typed function.
//
// A declared system receives batches, touches only what its terms declare, and records structural changes as commands;
// while it runs, the world refuses immediate changes. A world system receives the world and may do anything, under the
// rules of a query loop. A system of either kind whose terms set no condition on entities runs once, with no entity.
#ifndef WEFT_SYSTEM_H
#define WEFT_SYSTEM_H

#include <weft/batch.h>
#include <weft/commands.h>
#include <weft/term.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_system {
    uint64_t id;
} weft_system;

typedef struct weft_phase {
    uint64_t id;
} weft_phase;

/// The phases of a frame, in order. A system in OnStart runs once, in the first frame after it is added.
#define WEFT_ON_START WEFT_LITERAL_(weft_phase, 1)
#define WEFT_PRE_UPDATE WEFT_LITERAL_(weft_phase, 2)
#define WEFT_ON_UPDATE WEFT_LITERAL_(weft_phase, 3)
#define WEFT_POST_UPDATE WEFT_LITERAL_(weft_phase, 4)
#define WEFT_ON_RENDER WEFT_LITERAL_(weft_phase, 5)

/// What a running system is told. Valid until the system returns.
typedef struct weft_step {
    float dt;                ///< Seconds.
    void *context;           ///< From the system's description.
    const weft_world *world; ///< For reading the components that WEFT_LOOKUP terms name.
    weft_commands *commands; ///< Applied at the end of the phase, or before the next world system.
    void *reserved[4];
} weft_step;

typedef void (*weft_batch_fn)(const weft_step *step, const weft_batch *batch);
typedef void (*weft_entity_fn)(weft_world *world, weft_entity entity, void *context);
typedef void (*weft_world_batch_fn)(weft_world *world, const weft_batch *batch, void *context);

/// Give exactly one of `batch`, `each` and `world_batch`.
typedef struct weft_system_desc {
    const char *name;
    weft_phase phase; ///< Default: WEFT_ON_UPDATE.
    void *context;
    const weft_term *terms;
    size_t term_count;
    weft_batch_fn batch;      ///< A declared system. Without a condition on entities, the batch has one row: null.
    weft_batch_fn batch_avx2; ///< Optional: the same function built for AVX2, BMI1 and POPCNT, used where they exist.
    weft_entity_fn each;      ///< A world system, called for each entity.
    weft_world_batch_fn world_batch; ///< A world system, called for each batch, which follows changes like a loop's.
    bool disabled;
    void *reserved[8];
} weft_system_desc;

/// Adds a system at the end of its phase, copying the description, and returns its handle or null.
/// The name of a removed system replaces that system, which keeps its handle and its place; the name of one that is in
/// the world is WEFT_ERROR_CONFLICT. A system added to the running phase waits for that phase's next run.
WEFT_API weft_system weft_system_add(weft_world *world, const weft_system_desc *desc);

/// Takes the system out of its phase. It stays known, by name and by handle, so that weft_system_restore can put it
/// back.
WEFT_API weft_status weft_system_remove(weft_world *world, weft_system system);
WEFT_API weft_status weft_system_restore(weft_world *world, weft_system system);

/// Phases skip a disabled system. Disabling or removing a running system takes effect when it has finished.
WEFT_API weft_status weft_system_enable(weft_world *world, weft_system system, bool enabled);

/// Returns the system of that name, removed or not, or null.
WEFT_API weft_system weft_system_find(const weft_world *world, const char *name);

/// The known systems in order of registration, the removed ones too. Null past the end.
WEFT_API size_t weft_system_count(const weft_world *world);
WEFT_API weft_system weft_system_at(const weft_world *world, size_t index);

/// The pointers are valid until the system is replaced or the world is destroyed.
typedef struct weft_system_info {
    const char *name;
    weft_phase phase;
    void *context;
    const weft_term *terms;
    size_t term_count;
    bool declared; ///< Else a world system.
    bool enabled;
    bool removed;
    void *reserved[8];
} weft_system_info;

WEFT_API weft_status weft_system_get_info(const weft_world *world, weft_system system, weft_system_info *info);

/// The phases in the order in which they run. Null past the end.
WEFT_API size_t weft_phase_count(const weft_world *world);
WEFT_API weft_phase weft_phase_at(const weft_world *world, size_t index);

/// "OnUpdate" and so on, or NULL.
WEFT_API const char *weft_phase_name(const weft_world *world, weft_phase phase);

/// Runs one frame: each phase in order. `dt` is the seconds since the last, finite and not negative.
/// A failure (of a command, or of memory for a loop) does not stop the frame; the first is returned at its end.
/// This call and the next two are refused inside a system or callback.
WEFT_API weft_status weft_progress(weft_world *world, float dt);

/// Runs one phase and applies its commands.
WEFT_API weft_status weft_run_phase(weft_world *world, weft_phase phase, float dt);

/// Runs one system, even a disabled one, and applies its commands. A removed one is WEFT_ERROR_NOT_FOUND.
WEFT_API weft_status weft_run_system(weft_world *world, weft_system system, float dt);

/// The step of the world system that is running, or NULL.
WEFT_API const weft_step *weft_current_step(const weft_world *world);

WEFT_END_DECLS_

#endif
