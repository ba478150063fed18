// Weft's cases for `empty-world`, and for the rows that compare weft.hpp with the C macros in the same world.
#include "weft/cpp_calls.h"
#include "weft/store.h"
#include "workloads/core.h"
#include "workloads/world.h"

static void cycle_worlds(bench_trial *trial) {
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        weft_world *world = create_strict_world();
        WEFT_REGISTER(world, Position, Velocity);
        trial->sum += weft_component_describe(world, WEFT_COMPONENT(Position))->size +
                      weft_component_describe(world, WEFT_COMPONENT(Velocity))->size;
        weft_world_destroy(world);
    }
}

static void build_with_lambda(bench_trial *trial) {
    bench_dense.set_up(trial);
    subject *s = bench_world_of(trial);
    s->move = bench_cpp_add_move(s->world);
}

static void move(bench_trial *trial) {
    bench_dense.run(trial);
}

static void build_shuffled(bench_trial *trial) {
    bench_get.set_up(trial);
}

static void get_in_cpp(bench_trial *trial) {
    const subject *s = bench_world_of(trial);
    trial->sum += bench_cpp_get(s->world, trial->spare_handles, trial->inputs->entities);
}

static void get_by_macro(bench_trial *trial) {
    const weft_world *world = ((const subject *)bench_world_of(trial))->world;
    const weft_entity *entities = trial->spare_handles;
    uint64_t sum = 0;
    for (size_t i = 0, count = trial->inputs->entities; i < count; i++) {
        const Position *position = WEFT_GET(world, entities[i], Position);
        if (position) {
            sum += bench_read(position);
        }
    }
    trial->sum += sum;
}

static const bench_steps empty_world = {.run = cycle_worlds};
static const bench_steps cpp_dense = {build_with_lambda, move, bench_world_checksum, bench_world_close};
static const bench_steps cpp_get = {build_shuffled, get_in_cpp, bench_world_checksum, bench_world_close};
static const bench_steps macro_get = {build_shuffled, get_by_macro, bench_world_checksum, bench_world_close};

const bench_case bench_weft_embedding_cases[] = {
    {"empty-world", BENCH_SUBJECT, .steps = &empty_world},
    {"cpp-dense", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &cpp_dense},
    {"cpp-dense", "weft-c", .store = &bench_weft_store, .steps = &bench_dense},
    {"cpp-get", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &cpp_get},
    {"cpp-get", "weft-c", .store = &bench_weft_store, .steps = &macro_get},
    {0},
};
