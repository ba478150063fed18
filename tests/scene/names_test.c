#include <stdio.h>

#include "stage.h"

SCENE_TEST(names, a_name_is_copied_replaced_and_taken_away) {
    const weft_entity ship = weft_create(world);
    char name[] = "Argo";
    ASSERT_TRUE(!weft_get_name(world, ship));
    ASSERT_OK(weft_set_name(world, ship, name));
    name[0] = 'E';
    ASSERT_TEXT(weft_get_name(world, ship), "Argo");
    ASSERT_OK(weft_set_name(world, ship, weft_get_name(world, ship) + 2));
    ASSERT_SAME(weft_find(world, "go"), ship);
    ASSERT_NULL_ENTITY(weft_find(world, "Argo"));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(weft_set_name(world, ship, "Argo"));
        ASSERT_OK(weft_set_name(world, ship, i ? "" : NULL));
        ASSERT_TRUE(!WEFT_HAS(world, ship, weft_name) && !weft_find(world, "Argo").id && !weft_find(world, "").id);
    }
}

SCENE_TEST(names, a_name_is_a_component_that_cannot_be_written_in_place) {
    const weft_entity ship = WEFT_SPAWN(world, (weft_name, WEFT_STRING("Argo")), Position);
    ASSERT_SAME(the("Argo"), ship);
    ASSERT_OK(WEFT_SET(world, ship, weft_name, WEFT_STRING("Beagle")));
    ASSERT_EQUAL(WEFT_GET(world, ship, weft_name)->text.length, 6);
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_READ(weft_name)), "Beagle");
    ASSERT_REFUSED(WEFT_MODIFY(world, ship, weft_name), WEFT_ERROR_READ_ONLY);
    ASSERT_NOT_MADE(WEFT_QUERY(world, WEFT_WRITE(weft_name)), WEFT_ERROR_READ_ONLY);
    ASSERT_HARMLESS(WEFT_ADD(world, weft_find(world, "none"), weft_name), WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(WEFT_SINGLETON_SET(world, weft_name, WEFT_STRING("World")), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(WEFT_REMOVE(world, ship, weft_name));
    ASSERT_NULL_ENTITY(weft_find(world, "Beagle"));
    ASSERT_HARMLESS(WEFT_ADD(world, ship, weft_name), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_TRUE(!WEFT_HAS(world, WEFT_SPAWN(world, weft_name), weft_name));
}

SCENE_TEST(names, a_borrowed_name_that_is_moved_in_is_copied) {
    char text[] = "Argo";
    weft_name name = {weft_string_borrow(text)};
    const weft_entity ship = weft_create(world);
    ASSERT_OK(weft_set_moved(world, ship, WEFT_COMPONENT(weft_name), &name));
    text[0] = 'E';
    ASSERT_SAME(the("Argo"), ship);
}

SCENE_TEST(names, text_that_is_not_utf8_is_refused) {
    static const char *const texts[] = {"\xff", "caf\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xe6\x97"};
    const weft_entity ship = grow("Argo");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ASSERT_HARMLESS(weft_set_name(world, ship, texts[i]), WEFT_ERROR_INVALID_ARGUMENT);
        ASSERT_NOT_MADE(weft_prefab_create(world, texts[i], NULL, 0), WEFT_ERROR_INVALID_ARGUMENT);
    }
    ASSERT_HARMLESS(WEFT_SET(world, ship, weft_name, WEFT_STRING("a\0b")), WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("UTF-8");
    ASSERT_SAME(the("Argo"), ship);
}

SCENE_TEST(names, any_other_text_is_found_by_name_and_by_its_path) {
    char long_name[700] = {0}, path[2000];
    memset(long_name, '/', sizeof long_name - 1);
    const char *const names[] = {"say \"hi\"", "back\\slash\\", "two\nlines", "a/b", "\\/", "\\#256",
                                 "#256",       "café",          "船",         "🚀",   " ",   "..",
                                 long_name};
    weft_entity chain[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        chain[i] = WEFT_SPAWN(world, (weft_parent, i ? chain[i - 1] : WEFT_NULL_ENTITY));
        ASSERT_OK(weft_set_name(world, chain[i], names[i]));
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ASSERT_SAME(weft_find(world, names[i]), chain[i]);
        const size_t length = weft_get_path(world, chain[i], path, sizeof path);
        ASSERT_EQUAL(length, strlen(path));
        ASSERT_SAME(weft_find_path(world, WEFT_NULL_ENTITY, path), chain[i]);
    }
}

SCENE_TEST(names, namesakes_come_in_iteration_order_without_prefabs) {
    weft_entity crowd[600], found[4] = {{0}};
    grow_prefab("orc");
    spawn_numbered(world, crowd, COUNT_OF(crowd));
    for (size_t i = COUNT_OF(crowd); i > 0; i -= 100) {
        ASSERT_OK(weft_set_name(world, crowd[i - 1], "orc"));
    }
    ASSERT_OK(weft_enable(world, crowd[99], false));
    ASSERT_SAME(the("orc"), crowd[99]);
    ASSERT_EQUAL(weft_find_all(world, "orc", found, 3), 6);
    ASSERT_TRUE(found[0].id == crowd[99].id && found[1].id == crowd[199].id && found[2].id == crowd[299].id);
    ASSERT_NULL_ENTITY(found[3]);
    ASSERT_EQUAL(weft_find_all(world, "orc", NULL, 5), 6);
    ASSERT_OK(weft_destroy(world, crowd[99]));
    ASSERT_OK(weft_clear(world, crowd[199]));
    ASSERT_OK(weft_compact(world));
    ASSERT_EQUAL(weft_find_all(world, "orc", NULL, 0), 4);
}

SCENE_TEST(names, a_path_takes_the_first_namesake_that_leads_to_its_end) {
    const weft_entity none = {0}, prefab = grow_prefab("ship(hold(only) spare)");
    const weft_entity first = grow("ship(hold(crate) hold(barrel crate(nail)))"), second = grow("ship(hold(only))");
    ASSERT_SAME(weft_find_path(world, none, "ship"), first);
    ASSERT_SAME(weft_find_path(world, none, "ship/hold/crate"), weft_first_child(world, in(first, "hold")));
    ASSERT_SAME(weft_find_path(world, none, "ship/hold/crate/nail"), the("nail"));
    ASSERT_SAME(weft_find_path(world, none, "ship/hold/only"), in(second, "only"));
    ASSERT_SAME(weft_find_path(world, none, "ship/spare"), in(prefab, "spare"));
    ASSERT_SAME(weft_find_path(world, first, "hold/barrel"), the("barrel"));
    static const char *const wrong[] = {"",          "/",         "hold",   "/ship", "ship/", "ship//hold",
                                        "shi",       "ship/hol",  "ship\\", "\\#",   "\\#0",  "\\#4294967552",
                                        "ship/\\#x", "ship/holds"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        ASSERT_NULL_ENTITY(weft_find_path(world, none, wrong[i]));
    }
}

SCENE_TEST(names, a_path_passes_through_the_nameless_by_index_and_is_cut_like_snprintf) {
    const weft_entity root = grow("a(b(leaf))"), middle = the("b");
    char path[32], expected[32];
    ASSERT_OK(weft_set_name(world, root, NULL));
    ASSERT_OK(weft_set_name(world, middle, NULL));
    const size_t length =
        (size_t)snprintf(expected, sizeof expected, "\\#%u/\\#%u/leaf", (uint32_t)root.id, (uint32_t)middle.id);
    ASSERT_SAME(weft_find_path(world, WEFT_NULL_ENTITY, expected), the("leaf"));
    ASSERT_EQUAL(weft_get_path(world, the("leaf"), NULL, 0), length);
    for (size_t size = 1; size <= length + 1; size++) {
        memset(path, 'x', sizeof path);
        ASSERT_EQUAL(weft_get_path(world, the("leaf"), path, size), length);
        ASSERT_TRUE(strlen(path) == size - 1 && memcmp(path, expected, size - 1) == 0 && path[size] == 'x');
    }
}

SCENE_TEST(names, a_path_leads_to_its_own_entity_among_namesakes) {
    const weft_entity prefab = grow_prefab("ship(gun gun mast)"), ship = WEFT_INSTANTIATE(world, prefab);
    char path[64], expected[64];
    weft_get_path(world, in(ship, "mast"), path, sizeof path);
    ASSERT_TEXT(path, "ship/mast");
    weft_get_path(world, in(ship, "gun"), path, sizeof path);
    (void)snprintf(expected, sizeof expected, "ship/gun\\#%u", (uint32_t)in(ship, "gun").id);
    ASSERT_TEXT(path, expected);
    memcpy(strstr(path, "gun"), "gum", 3);
    ASSERT_NULL_ENTITY(weft_find_path(world, WEFT_NULL_ENTITY, path));

    // Enough siblings for the index of names to be asked.
    const weft_entity dock = grow("dock(a b c d e f g h i j(k) j(l) m(a a))");
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab, (weft_parent, dock)));
    ASSERT_SAME(weft_find_path(world, dock, "j/l"), the("l"));
    weft_entity all[64];
    const size_t count = weft_list_entities(world, all, COUNT_OF(all));
    ASSERT_EQUAL(count, 33);
    for (size_t i = 0; i < count; i++) {
        weft_get_path(world, all[i], path, sizeof path);
        ASSERT_SAME(weft_find_path(world, WEFT_NULL_ENTITY, path), all[i]);
    }
}

