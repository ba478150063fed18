// What a game asks of its saves: loot, prefabs from code and from data, and loading over the game that is running.
#include "scenes.h"

#define BY_NAME ((weft_save_desc){.prefabs_by_name = true})
#define REPLACE(world, saved, ...)                                                                                     \
    ASSERT_LOADED(world, load_with(world, saved, (weft_load_desc){.replace = true, __VA_ARGS__}))

static weft_entity named(weft_world *world, const char *name, weft_entity entity, weft_entity parent) {
    ASSERT_OK(weft_set_name(world, entity, name));
    ASSERT_OK(weft_set_parent(world, entity, parent));
    return entity;
}

// Orc > hat, Sword > blade. The orc's sword is worn.
static weft_entity make_prefabs(weft_world *world, float health) {
    const weft_entity sword = WEFT_PREFAB(world, "Sword", (Velocity, 1, 1), (Health, 10, 10));
    const weft_entity orc = WEFT_PREFAB(world, "Orc", (Health, health, health));
    ASSERT_OK(WEFT_SHARE(world, sword, Velocity));
    named(world, "blade", WEFT_SPAWN(world, (Position, 1, 0)), sword);
    ASSERT_OK(WEFT_SHARE(world, named(world, "hat", WEFT_SPAWN(world, (Position, 0, 2)), orc), Position));
    ASSERT_MADE(WEFT_INSTANTIATE(world, sword, (weft_parent, orc), (Health, 3, 10)));
    return orc;
}

static weft_entity make_orc(weft_world *world, const char *name) {
    return named(world, name, WEFT_INSTANTIATE(world, weft_find_prefab(world, "Orc")), WEFT_NULL_ENTITY);
}

static weft_entity make_hero(weft_world *world) {
    return named(world, "hero", WEFT_SPAWN(world, Position), WEFT_NULL_ENTITY);
}

static void assert_tree(weft_world *world, const char *root, const char *names) {
    fixture.story[0] = '\0';
    WEFT_EACH_IN_TREE (world, entity_at(world, root), node) {
        tell("%s ", weft_get_name(world, node) ? weft_get_name(world, node) : "-");
    }
    ASSERT_STORY(names);
}

JSON_TEST(loot, follows_its_own_prefab_and_outlives_the_node_that_it_was) {
    make_prefabs(world, 5);
    const weft_entity orc = make_orc(world, "orc"), hero = make_hero(world), prefab = weft_find_prefab(world, "Sword");
    const weft_entity sword = entity_at(world, "orc/Sword"), hat = entity_at(world, "orc/hat");
    ASSERT_OK(weft_set_parent(world, sword, hero));
    ASSERT_OK(weft_set_parent(world, hat, hero));
    ASSERT_TRUE(weft_get_prefab(world, sword).id == prefab.id && !weft_get_prefab(world, hat).id);
    ASSERT_EQUAL(weft_get_instance_root(world, entity_at(world, "hero/Sword/blade")).id, sword.id);
    ASSERT_TRUE(!strstr(save_tree(world, hero)->data, "Orc"));

    ASSERT_OK(weft_destroy(world, entity_at(world, "Orc/Sword")));
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){weft_find_prefab(world, "Orc"), orc}, 2));
    ASSERT_OK(WEFT_SET(world, prefab, Velocity, 7, 7));
    ASSERT_OK(WEFT_SET(world, prefab, Health, 20, 20));
    named(world, "hilt", weft_create(world), prefab);
    assert_tree(world, "hero", "hero Sword blade hilt hat ");
    ASSERT_SHOWS(world, sword, "Velocity.x", "7");
    ASSERT_SHOWS(world, sword, "Health", "{'current': 3, 'max': 20}");
    ASSERT_SHOWS(world, hat, "Position.y", "2");
}

JSON_TEST(loot, stays_part_of_an_instance_that_it_moves_within) {
    make_prefabs(world, 5);
    const weft_entity orc = make_orc(world, "orc"), sword = entity_at(world, "orc/Sword");
    ASSERT_OK(weft_set_parent(world, sword, entity_at(world, "orc/hat")));
    ASSERT_EQUAL(weft_get_instance_root(world, sword).id, orc.id);

    const uint64_t before = weft_world_hash(world);
    ASSERT_OK(weft_transaction_begin(world, "drop"));
    ASSERT_OK(weft_set_parent(world, sword, WEFT_NULL_ENTITY));
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_world_hash(world) == before && weft_get_instance_root(world, sword).id == orc.id);
    ASSERT_OK(weft_redo(world));
    ASSERT_EQUAL(weft_get_instance_root(world, sword).id, sword.id);
}

