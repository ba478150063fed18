// Weft's cases for `binary-load`, `json-save` and `json-load`.
#include "weft/common.h"
#include "workloads/scenes.h"

#include <stdlib.h>

typedef struct saving_state {
    weft_world *full, *empty;
    weft_buffer saved;
} saving_state;

static weft_world *create_described_world(void) {
    static const weft_field_desc words = {.name = "words", .type = WEFT_TYPE_U32, .count = 4};
    weft_world *world = create_strict_world();
    WEFT_REGISTER(world, Position, Velocity);
    for (int component = BENCH_FIRST_EXTRA; component < BENCH_WIDE_COUNT; component++) {
        weft_component_register(world, &(weft_component_desc){.name = bench_wide_names[component],
                                                              .size = sizeof(bench_extra),
                                                              .alignment = _Alignof(bench_extra),
                                                              .fields = &words,
                                                              .field_count = 1});
    }
    return world;
}

static void build_worlds(bench_trial *trial) {
    saving_state *state = trial->state = bench_allocate(1, sizeof *state);
    *state = (saving_state){.full = create_described_world(), .empty = create_described_world()};
    weft_value values[BENCH_WIDE_COUNT] = {0};
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        values[component].component = weft_component_find(state->full, bench_wide_names[component]);
    }
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
            values[component].data = bench_initial_value(trial->inputs, i, component);
        }
        weft_spawn(state->full, values, BENCH_WIDE_COUNT);
    }
}

static void save_json(bench_trial *trial) {
    saving_state *state = trial->state;
    weft_save(state->full, &(weft_save_desc){.to.buffer = &state->saved});
}

static void build_and_save_json(bench_trial *trial) {
    build_worlds(trial);
    save_json(trial);
}

static void build_and_save_binary(bench_trial *trial) {
    build_worlds(trial);
    saving_state *state = trial->state;
    weft_save(state->full, &(weft_save_desc){.to.buffer = &state->saved, .format = WEFT_FORMAT_BINARY});
}

static void load(bench_trial *trial) {
    const saving_state *state = trial->state;
    weft_load(state->empty, &(weft_load_desc){.from = {.bytes = state->saved.data, .size = state->saved.size}}, NULL);
}

static uint64_t loaded_checksum(bench_trial *trial) {
    const weft_world *world = ((saving_state *)trial->state)->empty;
    weft_entity *entities = trial->handles;
    const size_t count = weft_list_entities(world, entities, trial->inputs->entities);
    uint64_t checksum = count;
    for (int component = 0; component < BENCH_WIDE_COUNT; component++) {
        const weft_component id = weft_component_find(world, bench_wide_names[component]);
        for (size_t i = 0; i < count; i++) {
            checksum += bench_scene_hash(component, weft_get(world, entities[i], id));
        }
    }
    return checksum;
}

static uint64_t saved_checksum(bench_trial *trial) {
    load(trial);
    return loaded_checksum(trial);
}

static void free_worlds(bench_trial *trial) {
    saving_state *state = trial->state;
    weft_buffer_free(&state->saved);
    weft_world_destroy(state->full);
    weft_world_destroy(state->empty);
    free(state);
}

static const bench_steps binary_load = {build_and_save_binary, load, loaded_checksum, free_worlds};
static const bench_steps json_save = {build_worlds, save_json, saved_checksum, free_worlds};
static const bench_steps json_load = {build_and_save_json, load, loaded_checksum, free_worlds};

const bench_case bench_weft_saving_cases[] = {
    {"binary-load", BENCH_SUBJECT, .steps = &binary_load},
    {"json-save", BENCH_SUBJECT, .steps = &json_save},
    {"json-load", BENCH_SUBJECT, .steps = &json_load},
    {0},
};
