// Weft's cases for `idle-systems` and `commands`.
#include "weft/store.h"
#include "workloads/idle.h"
#include "workloads/world.h"

static void move_tagged(const weft_step *step, Position *position, const Velocity *velocity) {
    bench_move(position, velocity, step->dt);
}
WEFT_SYSTEM(move_tagged, WEFT_WRITE(Position), WEFT_READ(Velocity));

static void add_tagged_mover(weft_world *world, int number, weft_component tag) {
    const weft_term term = {.component = tag, .access = WEFT_ACCESS_NONE};
    char name[32];
    snprintf(name, sizeof name, "move%d", number);
    WEFT_ADD_SYSTEM(world, move_tagged, .name = name, .terms = &term, .term_count = 1);
}

static void build_idle(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER});
    const subject *s = bench_world_of(trial);
    weft_system_remove(s->world, s->move);
    weft_component tags[BENCH_SYSTEM_COUNT];
    for (int number = 0; number < BENCH_SYSTEM_COUNT; number++) {
        tags[number] = register_numbered(s->world, number, 0);
        add_tagged_mover(s->world, number, tags[number]);
    }
    for (size_t i = 0; i < s->inputs->entities; i++) {
        const weft_value values[] = {
            {.component = WEFT_COMPONENT(Position), .data = &s->inputs->positions[i]},
            {.component = WEFT_COMPONENT(Velocity), .data = &s->inputs->velocities[i]},
            {.component = tags[bench_system_of(s->inputs, i)]},
        };
        s->entities[i] = weft_spawn(s->world, values, 3);
    }
}

static void run_frames(bench_trial *trial) {
    const subject *s = bench_world_of(trial);
    for (int frame = 0; frame < BENCH_TIMED_FRAMES; frame++) {
        weft_progress(s->world, BENCH_DT);
    }
}

static void record_add(const weft_step *step, weft_entity entity, const Position *position) {
    WEFT_DEFER_SET(step->commands, entity, Toggled, bench_float_bits(position->x));
}
WEFT_SYSTEM(record_add, WEFT_READ(Position));

static void record_remove(const weft_step *step, weft_entity entity) {
    WEFT_DEFER_REMOVE(step->commands, entity, Toggled);
}
WEFT_SYSTEM(record_remove, WEFT_WITH(Position));

static void build_recorders(bench_trial *trial) {
    bench_world_build_wide(trial, false);
    subject *s = bench_world_of(trial);
    s->record_adds = WEFT_ADD_SYSTEM(s->world, record_add);
    s->record_removes = WEFT_ADD_SYSTEM(s->world, record_remove);
}

static void add_by_commands(bench_trial *trial) {
    const subject *s = bench_world_of(trial);
    weft_run_system(s->world, s->record_adds, BENCH_DT);
}

static void toggle_by_commands(bench_trial *trial) {
    add_by_commands(trial);
    const subject *s = bench_world_of(trial);
    weft_run_system(s->world, s->record_removes, BENCH_DT);
}

static uint64_t toggle_checksum(bench_trial *trial) {
    return bench_world_toggle_checksum(trial, add_by_commands);
}

static const bench_steps idle = {build_idle, run_frames, bench_world_checksum, bench_world_close};
static const bench_steps commands = {build_recorders, toggle_by_commands, toggle_checksum, bench_world_close};

const bench_case bench_weft_system_cases[] = {
    {"idle-systems", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &idle},
    {"commands", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &commands},
    {0},
};
