// JSON as people type it, and what they are told when it is wrong.
#include "reflect/kinds.h"
#include "scenes.h"

JSON_TEST(typed, a_loose_file_loads_like_a_clean_one) {
    weft_world *clean = twin_world();
    LOAD_TEXT(
        clean,
        "{'entities': [{'id': '#256', 'name': 'a', 'components': {'Enemy': {}, 'Health': {'current': 80, 'max': 1000},"
        "'Position': {'x': 1, 'y': 0.5}, 'Target': {'entity': '#257'}}}, {'id': '#257', 'parent': '#256', 'name': "
        "'b'}]}");
    LOAD_TEXT(world, "\xef\xbb\xbf// A level\r\n{ENTITIES: [{components: {target: {Entity: 'a/b'}, position: [1.0, "
                     ".5], /* full */\r\n"
                     "Health: {max: 1e3,}, Enemy: true}, children: [{name: 'b'},], Name: 'a', id: 256}], '$schema': "
                     "'x', weft: 1.0}");
    ASSERT_STORY("");
    ASSERT_EQUAL(weft_world_hash(world), weft_world_hash(clean));
}

JSON_TEST(typed, an_instance_needs_only_its_root) {
    LOAD_TEXT(
        world,
        "{entities: [{components: {Health: {current: 1}}, name: 'one', instance_of: 'Ship'},"
        "{id: 'boss', instance_of: 'ship', without_nodes: ['Ship/gun'], components: {Target: {entity: 'one'}}},"
        "{name: 'Ship', prefab: true, components: {Health: {max: 5}}, children: [{name: 'gun'}, {name: 'mast'}]}]}");
    ASSERT_EQUAL(loaded.entity_count, 8);
    ASSERT_SHOWS(world, loaded.root, "Health", "{'current': 1, 'max': 5}");
    ASSERT_MADE(entity_at(world, "one/mast"));
    ASSERT_EQUAL(weft_child_count(world, weft_find(world, "Ship")), 1);

    LOAD_TEXT(world, "{entities: [{instance_of: 'Ship', components: {Target: {entity: 'Ship'}}}]}");
    ASSERT_EQUAL(loaded.entity_count, 3);
    ASSERT_EQUAL(WEFT_GET(world, loaded.root, Target)->entity.id, weft_find_prefab(world, "Ship").id);
}

JSON_TEST(typed, a_fault_in_a_description_is_told) {
    ASSERT_TEXT_FAILS(world, "{types: {Hull: {fields: {mass: 'float'}}}}", WEFT_ERROR_NOT_FOUND,
                      "a.json:1:39: the description of Hull names the unknown type \"float\" (add it to \"types\", or "
                      "give a scalar such as f32 or string)");
    LOAD_TEXT(world, "{types: {Hull: {fields: {mass: 'f32'}, default: {mass: 'n/a'}}}}");
    ASSERT_STORY("dropped x1: the default of Hull.mass now takes a number, so its value was dropped\n");
}

#define ASSERT_ENTITY_FAILS(entity, status, message)                                                                   \
    ASSERT_TEXT_FAILS(world, "{'entities': [\n" entity "]}", status, "a.json:2:" message)