FORMAT_TEST(loot, an_old_save_loses_only_the_nodes_that_have_gone) {
    make_prefabs(world, 5);
    const weft_entity hero = make_hero(world);
    make_orc(world, "slain");
    make_orc(world, "guard");
    named(world, "gem", weft_create(world), entity_at(world, "slain/Sword"));
    named(world, "rune", weft_create(world), entity_at(world, "guard/Sword/blade"));
    ASSERT_OK(weft_set_parent(world, entity_at(world, "slain/Sword"), hero));
    const weft_entity hat = entity_at(world, "guard/hat");
    WEFT_SET(world, hat, Rare, 4);

    weft_world *patched = twin_world();
    make_prefabs(patched, 5);
    ASSERT_OK(weft_destroy(patched, entity_at(patched, "Orc/Sword")));
    LOAD(patched, save_with(world, BY_NAME));
    ASSERT_TOLD("the node \"Sword\" has left its prefab, so its instance was dropped");
    assert_tree(patched, "hero", "hero Sword blade gem ");
    assert_tree(patched, "guard", "guard hat rune ");

    ASSERT_OK(weft_destroy(patched, entity_at(patched, "Orc/hat")));
    LOAD(patched, save_with(world, (weft_save_desc){.only = {&hat, 1, {0}}, .prefabs_by_name = true}));
    ASSERT_TOLD("has only the values that were its own");
    ASSERT_SHOWS(patched, loaded.root, "Rare.number", "4");
}

FORMAT_TEST(loot, a_node_that_outlives_its_parent_in_the_prefab_keeps_its_overrides) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), turret = named(world, "turret", weft_create(world), ship);
    const weft_entity gun = named(world, "gun", WEFT_SPAWN(world, Position), turret);
    const weft_entity deck = named(world, "deck", weft_create(world), ship);
    ASSERT_OK(weft_prefab_set_file(world, ship, "ship"));
    const weft_entity one = named(world, "one", WEFT_INSTANTIATE(world, ship), WEFT_NULL_ENTITY);
    WEFT_MODIFY(world, entity_at(world, "one/turret/gun"), Position)->y = 5;
    const weft_buffer *saved = save_tree(world, one);
    ASSERT_OK(weft_set_parent(world, gun, deck));
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){one, turret}, 2));
    LOAD(world, saved);
    ASSERT_SHOWS(world, entity_at(world, "one/deck/gun"), "Position.y", "5");
}

static const char monsters[] = "{entities: [{name: 'Troll', prefab: true, instance_of: 'Orc',"
                               "overrides: {Health: {max: 50}}, components: {Target: {entity: 'Sword'}}}]}";

static bool open_monsters(const char *file, weft_source *source, void *context) {
    (void)file;
    (void)context;
    *source = (weft_source){.bytes = monsters, .size = sizeof monsters - 1};
    return true;
}

static void start_game(weft_world *world, float health) {
    make_prefabs(world, health);
    ASSERT_LOADED(world, load_text_with(world, monsters, (weft_load_desc){.as_file = "monsters"}));
}

static void play(weft_world *world) {
    make_hero(world);
    make_orc(world, "orc");
    named(world, "troll", WEFT_INSTANTIATE(world, weft_find_prefab(world, "Troll")), WEFT_NULL_ENTITY);
    WEFT_MODIFY(world, entity_at(world, "troll/Sword/blade"), Position)->y = 9;
    ASSERT_OK(WEFT_SINGLETON_SET(world, Health, 1, 2));
    ASSERT_OK(weft_progress(world, 0.5f));
}

FORMAT_TEST(saved_game, a_variant_in_a_data_file_finds_its_base_in_the_save) {
    start_game(world, 5);
    play(world);
    weft_world *fresh = twin_world();
    ASSERT_LOADED(fresh, load_with(fresh, save(world), (weft_load_desc){.open = open_monsters, .strict = true}));
    ASSERT_STORY("");
    ASSERT_SHOWS(fresh, entity_at(fresh, "troll/Sword/blade"), "Position.y", "9");
    ASSERT_EQUAL(weft_world_hash(fresh), weft_world_hash(world));
}

