// flecs' cases for the rows about types known only at run time: `field-access`, `memory-kinds`, `empty-world`.
#include "peers/flecs_components.h"
#include "workloads/fields.h"
#include "workloads/kinds.h"

typedef struct field_state {
    bench_fields fields;
    ecs_world_t *ecs;
    ecs_meta_cursor_t cursor;
} field_state;

static void resolve_field(bench_trial *trial) {
    field_state *state = trial->state = bench_allocate(1, sizeof *state);
    state->fields = bench_fields_make(trial->inputs);
    state->ecs = ecs_init();
    ecs_struct_desc_t position = {.members = {
                                      {.name = "x", .type = ecs_id(ecs_f32_t)},
                                      {.name = "y", .type = ecs_id(ecs_f32_t)},
                                      {.name = "z", .type = ecs_id(ecs_f32_t)},
                                  }};
    state->cursor = ecs_meta_cursor(state->ecs, ecs_struct_init(state->ecs, &position), state->fields.values);
    if (ecs_meta_push(&state->cursor) != 0 || ecs_meta_member(&state->cursor, "y") != 0) {
        bench_fail("flecs cannot resolve the field y");
    }
}

// flecs has no call that aims a cursor at another value. Setting its pointer spares it a new cursor and a look-up by
// name for each one.
static void access_fields(bench_trial *trial) {
    field_state *state = trial->state;
    ecs_meta_cursor_t *cursor = &state->cursor;
    bench_fields fields = state->fields;
    for (size_t i = 0; i < fields.count; i++) {
        cursor->scope[cursor->depth].ptr = &fields.values[i];
        ecs_meta_set_float(cursor, ecs_meta_get_float(cursor) + 1);
    }
}

static void free_fields(bench_trial *trial) {
    field_state *state = trial->state;
    ecs_fini(state->ecs);
    bench_fields_free(&state->fields);
    free(state);
}

typedef struct kinds_state {
    ecs_world_t *ecs;
    ecs_entity_t ids[BENCH_TYPE_COUNT];
} kinds_state;

static void prepare_kinds(bench_trial *trial) {
    trial->state = bench_allocate(1, sizeof(kinds_state));
}

static void build_kinds(bench_trial *trial) {
    kinds_state *state = trial->state;
    flecs_storage storage = (flecs_storage)trial->setting;
    ecs_world_t *ecs = state->ecs = ecs_mini();
    for (size_t type = 0; type < BENCH_TYPE_COUNT; type++) {
        state->ids[type] = register_component(ecs, sizeof(bench_extra), storage);
    }
    ecs_entity_t *entities = trial->handles;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        ecs_id_t ids[BENCH_TYPES_PER_KIND];
        for (size_t k = 0; k < BENCH_TYPES_PER_KIND; k++) {
            ids[k] = state->ids[bench_kind_of(trial->inputs, i)->types[k]];
        }
        // Going straight to the kind's table leaves no empty tables on the way to it.
        entities[i] = storage == STORAGE_TABLE ? ecs_new_w_table(ecs, ecs_table_find(ecs, ids, BENCH_TYPES_PER_KIND))
                                               : ecs_new(ecs);
        for (size_t k = 0; k < BENCH_TYPES_PER_KIND; k++) {
            ecs_set_id(ecs, entities[i], ids[k], sizeof(bench_extra), &trial->inputs->extra);
        }
    }
    ecs_shrink(ecs);
}

static const void *find_type(const bench_trial *trial, size_t index, int type) {
    const kinds_state *state = trial->state;
    return ecs_get_id(state->ecs, ((const ecs_entity_t *)trial->handles)[index], state->ids[type]);
}

static uint64_t kinds_checksum(bench_trial *trial) {
    return bench_kinds_checksum(trial, find_type);
}

static void free_kinds(bench_trial *trial) {
    ecs_fini(((kinds_state *)trial->state)->ecs);
    free(trial->state);
}

static void cycle_worlds(bench_trial *trial) {
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        ecs_world_t *ecs = ecs_mini();
        for (int type = 0; type < 2; type++) {
            trial->sum +=
                (uint64_t)ecs_get_type_info(ecs, register_component(ecs, sizeof(bench_vec3), STORAGE_TABLE))->size;
        }
        ecs_fini(ecs);
    }
}

static const bench_steps empty_world = {.run = cycle_worlds};
static const bench_steps field_access = {resolve_field, access_fields, bench_fields_checksum, free_fields};
static const bench_steps memory_kinds = {prepare_kinds, build_kinds, kinds_checksum, free_kinds};

const bench_case bench_flecs_type_cases[] = {
    {"field-access", "flecs", .steps = &field_access},
    {"memory-kinds", "flecs", .steps = &memory_kinds, .setting = STORAGE_TABLE},
    {"memory-kinds", "flecs", "dont-fragment", .steps = &memory_kinds, .setting = STORAGE_DONT_FRAGMENT},
    {"empty-world", "flecs", .steps = &empty_world},
    {0},
};
