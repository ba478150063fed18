#include "schedule/schedule.h"

#include <float.h>
#include <inttypes.h>

// A frame that is meant to be a whole number of steps may fall short of it by the rounding of a float.
#define STEP_TOLERANCE 1e-6

weft_clock weft_clock_defaults(void) {
    return (weft_clock){.fixed_dt = 1.0f / 60, .max_steps = 8, .scale = 1};
}

static void update_alpha(weft_clock *clock) {
    clock->alpha = (float)MIN(clock->accumulator / clock->fixed_dt, 1 - FLT_EPSILON);
}

void weft_clock_set_time(weft_clock *clock, const weft_clock *other) {
    clock->time = other->time;
    clock->accumulator = MIN(other->accumulator, clock->fixed_dt);
    clock->frames = other->frames;
    clock->fixed_steps = other->fixed_steps;
    update_alpha(clock);
}

static COLD void note_dropped(weft_world *world, weft_clock *clock, double dropped) {
    clock->dropped_time += dropped;
    WEFT_LOG(world, WEFT_LOG_WARNING,
             "the frame needed more than %" PRIu32 " fixed steps, so %" PRIu64 " ms were dropped", clock->max_steps,
             (uint64_t)MIN(dropped * 1000, 1e18));
}

// Takes the whole steps out of the accumulator, and gives back the part of `elapsed` that was not dropped.
static double take_steps(weft_world *world, weft_clock *clock, double elapsed, bool capped) {
    const double step = clock->fixed_dt, total = clock->accumulator + elapsed, due = total / step + STEP_TOLERANCE;
    const double whole = due < 0x1p53 ? (double)(uint64_t)due : due;
    clock->accumulator = MIN(MAX(total - whole * step, 0), step);
    clock->last_steps = (uint32_t)MIN(whole, capped ? clock->max_steps : UINT32_MAX);
    if (!capped || whole <= clock->max_steps) {
        return elapsed;
    }
    const double kept = MIN(elapsed, clock->max_steps * step + clock->accumulator);
    const double dropped = (whole - clock->max_steps) * step;
    note_dropped(world, clock, dropped);
    return due < 0x1p24 ? MAX(elapsed - dropped, 0) : kept;
}

wf_tick weft_clock_tick(weft_world *world, float dt, bool has_fixed_systems) {
    wf_schedule *schedule = world->schedule;
    weft_clock *clock = &schedule->clock;
    const bool paused = clock->paused && !schedule->step_once;
    double elapsed = 0;
    clock->last_steps = 0;
    if (schedule->step_once) {
        elapsed = clock->fixed_dt;
        clock->last_steps = 1;
    } else if (!paused) {
        elapsed = take_steps(world, clock, MIN((double)dt * clock->scale, FLT_MAX), has_fixed_systems);
    }
    schedule->step_once = false;
    clock->time += elapsed;
    update_alpha(clock);

    wf_tick tick = {.fixed_steps = has_fixed_systems ? clock->last_steps : 0, .paused = paused};
    tick.fixed = tick.frame = (weft_step){
        .dt = (float)elapsed, .real_dt = dt, .alpha = clock->alpha, .time = clock->time, .frame = clock->frames};
    tick.fixed.dt = clock->fixed_dt;
    tick.fixed.time = clock->time - clock->accumulator - ((double)clock->last_steps - 1) * clock->fixed_dt;
    tick.fixed.frame = clock->fixed_steps;
    clock->frames += !paused;
    clock->fixed_steps += clock->last_steps;
    return tick;
}

weft_status weft_clock_get(const weft_world *world, weft_clock *clock) {
    if (!world || !clock) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    *clock = world->schedule ? world->schedule->clock : weft_clock_defaults();
    return WEFT_OK;
}

weft_status weft_clock_set_fixed(weft_world *world, float dt, uint32_t max_steps) {
    if (world && !(dt > 0 && dt <= FLT_MAX && max_steps)) {
        return FAIL_ARGUMENT(world, "%s: dt must be finite and above 0, and max_steps at least 1", __func__);
    }
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, __func__);
    if (schedule) {
        schedule->clock.fixed_dt = dt;
        schedule->clock.max_steps = max_steps;
        update_alpha(&schedule->clock);
    }
    return status;
}

weft_status weft_clock_set_scale(weft_world *world, float scale) {
    if (world && !(scale >= 0 && scale <= FLT_MAX)) {
        return FAIL_ARGUMENT(world, "%s: the scale must be finite and not negative", __func__);
    }
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, __func__);
    if (schedule) {
        schedule->clock.scale = scale;
    }
    return status;
}

static weft_status set_pause(weft_world *world, bool paused, bool step_once, const char *call) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open(world, &status, call);
    if (schedule) {
        schedule->clock.paused = paused;
        schedule->step_once = step_once;
    }
    return status;
}

weft_status weft_clock_pause(weft_world *world, bool paused) {
    return set_pause(world, paused, false, __func__);
}

weft_status weft_clock_step(weft_world *world) {
    return set_pause(world, true, true, __func__);
}
