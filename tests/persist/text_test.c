#include "reflect/kinds.h"
#include "scenes.h"

#include <stdio.h>

static weft_entity spawn_default_bag(weft_world *world) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    return WEFT_SPAWN(world, Bag);
}

#define ASSERT_SETS(path, text, shown)                                                                                 \
    (ASSERT_LOADED(world, weft_path_set_text(world, bag, "game.Bag." path, text)),                                     \
     ASSERT_SHOWS(world, bag, "game.Bag." path, shown))

#define ASSERT_WONT_SET(path, text, status, part)                                                                      \
    (ASSERT_FAILS(weft_path_set_text(world, bag, "game.Bag" path, text), status),                                      \
     ASSERT_HOLDS(weft_last_error_message(world), part))

JSON_TEST(text, every_kind_of_field_is_printed_and_set) {
    const weft_entity bag = spawn_default_bag(world), smith = weft_create(world);
    ASSERT_OK(weft_set_name(world, smith, "smith"));
    ASSERT_SETS("label", "old \"rope\" // 2", "old 'rope' // 2");
    ASSERT_SETS("label", "\"two\\nlines\"", "'two\\nlines'");
    ASSERT_SETS("label", "\"a\" and \"b\"", "'\\'a\\' and \\'b\\''");
    ASSERT_SETS("label", "caf\xe9", "'caf\\udce9'");
    ASSERT_SETS("label", "", "");
    ASSERT_SETS("code", "1234567", "1234567");
    ASSERT_SETS("mode", " RUN ", "run");
    ASSERT_SETS("mode", "sprint", "run");
    ASSERT_SETS("mode", "-1", "MODE_BROKEN");
    ASSERT_SETS("layers", "LAYER_AIR|layer_ground", "LAYER_GROUND | LAYER_AIR");
    WEFT_MODIFY(world, bag, Bag)->layers = 16;
    ASSERT_SETS("layers", "[LAYER_WATER, 0x10]", "LAYER_WATER | 16");
    ASSERT_SETS("layers", "0", "0");
    ASSERT_SETS("weights", "[0.1, 2.5]", "[0.1, 2.5, 0]");
    ASSERT_SETS("weights[2]", "1e-7", "1e-7");
    ASSERT_SETS("cache", "-inf", "'-Infinity'");
    ASSERT_SETS("grid", "[[1, 2e0], [], [3.0]]", "[[1, 2], [], [3]]");
    ASSERT_SETS("items", "[{count: 2}, {name: 'lamp'}]",
                "[{'name': 'stone', 'count': 2, 'maker': null}, {'name': 'lamp', 'count': 1, 'maker': null}]");
    ASSERT_SETS("items", "[{maker: smith}]", "[{'name': 'stone', 'count': 2, 'maker': '#512'}]");
    ASSERT_EQUAL(WEFT_GET(world, bag, Bag)->items.items[0].maker.id, smith.id);
    WEFT_MODIFY(world, bag, Bag)->ticket = (Ticket){7, 300};
    ASSERT_SETS("ticket", "#300v7", "#300v7");
    ASSERT_SETS("ticket", "null", "null");
}

JSON_TEST(text, what_was_printed_can_be_set_back) {
    const weft_entity bag = spawn_default_bag(world), other = spawn_default_bag(world);
    ASSERT_OK(weft_path_set_text(world, bag, "game.Bag",
                                 "{label: 'a', words: ['b', ''], items: [{}], layers: 3, cache: 0.3}"));
    weft_buffer *text = new_buffer();
    ASSERT_OK(weft_path_get_text(world, bag, "game.Bag", text));
    ASSERT_OK(weft_path_set_text(world, other, "game.Bag", text->data));
    ASSERT_TRUE(weft_value_equals(world, WEFT_COMPONENT(Bag), WEFT_GET(world, bag, Bag), WEFT_GET(world, other, Bag)));
}

JSON_TEST(text, a_number_that_code_has_put_out_of_range_may_stay) {
    const weft_entity bag = spawn_default_bag(world);
    WEFT_MODIFY(world, bag, Bag)->weights[0] = 9;
    ASSERT_SETS("weights", "[9, 1, 0]", "[9, 1, 0]");
    ASSERT_WONT_SET(".weights", "[8, 1, 0]", WEFT_ERROR_OUT_OF_RANGE, "from 0 to 2.5");
}

JSON_TEST(text, a_name_that_two_entities_have_is_refused) {
    const weft_entity bag = spawn_default_bag(world);
    ASSERT_OK(weft_set_name(world, bag, "twin"));
    ASSERT_SETS("ticket", "/twin", "#256");
    ASSERT_MADE(weft_clone(world, bag));
    ASSERT_WONT_SET(".ticket", "twin", WEFT_ERROR_CONFLICT, "more than one");
    ASSERT_WONT_SET(".ticket", "/twin", WEFT_ERROR_CONFLICT, "(give a path that only one has, or an id)");
}

