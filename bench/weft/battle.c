// The example battle, as `./dev demo --backend none` runs it, against itself.
#include "battle/game/battle.h"
#include "harness/case.h"
#include "harness/support.h"
#include "render/transform.h"

#include <stdlib.h>

enum {
    MOST_SHIPS = 100000,
    MIDDLE_FRAME = 180, // Of a timed run, whatever its length. By then ships are exploding and being replaced.
    SHORT_RUN = 10000,
    LONG_RUN = 100000,
};

typedef struct battle {
    weft_world *world;
    int frames; // In a run.
} battle;

static void advance(weft_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        if (weft_progress(world, 1.0F / 60) != WEFT_OK) {
            bench_fail("%s", weft_last_error_message(world));
        }
    }
}

static battle *open_battle(bench_trial *trial, size_t ships) {
    battle *self = trial->state = bench_allocate(1, sizeof *self);
    self->world = weft_world_create(NULL);
    battle_result result;
    const battle_desc desc = {.config = BATTLE_ASSETS "/battle.json", .ships = ships > 0 ? (uint32_t)ships : 1};
    if (!battle_start(self->world, &desc, &result) || !weft_module_import(self->world, &transform_module, NULL).id) {
        bench_fail("cannot start the battle: %s", result.error);
    }
    return self;
}

// Every case opens on two threads, to save time.
static void open_timed(bench_trial *trial, size_t parts, uint32_t threads) {
    battle *self = open_battle(trial, trial->inputs->entities / parts);
    self->frames = BENCH_TIMED_FRAMES * (int)parts;
    weft_threads_set(self->world, &(weft_threads_desc){.count = 2});
    advance(self->world, MIDDLE_FRAME - 3 * self->frames / 2); // The harness warms up with a run of its own.
    weft_threads_set(self->world, &(weft_threads_desc){.count = threads});
}

static void open_in_parts(bench_trial *trial) {
    open_timed(trial, (size_t)trial->setting, 1);
}

static void open_on_threads(bench_trial *trial) {
    open_timed(trial, 1, (uint32_t)trial->setting);
}

static void run_timed(bench_trial *trial) {
    const battle *self = trial->state;
    advance(self->world, self->frames);
}

static void run_long(bench_trial *trial) {
    const battle *self = open_battle(trial, trial->inputs->entities);
    advance(self->world, SHORT_RUN);
    trial->sum = weft_world_hash(self->world);
    advance(self->world, trial->setting - SHORT_RUN);
}

static uint64_t hash(bench_trial *trial) {
    return weft_world_hash(((const battle *)trial->state)->world);
}

// Battles of different sizes or lengths end in different states.
static uint64_t no_checksum(bench_trial *trial) {
    (void)trial;
    return 0;
}

static void close_battle(bench_trial *trial) {
    weft_world_destroy(((battle *)trial->state)->world);
    free(trial->state);
}

static const bench_steps scale = {open_in_parts, run_timed, no_checksum, close_battle};
static const bench_steps threads = {open_on_threads, run_timed, hash, close_battle};
static const bench_steps memory = {NULL, run_long, no_checksum, close_battle};

const bench_case bench_weft_battle_cases[] = {
    {"battle-scale", BENCH_SUBJECT, .steps = &scale, .setting = 1, .max_entities = MOST_SHIPS},
    {"battle-scale", "weft-tenths", .steps = &scale, .setting = 10, .max_entities = MOST_SHIPS},
    {"battle-threads", BENCH_SUBJECT, .steps = &threads, .setting = 2, .max_entities = MOST_SHIPS},
    {"battle-threads", "weft-one-thread", .steps = &threads, .setting = 1, .max_entities = MOST_SHIPS},
    {"battle-memory", BENCH_SUBJECT, .steps = &memory, .setting = LONG_RUN},
    {"battle-memory", "weft-10000-frames", .steps = &memory, .setting = SHORT_RUN},
    {0},
};
