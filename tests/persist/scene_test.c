// What survives a save and a load, in each format.
#include "scenes.h"
#include "support/json.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>

static weft_world *sample_world(size_t crowd) {
    weft_world *world = bare_world();
    ASSERT_TRUE(sample_build(world, crowd));
    return world;
}

static weft_world *world_for_sample(void) {
    weft_world *world = bare_world();
    ASSERT_TRUE(sample_register(world));
    return world;
}

FORMAT_TEST(scene, a_load_keeps_the_hash_and_saves_the_same_bytes) {
    weft_world *first = sample_world(300), *second = world_for_sample();
    const weft_buffer *saved = save(first);
    LOAD(second, saved);
    ASSERT_STORY("");
    ASSERT_TRUE(loaded.kept_ids && loaded.format == scene_format);
    ASSERT_EQUAL(loaded.entity_count, weft_entity_count(first));
    ASSERT_SAME_BYTES(save(second), saved);
    ASSERT_EQUAL(weft_world_hash(second), weft_world_hash(first));
    ASSERT_OK(weft_compact(first));
    ASSERT_SAME_BYTES(save(first), saved);
}

FORMAT_TEST(scene, a_program_without_the_types_loses_nothing) {
    weft_world *game = sample_world(10), *editor = bare_world(), *again = world_for_sample();
    const weft_buffer *saved = save(game);
    LOAD(editor, saved);
    ASSERT_TOLD("kept x1: Captain is not a component of this program, so it was kept as it is");
    ASSERT_SAME_BYTES(save(editor), saved);
    ASSERT_EQUAL(weft_world_hash(editor), weft_world_hash(game));

    // With new ids, and on to the other format, references inside the unknown values still follow.
    weft_world *busy = bare_world();
    ASSERT_OK(weft_spawn_many(busy, 700, NULL, 0, NULL));
    LOAD(busy, saved);
    const weft_format format = scene_format;
    scene_format = LAST_FORMAT - format;
    LOAD(again, save(busy));
    scene_format = format;
    weft_entity aim;
    ASSERT_OK(WEFT_PATH_READ(again, entity_at(again, "Ship/turret"), "Aim.at", &aim));
    ASSERT_EQUAL(aim.id, entity_at(again, "Ship/turret/gun").id);
}

static void check_references(weft_world *world, const weft_notice *notice) {
    const weft_entity entity = notice->entity, target = ((const Target *)notice->value)->entity;
    tell("%s>%s ", weft_get_name(world, entity), target.id ? weft_get_name(world, target) : "null");
}

static weft_entity spawn_named(weft_world *world, const char *name, weft_entity parent) {
    const weft_entity entity = WEFT_SPAWN(world, Target);
    ASSERT_OK(weft_set_name(world, entity, name));
    ASSERT_OK(weft_set_parent(world, entity, parent));
    return entity;
}

FORMAT_TEST(scene, references_are_remapped_or_null_before_any_observer_runs) {
    const weft_entity outside = spawn_named(world, "outside", WEFT_NULL_ENTITY),
                      root = spawn_named(world, "root", outside);
    const weft_entity a = spawn_named(world, "a", root), b = spawn_named(world, "b", root);
    WEFT_SET(world, root, Target, b);
    WEFT_SET(world, a, Target, outside);
    WEFT_SET(world, b, Target, root);
    const weft_buffer *saved = save_tree(world, root);
    ASSERT_STORY("dropped x1: a reference to an entity that was not selected was dropped\n");

    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, check_references, NULL, Target));
    ASSERT_LOADED(world, load_with(world, saved, (weft_load_desc){.parent = a}));
    ASSERT_STORY("root>b a>null b>root ");
    ASSERT_TRUE(!loaded.kept_ids && weft_get_parent(world, loaded.root).id == a.id);
    ASSERT_EQUAL(WEFT_GET(world, loaded.root, Target)->entity.id, weft_last_child(world, loaded.root).id);
}

