#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "determinism.h"
#include "simulation.h"

// Checking mode runs the systems strictly one after another, so it is the reference for fusion as well.
static const run_options reference = {"checking mode", .threads = 1, .checking = true};

static const run_options rivals[] = {
    {"1 thread", .threads = 1},
    {"2 threads", .threads = 2},
    {"3 threads", .threads = 3},
    {"8 threads", .threads = 8},
    {"3 threads, not eager", .threads = 3, .timed = true},
    {"3 threads, profiled", .threads = 3, .profiling = true},
    {"3 threads, rolled back", .threads = 3, .rolls_back = true},
    {"host jobs on threads", .threads = 5, .host_jobs = true, .timing = JOBS_ON_THREADS},
    {"host jobs in submit", .threads = 4, .host_jobs = true, .timing = JOBS_IN_SUBMIT},
    {"host jobs in wait", .threads = 4, .host_jobs = true, .timing = JOBS_IN_WAIT},
};

#define FEATURE_NAME(name) #name,
static const char *const feature_names[] = {FEATURES(FEATURE_NAME)};

static const char *difference(const frame_record *a, const frame_record *b) {
    if (a->ids != b->ids) {
        return "the ids differ";
    }
    if (a->hash != b->hash) {
        return "the hash differs";
    }
    if (a->dropped != b->dropped) {
        return "the number of dropped commands differs";
    }
    return a->story != b->story ? "observers, pinned systems or the log were told something else" : NULL;
}

static void compare(determinism_result *result, uint64_t seed, const char *name, const run_result *expected,
                    const run_result *actual) {
    if (!result->failure[0] && actual->failure[0]) {
        (void)snprintf(result->failure, sizeof result->failure, "seed %llu, %.60s: %s", (unsigned long long)seed, name,
                       actual->failure);
    }
    for (size_t i = 0; i < FRAME_COUNT && !result->failure[0]; i++) {
        const char *fault = difference(&expected->frames[i], &actual->frames[i]);
        if (i > 0 && actual->frames[i].hash == actual->frames[i - 1].hash) {
            fault = "the hash is that of the frame before";
        }
        if (fault) {
            (void)snprintf(result->failure, sizeof result->failure, "seed %llu, %.60s, frame %zu: %s",
                           (unsigned long long)seed, name, i, fault);
        }
    }
}

determinism_result determinism_compare(uint64_t first_seed, size_t seeds) {
    determinism_result result = {0};
    uint32_t features = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seeds && !result.failure[0]; seed++) {
        const run_result expected = simulation_run(seed, reference);
        compare(&result, seed, reference.name, &expected, &expected);
        features |= expected.features;
        for (size_t i = 0; i < COUNT_OF(rivals) && !result.failure[0]; i++) {
            const run_result actual = simulation_run(seed, rivals[i]);
            compare(&result, seed, rivals[i].name, &expected, &actual);
        }
    }
    for (size_t i = 0; i < FEATURE_COUNT && !result.failure[0]; i++) {
        if (!(features & 1U << i)) {
            (void)snprintf(result.failure, sizeof result.failure, "no seed reached the feature %s", feature_names[i]);
        }
    }
    return result;
}

typedef struct lodger {
    pthread_t thread;
    rendezvous *start;
    uint32_t number;
    uint64_t seed;
    run_result result;
} lodger;

static void *run_lodger(void *argument) {
    lodger *l = argument;
    rendezvous_join(l->start, l->number);
    l->result = simulation_run(l->seed, (run_options){.threads = 2});
    return NULL;
}

determinism_result determinism_two_worlds(uint64_t seed) {
    rendezvous start = {0};
    lodger lodgers[2];
    for (uint32_t i = 0; i < 2; i++) {
        lodgers[i] = (lodger){.start = &start, .number = i, .seed = seed + i};
        if (pthread_create(&lodgers[i].thread, NULL, run_lodger, &lodgers[i]) != 0) {
            abort();
        }
    }
    determinism_result result = {0};
    for (size_t i = 0; i < 2; i++) {
        pthread_join(lodgers[i].thread, NULL);
    }
    for (size_t i = 0; i < 2; i++) {
        const run_result alone = simulation_run(lodgers[i].seed, (run_options){.threads = 1});
        compare(&result, lodgers[i].seed, "beside another world", &alone, &lodgers[i].result);
    }
    return result;
}
