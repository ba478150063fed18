// The workers: their threads and their command buffers.
#include "schedule/pool.h"
#include "schedule/stage.h"

#include <inttypes.h>

// After a failure the crew must still be freed.
COLD bool weft_crew_init(weft_world *world, wf_crew *crew, uint32_t count) {
    *crew = (wf_crew){.desc.count = count, .workers = HEAP_NEW(&world->heap, wf_worker, count)};
    crew->buffers = crew->workers ? HEAP_NEW(&world->heap, weft_commands *, count) : NULL;
    for (uint32_t i = 0; crew->buffers && i < count; i++) {
        crew->workers[i].commands = crew->buffers[i] = weft_buffer_create(world, true);
        if (!crew->buffers[i]) {
            return false;
        }
    }
    return crew->buffers != NULL;
}

COLD void weft_crew_free(weft_world *world, wf_crew *crew) {
    if (crew->pool) {
        crew->stop_pool(&world->heap, crew->pool);
    }
    for (uint32_t i = 0; crew->workers && i < crew->desc.count; i++) {
        wf_worker *worker = &crew->workers[i];
        if (worker->commands) {
            weft_commands_free(worker->commands);
        }
        ARRAY_FREE(&world->heap, worker->zones, worker->zone_capacity);
    }
    HEAP_DELETE(&world->heap, weft_commands *, crew->buffers, crew->desc.count);
    HEAP_DELETE(&world->heap, wf_worker, crew->workers, crew->desc.count);
}

typedef struct wf_usage {
    size_t segments, spawns, chunks, scratch_bytes;
    wf_flush_fn flush; // NULL if there is nothing to apply or report.
} usage;

static usage measure_usage(const wf_crew *crew) {
    usage used = {0};
    for (uint32_t i = 0; i < crew->desc.count; i++) {
        const weft_commands *buffer = crew->buffers[i];
        used.segments += buffer->segment_count;
        used.spawns += buffer->spawned.count;
        if (buffer->segment_count || buffer->refused || buffer->error.status != WEFT_OK) {
            used.flush = buffer->flush;
        }
        used.scratch_bytes = MAX(used.scratch_bytes, buffer->scratch.first ? buffer->scratch.first->bytes : 0);
        for (const wf_chunk *chunk = buffer->arena.first; chunk; chunk = chunk->next) {
            used.chunks++;
        }
    }
    return used;
}

// Next time any one worker may get all the work. Room for that now keeps a steady frame from allocating later, so this
// is only foresight, and running out of memory here is no error.
static void prepare_for_any_share(weft_world *world, wf_crew *crew, const usage *used) {
    for (uint32_t i = 0; i < crew->desc.count; i++) {
        weft_commands *buffer = crew->buffers[i];
        (void)ARRAY_RESERVE(&world->heap, buffer->segments, buffer->segment_capacity, used->segments);
        (void)ARRAY_RESERVE(&world->heap, buffer->spawned.items, buffer->spawned.capacity, used->spawns + 1);
        if (used->scratch_bytes > (buffer->scratch.first ? buffer->scratch.first->bytes : 0)) {
            weft_arena_release(&buffer->scratch);
            weft_arena_grow(&buffer->scratch, used->scratch_bytes - sizeof(wf_chunk));
        }
    }
    if (used->chunks && used->chunks + crew->desc.count > crew->stocked_chunks) {
        crew->stocked_chunks = used->chunks + 3 * (size_t)crew->desc.count;
        weft_chunks_stock(&world->chunks, crew->stocked_chunks);
    }
}

weft_status weft_crew_flush(weft_world *world) {
    static const char zone[] = "commands";
    wf_crew *crew = &world->schedule->crew;
    const usage used = measure_usage(crew);
    weft_status status = WEFT_OK;
    if (used.flush) {
        const uint64_t begin = zone_begin(world, zone, 0);
        status = used.flush(world, crew->buffers, crew->desc.count);
        zone_end(world, zone, 0, begin);
    }
    if (crew->desc.count > 1 && (used.segments || used.scratch_bytes)) {
        crew->prepare(world, crew, &used);
    }
    return status;
}

static weft_status check_threads_desc(weft_world *world, const weft_threads_desc *desc, const char *call) {
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "%s: the description " RESERVED_ADVICE, call);
    }
    if (!desc->submit != !desc->wait) {
        return FAIL_ARGUMENT(world, "%s: a job system needs both submit and wait", call);
    }
    if (desc->count > WEFT_MAX_THREADS) {
        return FAIL(world, WEFT_ERROR_LIMIT, "%s: %" PRIu32 " threads are more than the limit of %d", call, desc->count,
                    WEFT_MAX_THREADS);
    }
#ifdef WEFT_NO_THREADS
    if (desc->count > 1) {
        return FAIL(world, WEFT_ERROR_PLATFORM, "%s: Weft was built with WEFT_NO_THREADS (ask for one thread)", call);
    }
#endif
    return world->schedule->tracing ? FAIL(world, WEFT_ERROR_BUSY, "%s: a trace is being recorded (end it first)", call)
                                    : WEFT_OK;
}

weft_status weft_threads_set(weft_world *world, const weft_threads_desc *desc) {
    weft_threads_desc wanted = desc ? *desc : (weft_threads_desc){0};
    weft_status status;
    wf_schedule *schedule = weft_schedule_open_at_rest(world, &status, __func__);
    status = schedule ? check_threads_desc(world, &wanted, __func__) : status;
    if (!schedule || status != WEFT_OK) {
        return status;
    }
    wf_crew crew;
    wanted.count = MAX(wanted.count, 1);
    status = weft_crew_init(world, &crew, wanted.count) ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK && wanted.count > 1 && !wanted.submit) {
        status = weft_pool_start(&world->heap, wanted.count - 1, &crew.pool);
        crew.stop_pool = weft_pool_stop;
        wanted.submit = weft_pool_submit;
        wanted.wait = weft_pool_wait;
        wanted.context = crew.pool;
    }
    if (status != WEFT_OK) {
        weft_crew_free(world, &crew);
        return FAIL(world, status, "%s: cannot start %" PRIu32 " workers: %s", __func__, wanted.count,
                    weft_status_text(status));
    }
    weft_crew_free(world, &schedule->crew);
    crew.desc = wanted;
    crew.prepare = prepare_for_any_share;
    crew.share = wanted.count > 1 ? weft_stage_share : NULL;
    schedule->crew = crew;
    return WEFT_OK;
}

uint32_t weft_threads_count(const weft_world *world) {
    return !world ? 0 : world->schedule ? world->schedule->crew.desc.count : 1;
}
