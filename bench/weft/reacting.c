// Weft's cases for `observers` and `changed`.
#include "weft/store.h"
#include "workloads/world.h"

// Observers: every Position is set to the entity's velocity, and the observer adds up the new values.

static void read_position(weft_world *world, const weft_notice *notice) {
    (void)world;
    *(uint64_t *)notice->context += bench_read(notice->value);
}

static void build_observed(bench_trial *trial) {
    bench_world_build_movers(trial);
    const subject *s = bench_world_of(trial);
    WEFT_OBSERVE(s->world, WEFT_ON_SET, read_position, &trial->sum, Position);
}

static void set_observed(bench_trial *trial) {
    const subject s = *(subject *)bench_world_of(trial);
    for (size_t i = 0; i < s.inputs->entities; i++) {
        weft_set(s.world, s.entities[i], s.ids[BENCH_POSITION], &s.inputs->velocities[i]);
    }
}

// Changes: a frame moves the entities that its script toggles, and then a system adds up those positions. The moves are
// on the clock too, so that tracking is charged for what it adds to them.

typedef bench_vec3 Kept;
WEFT_REFLECT(Kept, x, y, z);

static void sum_tracked(const Position *position, Sum *sum) {
    sum->value += bench_read(position);
}
WEFT_SYSTEM(sum_tracked, WEFT_READ(Position), WEFT_CHANGED(Position), WEFT_REDUCE(Sum));

static void sum_different(const Position *position, Kept *kept, Sum *sum) {
    // Bytes compare faster than floats, and a change of any bit counts.
    if (memcmp((const char *)position, (const char *)kept, sizeof *kept) != 0) {
        *kept = *position;
        sum->value += bench_read(position);
    }
}
WEFT_SYSTEM(sum_different, WEFT_READ(Position), WEFT_WRITE(Kept), WEFT_REDUCE(Sum));

static void nudge(const subject *s, bench_indices indices) {
    for (size_t i = 0; i < indices.count; i++) {
        WEFT_MODIFY(s->world, s->entities[indices.items[i]], Position)->x += 1;
    }
}

static void play_frames(bench_trial *trial, size_t first, size_t count) {
    const subject *s = bench_world_of(trial);
    for (size_t number = first; number < first + count; number++) {
        nudge(s, s->inputs->frames[number].gains);
        nudge(s, s->inputs->frames[number].losses);
        trial->sum += run_and_sum(s->world, s->sum_changed);
    }
}

enum { TRACKED, FULL_PASS };

static void warm_up_frames(bench_trial *trial) {
    bench_world_build_movers(trial);
    subject *s = bench_world_of(trial);
    WEFT_REGISTER(s->world, Kept, Sum);
    if (trial->setting == TRACKED) {
        s->sum_changed = WEFT_ADD_SYSTEM(s->world, sum_tracked);
    } else {
        s->sum_changed = WEFT_ADD_SYSTEM(s->world, sum_different);
        for (size_t i = 0; i < s->inputs->entities; i++) {
            WEFT_ADD(s->world, s->entities[i], Kept);
        }
    }
    play_frames(trial, 0, BENCH_WARM_UP_FRAMES);
}

static void play_timed_frames(bench_trial *trial) {
    play_frames(trial, BENCH_WARM_UP_FRAMES, BENCH_TIMED_FRAMES);
}

static const bench_steps observers = {build_observed, set_observed, bench_world_checksum, bench_world_close};
static const bench_steps changed = {warm_up_frames, play_timed_frames, bench_world_checksum, bench_world_close};

const bench_case bench_weft_reacting_cases[] = {
    {"observers", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &observers},
    {"changed", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &changed, .setting = TRACKED},
    {"changed", "weft-full-pass", .store = &bench_weft_store, .steps = &changed, .setting = FULL_PASS},
    {0},
};
