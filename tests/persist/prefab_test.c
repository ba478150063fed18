// Prefabs in saves: overrides, prefabs that were not selected, and prefabs in files of their own.
#include "scenes.h"

#include <stdlib.h>

static weft_entity add_node(weft_world *world, weft_entity parent, const char *name, float x) {
    const weft_entity node = WEFT_SPAWN(world, (Position, x, 0));
    ASSERT_OK(weft_set_name(world, node, name));
    ASSERT_OK(weft_set_parent(world, node, parent));
    return node;
}

// Ship > turret > left, right. The turret aims with the left gun.
static weft_entity make_ship(weft_world *world) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship", (Health, 50, 60), (Velocity, 1, 2), Big);
    ASSERT_OK(WEFT_SHARE(world, ship, Velocity));
    const weft_entity turret = add_node(world, ship, "turret", 1), left = add_node(world, turret, "left", 2);
    add_node(world, turret, "right", 3);
    ASSERT_OK(WEFT_SET(world, turret, Target, left));
    return ship;
}

static weft_entity make_instance(weft_world *world, weft_entity prefab, const char *name) {
    const weft_entity instance = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(weft_set_name(world, instance, name));
    return instance;
}

static const weft_buffer *ship_file, *fleet_file;

static bool open_file(const char *file, weft_source *source, void *context) {
    const weft_buffer *saved = strcmp(file, "ship") == 0 ? ship_file : strcmp(file, "fleet") == 0 ? fleet_file : NULL;
    (void)context;
    tell("open %s\n", file);
    *source = (weft_source){.bytes = saved ? saved->data : NULL, .size = saved ? saved->size : 0};
    return saved;
}

#define LOAD_LINKED(world, saved) ASSERT_LOADED(world, load_with(world, saved, (weft_load_desc){.open = open_file}))

JSON_TEST(prefab, an_instance_is_saved_as_its_overrides) {
    const weft_entity one = WEFT_INSTANTIATE(world, make_ship(world), Enemy);
    WEFT_MODIFY(world, one, Health)->current = 7;
    WEFT_MODIFY(world, one, Big)->numbers[200] = 9;
    ASSERT_OK(WEFT_REMOVE(world, one, Velocity));
    ASSERT_OK(weft_destroy(world, weft_find_path(world, one, "turret/right")));
    ASSERT_HOLDS(save(world)->data, quoted("      'instance_of': '#256',\n"
                                           "      'components': {\n        'Enemy': {}\n      },\n"
                                           "      'overrides': {\n        'Big': {'numbers': {'200': 9}},\n"
                                           "        'Health': {'current': 7}\n      },\n"
                                           "      'without': ['Velocity'],\n"
                                           "      'without_nodes': ['#259']\n"));
}

FORMAT_TEST(prefab, a_loaded_instance_still_follows_its_prefab) {
    const weft_entity ship = make_ship(world), one = make_instance(world, ship, "one");
    WEFT_MODIFY(world, one, Health)->current = 7;
    weft_world *other = twin_world();
    ASSERT_MADE(weft_create(other));
    LOAD(other, save_tree(world, one));
    ASSERT_OK(WEFT_SET(other, weft_find_prefab(other, "Ship"), Health, 1, 2));
    ASSERT_SHOWS(other, loaded.root, "Health", "{'current': 7, 'max': 2}");
    ASSERT_TRUE(weft_is_shared(other, loaded.root, WEFT_COMPONENT(Velocity)));
    ASSERT_EQUAL(WEFT_GET(other, entity_at(other, "one/turret"), Target)->entity.id,
                 entity_at(other, "one/turret/left").id);
}

FORMAT_TEST(prefab, one_that_a_value_refers_to_comes_along) {
    const weft_entity spawner = WEFT_SPAWN(world, (Target, make_ship(world)));
    weft_world *other = twin_world();
    LOAD(other, save_tree(world, spawner));
    ASSERT_EQUAL(WEFT_GET(other, loaded.root, Target)->entity.id, weft_find_prefab(other, "Ship").id);
    ASSERT_STORY("");
}