JSON_TEST(text, a_refused_text_changes_nothing_and_says_why) {
    const weft_entity bag = spawn_default_bag(world);
    ASSERT_OK(weft_path_set_text(world, bag, "game.Bag.items", "[{}]"));
    const uint64_t before = weft_world_hash(world);
    ASSERT_WONT_SET(".items[0].count", "100", WEFT_ERROR_OUT_OF_RANGE,
                    "count expects a number from 0 to 99, found the number 100");
    ASSERT_WONT_SET("", "{label: 'x', weights: [1, 2.6]}", WEFT_ERROR_OUT_OF_RANGE,
                    "weights[1] expects a number from 0 to 2.5");
    ASSERT_WONT_SET(".weights[0]", "NaN", WEFT_ERROR_OUT_OF_RANGE, "from 0 to 2.5");
    ASSERT_WONT_SET(".items[0].count", "1.5", WEFT_ERROR_OUT_OF_RANGE, "a whole number from -32768 to 32767");
    ASSERT_WONT_SET(".weights[0]", "\"1,5\"", WEFT_ERROR_TYPE_MISMATCH, "found the text \"1,5\" (write 1.5)");
    ASSERT_WONT_SET(".weights[0]", "1,5", WEFT_ERROR_SYNTAX, "expected the end of the text");
    ASSERT_WONT_SET(".code", "12345678", WEFT_ERROR_OUT_OF_RANGE, "at most 7 bytes");
    ASSERT_WONT_SET(".mode", "wlak", WEFT_ERROR_NOT_FOUND, "(did you mean \"walk\"?)");
    ASSERT_WONT_SET("", "{lable: 'x'}", WEFT_ERROR_NOT_FOUND, "(did you mean \"label\"?)");
    ASSERT_WONT_SET(".mode", "7", WEFT_ERROR_OUT_OF_RANGE, "no name");
    ASSERT_WONT_SET("", "{layers: [LAYER_AIR, 4]}", WEFT_ERROR_OUT_OF_RANGE, "no name");
    ASSERT_WONT_SET(".serial", "1", WEFT_ERROR_READ_ONLY, "read-only");
    ASSERT_WONT_SET("", "{label: 'x', serial: 1}", WEFT_ERROR_READ_ONLY, "serial is read-only");
    ASSERT_WONT_SET(".ticket", "nobody", WEFT_ERROR_NOT_FOUND, "no entity is named \"nobody\"");
    ASSERT_WONT_SET(".items", "[{}, {}", WEFT_ERROR_SYNTAX, "cut short");
    ASSERT_WONT_SET(".items", NULL, WEFT_ERROR_INVALID_ARGUMENT, "NULL");
    ASSERT_EQUAL(weft_world_hash(world), before);
}

JSON_TEST(text, a_loose_value_with_hooks_is_set_whole_or_not_at_all) {
    Owned *value = weft_value_create(world, WEFT_COMPONENT(Owned));
    weft_buffer *text = new_buffer();
    ASSERT_OK(weft_value_set_text(world, WEFT_COMPONENT(Owned), value, NULL, "{payload: 18446744073709551615}"));
    ASSERT_FAILS(weft_value_set_text(world, WEFT_COMPONENT(Owned), value, "", "{payload: 1, x: 2}"),
                 WEFT_ERROR_NOT_FOUND);
    ASSERT_OK(weft_value_get_text(world, WEFT_COMPONENT(Owned), value, "payload", text));
    cr_assert_str_eq(text->data, "18446744073709551615");
    ASSERT_FAILS(weft_value_get_text(world, WEFT_COMPONENT(Owned), value, "x", text), WEFT_ERROR_NOT_FOUND);
    ASSERT_EQUAL(text->size, 0);
    ASSERT_OK(weft_value_destroy(world, WEFT_COMPONENT(Owned), value));
}

