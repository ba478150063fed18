// Running a frame, a phase or one system.
#include "schedule/plan.h"
#include "schedule/stage.h"
#include "world/loop.h"
#include "world/mutate.h"
#include "world/watch.h"

#include <float.h>

// An interval that is meant to be a whole number of frames may be missed by the rounding of floats.
#define INTERVAL_TOLERANCE (1 - 1e-6)

static uint64_t call_world_system(weft_world *world, const weft_system_desc *desc, const weft_batch *batch) {
    if (desc->world_batch) {
        const uint32_t count = mask_count(batch->mask);
        desc->world_batch(world, batch, desc->context);
        return count;
    }
    uint64_t count = 0;
    EACH_ROW (batch->mask, row) {
        weft_batch_visit_(batch, row);
        desc->each(world, batch->entities[row], desc->context);
        count++;
    }
    return count;
}

static void leave_system(weft_world *world, wf_system *system) {
    world->schedule->current = NULL;
    if (system->removed) {
        weft_system_take_out(world, system);
    }
}

static weft_status run_world_system(weft_world *world, wf_system *system, weft_step step, uint64_t serial) {
    wf_schedule *schedule = world->schedule;
    const wf_body *body = &system->body;
    wf_loop *loop = weft_loop_open(world, body->query);
    if (!loop) {
        return FAIL_MEMORY(world, system->name);
    }
    step.context = body->desc.context;
    step.world = world;
    step.commands = schedule->crew.buffers[0];
    buffer_set_origin(step.commands, (wf_origin){serial, 0, 0, body->query});
    schedule->current = system;
    schedule->world_step = &step;
    world->callbacks++;
    const uint64_t begin = zone_begin(world, system->name, 0);
    uint64_t entities = 0;
    if (body->query->has_condition || body->query->stream) {
        while (weft_loop_next(world, loop)) {
            if (loop->page) {
                buffer_set_origin(step.commands, (wf_origin){serial, loop->turn, loop->number, body->query});
            }
            entities += call_world_system(world, &body->desc, &loop->pass.batch);
        }
    } else if (weft_batch_fill_once(&loop->pass.batch, &world->store, body->query)) {
        call_world_system(world, &body->desc, &loop->pass.batch);
    }
    if (schedule_is_measured(schedule)) {
        schedule->add_stats(schedule, system, zone_end(world, system->name, 0, begin), entities);
    }
    world->callbacks--;
    schedule->world_step = NULL;
    arena_rewind(&step.commands->scratch);
    weft_loop_close(world, loop);
    leave_system(world, system);
    return WEFT_OK;
}

// Not just before the system runs, because an observer may change the world and a stage must find it as it was.
static weft_status add_reduced_singletons(weft_world *world, wf_system *system) {
    weft_status status = WEFT_OK;
    world->schedule->current = system;
    EACH_TERM (system->body.query, term) {
        if (term->match == WEFT_MATCH_REDUCE) {
            status = first_failure(status, weft_slot_put(world, store_singletons(&world->store), term->column,
                                                         SOURCE_DEFAULT, NULL, system->name));
        }
    }
    leave_system(world, system);
    return status;
}

static weft_status finish_stage(wf_stage *stage) {
    weft_status status = stage->count ? weft_stage_run(stage) : WEFT_OK;
    stage->count = 0;
    return status;
}

// A declared system joins the stage, to run when that is finished.
static weft_status start_system(wf_stage *stage, wf_system *system, float dt, uint64_t serial) {
    if (!system->body.desc.batch) {
        weft_step step = *stage->step;
        step.dt = dt;
        return run_world_system(stage->world, system, step, serial);
    }
    stage->members[stage->count++] = (wf_member){system, serial, dt};
    return WEFT_OK;
}

// What a turn `needs`, for a system whose idle run would have no effect at all.
static const uint32_t *missing_requirement(const wf_schedule *schedule, const wf_body *body) {
    const uint32_t *const nothing = &schedule->system_count;
    const weft_system_desc *desc = &body->desc;
    if (body->flushes || body->reduce_count || desc->condition || desc->interval > 0 || desc->every ||
        desc->phase.id == WEFT_ON_START.id) {
        return nothing;
    }
    EACH_TERM (body->query, term) {
        if (term->match == WEFT_MATCH_ALL && !term->column->cell_count) {
            return &term->column->cell_count;
        }
    }
    return nothing;
}