FORMAT_TEST(scene, a_stale_handle_stays_dead_after_a_load) {
    const weft_entity holder = WEFT_SPAWN(world, Target), gone = WEFT_SPAWN(world, Target);
    WEFT_SET(world, holder, Target, gone);
    ASSERT_OK(weft_destroy(world, gone));
    weft_world *other = twin_world();
    LOAD(other, save(world));
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
    ASSERT_OK(WEFT_SPAWN_MANY(other, 600, NULL, Target));
    ASSERT_OK(weft_spawn_many(other, 600, NULL, 0, NULL));
    ASSERT_TRUE(!weft_alive(other, gone));
}

FORMAT_TEST(scene, ids_that_the_world_has_issued_are_kept_only_on_request) {
    const weft_entity old = WEFT_SPAWN(world, Position);
    const weft_buffer *saved = save(world);
    ASSERT_FAILS(load_with(world, saved, (weft_load_desc){.ids = WEFT_IDS_KEEP}), WEFT_ERROR_CONFLICT);
    ASSERT_OK(weft_destroy(world, old));
    LOAD(world, saved);
    ASSERT_TRUE(!loaded.kept_ids && !weft_alive(world, old));
    ASSERT_OK(load_with(world, saved, (weft_load_desc){.ids = WEFT_IDS_KEEP, .replace = true}));
    ASSERT_TRUE(weft_alive(world, old));
}

FORMAT_TEST(scene, keeping_ids_lowers_no_generation_of_a_world_that_goes_on) {
    const weft_entity old = WEFT_SPAWN(world, Position);
    const weft_buffer *saved = save(world);
    ASSERT_OK(weft_destroy(world, old));
    ASSERT_OK(load_with(world, saved, (weft_load_desc){.ids = WEFT_IDS_KEEP}));
    ASSERT_OK(weft_destroy(world, old));
    const weft_entity later = WEFT_SPAWN(world, Position);
    ASSERT_EQUAL(weft_entity_index(later), weft_entity_index(old));
    ASSERT_OK(weft_destroy(world, later));
    ASSERT_FAILS(load_with(world, saved, (weft_load_desc){.ids = WEFT_IDS_KEEP}), WEFT_ERROR_CONFLICT);
    ASSERT_MADE(WEFT_SPAWN(world, Position));
    ASSERT_TRUE(!weft_alive(world, old) && !weft_alive(world, later));
}

typedef struct Limits {
    float singles[6];
    double doubles[6];
    int64_t least;
    uint64_t most, odd;
    weft_string bytes;
    char full[4];
} Limits;
WEFT_REFLECT(Limits, singles, doubles, least, most, odd, bytes, full);

FORMAT_TEST(scene, extreme_values_are_exact_in_any_locale) {
    const Limits limits = {{NAN, INFINITY, -INFINITY, -0.0f, FLT_TRUE_MIN, 1.5f},
                           {NAN, INFINITY, -INFINITY, -0.0, DBL_TRUE_MIN, DBL_MAX},
                           INT64_MIN,
                           UINT64_MAX,
                           ((uint64_t)1 << 53) + 1,
                           WEFT_STRING("\xff\xc3\0\xed\xa0\x80\x7f"),
                           "ful"};
    weft_world *other = bare_world();
    ASSERT_TRUE(WEFT_REGISTER(world, Limits) == WEFT_OK && WEFT_REGISTER(other, Limits) == WEFT_OK);
    const weft_entity entity = WEFT_SPAWN(world, WEFT_FROM(Limits, &limits));
    const weft_buffer *saved = save(world);
    ASSERT_TRUE(scene_format != WEFT_FORMAT_JSON || json_is_valid(saved->data));

    const bool has_comma = setlocale(LC_ALL, "de_DE") && *localeconv()->decimal_point == ',';
    if (!has_comma) {
        cr_log_warn("there is no locale with a decimal comma, so this ran in the C locale");
    }
    ASSERT_SAME_BYTES(save(world), saved);
    LOAD(other, saved);
    setlocale(LC_ALL, "C");
    ASSERT_TRUE(weft_value_equals(world, WEFT_COMPONENT(Limits), &limits, WEFT_GET(other, entity, Limits)));
}

