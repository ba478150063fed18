// Phases, and running systems.
#include "schedule/schedule.h"
#include "world/loop.h"

#include <float.h>

static const char phase_names[PHASE_COUNT][12] = {"OnStart", "PreUpdate", "OnUpdate", "PostUpdate", "OnRender"};

size_t weft_phase_count(const weft_world *world) {
    return world ? PHASE_COUNT : 0;
}

weft_phase weft_phase_at(const weft_world *world, size_t index) {
    return (weft_phase){index < weft_phase_count(world) ? index + 1 : 0};
}

const char *weft_phase_name(const weft_world *world, weft_phase phase) {
    return world && phase_exists(phase) ? phase_names[phase.id - 1] : NULL;
}

static weft_status first_failure(weft_status earlier, weft_status later) {
    return earlier != WEFT_OK ? earlier : later;
}

static const weft_entity no_entity = {0};

static void prepare_single_row(weft_batch *batch, weft_column *columns, const wf_query *query) {
    weft_batch_prepare(batch, columns, query, true);
    batch->mask[0] = 1;
    batch->entities = &no_entity;
}

static void run_declared(weft_world *world, const wf_system *system, const weft_step *step) {
    const wf_query *query = system->query;
    weft_batch batch;
    weft_column columns[WEFT_MAX_TERMS];
    wf_origin origin = {.serial = world->next_serial++, .query = query};
    prepare_single_row(&batch, columns, query);
    world->guards += GUARD_LOCK;
    if (!query->has_condition) {
        buffer_set_origin(step->commands, origin);
        system->desc.batch(step, &batch);
    } else {
        wf_cursor cursor = {0};
        for (const wf_page *page; (page = weft_batch_next(&batch, &cursor, &world->store, query));) {
            origin.page = page->number;
            buffer_set_origin(step->commands, origin);
            system->desc.batch(step, &batch);
        }
    }
    world->guards -= GUARD_LOCK;
}

static void call_world_system(weft_world *world, const weft_system_desc *desc, const weft_batch *batch) {
    if (desc->world_batch) {
        desc->world_batch(world, batch, desc->context);
        return;
    }
    EACH_ROW (batch->mask, row) {
        desc->each(world, batch->entities[row], desc->context);
    }
}

static weft_status run_world_system(weft_world *world, const wf_system *system, const weft_step *step) {
    wf_loop *loop = weft_loop_open(world, system->query);
    if (!loop) {
        return FAIL_MEMORY(world, system->desc.name);
    }
    buffer_set_origin(step->commands, (wf_origin){.serial = world->next_serial++});
    world->schedule->world_step = step;
    world->callbacks++;
    if (!system->query->has_condition) {
        prepare_single_row(&loop->batch, loop->columns, system->query);
        call_world_system(world, &system->desc, &loop->batch);
    } else {
        while (weft_loop_next(world, loop)) {
            call_world_system(world, &system->desc, &loop->batch);
        }
    }
    world->callbacks--;
    world->schedule->world_step = NULL;
    weft_loop_close(world, loop);
    return WEFT_OK;
}

static weft_status flush(weft_world *world) {
    return weft_buffers_flush(world, &world->schedule->commands, 1);
}

static weft_status run_system(weft_world *world, const wf_system *system, float dt) {
    wf_schedule *schedule = world->schedule;
    const weft_step step = {.dt = dt, .context = system->desc.context, .world = world, .commands = schedule->commands};
    weft_status status = WEFT_OK;
    schedule->current = system;
    if (system->desc.batch) {
        run_declared(world, system, &step);
    } else {
        status = flush(world);
        status = first_failure(status, run_world_system(world, system, &step));
    }
    schedule->current = NULL;
    return status;
}

static weft_status run_phase(weft_world *world, weft_phase phase, float dt) {
    wf_schedule *schedule = world->schedule;
    weft_status status = WEFT_OK;
    schedule->phase_runs++;
    for (uint32_t i = 0; i < schedule->system_count; i++) {
        wf_system *system = schedule->systems[i];
        if (system->desc.phase.id == phase.id && !system->removed && !system->desc.disabled && !system->started &&
            system->added_in != schedule->phase_runs) {
            system->started = phase.id == WEFT_ON_START.id;
            status = first_failure(status, run_system(world, system, dt));
        }
    }
    return first_failure(status, flush(world));
}

static weft_status check_run(weft_world *world, float dt, const char *call) {
    weft_status status = check_changeable(world, call);
    if (status == WEFT_OK && world->callbacks) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: not allowed inside a system or callback", call);
    }
    if (status == WEFT_OK && !(dt >= 0 && dt <= FLT_MAX)) {
        return FAIL_ARGUMENT(world, "%s: dt must be finite and not negative", call);
    }
    return status;
}

weft_status weft_progress(weft_world *world, float dt) {
    weft_status status = check_run(world, dt, __func__);
    if (status == WEFT_OK && weft_system_count(world)) {
        for (size_t i = 0; i < PHASE_COUNT; i++) {
            status = first_failure(status, run_phase(world, weft_phase_at(world, i), dt));
        }
    }
    return status;
}

weft_status weft_run_phase(weft_world *world, weft_phase phase, float dt) {
    weft_status status = check_run(world, dt, __func__);
    if (status == WEFT_OK && !phase_exists(phase)) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the phase is null or not of this world", __func__);
    }
    return status == WEFT_OK && weft_system_count(world) ? run_phase(world, phase, dt) : status;
}

weft_status weft_run_system(weft_world *world, weft_system system, float dt) {
    wf_system *found = NULL;
    weft_status status = check_run(world, dt, __func__);
    status = status == WEFT_OK ? weft_check_system(world, system, &found, __func__) : status;
    if (status != WEFT_OK) {
        return status;
    }
    if (found->removed) {
        return FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: %s has been removed (restore it first)", __func__,
                    found->desc.name);
    }
    status = run_system(world, found, dt);
    return first_failure(status, flush(world));
}

const weft_step *weft_current_step(const weft_world *world) {
    return world && world->schedule ? world->schedule->world_step : NULL;
}
