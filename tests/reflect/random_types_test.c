#include "support/random_types.h"

#include "reflect/kinds.h"

#define SEEDS 40

static weft_component types[RANDOM_TYPE_COUNT];
static weft_entity entities[12];

// Each entity gets about half of the types.
static weft_world *open_random_world(uint64_t seed) {
    weft_world *world = fixture_open();
    random_source source = {seed, entities, COUNT_OF(entities)};
    ASSERT_OK(random_types_register(world, seed, 0, false, types));
    spawn_numbered(world, entities, COUNT_OF(entities));
    for (size_t i = 0; i < COUNT_OF(entities) * RANDOM_TYPE_COUNT; i++) {
        const weft_entity entity = entities[i / RANDOM_TYPE_COUNT];
        const weft_component type = types[i % RANDOM_TYPE_COUNT];
        if (i < RANDOM_TYPE_COUNT || random_below(&source.state, 2)) {
            ASSERT_OK(weft_add(world, entity, type));
            ASSERT_OK(random_value_fill(world, type, weft_modify(world, entity, type), &source));
        }
    }
    return world;
}

typedef struct rebuild {
    weft_component type;
    const void *from;
    void *to;
} rebuild;

static weft_walk_step copy_place(const weft_place *place, void *context) {
    const rebuild *job = context;
    weft_world *world = fixture.world;
    if (place->category == WEFT_CATEGORY_SEQUENCE && !place->fixed_count) {
        ASSERT_OK(weft_value_resize(world, job->type, job->to, place->path, place->count));
    } else if (place->category == WEFT_CATEGORY_TEXT) {
        weft_string text = {0};
        ASSERT_OK(WEFT_VALUE_READ(world, job->type, job->from, place->path, &text));
        ASSERT_OK(WEFT_VALUE_WRITE(world, job->type, job->to, place->path, &text));
        ASSERT_OK(weft_string_free(world, &text));
    } else if (place->category < WEFT_CATEGORY_TEXT) {
        const weft_field_type as = place->nested.id ? WEFT_TYPE_I64 : place->type;
        uint64_t bits;
        ASSERT_OK(weft_value_read(world, job->type, job->from, place->path, as, &bits));
        ASSERT_OK(weft_value_write(world, job->type, job->to, place->path, as, &bits));
    }
    return WEFT_WALK_INTO;
}

Test(random_types, a_value_can_be_rebuilt_through_its_paths) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        weft_world *world = open_random_world(seed);
        for (size_t i = 0; i < RANDOM_TYPE_COUNT; i++) {
            rebuild job = {types[i], weft_get(world, entities[0], types[i]), weft_value_create(world, types[i])};
            ASSERT_OK(weft_value_walk(world, job.type, job.from, "", copy_place, &job));
            cr_assert(weft_value_equals(world, job.type, job.from, job.to), "seed %d, type %zu", (int)seed, i);
            ASSERT_EQUAL(weft_value_hash(world, job.type, job.from), weft_value_hash(world, job.type, job.to));
            ASSERT_OK(weft_value_destroy(world, job.type, job.to));
        }
        fixture_close();
    }
}

static void forbid_loss(const weft_conversion_note *note, void *context) {
    (void)context;
    cr_assert(note->kind == WEFT_FIELD_RENAMED || note->kind == WEFT_FIELD_RETYPED, "%s", note->message);
}

static weft_status convert_once(weft_world *world, weft_component to_type, void *to, const weft_world *from_world,
                                weft_component from_type, const void *from) {
    weft_converter *converter =
        weft_converter_create(world, to_type, from_world, from_type, &(weft_conversion_desc){.report = forbid_loss});
    const weft_status status = converter ? weft_converter_run(converter, to, from) : weft_last_error(world);
    weft_converter_destroy(converter);
    return status;
}

Test(random_types, values_convert_to_another_build_and_back_whatever_allocation_fails) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        weft_world *world = open_random_world(seed), *other = weft_world_create(NULL);
        weft_component later[RANDOM_TYPE_COUNT];
        ASSERT_OK(random_types_register(other, seed, 1, false, later));
        for (size_t i = 0; i < RANDOM_TYPE_COUNT; i++) {
            const void *original = weft_get(world, entities[0], types[i]);
            void *there = weft_value_create(other, later[i]), *back = weft_value_create(world, types[i]);
            const size_t bytes = fixture.heap.bytes;
            ASSERT_OK(convert_once(other, later[i], there, world, types[i], original));
            ASSERT_SURVIVES_EACH_FAILURE(convert_once(world, types[i], back, other, later[i], there),
                                         fixture.heap.bytes == bytes);
            cr_assert(weft_value_equals(world, types[i], original, back), "seed %d, type %zu", (int)seed, i);
            ASSERT_OK(weft_value_destroy(other, later[i], there));
            ASSERT_OK(weft_value_destroy(world, types[i], back));
        }
        ASSERT_OK(weft_world_destroy(other));
        fixture_close();
    }
}

Test(random_types, a_world_has_its_hash_again_after_migrating_through_other_builds) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        weft_world *world = open_random_world(seed);
        const uint64_t hash = weft_world_hash(world);
        for (uint64_t edition = 1; edition <= 2; edition++) {
            ASSERT_OK(random_types_register(world, seed, edition, true, types));
            assert_sound(world);
            ASSERT_OK(weft_destroy(world, weft_clone(world, entities[0])));
            ASSERT_OK(weft_compact(world));
        }
        ASSERT_TRUE(weft_world_hash(world) != hash);
        ASSERT_OK(random_types_register(world, seed, 0, true, types));
        cr_assert_eq(weft_world_hash(world), hash, "seed %d", (int)seed);
        fixture_close();
    }
}

Test(random_types, cloning_survives_each_failed_allocation) {
    for (uint64_t seed = 0; seed < SEEDS / 4; seed++) {
        weft_world *world = open_random_world(seed);
        const uint64_t hash = weft_world_hash(world);
        weft_entity clone;
        ASSERT_SURVIVES_EACH_FAILURE(status_of_handle((clone = weft_clone(world, entities[1])).id),
                                     weft_world_hash(world) == hash);
        ASSERT_EQUAL(weft_list_components(world, clone, NULL, 0), weft_list_components(world, entities[1], NULL, 0));
        fixture_close();
    }
}