// The first turn from `turn` on that may have something to do. A stage that has yet to run cannot change that.
static uint32_t skip_idle(const wf_turn *plan, uint32_t turn, uint32_t end) {
    const wf_turn *busy = plan + turn;
    while (busy < plan + end && !*busy->needs) {
        busy++;
    }
    return (uint32_t)(busy - plan);
}

static bool is_active(const wf_schedule *schedule, const wf_system *system) {
    return !(system->removed || system->body.desc.disabled || system->muted || system->started) &&
           system->added_in != schedule->phase_runs;
}

static bool is_due(wf_system *system, float dt) {
    const weft_system_desc *desc = &system->body.desc;
    system->waited += dt;
    if (desc->every) {
        const bool due = system->countdown == 0;
        system->countdown = (due ? desc->every : system->countdown) - 1;
        return due;
    }
    system->timer += dt;
    const double intervals = system->timer / (desc->interval * INTERVAL_TOLERANCE);
    if (intervals >= 1) {
        system->timer = intervals < 0x1p24 ? MAX(system->timer - (uint32_t)intervals * (double)desc->interval, 0) : 0;
    }
    return intervals >= 1;
}

static bool passes_condition(weft_world *world, const weft_system_desc *desc) {
    world->guards += GUARD_LOCK;
    const bool passes = desc->condition(world, desc->context);
    world->guards -= GUARD_LOCK;
    return passes;
}

static weft_status consider_system(wf_stage *stage, wf_system *system, uint64_t serial) {
    weft_world *world = stage->world;
    const weft_system_desc *desc = &system->body.desc;
    const bool timed = desc->interval > 0 || desc->every;
    if (!is_active(world->schedule, system) || (UNLIKELY(timed) && !is_due(system, stage->step->dt))) {
        return WEFT_OK;
    }
    // These two come only at the start of a stage, so nothing is waiting to run. The flush may remove the system.
    const weft_status status = system->body.flushes ? weft_crew_flush(world) : WEFT_OK;
    if ((system->body.flushes && !is_active(world->schedule, system)) ||
        (desc->condition && !passes_condition(world, desc))) {
        return status;
    }
    const float dt = timed ? (float)MIN(system->waited, FLT_MAX) : stage->step->dt;
    system->waited = 0;
    system->started = desc->phase.id == WEFT_ON_START.id;
    return first_failure(status, start_system(stage, system, dt, serial));
}

// An OnStart system that has had its run must not keep events waiting.
static void stop_reading_if_done(weft_world *world, const wf_system *system) {
    if (system->started) {
        unsubscribe_if_needed(world, system->body.query);
    }
}

static void begin_stage(wf_stage *stage, weft_world *world, const weft_step *step) {
    stage->world = world;
    stage->step = step;
    stage->audit = NULL;
    stage->descent = (wf_descent){0};
    stage->count = 0;
}

static weft_status run_phase(weft_world *world, const wf_phase *phase, const weft_step *step) {
    wf_schedule *schedule = world->schedule;
    weft_plan_update(schedule);
    if (!phase->count) {
        return WEFT_OK;
    }
    const char *name = schedule_is_measured(schedule) ? weft_phase_name(world, phase->handle) : NULL;
    const uint64_t begin = zone_begin(world, name, 0);
    const uint32_t end = phase->first + phase->count;
    weft_status status = WEFT_OK;
    schedule->phase_runs++;
    for (uint32_t i = phase->first; phase->reduces && i < end; i++) {
        wf_system *system = schedule->plan[i].system;
        if (system->body.reduce_count && is_active(schedule, system)) {
            status = first_failure(status, add_reduced_singletons(world, system));
        }
    }
    wf_stage stage;
    begin_stage(&stage, world, step);
    const uint64_t serials = world->next_serial - phase->first;
    const bool one_by_one = schedule->checking, skips_idle = !schedule->profiling;
    world->next_serial += phase->count;
    for (uint32_t i = phase->first, current = end; (i = skips_idle ? skip_idle(schedule->plan, i, end) : i) < end;
         i++) {
        if (schedule->plan[i].stage != current || one_by_one) {
            status = first_failure(status, finish_stage(&stage));
            current = schedule->plan[i].stage;
            stage.leader = schedule->plan[one_by_one ? i : current].system;
        }
        wf_turn *turn = &schedule->plan[i];
        turn->needs = missing_requirement(schedule, &turn->system->body);
        status = first_failure(status, consider_system(&stage, turn->system, serials + i));
    }
    status = first_failure(status, finish_stage(&stage));
    status = first_failure(status, weft_crew_flush(world));
    for (uint32_t i = phase->first; phase->handle.id == WEFT_ON_START.id && i < end; i++) {
        stop_reading_if_done(world, schedule->plan[i].system);
    }
    zone_end(world, name, 0, begin);
    return status;
}