SCENE_TEST(names, a_query_or_a_text_refuses_an_ambiguous_path_and_a_dead_id) {
    const weft_entity dead = WEFT_SPAWN(world, Target);
    ASSERT_OK(weft_destroy(world, dead));
    const weft_entity heir = WEFT_SPAWN(world, (Target, dead));
    ASSERT_TRUE(weft_entity_index(dead) == 256 && weft_entity_index(heir) == 256);
    ASSERT_REFUSED(weft_query_parse(world, "Target.entity == #256", NULL).id, WEFT_ERROR_NOT_FOUND);
    assert_message_names("#256v2");
    ASSERT_MADE(weft_query_parse(world, "Target.entity == #256v2", NULL));
    ASSERT_OK(weft_path_set_text(world, heir, "Target", "{entity: '#256'}"));
    ASSERT_OK(weft_path_set_text(world, heir, "Target.entity", "#256"));
    ASSERT_OK(weft_path_set_text(world, heir, "Target.entity", "#256v2"));
    ASSERT_FAILS(weft_path_set_text(world, heir, "Target.entity", "#256"), WEFT_ERROR_NOT_FOUND);

    grow("ship(gun mast oar oar)");
    grow("ship(gun)");
    grow_prefab("ship(mast)");
    static const char *const ambiguous[] = {"ship/gun", "/ship", "ship/oar"};
    for (size_t i = 0; i < COUNT_OF(ambiguous); i++) {
        char text[64];
        (void)snprintf(text, sizeof text, "Targets(%s)", ambiguous[i]);
        ASSERT_REFUSED(weft_query_parse(world, text, NULL).id, WEFT_ERROR_CONFLICT);
        ASSERT_FAILS(weft_path_set_text(world, heir, "Target.entity", ambiguous[i]), WEFT_ERROR_CONFLICT);
    }
    ASSERT_MADE(weft_query_parse(world, "Targets(ship/mast)", NULL));
    ASSERT_OK(weft_path_set_text(world, heir, "Target.entity", "ship/mast"));
    ASSERT_SAME(WEFT_GET(world, heir, Target)->entity, the("mast"));
}