FORMAT_TEST(scene, any_name_survives_and_is_found) {
    char long_name[5000] = "";
    memset(long_name, 'n', sizeof long_name - 1);
    const char *const names[] = {"\"quoted\"", "back\\slash", "two\nlines", "a/b", "café",
                                 "宇宙船",     "🚀",           "#256",       " ",   long_name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        spawn_named(world, names[i], WEFT_NULL_ENTITY);
    }
    weft_world *other = twin_world();
    LOAD(other, save(world));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ASSERT_EQUAL(weft_find(other, names[i]).id, weft_find(world, names[i]).id);
    }
}

FORMAT_TEST(scene, order_switches_and_tags_survive) {
    const weft_entity root = spawn_named(world, "root", WEFT_NULL_ENTITY), last = spawn_named(world, "last", root);
    const weft_entity first = spawn_named(world, "first", root), leaf = spawn_named(world, "leaf", first);
    ASSERT_OK(weft_insert_child(world, first, root, last));
    ASSERT_OK(weft_enable(world, leaf, false));
    ASSERT_OK(weft_enable(world, root, false));
    const weft_entity tagged = WEFT_SPAWN(world, weft_disabled, Frozen);
    weft_world *other = twin_world();
    LOAD(other, save(world));
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
    ASSERT_EQUAL(weft_first_child(other, root).id, first.id);
    ASSERT_OK(weft_enable(other, root, true));
    ASSERT_TRUE(!WEFT_HAS(other, first, weft_disabled) && WEFT_HAS(other, leaf, weft_disabled) &&
                WEFT_HAS(other, tagged, Frozen));

    // A part does not keep what its ancestors did to it, and takes on what its new ones do.
    LOAD(other, save_tree(world, first));
    ASSERT_TRUE(!WEFT_HAS(other, loaded.root, weft_disabled));
    ASSERT_LOADED(other, load_with(other, save_tree(world, last), (weft_load_desc){.parent = leaf}));
    ASSERT_TRUE(WEFT_HAS(other, loaded.root, weft_disabled) && weft_is_enabled(other, loaded.root));
}

FORMAT_TEST(scene, a_query_selects_its_matches_with_their_subtrees) {
    const weft_entity enemy = WEFT_SPAWN(world, Enemy);
    spawn_named(world, "gun", enemy);
    ASSERT_MADE(WEFT_SPAWN(world, Position));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    weft_world *other = twin_world();
    LOAD(other, save_with(world, (weft_save_desc){.only.query = WEFT_QUERY(world, WEFT_WITH(Enemy))}));
    ASSERT_TRUE(weft_entity_count(other) == 2 && weft_child_count(other, enemy) == 1 &&
                !WEFT_SINGLETON_HAS(other, Health));
}

static weft_system add_idle(weft_world *world, const char *name) {
    return weft_system_add(world, &(weft_system_desc){.name = name, .batch = tell_context, .context = "x"});
}

FORMAT_TEST(scene, singletons_systems_and_the_time_survive) {
    weft_world *editor = bare_world(), *game = twin_world();
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 1, 2));
    ASSERT_OK(weft_system_enable(world, add_idle(world, "off"), false));
    ASSERT_OK(weft_system_remove(world, add_idle(world, "gone")));
    add_idle(world, "on");
    ASSERT_OK(weft_progress(world, 0.3f));
    const weft_buffer *saved = save(world);
    LOAD(editor, saved);
    ASSERT_TOLD("kept x1: gone is not a system of this world");
    ASSERT_SAME_BYTES(save(editor), saved);

    const weft_system systems[] = {add_idle(game, "gone"), add_idle(game, "on"), add_idle(game, "off")};
    ASSERT_OK(weft_system_remove(game, systems[1]));
    LOAD(game, saved);
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        weft_system_info info;
        ASSERT_OK(weft_system_get_info(game, systems[i], &info));
        ASSERT_TRUE(info.removed == (i == 0) && info.enabled == (i != 2));
    }
    ASSERT_EQUAL(WEFT_SINGLETON_GET(game, Health)->max, 2);
    ASSERT_EQUAL(weft_world_hash(game), weft_world_hash(world));
}

