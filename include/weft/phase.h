// Phases: the parts of a frame, in order.
#ifndef WEFT_PHASE_H
#define WEFT_PHASE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// Zero is null. One from weft_phase_add belongs to the world that issued it.
typedef struct weft_phase {
    uint64_t id;
} weft_phase;

/// Every world's phases, in order. A system in OnStart runs once, in the first frame after it is added that is not
/// paused. OnFixedUpdate runs as many times as the clock has fixed steps due. Only OnRender goes on during a pause,
/// unless that is changed.
#define WEFT_ON_START WEFT_LITERAL_(weft_phase, 1)
#define WEFT_PRE_UPDATE WEFT_LITERAL_(weft_phase, 2)
#define WEFT_ON_FIXED_UPDATE WEFT_LITERAL_(weft_phase, 3)
#define WEFT_ON_UPDATE WEFT_LITERAL_(weft_phase, 4)
#define WEFT_POST_UPDATE WEFT_LITERAL_(weft_phase, 5)
#define WEFT_ON_RENDER WEFT_LITERAL_(weft_phase, 6)

typedef struct weft_phase_desc {
    const char *name;
    /// With `before`, the phase goes just before that one. With only `after`, it goes after that one and after those
    /// that were put there earlier. With neither, it goes last.
    weft_phase after, before;
    bool fixed; ///< Part of each fixed step. The fixed phases stand together, around OnFixedUpdate.
    bool runs_paused;
    void *reserved[6];
} weft_phase_desc;

/// Returns a new phase, or null. A place that cannot be had is WEFT_ERROR_CYCLE, with the names in the message.
/// A name that is taken is WEFT_ERROR_CONFLICT, unless its module has been removed. Refused inside a system.
WEFT_API weft_phase weft_phase_add(weft_world *world, const weft_phase_desc *desc);

/// Returns the phase of that name, or null.
WEFT_API weft_phase weft_phase_find(const weft_world *world, const char *name);

/// The phases in the order in which they run. Null past the end.
WEFT_API size_t weft_phase_count(const weft_world *world);
WEFT_API weft_phase weft_phase_at(const weft_world *world, size_t index);

/// "OnUpdate" and so on, or NULL.
WEFT_API const char *weft_phase_name(const weft_world *world, weft_phase phase);

/// Chooses whether a phase goes on during a pause, with a `dt` of 0. A fixed phase cannot.
WEFT_API weft_status weft_phase_set_runs_paused(weft_world *world, weft_phase phase, bool runs);

WEFT_END_DECLS_

#endif