JSON_TEST(text, an_entity_shows_what_it_owns_and_shares) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", Health);
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    const weft_entity ship = WEFT_INSTANTIATE(world, prefab, (Position, 1, 2), Enemy);
    weft_buffer *text = new_buffer();
    ASSERT_OK(weft_entity_get_text(world, ship, text));
    cr_assert_str_eq(text->data, quoted("{\n  'Enemy': {},\n  'Health': {'current': 80, 'max': 100},\n"
                                        "  'Position': {'x': 1, 'y': 2},\n  'weft.Name': {'text': 'Ship'}\n}"));
    ASSERT_OK(weft_path_set_text(world, ship, "Health.max", "7"));
    ASSERT_TRUE(weft_is_overridden(world, ship, WEFT_COMPONENT(Health)) && WEFT_GET(world, prefab, Health)->max == 100);
    ASSERT_OK(weft_entity_get_text(world, WEFT_SINGLETONS, text));
    cr_assert_str_eq(text->data, "{}");
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_FAILS(weft_entity_get_text(world, ship, text), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(weft_path_set_text(world, ship, "Health.max", "7"), WEFT_ERROR_STALE_HANDLE);
}

JSON_TEST(text, each_allocation_may_fail) {
    const weft_entity bag = spawn_default_bag(world);
    const uint64_t before = weft_world_hash(world);
    weft_buffer *text = new_buffer();
    for (size_t successes = 0;; successes++) {
        heap_fail(&fixture.heap, successes, SIZE_MAX);
        const weft_status shown = weft_entity_get_text(world, bag, text);
        const weft_status status =
            weft_path_set_text(world, bag, "game.Bag", "{label: '\\n', words: ['a', 'b'], grid: [[1]]}");
        heap_recover(&fixture.heap);
        ASSERT_TRUE(shown == WEFT_OK || (shown == WEFT_ERROR_OUT_OF_MEMORY && !text->size));
        if (status == WEFT_OK) {
            break;
        }
        ASSERT_STATUS(status, WEFT_ERROR_OUT_OF_MEMORY);
        ASSERT_EQUAL(weft_world_hash(world), before);
    }
}

JSON_TEST(text, paths_reach_the_singletons_but_not_through_the_null_entity) {
    int number = 0;
    ASSERT_FAILS(WEFT_PATH_WRITE(world, WEFT_SINGLETONS, "Health.max", &number), WEFT_ERROR_NOT_FOUND);
    assert_message_names("no singleton Health");
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    ASSERT_OK(WEFT_PATH_WRITE(world, WEFT_SINGLETONS, "Health.max", &(double){7}));
    ASSERT_OK(weft_path_set_text(world, WEFT_SINGLETONS, "Health.current", "3"));
    ASSERT_OK(WEFT_PATH_READ(world, WEFT_SINGLETONS, "Health.max", &number));
    ASSERT_TRUE(number == 7 && WEFT_SINGLETON_GET(world, Health)->current == 3);
    ASSERT_SHOWS(world, WEFT_SINGLETONS, "Health", "{'current': 3, 'max': 7}");
    ASSERT_FAILS(weft_path_set_text(world, WEFT_NULL_ENTITY, "Health.current", "4"), WEFT_ERROR_STALE_HANDLE);
    ASSERT_FAILS(WEFT_REMOVE(world, WEFT_SINGLETONS, Health), WEFT_ERROR_STALE_HANDLE);
    ASSERT_TRUE(!WEFT_GET(world, WEFT_SINGLETONS, Health) && WEFT_SINGLETON_GET(world, Health)->current == 3);
}

JSON_TEST(text, a_key_is_escaped_wherever_its_odd_byte_lies) {
    static const char *const odd[][2] = {{"", ""},      {"\"", "\\\""}, {"\\", "\\\\"},           {" ", " "},
                                         {"\n", "\\n"}, {"#", "#"},     {"\xc3\xa9", "\xc3\xa9"}, {"\xe9", "\\udce9"}};
    static const size_t lengths[] = {1, 6, 7, 8, 9, 15, 16, 17, WEFT_MAX_NAME - 2};
    const size_t kinds = sizeof odd / sizeof *odd;
    weft_buffer text = {0};
    for (size_t i = 0; i < kinds * (sizeof lengths / sizeof *lengths); i++) {
        char start[WEFT_MAX_NAME + 1] = "", name[2 * WEFT_MAX_NAME], type[32], expected[2 * WEFT_MAX_NAME];
        memset(start, 'a', lengths[i / kinds]);
        snprintf(name, sizeof name, "%s%s", start, odd[i % kinds][0]);
        snprintf(expected, sizeof expected, "{\"%s%s\": 7}", start, odd[i % kinds][1]);
        snprintf(type, sizeof type, "Odd%zu", i);
        const weft_field_desc field = {.name = name, .type = WEFT_TYPE_U8};
        const weft_component component = weft_component_register(
            world, &(weft_component_desc){.name = type, .size = 1, .fields = &field, .field_count = 1});
        ASSERT_OK(weft_value_get_text(world, component, &(uint8_t){7}, NULL, &text));
        cr_assert_str_eq(text.data, expected);
    }
    weft_buffer_free(&text);
}