FORMAT_TEST(scene, a_component_with_no_fields_is_reported) {
    const weft_component blob = register_numbered(world, 1, 12);
    const weft_component handle =
        weft_component_register(world, &(weft_component_desc){.name = "Handle", .size = 4, .transient = true});
    const weft_entity entity = weft_spawn(world, (weft_value[]){{.component = blob}, {.component = handle}}, 2);
    weft_world *other = bare_world();
    register_numbered(other, 1, 12);
    LOAD(other, save(world));
    ASSERT_TOLD("has no fields described, so its contents were not saved");
    ASSERT_TRUE(weft_has(other, entity, blob) && weft_list_components(other, entity, NULL, 0) == 1);
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.buffer = new_buffer(), .format = scene_format, .strict = true}),
                 WEFT_ERROR_DATA_LOSS);
    ASSERT_OK(weft_save(world, &(weft_save_desc){.to.buffer = new_buffer(), .format = scene_format}));
    ASSERT_EQUAL(fixture.warnings, 1);
}

FORMAT_TEST(scene, one_value_is_saved_and_loaded) {
    Health health = {3, 4};
    weft_buffer *saved = new_buffer();
    ASSERT_OK(weft_save_value(world, WEFT_COMPONENT(Health), &health,
                              &(weft_save_desc){.to.buffer = saved, .format = scene_format}));
    ASSERT_TRUE(scene_format != WEFT_FORMAT_JSON ||
                strcmp(saved->data, quoted("{\n  'current': 3,\n  'max': 4\n}\n")) == 0);
    health = (Health){0};
    ASSERT_OK(weft_load_value(world, WEFT_COMPONENT(Health), &health,
                              &(weft_load_desc){.from = {.bytes = saved->data, .size = saved->size}}));
    ASSERT_TRUE(health.current == 3 && health.max == 4);
}

enum { CHAIN = 100000 };

static void *save_and_load_a_chain(void *unused) {
    weft_world *first = weft_world_create(NULL), *second = weft_world_create(NULL);
    weft_entity top = weft_create(first);
    // From the bottom up, so that each entity comes after its child in the order of ids.
    for (int i = 1; i < CHAIN; i++) {
        const weft_entity child = top;
        weft_set_parent(first, child, top = weft_create(first));
    }
    weft_enable(first, top, false);
    weft_buffer saved = {0};
    const bool same =
        weft_save(first, &(weft_save_desc){.to.buffer = &saved, .format = scene_format}) == WEFT_OK &&
        weft_load(second, &(weft_load_desc){.from = {.bytes = saved.data, .size = saved.size}, .limits.max_depth = 8},
                  NULL) == WEFT_OK &&
        weft_world_hash(first) == weft_world_hash(second) && weft_copy_entities(second, first, NULL, NULL) == WEFT_OK &&
        weft_entity_count(second) == (size_t)2 * CHAIN;
    weft_buffer_free(&saved);
    weft_world_destroy(first);
    weft_world_destroy(second);
    return same ? &fixture : unused;
}

FORMAT_TEST(scene, a_deep_chain_needs_no_deep_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *outcome = NULL;
    pthread_attr_init(&attributes);
    ASSERT_EQUAL(pthread_attr_setstacksize(&attributes, 256 * 1024), 0);
    ASSERT_EQUAL(pthread_create(&thread, &attributes, save_and_load_a_chain, NULL), 0);
    pthread_join(thread, &outcome);
    pthread_attr_destroy(&attributes);
    ASSERT_TRUE(outcome);
}
