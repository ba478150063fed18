#include "edge.h"

#include <stdio.h>

#define REGISTER(...) weft_component_register(world, &(weft_component_desc){__VA_ARGS__})

static char names[WEFT_MAX_FIELDS + 1][8];

static const char *numbered(size_t number) {
    (void)snprintf(names[number], sizeof names[number], "n%u", (unsigned)(number % 10000));
    return names[number];
}

WORLD_TEST(limits, types_in_a_world) {
    for (size_t i = weft_component_count(world); i < WEFT_MAX_COMPONENTS; i++) {
        ASSERT_MADE(register_numbered(world, i, 0));
    }
    ASSERT_PAST(REGISTER(.name = "Last"), "at most 16384 types");
}

WORLD_TEST(limits, the_name_of_a_type_field_or_enumerator) {
    weft_field_desc field = {.name = name_of_length(WEFT_MAX_NAME), .type = WEFT_TYPE_U8};
    weft_enumerator enumerator = {.name = field.name};
    const char *former[] = {field.name, NULL};
    const weft_attributes attributes = {.former_names = former};
    ASSERT_MADE(REGISTER(.name = "Renamed", .attributes = &attributes));
    ASSERT_MADE(REGISTER(.name = field.name, .size = 1, .fields = &field, .field_count = 1));
    weft_component_desc choice = {
        .name = "Short", .size = 1, .kind = WEFT_TYPE_ENUM, .enumerators = &enumerator, .enumerator_count = 1};
    ASSERT_MADE(weft_component_register(world, &choice));

    former[0] = enumerator.name = field.name = name_of_length(WEFT_MAX_NAME + 1);
    choice.name = "Long";
    ASSERT_PAST(REGISTER(.name = field.name), "longer than 127 bytes");
    ASSERT_PAST(REGISTER(.name = "Long", .size = 1, .fields = &field, .field_count = 1), "longer than 127 bytes");
    ASSERT_PAST(REGISTER(.name = "Long", .attributes = &attributes), "longer than 127 bytes");
    ASSERT_PAST(weft_component_register(world, &choice), "longer than 127 bytes");
}

WORLD_TEST(limits, the_size_and_alignment_of_a_value) {
    ASSERT_MADE(REGISTER(.name = "Most", .size = WEFT_MAX_SIZE, .alignment = WEFT_MAX_ALIGNMENT));
    ASSERT_PAST(REGISTER(.name = "Larger", .size = WEFT_MAX_SIZE + 1), "4194304");
    ASSERT_PAST(REGISTER(.name = "Larger", .size = SIZE_MAX), "4194304");
    ASSERT_PAST(REGISTER(.name = "Wider", .size = 8192, .alignment = 8192), "4096");
}

WORLD_TEST(limits, types_inside_types) {
    weft_field_desc field = {.name = "inner", .nested = WEFT_COMPONENT(Position)};
    for (size_t level = 0; level < WEFT_MAX_NESTING; level++) {
        ASSERT_MADE(field.nested = REGISTER(.name = numbered(level), .size = 8, .fields = &field, .field_count = 1));
    }
    ASSERT_PAST(REGISTER(.name = "Deeper", .size = 8, .fields = &field, .field_count = 1), "more than 32 types deep");

    // The deepest type can be saved, and loaded where only the file describes it.
    ASSERT_OK(weft_add(world, weft_create(world), field.nested));
    for (scene_format = WEFT_FORMAT_JSON; scene_format <= LAST_FORMAT; scene_format++) {
        weft_world *tool = bare_world();
        LOAD(tool, save(world));
        ASSERT_EQUAL(weft_world_hash(tool), weft_world_hash(world));
    }
    scenes_close();
}

WORLD_TEST(limits, fields_and_enumerators) {
    static weft_field_desc fields[WEFT_MAX_FIELDS + 1];
    static weft_enumerator enumerators[WEFT_MAX_FIELDS + 1];
    for (size_t i = 0; i <= WEFT_MAX_FIELDS; i++) {
        fields[i] = (weft_field_desc){.name = numbered(i), .type = WEFT_TYPE_U8, .offset = i};
        enumerators[i] = (weft_enumerator){.name = fields[i].name, .value = (int64_t)i};
    }
    ASSERT_PAST(REGISTER(.name = "Wide", .size = 5000, .fields = fields, .field_count = WEFT_MAX_FIELDS + 1),
                "more than 4096 fields");
    ASSERT_MADE(REGISTER(.name = "Wide", .size = 5000, .fields = fields, .field_count = WEFT_MAX_FIELDS));
    weft_component_desc choice = {.name = "Choice", .size = 4, .kind = WEFT_TYPE_ENUM, .enumerators = enumerators};
    choice.enumerator_count = WEFT_MAX_FIELDS + 1;
    ASSERT_PAST(weft_component_register(world, &choice), "more than 4096 fields or enumerators");
    choice.enumerator_count = WEFT_MAX_FIELDS;
    ASSERT_MADE(weft_component_register(world, &choice));
}

WEFT_VECTOR(Bytes, uint8_t);