JSON_TEST(typed, errors_give_the_place_the_field_and_the_way_out) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    ASSERT_ENTITY_FAILS("{'components': {'Health': {'max': '1,5'}}}", WEFT_ERROR_TYPE_MISMATCH,
                        "35: Health.max expects a number, found the text \"1,5\" (write 1.5)");
    ASSERT_ENTITY_FAILS("{'components': {'Health': {'max': 3e9}}}", WEFT_ERROR_OUT_OF_RANGE,
                        "35: Health.max expects a whole number from -2147483648 to 2147483647, found the number 3e9");
    ASSERT_ENTITY_FAILS("{'components': {'Position': {'x': 1e39}}}", WEFT_ERROR_OUT_OF_RANGE,
                        "35: Position.x expects a number within 3.4e38 of zero, found the number 1e39");
    ASSERT_ENTITY_FAILS("{'components': {'Health': {'mxa': 1}}}", WEFT_ERROR_NOT_FOUND,
                        "28: Health has no field \"mxa\" (did you mean \"max\"?)");
    ASSERT_ENTITY_FAILS("{'components': {'Helth': {}}}", WEFT_ERROR_UNKNOWN_COMPONENT,
                        "17: there is no component \"Helth\" (did you mean \"Health\"?)");
    ASSERT_ENTITY_FAILS("{'componets': {}}", WEFT_ERROR_NOT_FOUND,
                        "2: the format has no key \"componets\" here (did you mean \"components\"?)");
    ASSERT_ENTITY_FAILS("{'Health': {}}", WEFT_ERROR_SYNTAX,
                        "2: Health is a component, so it belongs in \"components\"");
    ASSERT_ENTITY_FAILS("{'components': {'Health': {'max': 1, 'MAX': 2}}}", WEFT_ERROR_SYNTAX,
                        "38: Health.max is given twice (keep one)");
    ASSERT_ENTITY_FAILS("{'components': {'Enemy': {}, 'enemy': {}}}", WEFT_ERROR_SYNTAX,
                        "30: enemy is given twice (keep one)");
    ASSERT_ENTITY_FAILS("{'components': {'Sack': {'items': [{}, {'count': []}]}}}", WEFT_ERROR_TYPE_MISMATCH,
                        "50: game.Bag.items[1].count expects a number, found a list");
    ASSERT_ENTITY_FAILS("{'components': {'Sack': {'weights': [1, 2, 3, 4]}}}", WEFT_ERROR_OUT_OF_RANGE,
                        "47: game.Bag.weights expects at most 3 items, found the number 4");
    ASSERT_ENTITY_FAILS("{'components': {'Sack': {'mode': 'fly'}}}", WEFT_ERROR_NOT_FOUND,
                        "34: game.Bag.mode has no value \"fly\" (it has MODE_BROKEN, idle, walk, run, MODE_FIRST)");
    ASSERT_ENTITY_FAILS("{'name': 'boss', 'components': {'Target': {'entity': 'bos'}}}", WEFT_ERROR_NOT_FOUND,
                        "54: no entity in the file is called \"bos\" (did you mean \"boss\"?)");
    ASSERT_ENTITY_FAILS("{'name': 'a'}, {'name': 'a'}, {'parent': 'a'}", WEFT_ERROR_NOT_FOUND,
                        "42: more than one entity in the file is called \"a\" (refer to it by an id)");
    ASSERT_ENTITY_FAILS("{'id': 300}, {'id': '#300'}", WEFT_ERROR_CONFLICT,
                        "14: two entities have the id #300 (change or remove one)");
    ASSERT_ENTITY_FAILS("{'parent': 300}", WEFT_ERROR_NOT_FOUND,
                        "12: the parent of an entity is not among the file's entities");
    ASSERT_ENTITY_FAILS("{'id': 'a', 'parent': 'b'}, {'id': 'b', 'parent': 'a'}", WEFT_ERROR_CYCLE,
                        "29: \"b\" cannot be a child of \"a\", because it would be its own ancestor");
    ASSERT_ENTITY_FAILS("{'id': 'a', 'prefab': true, 'children': [{'id': 'b', 'instance_of': 'a'}]}", WEFT_ERROR_CYCLE,
                        "42: \"b\" cannot be an instance of \"a\", because the prefab \"a\" would hold itself");
    ASSERT_ENTITY_FAILS("{'id': 'a'}, {'instance_of': 'a'}", WEFT_ERROR_TYPE_MISMATCH,
                        "30: \"a\" is not a prefab (give it \"prefab\": true)");
    ASSERT_ENTITY_FAILS(
        "{'components': {'weft.Family': {}}}", WEFT_ERROR_SYNTAX,
        "17: weft.Family cannot be given as a component (use \"parent\", \"prefab\" or \"instance_of\")");
    ASSERT_TEXT_FAILS(world, "{'name': 'package'}", WEFT_ERROR_SYNTAX,
                      "a.json:1:1: this is not a scene: it has no \"entities\"");
    ASSERT_TEXT_FAILS(world, "{'entities': 'of a new kind', 'weft': 2}", WEFT_ERROR_VERSION,
                      "a.json:1:31: the file is in version 2 of the format, and Weft " PROJECT_VERSION
                      " reads up to version 1 (use a newer Weft)");
    ASSERT_TEXT_FAILS(world, "{'types': {'A': {'vector': 'A'}}}", WEFT_ERROR_CYCLE,
                      "a.json:1:16: the type A is described as part of itself");
}