FORMAT_TEST(prefab, a_paste_uses_the_prefab_that_is_there) {
    const weft_entity ship = make_ship(world), one = make_instance(world, ship, "one");
    const weft_buffer *clipboard =
        save_with(world, (weft_save_desc){.only = {.roots = &one, .root_count = 1}, .prefabs_by_name = true});
    LOAD(world, clipboard);
    ASSERT_TRUE(loaded.entity_count == 4 && weft_get_prefab(world, loaded.root).id == ship.id);
    weft_world *other = twin_world();
    ASSERT_STATUS(load_with(other, clipboard, (weft_load_desc){0}), WEFT_ERROR_NOT_FOUND);
    ASSERT_HOLDS(weft_last_error_message(other), "there is no prefab \"Ship\" in the world");
}

FORMAT_TEST(prefab, one_in_another_file_is_opened_once) {
    const weft_entity ship = make_ship(world), fleet = WEFT_PREFAB(world, "Fleet");
    ASSERT_OK(weft_set_parent(world, make_instance(world, ship, "flagship"), fleet));
    make_instance(world, fleet, "home");
    make_instance(world, ship, "scout");
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    ASSERT_OK(weft_prefab_set_file(world, fleet, "fleet"));
    ship_file = save_tree(world, ship);
    fleet_file = save_tree(world, fleet);
    const weft_buffer *level = save(world);

    weft_world *other = twin_world();
    ASSERT_STATUS(load_with(other, level, (weft_load_desc){0}), WEFT_ERROR_NOT_FOUND);
    ASSERT_HOLDS(weft_last_error_message(other), "the prefabs of \"ship\" are needed");
    ASSERT_STATUS(load_with(other, level, (weft_load_desc){.open = open_file, .limits.max_files = 1}),
                  WEFT_ERROR_LIMIT);
    ASSERT_STORY("open ship\n");
    LOAD_LINKED(other, level);
    ASSERT_STORY("open ship\nopen fleet\n");
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
    ASSERT_SAME_BYTES(save(other), level);
    cr_assert_str_eq(weft_prefab_get_file(other, entity_at(other, "Ship/turret")), "ship");

    LOAD_LINKED(other, level);
    ASSERT_STORY("");
    ASSERT_EQUAL(weft_list_instances(other, ship, NULL, 0), 3);
}

FORMAT_TEST(prefab, a_scene_follows_later_edits_of_the_file) {
    const weft_entity ship = make_ship(world), one = make_instance(world, ship, "one");
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    WEFT_MODIFY(world, one, Health)->current = 7;
    WEFT_MODIFY(world, one, Big)->numbers[1] = 9;
    WEFT_MODIFY(world, entity_at(world, "one/turret/left"), Position)->y = 5;
    ASSERT_OK(weft_destroy(world, weft_find_path(world, make_instance(world, ship, "two"), "turret")));
    ship_file = save_tree(world, ship);
    const weft_buffer *level = save(world);

    // Another session edits the prefab, under other ids.
    weft_world *editor = twin_world();
    ASSERT_OK(weft_spawn_many(editor, 300, NULL, 0, NULL));
    ASSERT_LOADED(editor, load_with(editor, ship_file, (weft_load_desc){.as_file = "ship"}));
    const weft_entity edited = loaded.root, turret = entity_at(editor, "Ship/turret"),
                      left = entity_at(editor, "Ship/turret/left");
    ASSERT_OK(weft_destroy(editor, entity_at(editor, "Ship/turret/right")));
    ASSERT_OK(weft_insert_child(editor, add_node(editor, edited, "engine", 4), edited, turret));
    add_node(editor, turret, "sight", 6);
    ASSERT_OK(weft_set_name(editor, left, "cannon"));
    ASSERT_OK(weft_set_parent(editor, left, edited));
    ASSERT_OK(WEFT_SET(editor, left, Position, 20, 0));
    ASSERT_OK(WEFT_SET(editor, edited, Health, 1, 2));
    ASSERT_OK(WEFT_SET(editor, edited, Rare, 3));
    ASSERT_OK(WEFT_REMOVE(editor, edited, Velocity));
    ASSERT_OK(WEFT_REMOVE(editor, edited, Big));
    ship_file = save_tree(editor, edited);

    weft_world *game = twin_world();
    LOAD_LINKED(game, level);
    ASSERT_TOLD("dropped x1: the node \"right\" has left its prefab, so its instance was dropped");
    ASSERT_TOLD("converted x1: the prefab no longer has Big");
    ASSERT_SHOWS(game, one, "Health", "{'current': 7, 'max': 2}");
    ASSERT_SHOWS(game, one, "Rare.number", "3");
    ASSERT_TRUE(!WEFT_HAS(game, one, Velocity) && WEFT_GET(game, one, Big)->numbers[1] == 9);
    ASSERT_SHOWS(game, entity_at(game, "one/cannon"), "Position", "{'x': 20, 'y': 5}");
    ASSERT_EQUAL(WEFT_GET(game, entity_at(game, "one/turret"), Target)->entity.id, entity_at(game, "one/cannon").id);
    fixture.story[0] = '\0';
    for (int i = 0; i < 2; i++) {
        WEFT_EACH_IN_TREE (game, entity_at(game, i ? "two" : "one"), node) {
            tell("%s ", weft_get_name(game, node));
        }
    }
    ASSERT_STORY("one engine turret sight cannon two engine cannon ");
}

