// The lifetime of a schedule, and what it adds to the world's hash.
#include "schedule/schedule.h"

#include "reflect/scalar.h"
#include "schedule/stage.h"

static COLD void trim_schedule(weft_world *world) {
    wf_schedule *schedule = world->schedule;
    ARRAY_FREE(&world->heap, schedule->tasks, schedule->task_capacity);
    schedule->crew.stocked_chunks = 0;
    weft_systems_trim(world);
}

static COLD void free_schedule(weft_world *world, wf_schedule *schedule) {
    weft_crew_free(world, &schedule->crew);
    weft_phases_free(world, schedule);
    HEAP_DELETE(&world->heap, wf_schedule, schedule, 1);
}

static COLD void end_schedule(weft_world *world) {
    weft_systems_release(world);
    if (world->schedule->end_modules) {
        world->schedule->end_modules(world);
    }
    trim_schedule(world);
    weft_systems_free(world);
    free_schedule(world, world->schedule);
    world->schedule = NULL;
}

static COLD wf_schedule *create_schedule(weft_world *world, weft_status *status, const char *call) {
    wf_schedule *schedule = HEAP_NEW(&world->heap, wf_schedule, 1);
    if (schedule && weft_phases_init(world, schedule) && weft_crew_init(world, &schedule->crew, 1)) {
        schedule->clock = weft_clock_defaults();
        world->end_schedule = end_schedule;
        world->trim_schedule = trim_schedule;
        world->outdate_systems = weft_systems_outdate;
        return world->schedule = schedule;
    }
    if (schedule) {
        free_schedule(world, schedule);
    }
    *status = FAIL_MEMORY(world, call);
    return NULL;
}

wf_schedule *weft_schedule_open(weft_world *world, weft_status *status, const char *call) {
    *status = check_changeable(world, call);
    if (*status == WEFT_OK && world->closing) {
        *status = FAIL(world, WEFT_ERROR_BUSY, "%s: the world is being destroyed", call);
    }
    if (*status != WEFT_OK || world->schedule) {
        return *status == WEFT_OK ? world->schedule : NULL;
    }
    return create_schedule(world, status, call);
}

wf_schedule *weft_schedule_open_at_rest(weft_world *world, weft_status *status, const char *call) {
    if (world && world->callbacks) {
        *status = FAIL(world, WEFT_ERROR_BUSY, "%s: not allowed inside a system or callback", call);
        return NULL;
    }
    return weft_schedule_open(world, status, call);
}

uint64_t weft_world_hash(const weft_world *world) {
    weft_clock clock;
    if (weft_clock_get(world, &clock) != WEFT_OK) {
        return 0;
    }
    uint64_t hash = weft_key_mix_(weft_entities_hash(world), weft_scalar_bits(&clock.time, WEFT_TYPE_F64));
    return hash ? hash : 1;
}