JSON_TEST(typed, a_letter_case_that_fits_two_names_is_refused) {
    const weft_field_desc fields[] = {{.name = "up", .type = WEFT_TYPE_U8},
                                      {.name = "UP", .type = WEFT_TYPE_U8, .offset = 1}};
    ASSERT_MADE(weft_component_register(
        world, &(weft_component_desc){.name = "HEALTH", .size = 2, .fields = fields, .field_count = 2}));
    ASSERT_ENTITY_FAILS("{'components': {'health': {}}}", WEFT_ERROR_UNKNOWN_COMPONENT,
                        "17: \"health\" could be Health or HEALTH (match the letter case)");
    ASSERT_ENTITY_FAILS("{'components': {'HEALTH': {'Up': 1}}}", WEFT_ERROR_NOT_FOUND,
                        "28: HEALTH: \"Up\" could be up or UP (match the letter case)");
}

static void tell_place(const weft_note *note, void *context) {
    (void)context;
    tell("%s:%zu:%zu x%zu ", note->file, note->line, note->column, note->count);
}

JSON_TEST(typed, what_is_unknown_is_reported_once_with_its_place) {
    const char *text = "{entities: [\n{components: {Health: {armour: 1}}},\n{components: {Health: {armour: 2}}}]}";
    ASSERT_LOADED(world, load_text_with(world, text, (weft_load_desc){.report = tell_place}));
    ASSERT_STORY("a.json:2:24 x2 ");
    ASSERT_FAILS(load_text_with(world, text, (weft_load_desc){.strict = true}), WEFT_ERROR_DATA_LOSS);
    ASSERT_LOADED(world, load_text_with(world, "{entities: [{components: {Health: {mxa: 1}}}]}",
                                        (weft_load_desc){.allow_misspelt = true}));
    ASSERT_STORY("dropped x1: Health has no field \"mxa\", so it was dropped (did you mean \"max\"?)\n");
}

JSON_TEST(typed, a_component_with_no_description_is_written_back) {
    const char *text =
        "{entities: [{components: {Weather: {kind: rain, /* mm */ depth: [+.5, 0x10, 1e400, 2.50,], dry: null}}}]}";
    LOAD_TEXT(world, text);
    ASSERT_STORY("kept x1: Weather is not a component of this program, so it was kept as it is\n");
    ASSERT_HOLDS(save(world)->data,
                 quoted("'Weather': {'kind': 'rain', 'depth': [0.5, 16, 1e400, 2.50], 'dry': null}\n"));

    weft_world *other = bare_world();
    ASSERT_LOADED(other, load_text_with(other, text, (weft_load_desc){.drop_unknown = true}));
    ASSERT_STORY("dropped x1: Weather is not a component of this program, so it was dropped\n");
    ASSERT_EQUAL(weft_list_components(other, loaded.root, NULL, 0), 0);
}

JSON_TEST(typed, a_small_edit_changes_one_line) {
    weft_entity entities[50];
    spawn_numbered(world, entities, COUNT_OF(entities));
    const weft_buffer *before = save(world);
    WEFT_MODIFY(world, entities[20], Position)->y = 0.25f;
    const weft_buffer *after = save(world);
    size_t head = 0, tail = 0;
    while (before->data[head] == after->data[head]) {
        head++;
    }
    while (head + tail < before->size && before->data[before->size - 1 - tail] == after->data[after->size - 1 - tail]) {
        tail++;
    }
    ASSERT_TRUE(head + tail == before->size && after->size - before->size == strlen(".25"));
}

static weft_source source_of(const char *text) {
    return (weft_source){.bytes = quoted(text), .size = strlen(text), .name = "bag.json"};
}