FORMAT_TEST(saved_game, a_second_prefab_of_one_name_is_reported) {
    make_prefabs(world, 5);
    const weft_entity orc = make_orc(world, "orc");
    LOAD(world, save_tree(world, orc));
    ASSERT_TOLD("duplicate x1: there is another prefab called \"Orc\"");
    LOAD_TEXT(world, "{entities: [{name: 'Rat', prefab: true}, {name: 'Rat', prefab: true}]}");
    ASSERT_TOLD("duplicate x1: there is another prefab called \"Rat\"");
    ASSERT_OK(WEFT_SET(world, orc, Rare, 1));
    weft_world *other = twin_world();
    make_prefabs(other, 5);
    fixture.story[0] = '\0';
    ASSERT_LOADED(other, weft_copy_entities(other, world, &(weft_copy_desc){.report = tell_note}, NULL));
    ASSERT_TOLD("there is another prefab called \"Orc\"");
}

JSON_TEST(saved_game, a_misspelt_prefab_is_looked_for_in_the_world_too) {
    make_prefabs(world, 5);
    ASSERT_TEXT_FAILS(world, "{entities: [{instance_of: 'Ork'}]}", WEFT_ERROR_NOT_FOUND,
                      "a.json:1:27: no prefab in the file or in the world is called \"Ork\" (did you mean \"Orc\"?)");
}

JSON_TEST(saved_game, a_prefab_file_is_loaded_again_only_in_the_place_of_the_first) {
    start_game(world, 5);
    const size_t count = weft_entity_count(world);
    const weft_entity troll = weft_find_prefab(world, "Troll");
    ASSERT_FAILS(load_text_with(world, monsters, (weft_load_desc){.as_file = "monsters"}), WEFT_ERROR_CONFLICT);
    ASSERT_LOADED(world, load_text_with(world, monsters, (weft_load_desc){.as_file = "monsters", .replace = true}));
    ASSERT_TRUE(weft_entity_count(world) == count && !weft_alive(world, troll));
    ASSERT_OK(weft_destroy(world, loaded.root));
    ASSERT_LOADED(world, load_text_with(world, monsters, (weft_load_desc){.as_file = "monsters"}));
}

FORMAT_TEST(replace, brings_back_the_state_that_was_saved) {
    start_game(world, 5);
    play(world);
    const uint64_t hash = weft_world_hash(world);
    const weft_buffer *saves[] = {save_with(world, BY_NAME), save(world)};
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        ASSERT_OK(weft_transaction_begin(world, "turn"));
        ASSERT_OK(weft_set_parent(world, entity_at(world, "orc/Sword"), entity_at(world, "hero")));
        ASSERT_OK(weft_destroy(world, entity_at(world, "troll")));
        ASSERT_OK(weft_transaction_commit(world));
        spawn_numbered(world, NULL, 300);
        ASSERT_OK(WEFT_SINGLETON_ADD(world, Frozen));
        ASSERT_OK(weft_progress(world, 1));
        REPLACE(world, saves[i], .ids = WEFT_IDS_KEEP, .open = open_monsters, .strict = true);
        ASSERT_STORY("");
        ASSERT_TRUE(weft_world_hash(world) == hash && !weft_undo_count(world));
    }
    const weft_entity hero = entity_at(world, "hero");
    const size_t count = weft_entity_count(world);
    REPLACE(world, saves[0], .strict = true);
    ASSERT_TRUE(!loaded.kept_ids && !weft_alive(world, hero) && weft_entity_count(world) == count);
}

FORMAT_TEST(replace, an_old_save_follows_the_prefabs_of_a_newer_game) {
    start_game(world, 5);
    play(world);
    weft_world *newer = twin_world();
    const weft_entity nameless = WEFT_PREFAB(newer, NULL), base = WEFT_PREFAB(newer, NULL);
    const weft_entity dragon = WEFT_VARIANT(newer, base, "Dragon");
    start_game(newer, 9);
    REPLACE(newer, save_with(world, BY_NAME), .strict = true);
    ASSERT_SHOWS(newer, entity_at(newer, "troll"), "Health", "{'current': 9, 'max': 50}");
    ASSERT_TRUE(weft_alive(newer, dragon) && weft_alive(newer, base) && !weft_alive(newer, nameless));

    ASSERT_MADE(WEFT_VARIANT(newer, weft_find_prefab(newer, "Orc"), "Chief"));
    REPLACE(newer, save(world), .open = open_monsters);
    ASSERT_STORY("dropped x1: the world's prefab \"Chief\" went with one that the file replaces\n");
    ASSERT_SHOWS(newer, entity_at(newer, "troll"), "Health.current", "5");
}

