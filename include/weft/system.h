// Systems and phases, through plain functions. system_macros.h makes a system from a typed function.
//
// A declared system receives batches, touches only what its terms declare, and records structural changes as commands;
// while it runs, the world refuses immediate changes. It may run on any thread, on several pages at once, and page by
// page in turn with its neighbours; the result is that of running the systems one after another. So unless it is
// pinned, it must only read its context. Two systems with the same context are kept apart all the same: they are
// neither fused nor overlapped. A world system receives the world and may do anything, under the rules of a query loop.
// It runs alone. A system of either kind with no terms but look-ups, singletons and reductions runs once, with a null
// entity.
#ifndef WEFT_SYSTEM_H
#define WEFT_SYSTEM_H

#include <weft/batch.h>
#include <weft/commands.h>
#include <weft/module.h>
#include <weft/phase.h>
#include <weft/term.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_system {
    uint64_t id;
} weft_system;

/// What a running system is told. Valid until the system returns.
typedef struct weft_step {
    float dt;      ///< Scaled seconds: of the frame, of the fixed step, or with an interval since the system last ran.
    float real_dt; ///< What the host passed, which goes on during a pause.
    float alpha;   ///< How far the frame is between the last fixed step and the next, from 0 up to 1.
    uint32_t worker;         ///< 0 on the calling thread, and below the thread count. A result must not depend on it.
    double time;             ///< Scaled seconds since the world began, at the end of this frame or fixed step.
    uint64_t frame;          ///< The clock's count of frames, or in a fixed phase of fixed steps, before this one.
    void *context;           ///< From the system's description.
    const weft_world *world; ///< For reading the components that WEFT_LOOKUP terms name.
    /// Applied at the end of the phase or fixed step, or earlier: before a world system, or one that sees commands.
    weft_commands *commands;
    void *reserved[4];
} weft_step;

/// Returns uninitialised memory of this worker's own that lasts to the end of the batch, or NULL. For a world system it
/// lasts to the end of the system. Once warm it allocates nothing.
WEFT_API void *weft_scratch(const weft_step *step, size_t size, size_t alignment);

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
    /// Names of known systems, separated by commas, that this one runs after or before. Otherwise systems run in order
    /// of registration. An unknown name is WEFT_ERROR_NOT_FOUND.
    /// A cycle, or an order that the phases contradict, is WEFT_ERROR_CYCLE.
    const char *after, *before;
    /// Asked on the calling thread each time the system is due, when all earlier systems have finished. False skips it.
    bool (*condition)(const weft_world *world, void *context);
    /// For WEFT_REDUCE terms: folds one batch's partial result into the total. Both start as the type's default value.
    /// Without it they start as zeros, and each reflected number is summed (a bool is ORed).
    void (*combine)(weft_component component, void *total, const void *partial, void *context);
    float interval;     ///< Run only each time this many scaled seconds have passed, and at most once a phase.
    uint32_t every;     ///< Run only on every so many runs of the phase, starting with the first. Not with `interval`.
    bool pinned;        ///< Run whole on the calling thread, in order with other pinned systems. For rendering.
    bool sees_commands; ///< Apply the commands of earlier systems first. Event and removal terms imply it.
    bool disabled;
    /// Optional: frees the context, once, when the system is replaced, its module is removed or the world ends. It may
    /// use the world as a destroy hook may. It is not called if weft_system_add fails.
    void (*release)(void *context);
    void *reserved[7];
} weft_system_desc;

/// Adds a system at the end of its phase, copying the description, and returns its handle or null.
/// The name of a removed system replaces that system, which keeps its handle and its place; the name of one that is in
/// the world is WEFT_ERROR_CONFLICT. A system cannot be replaced while it runs or commands are applied.
/// One added to the running phase waits for that phase's next run.
WEFT_API weft_system weft_system_add(weft_world *world, const weft_system_desc *desc);

/// Makes `first` run before `second`, from their phase's next run on. A cycle is refused with the names in it.
WEFT_API weft_status weft_system_order(weft_world *world, weft_system first, weft_system second);

/// Takes the system out of its phase. It stays known, by name and by handle, so that weft_system_restore can put it
/// back. Meanwhile it misses events and removals.
WEFT_API weft_status weft_system_remove(weft_world *world, weft_system system);
WEFT_API weft_status weft_system_restore(weft_world *world, weft_system system);

/// Phases skip a disabled system; its changes and events wait for it. Disabling or removing a running system takes
/// effect when it has finished.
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
    weft_module module; ///< The one that added it, or null.
    bool declared;      ///< Else a world system.
    bool enabled;
    bool removed;
    bool gone; ///< Removed with its module, or with a layout that it used, so it cannot be restored.
    void *reserved[8];
} weft_system_info;

WEFT_API weft_status weft_system_get_info(const weft_world *world, weft_system system, weft_system_info *info);

/// Runs one frame: advances the clock and runs each phase in order. `dt` is the seconds since the last, finite and not
/// negative. A failure (of a command, or of memory for a loop) does not stop the frame; the first is returned at its
/// end. This call and the next two are refused inside a system or callback.
WEFT_API weft_status weft_progress(weft_world *world, float dt);

/// Runs one phase once with exactly this `dt`, and applies its commands. The clock neither advances nor has a say.
WEFT_API weft_status weft_run_phase(weft_world *world, weft_phase phase, float dt);

/// Runs one system in the same way, whatever its interval, its condition and whether it is enabled.
/// A removed one is WEFT_ERROR_NOT_FOUND.
WEFT_API weft_status weft_run_system(weft_world *world, weft_system system, float dt);

/// The step of the world system that is running, or NULL.
WEFT_API const weft_step *weft_current_step(const weft_world *world);

/// In checking mode, declared systems run one by one on the calling thread, and the frame fails with
/// WEFT_ERROR_UNDECLARED, naming the system and the component, if one reads by id without a look-up term or changes
/// any value that its terms do not let it write. It checksums the world around each system, so it is slow.
WEFT_API weft_status weft_checking_enable(weft_world *world, bool enabled);

WEFT_END_DECLS_

#endif