FORMAT_TEST(prefab, a_file_that_code_makes_anew_is_matched_by_name) {
    const weft_entity ship = make_ship(world);
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    WEFT_MODIFY(world, weft_find_path(world, make_instance(world, ship, "one"), "turret/right"), Position)->y = 5;
    weft_world *tool = twin_world(), *game = twin_world();
    add_node(tool, WEFT_NULL_ENTITY, "shifts the ids", 0);
    ship_file = save_tree(tool, make_ship(tool));
    LOAD_LINKED(game, save(world));
    ASSERT_SHOWS(game, entity_at(game, "one/turret/right"), "Position", "{'x': 3, 'y': 5}");
    ASSERT_EQUAL(weft_world_hash(game), weft_world_hash(world));
}

JSON_TEST(prefab, its_file_survives_undo) {
    ASSERT_OK(weft_transaction_begin(world, "make"));
    const weft_entity ship = make_ship(world);
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_undo(world));
    ASSERT_OK(weft_redo(world));
    ASSERT_TRUE(weft_prefab_get_file(world, ship));

    ASSERT_OK(weft_transaction_begin(world, "destroy"));
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_prefab_set_file(world, WEFT_PREFAB(world, "Other"), "other"));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_prefab_get_file(world, ship));
}

typedef struct Escorting {
    weft_entity leader;
    int place;
} Escorting;
WEFT_REFLECT(Escorting, leader, place, WEFT_RELATION(WEFT_DROP_LINK));

// Most of these calls are refused now and then, which is as good a way as any to choose among the others.
static void do_something(weft_world *world, uint64_t *seed) {
    static weft_entity all[4096];
    const size_t listed = weft_list_entities(world, all, COUNT_OF(all)),
                 count = listed < COUNT_OF(all) ? listed : COUNT_OF(all);
    const weft_entity a = count ? all[random_below(seed, count)] : weft_create(world),
                      b = count ? all[random_below(seed, count)] : a;
    const weft_component components[] = {WEFT_COMPONENT(Health), WEFT_COMPONENT(Target), WEFT_COMPONENT(Enemy),
                                         WEFT_COMPONENT(Escorting), WEFT_COMPONENT(Owned)};
    const weft_component component = components[random_below(seed, COUNT_OF(components))];
    const int number = (int)random_below(seed, 3);
    const weft_entity near = number && weft_first_child(world, a).id ? weft_first_child(world, a) : b;
    switch (random_below(seed, count > 150 ? 14 : 21)) {
    case 0:
        WEFT_SET(world, a, Health, number, (int)random_below(seed, 2));
        break;
    case 1:
        WEFT_SET(world, a, Target, near);
        break;
    case 2:
        WEFT_SET(world, a, Escorting, near, number);
        break;
    case 3:
        weft_add(world, a, component);
        break;
    case 4:
        weft_remove(world, a, component);
        break;
    case 5:
        weft_prefab_share(world, a, component, number > 0);
        break;
    case 6:
        number ? weft_override(world, a, component) : weft_revert(world, a, component);
        break;
    case 7:
        weft_set_name(world, a, number ? number == 1 ? "one" : "two" : NULL);
        break;
    case 8:
        weft_enable(world, a, number > 0);
        break;
    case 9:
        weft_insert_child(world, a, number ? b : WEFT_NULL_ENTITY,
                          number == 1 ? weft_first_child(world, b) : WEFT_NULL_ENTITY);
        break;
    case 10:
        weft_destroy(world, a);
        break;
    case 11:
        number ? WEFT_ADD(world, a, weft_prefab) : WEFT_REMOVE(world, a, weft_prefab);
        break;
    case 12:
        number ? WEFT_REMOVE(world, a, weft_disabled) : WEFT_ADD(world, a, weft_disabled);
        break;
    case 13:
        number ? weft_compact(world) : weft_unpack(world, a);
        break;
    case 14:
        WEFT_PREFAB(world, number ? "prefab" : NULL, Health);
        break;
    case 15:
        WEFT_VARIANT(world, a, NULL);
        break;
    case 16:
        weft_clone(world, a);
        break;
    case 17:
        weft_set_parent(world, WEFT_SPAWN(world, Position), a);
        break;
    case 18:
        WEFT_INSTANTIATE(world, a, (weft_parent, b));
        break;
    default:
        WEFT_INSTANTIATE(world, a);
    }
}

