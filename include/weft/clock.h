// The world's clock. The host supplies the time to weft_progress; Weft reads no real clock to simulate.
// A change made during a frame takes effect with the next.
#ifndef WEFT_CLOCK_H
#define WEFT_CLOCK_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

typedef struct weft_clock {
    double time;         ///< Scaled seconds, without those that were dropped.
    double accumulator;  ///< The part of them that fixed steps have not covered yet.
    double dropped_time; ///< Scaled seconds given up in all, because a frame would have needed too many fixed steps.
    uint64_t frames;     ///< Not counting those of a pause.
    uint64_t fixed_steps;
    float fixed_dt;      ///< Default: 1/60.
    uint32_t max_steps;  ///< Fixed steps a frame. Default: 8.
    float scale;         ///< Default: 1.
    float alpha;         ///< accumulator / fixed_dt: the fraction to interpolate by when rendering.
    uint32_t last_steps; ///< The fixed steps of the last frame.
    bool paused;
    uint64_t reserved[6];
} weft_clock;

WEFT_API weft_status weft_clock_get(const weft_world *world, weft_clock *clock);

/// `dt` is above 0 and `max_steps` at least 1. A frame that would need more steps is shortened by the surplus, for all
/// its phases, and a warning is logged. A world with no system in a fixed phase has no such cap.
WEFT_API weft_status weft_clock_set_fixed(weft_world *world, float dt, uint32_t max_steps);

/// `scale` is finite and not negative. It changes how many fixed steps there are, not their length.
WEFT_API weft_status weft_clock_set_scale(weft_world *world, float scale);

/// During a pause time stands still, and only the phases that were chosen to go on run.
WEFT_API weft_status weft_clock_pause(weft_world *world, bool paused);

/// Pauses, and lets the next frame run whole, for exactly one fixed step of time.
WEFT_API weft_status weft_clock_step(weft_world *world);

WEFT_END_DECLS_

#endif
