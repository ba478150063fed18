// Random worlds of random types, through each format and across both.
#include "scenes.h"

#include "support/random_types.h"
#include "support/seeds.h"

#define MOST_ENTITIES 400

WEFT_VECTOR(Knows, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

typedef struct random_world {
    weft_world *world;
    uint64_t state;
    weft_component types[RANDOM_TYPE_COUNT];
    weft_entity entities[MOST_ENTITIES]; // Some have died.
    size_t count;
} random_world;

static weft_world *world_of_types(uint64_t seed, uint64_t edition, weft_component *types) {
    weft_component ignored[RANDOM_TYPE_COUNT];
    weft_world *world = bare_world();
    ASSERT_OK(random_types_register(world, seed, edition, false, types ? types : ignored));
    ASSERT_OK(WEFT_REGISTER(world, Knows));
    return world;
}

static weft_entity any_entity(random_world *made) {
    return made->entities[random_below(&made->state, made->count)];
}

static void remember(random_world *made, weft_entity root) {
    WEFT_EACH_IN_TREE (made->world, root, node) {
        if (made->count < MOST_ENTITIES) {
            made->entities[made->count++] = node;
        }
    }
}

// With a null entity it sets a singleton.
static void set_random(random_world *made, weft_entity entity, weft_component type) {
    void *value = weft_value_create(made->world, type);
    random_source source = {random_next(&made->state), made->entities, made->count};
    ASSERT_OK(value ? random_value_fill(made->world, type, value, &source) : WEFT_OK);
    entity.id ? weft_set(made->world, entity, type, value) : weft_singleton_set(made->world, type, value);
    weft_value_destroy(made->world, type, value);
}

static void add_crowd(random_world *made, weft_component type) {
    const weft_component other = made->types[random_below(&made->state, RANDOM_TYPE_COUNT)];
    for (int i = 0; i < 12; i++) {
        const weft_entity entity = weft_create(made->world);
        remember(made, entity);
        set_random(made, entity, type);
        set_random(made, entity, other);
    }
}

// The world refuses many of these, which is as good a way as any to choose what is allowed.
static void change_at_random(random_world *made) {
    static const char *const names[] = {"a", "b", "c/d", "\xc3\xa9", NULL};
    weft_world *world = made->world;
    const weft_entity entity = any_entity(made), other = any_entity(made);
    // A few types are common, so that instances override what their prefabs have.
    const size_t choice = random_below(&made->state, RANDOM_TYPE_COUNT);
    const weft_component type =
        made->types[choice % 2 ? RANDOM_TYPE_COUNT - 1 - choice % 3 : random_below(&made->state, RANDOM_TYPE_COUNT)];
    const size_t roll = random_below(&made->state, 100);
    if (roll < 10) {
        remember(made, weft_create(world));
    } else if (roll < 14) {
        remember(made, weft_prefab_create(world, names[choice % 4], NULL, 0));
    } else if (roll < 17) {
        remember(made, weft_prefab_create_variant(world, entity, names[choice % 4], NULL, 0));
    } else if (roll < 32) {
        remember(made, weft_instantiate(world, entity, NULL, 0));
    } else if (roll < 46) {
        weft_insert_child(world, entity, choice % 8 ? other : WEFT_NULL_ENTITY,
                          choice % 2 ? weft_first_child(world, other) : WEFT_NULL_ENTITY);
    } else if (roll < 70) {
        set_random(made, roll == 69 ? WEFT_NULL_ENTITY : entity, type);
    } else if (roll < 75) {
        weft_remove(world, entity, type);
    } else if (roll < 83) {
        weft_prefab_share(world, entity, type, choice % 4);
    } else if (roll < 87) {
        weft_set_name(world, entity, names[choice % 5]);
    } else if (roll < 91) {
        WEFT_LINK(world, entity, Knows, other);
    } else if (roll < 95) {
        weft_enable(world, entity, choice % 3 == 0);
    } else if (roll < 98) {
        weft_destroy(world, entity);
    } else if (choice % 4) {
        add_crowd(made, type);
    } else {
        weft_compact(world);
    }
}

static weft_world *build_random(uint64_t seed) {
    static random_world made;
    made = (random_world){.state = seed};
    made.world = world_of_types(seed, 0, made.types);
    remember(&made, weft_prefab_create(made.world, "first", NULL, 0));
    for (int step = 0; step < 250; step++) {
        change_at_random(&made);
    }
    ASSERT_OK(weft_progress(made.world, 0.1f));
    return made.world;
}

static void fail_on_difference(const weft_difference *difference, void *seed) {
    cr_assert_fail("seed %d, format %d: %s", (int)*(uint64_t *)seed, (int)scene_format, difference->message);
}

static void assert_same(weft_world *a, weft_world *b, uint64_t seed) {
    ASSERT_OK(weft_world_diff(a, b, &(weft_diff_desc){.report = fail_on_difference, .context = &seed}, NULL));
    ASSERT_EQUAL(weft_world_hash(a), weft_world_hash(b));
}

static weft_world *pass(weft_world *from, weft_format format, weft_world *to) {
    scene_format = format;
    LOAD(to, save(from));
    return to;
}

static void try_seed(uint64_t seed) {
    const weft_format first = seed % 2 ? WEFT_FORMAT_JSON : WEFT_FORMAT_BINARY;
    const weft_format second = seed % 2 ? WEFT_FORMAT_BINARY : WEFT_FORMAT_JSON;
    weft_world *original = build_random(seed);
    weft_world *once = pass(original, first, world_of_types(seed, 0, NULL));
    assert_same(original, once, seed);
    ASSERT_SAME_BYTES(save(once), save(original));
    assert_same(original, pass(once, second, world_of_types(seed, 0, NULL)), seed);

    // By way of a program that has none of the types, and of one in which they have all changed.
    assert_same(original, pass(pass(original, first, bare_world()), second, world_of_types(seed, 0, NULL)), seed);
    for (weft_format format = WEFT_FORMAT_JSON; format <= WEFT_FORMAT_BINARY; format++) {
        weft_world *later = pass(original, format, world_of_types(seed, 1 + seed % 3, NULL));
        assert_same(original, pass(later, first, world_of_types(seed, 0, NULL)), seed);
    }

    const size_t count = world_stats(once).entities;
    ASSERT_EQUAL(world_stats(pass(original, first, once)).entities, 2 * count);
}

Test(random, worlds_of_random_types_survive_both_formats) {
    for (uint64_t seed = 1; seed <= seed_count(24); seed++) {
        fixture_open();
        try_seed(seed);
        scenes_close();
    }
}
