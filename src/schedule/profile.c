// Zones: the host's profiler, the systems' statistics and the trace.
#include "base/output.h"
#include "schedule/export.h"
#include "schedule/stage.h"

#include <inttypes.h>

// The world refuses changes from the callbacks. On a worker it is locked already, and the guards must not be written.
static void call_profiler(weft_world *world, weft_zone_fn callback, const char *name, uint32_t worker) {
    const uint64_t lock = world_locked(world) ? 0 : GUARD_LOCK;
    if (lock) {
        world->guards += lock;
    }
    callback(name, worker, world->schedule->profile.context);
    if (lock) {
        world->guards -= lock;
    }
}

static uint64_t begin_zone(weft_world *world, const char *name, uint32_t worker) {
    const wf_schedule *schedule = world->schedule;
    if (schedule->profile.begin) {
        call_profiler(world, schedule->profile.begin, name, worker);
    }
    return weft_nanoseconds();
}

static uint64_t end_zone(weft_world *world, const char *name, uint32_t worker, uint64_t begin) {
    const wf_schedule *schedule = world->schedule;
    const uint64_t end = weft_nanoseconds();
    wf_worker *self = &schedule->crew.workers[worker];
    if (schedule->tracing && ARRAY_RESERVE(&world->heap, self->zones, self->zone_capacity, self->zone_count + 1)) {
        self->zones[self->zone_count++] = (wf_zone){name, begin, end};
    } else {
        self->zones_lost |= schedule->tracing;
    }
    if (schedule->profile.end) {
        call_profiler(world, schedule->profile.end, name, worker);
    }
    return end - begin;
}

static void add_stats(const wf_schedule *schedule, wf_system *system, uint64_t nanoseconds, uint64_t entities) {
    weft_system_stats *stats = &system->stats;
    if (!schedule->profiling) {
        return;
    }
    if (system->stats_epoch != schedule->epoch) {
        system->stats_epoch = schedule->epoch;
        stats->seconds = 0;
        stats->entities = 0;
    }
    stats->seconds += (double)nanoseconds * 1e-9;
    stats->total_seconds += (double)nanoseconds * 1e-9;
    stats->entities += entities;
    stats->runs++;
}

static void collect_stats(const wf_stage *stage, uint32_t index) {
    const wf_schedule *schedule = stage->world->schedule;
    uint64_t nanoseconds = 0, entities = 0;
    for (wf_worker *worker = schedule->crew.workers; worker < schedule->crew.workers + schedule->crew.desc.count;
         worker++) {
        nanoseconds += worker->nanoseconds[index];
        entities += worker->entities[index];
        worker->nanoseconds[index] = worker->entities[index] = 0;
    }
    add_stats(schedule, stage->members[index].system, nanoseconds, entities);
}

static void expect_measuring(wf_schedule *schedule) {
    schedule->begin_zone = begin_zone;
    schedule->end_zone = end_zone;
    schedule->add_stats = add_stats;
    schedule->collect_stats = collect_stats;
}

weft_status weft_profile_start(weft_world *world, const weft_profile_desc *desc) {
    if (world && desc && (USES_RESERVED(desc) || !desc->begin != !desc->end)) {
        return FAIL_ARGUMENT(world, "%s: the description %s", __func__,
                             USES_RESERVED(desc) ? RESERVED_ADVICE : "needs both callbacks or neither");
    }
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    if (schedule) {
        schedule->profile = desc ? *desc : (weft_profile_desc){0};
        schedule->profiling = true;
        expect_measuring(schedule);
        for (uint32_t i = 0; i < schedule->system_count; i++) {
            schedule->systems[i]->stats = (weft_system_stats){0};
        }
    }
    return status;
}

weft_status weft_profile_stop(weft_world *world) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    if (schedule) {
        schedule->profile = (weft_profile_desc){0};
        schedule->profiling = false;
    }
    return status;
}

weft_status weft_system_get_stats(const weft_world *world, weft_system system, weft_system_stats *stats) {
    if (!world || !stats) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_system *found = weft_system_resolve(world, system);
    if (found) {
        *stats = found->stats;
    }
    return found ? WEFT_OK : WEFT_ERROR_STALE_HANDLE;
}

weft_status weft_trace_begin(weft_world *world) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    if (schedule && schedule->tracing) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: a trace is being recorded already", __func__);
    }
    if (schedule) {
        schedule->tracing = true;
        expect_measuring(schedule);
        schedule->trace_start = weft_nanoseconds();
    }
    return status;
}

static void write_microseconds(wf_output *output, const char *key, uint64_t nanoseconds) {
    weft_output_format(output, ", \"%s\": %" PRIu64 ".%03u", key, nanoseconds / 1000, (unsigned)(nanoseconds % 1000));
}

static void write_trace(const weft_world *world, wf_output *output) {
    const wf_schedule *schedule = world->schedule;
    weft_output_text(output, "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [");
    for (uint32_t i = 0; i < schedule->crew.desc.count; i++) {
        const wf_worker *worker = &schedule->crew.workers[i];
        weft_output_format(output,
                           "%s\n{\"name\": \"thread_name\", \"ph\": \"M\", \"pid\": 1, \"tid\": %" PRIu32
                           ", \"args\": {\"name\": \"worker %" PRIu32 "\"}}",
                           i ? "," : "", i, i);
        for (uint32_t z = 0; z < worker->zone_count; z++) {
            const wf_zone *zone = &worker->zones[z];
            weft_output_text(output, ",\n{\"name\": \"");
            weft_output_escaped(output, zone->name, strlen(zone->name));
            weft_output_format(output, "\", \"ph\": \"X\", \"pid\": 1, \"tid\": %" PRIu32, i);
            write_microseconds(output, "ts", zone->begin - schedule->trace_start);
            write_microseconds(output, "dur", zone->end - zone->begin);
            weft_output_text(output, "}");
        }
    }
    weft_output_text(output, "\n]}\n");
}

weft_status weft_trace_end(weft_world *world, weft_destination to) {
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    if (schedule && !schedule->tracing) {
        return FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: no trace is being recorded (call weft_trace_begin)", __func__);
    }
    status = schedule ? weft_export(world, to, write_trace, __func__) : status;
    if (!schedule || status != WEFT_OK) {
        return status;
    }
    bool lost = false;
    schedule->tracing = false;
    for (wf_worker *worker = schedule->crew.workers; worker < schedule->crew.workers + schedule->crew.desc.count;
         worker++) {
        lost |= worker->zones_lost;
        worker->zones_lost = false;
        worker->zone_count = 0;
        ARRAY_FREE(&world->heap, worker->zones, worker->zone_capacity);
    }
    return lost ? FAIL(world, WEFT_ERROR_OUT_OF_MEMORY, "%s: memory ran out while recording, so the trace has gaps",
                       __func__)
                : WEFT_OK;
}
