// Runs one seed in one way.
#include "simulation.h"

#include <stdio.h>
#include <stdlib.h>

void simulation_require(simulation *s, bool condition, const char *fault) {
    const char *none = NULL;
    if (!condition) {
        atomic_compare_exchange_strong(&s->fault, &none, fault);
    }
}

void simulation_reach(simulation *s, feature reached) {
    if (!(atomic_load_explicit(&s->features, memory_order_relaxed) & 1U << reached)) {
        atomic_fetch_or_explicit(&s->features, 1U << reached, memory_order_relaxed);
    }
}

bool runs_on_several_threads(const run_options *options) {
    return options->threads > 1 && !options->checking && !options->timed && options->timing == JOBS_ON_THREADS;
}

static void on_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)file;
    (void)line;
    simulation *s = context;
    turnstile_enter(&s->log_gate);
    uint64_t digest = 0;
    for (const char *at = message; *at; at++) {
        digest = digest_add(digest, (unsigned char)*at);
    }
    if (level == WEFT_LOG_INFO && message[0] == 'o') {
        s->story = digest_add(s->story, digest);
        simulation_reach(s, FEATURE_DEFERRED_LOG);
    } else if (level == WEFT_LOG_INFO) {
        s->unordered_messages += digest;
        simulation_reach(s, FEATURE_PARALLEL_LOG);
    }
    turnstile_leave(&s->log_gate);
}

static bool discard(const void *bytes, size_t size, void *context) {
    (void)bytes;
    (void)size;
    (void)context;
    return true;
}

static void configure(simulation *s) {
    const run_options *options = &s->options;
    s->jobs = (job_system){.timing = options->timing, .random = s->random};
    weft_threads_desc threads = {.count = options->threads, .eager = !options->timed};
    if (options->host_jobs) {
        threads = job_system_threads(&s->jobs, options->threads);
    }
    simulation_require(s, weft_threads_set(s->world, &threads) == WEFT_OK, "the threads were refused");
    simulation_require(s, weft_checking_enable(s->world, options->checking) == WEFT_OK, "checking was refused");
    if (options->profiling) {
        simulation_require(s, weft_profile_start(s->world, NULL) == WEFT_OK && weft_trace_begin(s->world) == WEFT_OK,
                           "profiling was refused");
    }
}

static frame_record record_frame(const simulation *s, uint64_t dropped_before) {
    size_t count = weft_entity_count(s->world);
    weft_entity *entities = calloc(count + 1, sizeof *entities);
    if (!entities) {
        abort();
    }
    frame_record record = {.hash = weft_world_hash(s->world),
                           .ids = weft_list_entities(s->world, entities, count),
                           .story = digest_add(s->story, s->unordered_messages),
                           .dropped = weft_commands_dropped(s->world) - dropped_before};
    for (size_t i = 0; i < count; i++) {
        record.ids = digest_add(record.ids, entities[i].id);
    }
    free(entities);
    return record;
}

static void play_frames(simulation *s, run_result *result, size_t first, size_t end) {
    for (size_t i = first; i < end && !s->fault; i++) {
        // From no fixed step in a frame to three.
        const float dt = 0.005F * (float)random_below(&s->random, 9);
        const uint64_t dropped = weft_commands_dropped(s->world);
        const weft_status status = weft_progress(s->world, dt);
        simulation_require(s, is_expected(status), "a frame failed");
        s->story = digest_add(s->story, status);
        result->frames[i] = record_frame(s, dropped);
    }
}

// The frames that are recorded are those of the second time.
static void play_and_roll_back(simulation *s, run_result *result, size_t first, size_t end) {
    const uint64_t random = s->random, story = s->story, messages = s->unordered_messages;
    weft_snapshot *snapshot = weft_snapshot_create(s->world);
    play_frames(s, result, first, end);
    simulation_require(s, weft_snapshot_restore(snapshot) == WEFT_OK, "the snapshot was not restored");
    s->random = random;
    s->story = story;
    s->unordered_messages = messages;
}

static void play_in_transaction(simulation *s, run_result *result, size_t first, size_t end) {
    const size_t entities = weft_entity_count(s->world);
    simulation_require(s, weft_transaction_begin(s->world, "frames") == WEFT_OK, "the transaction was refused");
    play_frames(s, result, first, end);
    const uint64_t hash = weft_world_hash(s->world);
    simulation_require(s, weft_transaction_commit(s->world) == WEFT_OK && weft_undo(s->world) == WEFT_OK,
                       "the frames were not undone");
    simulation_require(s, weft_entity_count(s->world) == entities, "undo left another number of entities");
    s->story = digest_add(s->story, weft_world_hash(s->world));
    simulation_require(s, weft_redo(s->world) == WEFT_OK && weft_world_hash(s->world) == hash,
                       "redo gave another world");
    simulation_reach(s, FEATURE_UNDO);
}

static void play(simulation *s, run_result *result) {
    // A transaction changes which slots are reused, so the seed decides on it and not the way of running.
    const bool undoes = s->random % 2;
    generate_world(s);
    configure(s);
    play_frames(s, result, 0, 2);
    (undoes ? play_in_transaction : play_frames)(s, result, 2, 4);
    if (s->options.rolls_back) {
        play_and_roll_back(s, result, 4, 7);
    }
    play_frames(s, result, 4, FRAME_COUNT);
    if (s->options.profiling) {
        simulation_require(s, weft_trace_end(s->world, (weft_destination){.writer = {discard, NULL}}) == WEFT_OK,
                           "the trace failed");
    }
    simulation_require(s, !runs_on_several_threads(&s->options) || rendezvous_met(&s->workers),
                       "one worker did it all");
    simulation_require(s, !s->options.host_jobs || s->jobs.submits > 0, "the host was given no job");
    simulation_require(s, s->jobs.submits == s->jobs.waits, "a ticket was not waited for");
}

run_result simulation_run(uint64_t seed, run_options options) {
    simulation *s = calloc(1, sizeof *s);
    if (!s) {
        abort();
    }
    s->options = options;
    s->random = seed;
    s->caller = thread_identity();
    const weft_world_desc desc = {.allocator = guarded_allocator(&s->heap), .log = on_message, .log_context = s};
    s->world = weft_world_create(&desc);
    run_result result = {0};
    play(s, &result);
    char message[200];
    (void)snprintf(message, sizeof message, "%s", weft_last_error_message(s->world));

    simulation_require(s, weft_world_destroy(s->world) == WEFT_OK, "the world could not be destroyed");
    simulation_require(s, !heap_check_empty(&s->heap.heap), heap_check_empty(&s->heap.heap));
    simulation_require(s, !s->heap.gate.crowded, "two threads were in the allocator at once");
    simulation_require(s, !s->log_gate.crowded, "two threads were in the log at once");
    const char *fault = s->fault;
    if (fault) {
        (void)snprintf(result.failure, sizeof result.failure, "%.80s (last error: %s)", fault, message);
    }
    result.features = s->features;
    free(s);
    return result;
}