FORMAT_TEST(prefab, random_scenes_keep_their_hash) {
    const char *asked = getenv("SCENE_TEST_ROUNDS");
    for (uint64_t round = 0; round < (asked ? strtoul(asked, NULL, 10) : 40); round++) {
        weft_world *first = twin_world(), *second = twin_world(), *third = bare_world(), *part = twin_world();
        ASSERT_TRUE(WEFT_REGISTER(first, Escorting) == WEFT_OK && WEFT_REGISTER(second, Escorting) == WEFT_OK);
        uint64_t seed = round;
        for (uint64_t step = 0; step < 20 + round % 20 * 20; step++) {
            do_something(first, &seed);
        }
        const weft_buffer *saved = save(first);
        LOAD(second, saved);
        ASSERT_SAME_BYTES(save(second), saved);
        cr_assert(weft_world_hash(second) == weft_world_hash(first), "round %d", (int)round);
        ASSERT_LOADED(third, weft_copy_entities(third, first, NULL, NULL));
        cr_assert(weft_world_hash(third) == weft_world_hash(first), "the copy of round %d", (int)round);
        LOAD(second, saved);
        ASSERT_EQUAL(weft_entity_count(second), 2 * weft_entity_count(first));
        ASSERT_LOADED(second, load_with(second, saved, (weft_load_desc){.replace = true, .ids = WEFT_IDS_KEEP}));
        cr_assert(weft_world_hash(second) == weft_world_hash(first), "the replacement of round %d", (int)round);
        ASSERT_LOADED(third, load_text_with(third, "{entities: [{name: 'one', prefab: true}]}",
                                            (weft_load_desc){.replace = true}));
        ASSERT_TRUE(weft_world_clear(third) == WEFT_OK && !weft_entity_count(third));

        saved = save_with(first, (weft_save_desc){.only.query = WEFT_QUERY(first, WEFT_WITH(Position))});
        LOAD(part, saved);
        // In binary, a root that had a parent is stored in another way than one that never had.
        if (scene_format == WEFT_FORMAT_JSON) {
            ASSERT_SAME_BYTES(save_with(part, (weft_save_desc){0}), saved);
        }
        scenes_close();
        fixture_open();
    }
}

static void assert_pins_hold(weft_world *world) {
    const weft_entity ship = weft_find_prefab(world, "Ship"), one = entity_at(world, "one");
    const weft_entity turret = weft_find_path(world, ship, "turret");
    ASSERT_TRUE(weft_is_overridden(world, one, WEFT_COMPONENT(Health)));
    ASSERT_OK(WEFT_SET(world, ship, Health, 1, 2));
    ASSERT_OK(weft_path_set_text(world, ship, "Big.numbers", "{'199': 4, '200': 4}"));
    ASSERT_OK(WEFT_SET(world, turret, Target, turret));
    ASSERT_SHOWS(world, one, "Health", "{'current': 7, 'max': 2}");
    ASSERT_TRUE(WEFT_GET(world, one, Big)->numbers[199] == 4 && WEFT_GET(world, one, Big)->numbers[200] == 9);
    ASSERT_EQUAL(WEFT_GET(world, entity_at(world, "one/turret"), Target)->entity.id,
                 entity_at(world, "one/turret/right").id);
}