FORMAT_TEST(replace, a_variant_with_no_name_of_its_own_is_saved) {
    const weft_entity variant = WEFT_VARIANT(world, make_prefabs(world, 5), NULL, (Rare, 3));
    named(world, "elite", WEFT_INSTANTIATE(world, variant), WEFT_NULL_ENTITY);
    REPLACE(world, save_with(world, BY_NAME), .strict = true);
    ASSERT_SHOWS(world, entity_at(world, "elite"), "Rare.number", "3");
}

typedef struct Hunts {
    weft_entity prey;
} Hunts;
WEFT_REFLECT(Hunts, prey, WEFT_RELATION(WEFT_DESTROY_SOURCE));

static void tell_velocity(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell("%g ", (double)((const Velocity *)notice->value)->x);
}

JSON_TEST(replace, observers_and_links_hear_of_those_that_go) {
    start_game(world, 5);
    const weft_buffer *start = save_with(world, BY_NAME);
    play(world);
    ASSERT_OK(WEFT_REGISTER(world, Hunts));
    ASSERT_OK(WEFT_SET(world, weft_find_prefab(world, "Orc"), Hunts, entity_at(world, "hero")));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_velocity, NULL, Velocity));
    REPLACE(world, start, .no_singletons = true);
    ASSERT_STORY("1 1 ");
    weft_clock clock;
    ASSERT_TRUE(weft_clock_get(world, &clock) == WEFT_OK && clock.time == 0 && WEFT_SINGLETON_GET(world, Health));
    ASSERT_TRUE(!WEFT_HAS(world, weft_find_prefab(world, "Troll"), Hunts));
}

static size_t pending_events(const weft_world *world) {
    weft_event_stats stats;
    ASSERT_OK(weft_events_get_stats(world, WEFT_COMPONENT(Rare), &stats));
    return (size_t)stats.pending;
}

static void leave_a_past(weft_world *world) {
    ASSERT_MADE(WEFT_QUERY(world, WEFT_EVENT(Rare)));
    ASSERT_OK(WEFT_EMIT(world, Rare, 1));
    ASSERT_OK(weft_transaction_begin(world, NULL));
    ASSERT_MADE(WEFT_SPAWN(world, Velocity));
    ASSERT_OK(weft_transaction_commit(world));
}

JSON_TEST(replace, a_load_that_fails_leaves_the_game_running) {
    start_game(world, 5);
    play(world);
    leave_a_past(world);
    const weft_load_desc replace = {.replace = true};
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_velocity, NULL, Velocity));
    const uint64_t before = world_digest(world);
    ASSERT_FAILS(load_text_with(world, "{entities: [{name: 'Orc', prefab: true, components: {Health: 'x'}}]}", replace),
                 WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_FAILS(load_text_with(world, "{}", (weft_load_desc){.replace = true, .parent = entity_at(world, "hero")}),
                 WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(weft_transaction_begin(world, NULL));
    ASSERT_FAILS(load_text_with(world, "{}", replace), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_world_clear(world), WEFT_ERROR_BUSY);
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_STORY("");
    ASSERT_TRUE(world_digest(world) == before && weft_undo_count(world) == 1 && pending_events(world) == 1);
    ASSERT_LOADED(world, load_text_with(world, "{}", replace));
    ASSERT_TRUE(!weft_undo_count(world) && !pending_events(world));
}

static void leave_a_corpse(weft_world *world, const weft_notice *notice) {
    (void)notice;
    WEFT_SPAWN(world, Enemy);
}

JSON_TEST(clear, destroys_entities_and_prefabs_and_keeps_singletons) {
    start_game(world, 5);
    play(world);
    leave_a_past(world);
    ASSERT_MADE(WEFT_SPAWN(world, Big));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, leave_a_corpse, NULL, Big));
    ASSERT_OK(weft_world_clear(world));
    ASSERT_TRUE(weft_entity_count(world) == 1 && !weft_undo_count(world) && !pending_events(world));
    ASSERT_TRUE(WEFT_SINGLETON_GET(world, Health));
    start_game(world, 5);
    ASSERT_STATUS(weft_world_clear(NULL), WEFT_ERROR_INVALID_ARGUMENT);
}