JSON_TEST(typed, a_configuration_is_read_whole_and_within_its_ranges) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    Bag *bag = weft_value_create(world, WEFT_COMPONENT(Bag));
    ASSERT_OK(weft_load_value(world, WEFT_COMPONENT(Bag), bag,
                              &(weft_load_desc){.from = source_of("{'$schema': '', 'label': 'a', 'serial': 4}")}));
    const char *text = "{\n  'label': 'b',\n  'Items': [{}, {'count': 100}]\n}";
    ASSERT_FAILS(weft_load_value(world, WEFT_COMPONENT(Bag), bag, &(weft_load_desc){.from = source_of(text)}),
                 WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_HOLDS(weft_last_error_message(world),
                 "bag.json:3:27: game.Bag.items[1].count expects a number from 0 to 99");
    ASSERT_TRUE(bag->label.text[0] == 'a' && bag->serial == 4 && bag->mode == MODE_WALK);
    ASSERT_OK(weft_value_destroy(world, WEFT_COMPONENT(Bag), bag));

    const weft_source source = source_of(text);
    size_t line, column;
    ASSERT_OK(weft_locate_value(world, &source, "items[1].count", &line, &column));
    ASSERT_TRUE(line == 3 && column == 27);
    ASSERT_OK(weft_locate_value(world, &source, "items[0].count", &line, &column));
    ASSERT_TRUE(line == 3 && column == 13);
}

JSON_TEST(typed, an_unknown_relation_survives_the_sorting_of_its_keys) {
    LOAD_TEXT(world,
              "{entities: [{id: 300}, {components: {A: {bay: 1, station: 300}, B: {by: null, on: 300}}}], types: {"
              "A: {fields: {bay: 'u8', station: 'entity'}, relation: 'drop_link'},"
              "B: {fields: {by: 'entity', on: 'entity'}, first: 'on', relation: 'drop_link'}}}");
    ASSERT_EQUAL(weft_list_sources(world, loaded.root, weft_component_find(world, "A"), NULL, 0), 1);
    ASSERT_EQUAL(weft_list_sources(world, loaded.root, weft_component_find(world, "B"), NULL, 0), 1);
    ASSERT_HOLDS(save(world)->data, quoted("'first': 'on'"));
}

JSON_TEST(typed, references_in_a_component_with_no_description_follow_their_entities) {
    weft_world *editor = bare_world();
    ASSERT_OK(weft_spawn_many(editor, 5, NULL, 0, NULL));
    LOAD_TEXT(editor, "{entities: [{id: 'boss', name: 'Bo', components: {Target: {entity: '#256'}}},"
                      "{id: 256, name: 'Al', components: {Target: {entity: 'boss'}, Paint: '#123456'}}]}");
    ASSERT_TOLD("converted x2: Target has no description");
    const weft_buffer *saved = save(editor);
    ASSERT_HOLDS(saved->data, "#123456");
    LOAD(world, saved);
    ASSERT_EQUAL(WEFT_GET(world, entity_at(world, "Bo"), Target)->entity.id, entity_at(world, "Al").id);
    ASSERT_EQUAL(WEFT_GET(world, entity_at(world, "Al"), Target)->entity.id, entity_at(world, "Bo").id);
}

JSON_TEST(typed, a_type_that_is_registered_later_reads_the_text_that_was_kept) {
    weft_world *editor = bare_world();
    LOAD_TEXT(editor, "{entities: [{id: 'boss', name: 'Bo', components: {Position: {x: 'far', y: 2, w: 1}}},"
                      "{name: 'Al', components: {Target: {entity: 'boss'}, Position: [3, 4]}}]}");
    ASSERT_OK(WEFT_REGISTER(editor, Target, Position));
    const weft_entity al = entity_at(editor, "Al"), bo = entity_at(editor, "Bo");
    ASSERT_EQUAL(WEFT_GET(editor, al, Target)->entity.id, bo.id);
    ASSERT_TRUE(WEFT_GET(editor, al, Position)->x == 3 && WEFT_GET(editor, al, Position)->y == 4);
    ASSERT_TRUE(WEFT_GET(editor, bo, Position)->x == 0 && WEFT_GET(editor, bo, Position)->y == 2);
}