static wf_schedule *begin_run(weft_world *world, float dt, weft_status *status, const char *call) {
    if (world && !(dt >= 0 && dt <= FLT_MAX)) {
        *status = FAIL_ARGUMENT(world, "%s: dt must be finite and not negative", call);
        return NULL;
    }
    wf_schedule *schedule = weft_schedule_open_at_rest(world, status, call);
    if (schedule) {
        schedule->running = true;
        schedule->epoch++;
    }
    return schedule;
}

static weft_status end_run(weft_world *world, weft_status status) {
    world->schedule->running = false;
    if (world->watches) {
        world->extras.watches_limit_queues(world);
    }
    return status;
}

// `first` is the first of the fixed phases, which stand together.
static weft_status run_fixed_steps(weft_world *world, const wf_phase *first, const wf_tick *tick) {
    const wf_phase *const end = world->schedule->phases + world->schedule->phase_count;
    weft_status status = WEFT_OK;
    weft_step step = tick->fixed;
    for (uint32_t i = 0; i < tick->fixed_steps; i++, step.frame++) {
        step.time = tick->fixed.time + (double)i * step.dt;
        for (const wf_phase *phase = first; phase < end && phase->fixed; phase++) {
            status = first_failure(status, run_phase(world, phase, &step));
        }
    }
    return status;
}

weft_status weft_progress(weft_world *world, float dt) {
    weft_status status;
    wf_schedule *schedule = begin_run(world, dt, &status, __func__);
    if (!schedule) {
        return status;
    }
    weft_plan_update(schedule);
    const wf_phase *const phases = schedule->phases, *const end = phases + schedule->phase_count;
    bool has_fixed_systems = false;
    for (const wf_phase *phase = phases; phase < end; phase++) {
        has_fixed_systems |= phase->fixed && phase->count;
    }
    const wf_tick tick = weft_clock_tick(world, dt, has_fixed_systems);
    for (const wf_phase *phase = phases; phase < end; phase++) {
        if (!phase->fixed && (!tick.paused || phase->runs_paused)) {
            status = first_failure(status, run_phase(world, phase, &tick.frame));
        } else if (phase->fixed && (phase == phases || !phase[-1].fixed)) {
            status = first_failure(status, run_fixed_steps(world, phase, &tick));
        }
    }
    return end_run(world, status);
}

static weft_step step_apart(const wf_schedule *schedule, float dt) {
    const weft_clock *clock = &schedule->clock;
    return (weft_step){.dt = dt, .real_dt = dt, .alpha = clock->alpha, .time = clock->time, .frame = clock->frames};
}

weft_status weft_run_phase(weft_world *world, weft_phase phase, float dt) {
    if (!world) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    if (!weft_phase_name(world, phase)) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the phase is null or not of this world", __func__);
    }
    weft_status status;
    const wf_schedule *schedule = begin_run(world, dt, &status, __func__);
    const wf_phase *found = weft_phase_resolve(schedule, phase);
    if (!found) {
        return status;
    }
    const weft_step step = step_apart(schedule, dt);
    return end_run(world, run_phase(world, found, &step));
}

weft_status weft_run_system(weft_world *world, weft_system system, float dt) {
    wf_system *found = NULL;
    weft_status status = weft_check_system(world, system, &found, __func__);
    if (status == WEFT_OK && found->removed) {
        return FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: %s has been removed (restore it first)", __func__, found->name);
    }
    const wf_schedule *schedule = status == WEFT_OK ? begin_run(world, dt, &status, __func__) : NULL;
    if (!schedule) {
        return status;
    }
    if (UNLIKELY(found->started) && !subscribe_if_needed(world, found->body.query)) {
        return end_run(world, FAIL_MEMORY(world, __func__));
    }
    const weft_step step = step_apart(schedule, dt);
    wf_stage stage;
    begin_stage(&stage, world, &step);
    stage.leader = found;
    status = found->body.reduce_count ? add_reduced_singletons(world, found) : WEFT_OK;
    if (!found->removed) {
        status = first_failure(status, start_system(&stage, found, dt, world->next_serial++));
        status = first_failure(status, finish_stage(&stage));
    }
    stop_reading_if_done(world, found);
    return end_run(world, first_failure(status, weft_crew_flush(world)));
}

const weft_step *weft_current_step(const weft_world *world) {
    return world && world->schedule ? world->schedule->world_step : NULL;
}