JSON_TEST(clear, a_prefab_may_be_destroyed_together_with_all_its_instances) {
    const weft_entity orc = make_prefabs(world, 5), sword = weft_find_prefab(world, "Sword"), hero = make_hero(world);
    const weft_entity one = make_orc(world, "one");
    ASSERT_OK(weft_set_parent(world, entity_at(world, "one/Sword"), hero));
    ASSERT_FAILS(weft_destroy_many(world, (weft_entity[]){sword, orc, one}, 3), WEFT_ERROR_BUSY);
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){sword, orc, one, hero}, 4));
    ASSERT_EQUAL(weft_entity_count(world), 0);
}

static const weft_buffer *saved_game;

static weft_status replace_game(weft_world *world) {
    return load_with(world, saved_game, (weft_load_desc){.replace = true, .ids = WEFT_IDS_KEEP, .open = open_monsters});
}

static weft_status take_loot(weft_world *world) {
    return weft_set_parent(world, entity_at(world, "troll/Sword"), entity_at(world, "hero"));
}

static weft_status destroy_trolls(weft_world *world) {
    return weft_destroy_many(world, (weft_entity[]){weft_find_prefab(world, "Troll"), entity_at(world, "troll")}, 2);
}

static bool begin_playing(weft_world *world) {
    ASSERT_OK(WEFT_REGISTER(world, Target, Health, Velocity, Position));
    start_game(world, 5);
    play(world);
    // The pools would otherwise hold all the memory that the call needs.
    return weft_trim(world) == WEFT_OK;
}

JSON_TEST(saved_game, each_allocation_may_fail) {
    ASSERT_TRUE(begin_playing(world));
    saved_game = save(world);
    weft_status (*const calls[])(weft_world *) = {replace_game, take_loot, destroy_trolls, weft_world_clear};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ASSERT_TRUE(fail_each_allocation_of(calls[i], begin_playing, calls[i] == replace_game ? world : NULL) > 0);
    }
}

// As in the guide: Fighter has become Health and Rare.
static void split_fighter(weft_world *world, weft_entity entity, weft_entity saved_id, void *context) {
    (void)saved_id;
    (void)context;
    float hp;
    int attack;
    if (weft_has(world, entity, weft_component_find(world, "Fighter")) &&
        WEFT_PATH_READ(world, entity, "Fighter.hp", &hp) == WEFT_OK &&
        WEFT_PATH_READ(world, entity, "Fighter.attack", &attack) == WEFT_OK) {
        WEFT_SET(world, entity, Health, hp, hp);
        WEFT_SET(world, entity, Rare, attack);
        weft_remove(world, entity, weft_component_find(world, "Fighter"));
    }
}

typedef struct Fighter {
    int hp, attack;
} Fighter;
WEFT_REFLECT(Fighter, hp, attack);

FORMAT_TEST(saved_game, a_component_is_split_when_its_entity_has_been_loaded) {
    ASSERT_OK(WEFT_REGISTER(world, Fighter));
    const weft_entity orc = WEFT_PREFAB(world, "Orc", (Fighter, 10, 2)), plain = WEFT_SPAWN(world, (Fighter, 7, 1));
    const weft_entity fresh = WEFT_INSTANTIATE(world, orc), hurt = WEFT_INSTANTIATE(world, orc, (Fighter, 4, 2));
    weft_world *newer = twin_world();
    ASSERT_LOADED(newer, load_with(newer, save(world), (weft_load_desc){.loaded = split_fighter, .strict = true}));
    ASSERT_SHOWS(newer, plain, "Health.current", "7");
    ASSERT_SHOWS(newer, fresh, "Health.current", "10");
    ASSERT_SHOWS(newer, hurt, "Health.current", "4");
    ASSERT_TRUE(WEFT_GET(newer, hurt, Rare)->number == 2 && !weft_is_overridden(newer, hurt, WEFT_COMPONENT(Rare)));
    ASSERT_TRUE(!weft_has(newer, orc, WEFT_COMPONENT(Fighter)) && !weft_has(newer, fresh, WEFT_COMPONENT(Fighter)) &&
                !weft_has(newer, hurt, WEFT_COMPONENT(Fighter)));
}