static weft_entity override_ship(weft_world *world, weft_entity ship) {
    const weft_entity one = make_instance(world, ship, "one");
    WEFT_MODIFY(world, one, Health)->current = 7;
    WEFT_MODIFY(world, one, Big)->numbers[200] = 9;
    ASSERT_OK(WEFT_SET(world, entity_at(world, "one/turret"), Target, entity_at(world, "one/turret/right")));
    return one;
}

static void catch_up_with_overrides(weft_world *world, weft_entity ship) {
    ASSERT_OK(WEFT_SET(world, ship, Health, 7, 60));
    ASSERT_OK(weft_path_set_text(world, ship, "Big.numbers[200]", "9"));
    ASSERT_OK(
        WEFT_SET(world, weft_find_path(world, ship, "turret"), Target, weft_find_path(world, ship, "turret/right")));
}

static const weft_buffer *pinned_scene;

static weft_status load_pinned_scene(weft_world *world) {
    return load_with(world, pinned_scene, (weft_load_desc){0});
}

static bool register_ship_types(weft_world *world) {
    return WEFT_REGISTER(world, Position, Velocity, Health, Target, Big) == WEFT_OK;
}

FORMAT_TEST(prefab, an_override_that_equals_the_prefab_outlasts_a_save_and_a_copy) {
    const weft_entity ship = make_ship(world);
    override_ship(world, ship);
    catch_up_with_overrides(world, ship);
    weft_world *reloaded = twin_world(), *copy = twin_world();
    pinned_scene = save(world);
    LOAD(reloaded, pinned_scene);
    ASSERT_SAME_BYTES(save(reloaded), pinned_scene);
    ASSERT_TRUE(fail_each_allocation_of(load_pinned_scene, register_ship_types, NULL) > 0);
    assert_pins_hold(reloaded);
    ASSERT_OK(weft_copy_entities(copy, world, NULL, NULL));
    assert_pins_hold(copy);
}

FORMAT_TEST(prefab, an_override_holds_whether_the_prefab_meets_it_before_the_save_or_after) {
    const weft_entity ship = make_ship(world), one = override_ship(world, ship);
    const weft_save_desc desc = {.only = {.roots = &one, .root_count = 1}, .prefabs_by_name = true};
    weft_world *caught_up = twin_world(), *behind = twin_world();
    catch_up_with_overrides(caught_up, make_ship(caught_up));
    LOAD(caught_up, save_with(world, desc));
    assert_pins_hold(caught_up);

    catch_up_with_overrides(world, ship);
    make_ship(behind);
    LOAD(behind, save_with(world, desc));
    assert_pins_hold(behind);
}

WEFT_VECTOR(Bones, weft_entity);

static weft_entity bones[12];

static void assert_own_bones(weft_world *world, const char *name, size_t count) {
    const weft_entity root = entity_at(world, name);
    const Bones *own = WEFT_GET(world, root, Bones);
    ASSERT_EQUAL(own->count, count);
    weft_entity child = weft_first_child(world, root);
    for (size_t i = 0; i < count; i++, child = weft_next_sibling(world, child)) {
        ASSERT_EQUAL(own->items[i].id, child.id);
    }
}

FORMAT_TEST(prefab, references_to_many_nodes_point_into_each_instance) {
    ASSERT_OK(WEFT_REGISTER(world, Bones));
    const weft_entity body = WEFT_PREFAB(world, "Body", Bones);
    for (size_t i = 0; i < COUNT_OF(bones); i++) {
        bones[i] = add_node(world, body, "bone", 0);
    }
    make_instance(world, body, "one");
    make_instance(world, body, "two");
    ASSERT_OK(WEFT_SET(world, body, Bones, bones, COUNT_OF(bones), 0));
    assert_own_bones(world, "two", COUNT_OF(bones));
    const weft_buffer *saved = save(world);
    ASSERT_TRUE(scene_format != WEFT_FORMAT_JSON || !strstr(saved->data, "overrides"));
    weft_world *other = bare_world();
    ASSERT_OK(WEFT_REGISTER(other, Position, Bones));
    LOAD(other, saved);
    assert_own_bones(other, "one", COUNT_OF(bones));
    assert_own_bones(other, "two", COUNT_OF(bones));
}
