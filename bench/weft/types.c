// Weft's cases for the rows about types known only at run time: `field-access` and `memory-kinds`.
#include "weft/common.h"
#include "workloads/fields.h"
#include "workloads/kinds.h"

typedef struct field_state {
    bench_fields fields;
    weft_world *world;
    weft_field y;
} field_state;

static void resolve_field(bench_trial *trial) {
    field_state *state = trial->state = bench_allocate(1, sizeof *state);
    state->fields = bench_fields_make(trial->inputs);
    state->world = create_strict_world();
    WEFT_REGISTER(state->world, Position);
    weft_field_find(state->world, WEFT_COMPONENT(Position), "y", &state->y);
}

static void access_fields(bench_trial *trial) {
    const field_state state = *(field_state *)trial->state;
    for (size_t i = 0; i < state.fields.count; i++) {
        float y;
        WEFT_FIELD_READ(state.world, &state.y, &state.fields.values[i], &y);
        y += 1;
        WEFT_FIELD_WRITE(state.world, &state.y, &state.fields.values[i], &y);
    }
}

static void free_fields(bench_trial *trial) {
    field_state *state = trial->state;
    weft_world_destroy(state->world);
    bench_fields_free(&state->fields);
    free(state);
}

typedef struct kinds_state {
    weft_world *world;
    weft_component ids[BENCH_TYPE_COUNT];
} kinds_state;

static void prepare_kinds(bench_trial *trial) {
    trial->state = bench_allocate(1, sizeof(kinds_state));
}

static void build_kinds(bench_trial *trial) {
    kinds_state *state = trial->state;
    state->world = create_strict_world();
    for (int type = 0; type < BENCH_TYPE_COUNT; type++) {
        state->ids[type] = register_numbered(state->world, type, sizeof(bench_extra));
    }
    weft_entity *entities = trial->handles;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        const bench_kind *kind = bench_kind_of(trial->inputs, i);
        weft_value values[BENCH_TYPES_PER_KIND];
        for (size_t k = 0; k < BENCH_TYPES_PER_KIND; k++) {
            values[k] = (weft_value){.component = state->ids[kind->types[k]], .data = &trial->inputs->extra};
        }
        entities[i] = weft_spawn(state->world, values, BENCH_TYPES_PER_KIND);
    }
    weft_trim(state->world);
}

static const void *find_type(const bench_trial *trial, size_t index, int type) {
    const kinds_state *state = trial->state;
    return weft_get(state->world, ((const weft_entity *)trial->handles)[index], state->ids[type]);
}

static uint64_t kinds_checksum(bench_trial *trial) {
    return bench_kinds_checksum(trial, find_type);
}

static void free_kinds(bench_trial *trial) {
    weft_world_destroy(((kinds_state *)trial->state)->world);
    free(trial->state);
}

static const bench_steps field_access = {resolve_field, access_fields, bench_fields_checksum, free_fields};
static const bench_steps memory_kinds = {prepare_kinds, build_kinds, kinds_checksum, free_kinds};

const bench_case bench_weft_type_cases[] = {
    {"field-access", BENCH_SUBJECT, .steps = &field_access},
    {"memory-kinds", BENCH_SUBJECT, .steps = &memory_kinds},
    {0},
};