typedef struct Tile {
    char glyph, row[4];
} Tile;
WEFT_REFLECT(Tile, glyph, row);
WEFT_VECTOR(Tiles, Tile);

JSON_TEST(chars, a_text_of_one_byte_is_a_char) {
    ASSERT_OK(WEFT_REGISTER(world, Tile));
    LOAD_TEXT(world, "{entities: [{name: 'a', components: {Tile: {glyph: '5'}}},"
                     "{name: 'b', components: {Tile: {glyph: 5}}}, {name: 'c', components: {Tile: {glyph: ' '}}}]}");
    ASSERT_SHOWS(world, entity_at(world, "a"), "Tile.glyph", "53");
    ASSERT_SHOWS(world, entity_at(world, "b"), "Tile.glyph", "5");
    ASSERT_SHOWS(world, entity_at(world, "c"), "Tile.glyph", "32");
    ASSERT_OK(weft_path_set_text(world, loaded.root, "Tile.glyph", "'@'"));
    ASSERT_SHOWS(world, loaded.root, "Tile.glyph", "64");
    ASSERT_OK(weft_path_set_text(world, loaded.root, "Tile.glyph", "7"));
    ASSERT_SHOWS(world, loaded.root, "Tile.glyph", "7");
    ASSERT_TEXT_FAILS(world, "{singletons: {Tile: {glyph: 'ab'}}}", WEFT_ERROR_TYPE_MISMATCH,
                      "a.json:1:29: Tile.glyph expects a number or one byte in quotes, found the text \"ab\"");
}

FORMAT_TEST(chars, an_array_that_is_full_is_cut_and_reported_and_never_loaded) {
    ASSERT_OK(WEFT_REGISTER(world, Tile));
    const weft_entity plain = WEFT_SPAWN(world, (Tile, 0, {'a', 'b', 'c', 'd'}));
    const weft_entity accented = WEFT_SPAWN(world, (Tile, 0, {'a', 'b', '\xc3', '\xa9'}));
    const weft_save_desc strict = {.to.buffer = new_buffer(), .format = scene_format, .strict = true};
    ASSERT_FAILS(weft_save(world, &strict), WEFT_ERROR_DATA_LOSS);
    weft_world *other = twin_world();
    LOAD(other, save(world));
    ASSERT_TOLD("dropped x2: Tile.row has no terminating zero");
    ASSERT_TRUE(memcmp(WEFT_GET(other, plain, Tile)->row, "abc", 4) == 0);
    ASSERT_TRUE(memcmp(WEFT_GET(other, accented, Tile)->row, "ab\0", 4) == 0);
    ASSERT_TEXT_FAILS(world, "{singletons: {Tile: {row: 'abcd'}}}", WEFT_ERROR_OUT_OF_RANGE,
                      "a.json:1:27: Tile.row expects a text of at most 3 bytes, found the text \"abcd\"");
}

FORMAT_TEST(chars, bytes_after_a_terminator_are_reported) {
    ASSERT_OK(WEFT_REGISTER(world, Tile, Tiles));
    ASSERT_TRUE(WEFT_SPAWN(world, (Tile, 0, "ab")).id && WEFT_SPAWN(world, (Tile, 0, {1, 2, 3, 0})).id);
    ASSERT_MADE(WEFT_SPAWN(world, (Tile, 0, {'a', 0, 'c', 0})));
    save_with(world, (weft_save_desc){.strict = true});
    Tile grid = {0, {1, 0, 0, 3}};
    ASSERT_MADE(WEFT_SPAWN(world, WEFT_FROM(Tile, &grid)));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Tiles, &grid, 1, 0));
    save(world);
    ASSERT_TOLD("dropped x2: Tile.row is a text, so the bytes after its first zero were not saved");
    const weft_save_desc strict = {.to.buffer = new_buffer(), .format = scene_format, .strict = true};
    ASSERT_FAILS(weft_save(world, &strict), WEFT_ERROR_DATA_LOSS);
    ASSERT_FAILS(weft_save_value(world, WEFT_COMPONENT(Tile), &grid, &strict), WEFT_ERROR_DATA_LOSS);
}