SCENE_TEST(names, an_instance_shares_its_name_until_it_has_its_own) {
    const weft_entity prefab = grow_prefab("orc(axe)"), variant = WEFT_VARIANT(world, prefab, NULL);
    const weft_entity plain = WEFT_INSTANTIATE(world, variant), chief = WEFT_INSTANTIATE(world, prefab);
    ASSERT_TRUE(weft_get_name(world, plain) == weft_get_name(world, prefab));
    ASSERT_OK(weft_set_name(world, chief, "Grukk"));
    ASSERT_OK(weft_set_name(world, prefab, "goblin"));
    ASSERT_TRUE(the("goblin").id == plain.id && the("Grukk").id == chief.id && !weft_find(world, "orc").id);
    ASSERT_SAME(weft_find_path(world, WEFT_NULL_ENTITY, "goblin/axe"), in(plain, "axe"));
    ASSERT_SAME(weft_find_prefab(world, "goblin"), prefab);
    ASSERT_NULL_ENTITY(weft_find_prefab(world, "axe"));
    ASSERT_OK(WEFT_REVERT(world, chief, weft_name));
    ASSERT_EQUAL(weft_find_all(world, "goblin", NULL, 0), 2);
}

SCENE_TEST(names, a_deferred_name_is_copied_when_it_is_recorded) {
    weft_commands *commands = weft_commands_create(world);
    char name[] = "Argo";
    const weft_entity old = grow("old");
    ASSERT_OK(weft_defer_set_name(commands, WEFT_DEFER_SPAWN(commands, Position), name));
    ASSERT_OK(weft_defer_set_name(commands, old, NULL));
    name[0] = 'E';
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TRUE(WEFT_HAS(world, the("Argo"), Position) && !weft_get_name(world, old));
}

SCENE_TEST(names, a_name_can_be_an_item_of_a_spawn) {
    ASSERT_TEXT(weft_get_name(world, WEFT_SPAWN(world, WEFT_NAME("Hero"))), "Hero");
    ASSERT_TEXT(weft_get_name(world, WEFT_SPAWN(world, (weft_name, WEFT_STRING("Squire")))), "Squire");
    const weft_entity knight = WEFT_SPAWN(world, (weft_name, "Knight"), Position);
    ASSERT_SAME(the("Knight"), knight);
    char text[] = "Rook";
    ASSERT_OK(WEFT_SET(world, knight, weft_name, text));
    ASSERT_SAME(the("Rook"), knight);
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(WEFT_DEFER_SET(commands, knight, weft_name, "Pawn"));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_SAME(the("Pawn"), knight);
}

SCENE_TEST(names, a_string_is_formatted_at_any_length_and_from_itself) {
    weft_string string = {0};
    ASSERT_OK(weft_string_format(world, &string, "orc %d", 7));
    ASSERT_TEXT(string.text, "orc 7");
    for (int width = 249; width < 253; width++) {
        ASSERT_OK(weft_string_format(world, &string, "%*d%.5s", width, 1, "orc 7"));
        ASSERT_OK(weft_string_format(world, &string, "%s!", string.text));
        ASSERT_EQUAL(string.length, (size_t)width + 6);
        ASSERT_TEXT(string.text + width - 1, "1orc 7!");
    }
    ASSERT_OK(weft_string_free(world, &string));
}