WEFT_VECTOR(Allies, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

JSON_TEST(typed, what_has_no_effect_is_reported) {
    ASSERT_OK(WEFT_REGISTER(world, Allies));
    LOAD_TEXT(world, "{entities: [{components: {Allies: [null], Health: {}}, shared: ['Health'], without: ['Enemy'], "
                     "without_nodes: [300]}]}");
    ASSERT_TOLD("a link of Allies has no target");
    ASSERT_TOLD("only a prefab can share");
    ASSERT_TOLD("only an instance can be without a component");
    ASSERT_TOLD("only an instance can be without nodes");
    ASSERT_ENTITY_FAILS("{'id': 'a', 'components': {'Allies': ['a', 'a']}}", WEFT_ERROR_CONFLICT,
                        "1: Allies links to one entity twice (keep one)");
    ASSERT_TEXT_FAILS(world, "{entites: []}", WEFT_ERROR_NOT_FOUND,
                      "a.json:1:2: the format has no key \"entites\" here (did you mean \"entities\"?)");
    ASSERT_STATUS(load_text_with(world,
                                 "{entities: [{id: 'a', prefab: true, children: [{instance_of: 'b'}]},"
                                 "{id: 'b', prefab: true, children: [{instance_of: 'a'}]}]}",
                                 (weft_load_desc){0}),
                  WEFT_ERROR_CYCLE);
}

JSON_TEST(typed, a_type_tells_where_its_description_came_from) {
    LOAD_TEXT(world, "{'types': {'Stranger': {'fields': {'number': 'i32'}}},"
                     " 'entities': [{'components': {'Stranger': [1], 'Mystery': {'a': 1}}}]}");
    ASSERT_EQUAL(weft_component_origin(world, weft_component_find(world, "Stranger")), WEFT_ORIGIN_FILE);
    ASSERT_EQUAL(weft_component_origin(world, weft_component_find(world, "Mystery")), WEFT_ORIGIN_UNDESCRIBED);
    ASSERT_EQUAL(weft_component_origin(world, (weft_component){0}), WEFT_ORIGIN_NONE);
    ASSERT_OK(WEFT_REGISTER(world, Stranger));
    ASSERT_EQUAL(weft_component_origin(world, WEFT_COMPONENT(Stranger)), WEFT_ORIGIN_CODE);
}

JSON_TEST(typed, a_source_or_destination_must_not_use_its_reserved_members) {
    const weft_load_desc load = {.from = {.bytes = "{}", .size = 2, .reserved = {world}}};
    ASSERT_FAILS(weft_load(world, &load, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    const weft_save_desc save = {.to = {.buffer = new_buffer(), .reserved = {world}}};
    ASSERT_FAILS(weft_save(world, &save), WEFT_ERROR_INVALID_ARGUMENT);
}

JSON_TEST(typed, a_name_in_a_list_of_shared_components_must_be_one_that_the_node_has) {
    ASSERT_TEXT_FAILS(world, "{entities: [{prefab: true, components: {Health: {}}, shared: ['Helth']}]}",
                      WEFT_ERROR_UNKNOWN_COMPONENT,
                      "a.json:1:63: there is no component \"Helth\" (did you mean \"Health\"?)");
    // Once a world has kept a type of that name, it is no longer unknown.
    const char *const text =
        "{entities: [{prefab: true, components: {Health: {}, Enemy: {}}, shared: ['Helth', 'Big', 'Enemy']}]}";
    ASSERT_LOADED(world, load_text_with(world, text, (weft_load_desc){.allow_misspelt = true}));
    fixture.story[0] = '\0';
    LOAD_TEXT(world, text);
    ASSERT_TOLD(
        "Helth is listed as shared, but the node does not have it, so that was ignored (did you mean \"Health\"?)");
    ASSERT_TOLD("Big is listed as shared, but the node does not have it");
    ASSERT_TOLD("Enemy is listed as shared, but a tag or relation is always copied");
    ASSERT_FAILS(load_text_with(world, text, (weft_load_desc){.strict = true}), WEFT_ERROR_DATA_LOSS);
    assert_message_names("a.json:1:74:");
}