WORLD_TEST(limits, the_description_of_a_type) {
    // Each string of the default is copied, so 2,048 of one mebibyte are too many.
    static char text[1 << 20];
    static weft_string strings[2048];
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        strings[i] = (weft_string){text, sizeof text, 0};
    }
    weft_field_desc field = {.name = "texts", .type = WEFT_TYPE_STRING, .count = COUNT_OF(strings)};
    const weft_component_desc desc = {
        .name = "Library", .size = sizeof strings, .fields = &field, .field_count = 1, .default_value = strings};
    ASSERT_PAST(weft_component_register(world, &desc), "more than 2 GiB");
    field.count--;
    ASSERT_WANTS_MEMORY(status_of_handle(weft_component_register(world, &desc).id));
}

WORLD_TEST(limits, the_length_of_a_string_or_vector) {
    const size_t too_many = (size_t)WEFT_MAX_LENGTH + 1;
    weft_string string = {0};
    Bytes bytes = {0};
    ASSERT_OK(WEFT_REGISTER(world, Bytes));
    ASSERT_WANTS_MEMORY(weft_string_set_bytes(world, &string, "", WEFT_MAX_LENGTH));
    ASSERT_WANTS_MEMORY(WEFT_VECTOR_RESIZE(world, Bytes, &bytes, WEFT_MAX_LENGTH));
    ASSERT_STATUS(weft_string_set_bytes(world, &string, "", too_many), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(WEFT_VECTOR_RESIZE(world, Bytes, &bytes, too_many), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(WEFT_VECTOR_RESERVE(world, Bytes, &bytes, too_many), WEFT_ERROR_LIMIT);
    ASSERT_TRUE(!string.length && !bytes.count);

    string = (weft_string){"", WEFT_MAX_LENGTH, 0};
    bytes = (Bytes){(uint8_t[]){0}, WEFT_MAX_LENGTH, 0};
    ASSERT_STATUS(weft_string_append(world, &string, "x"), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(WEFT_VECTOR_PUSH(world, Bytes, &bytes, &(uint8_t){1}), WEFT_ERROR_LIMIT);

    const weft_entity entity = WEFT_SPAWN(world, Bytes);
    ASSERT_PAST(weft_path_resize(world, entity, "Bytes", too_many), "at most 2147483647 elements");
}

static void get_nothing(const void *value, void *proxy, void *context) {
    (void)value, (void)proxy, (void)context;
}

static bool set_nothing(void *value, const void *proxy, void *context) {
    (void)value, (void)proxy, (void)context;
    return true;
}

static weft_component wrap(weft_world *world, size_t number, weft_field_type kind, weft_component element) {
    static const weft_accessors accessors = {.get = get_nothing, .set = set_nothing};
    const bool vector = kind == WEFT_TYPE_VECTOR;
    return REGISTER(.name = numbered(number), .size = sizeof(weft_vector), .alignment = _Alignof(weft_vector),
                    .kind = kind, .element = element, .accessors = vector ? NULL : &accessors);
}

WORLD_TEST(limits, the_proxy_of_an_opaque_type) {
    const weft_component most = REGISTER(.name = "Most", .size = WEFT_MAX_PROXY_SIZE, .alignment = 16),
                         larger = REGISTER(.name = "Larger", .size = WEFT_MAX_PROXY_SIZE + 1),
                         wider = REGISTER(.name = "Wider", .size = 32, .alignment = 32);
    ASSERT_MADE(wrap(world, 0, WEFT_TYPE_OPAQUE_PROXY, most));
    ASSERT_PAST(wrap(world, 1, WEFT_TYPE_OPAQUE_PROXY, larger), "over 256 bytes");
    ASSERT_PAST(wrap(world, 1, WEFT_TYPE_OPAQUE_PROXY, wider), "more than 16");
}

WORLD_TEST(limits, containers_in_the_path_of_a_comparison) {
    weft_component vector = WEFT_COMPONENT(Position), proxy = vector;
    for (size_t level = 1; level <= 9; level++) {
        ASSERT_MADE(vector = wrap(world, level, WEFT_TYPE_VECTOR, vector));
        ASSERT_MADE(proxy = wrap(world, 10 + level, WEFT_TYPE_OPAQUE_PROXY, proxy));
    }
    ASSERT_MADE(weft_query_parse(world, repeated("n8", "[0]", 8, ".x > 0", "", ""), NULL));
    ASSERT_PAST(weft_query_parse(world, repeated("n9", "[0]", 9, ".x > 0", "", ""), NULL), "8 containers");
    ASSERT_MADE(weft_query_parse(world, "n12.x > 0", NULL));
    ASSERT_PAST(weft_query_parse(world, "n13.x > 0", NULL), "2 may be proxies");
}

Test(limits, the_block_of_a_freelist) {
    weft_freelist *list = weft_freelist_create(NULL, (size_t)1 << 30, 8);
    ASSERT_TRUE(list && !weft_freelist_create(NULL, ((size_t)1 << 30) + 1, 8));
    weft_freelist_destroy(list);
}
