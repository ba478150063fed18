#include "edge.h"

#include <stdio.h>

#define LOAD_LIMITED(text, ...) load_text_with(world, text, (weft_load_desc){.limits = {__VA_ARGS__}})

JSON_TEST(limits, bytes_in_a_file) {
    ASSERT_OK(LOAD_LIMITED("{entities: [{}]}", .max_bytes = 16));
    ASSERT_PAST(LOAD_LIMITED("{entities: [{}]} ", .max_bytes = 16), "limit of 16 bytes (raise max_bytes)");
    const weft_load_desc huge = {.from = {.bytes = "{}", .size = WEFT_DEFAULT_MAX_BYTES + 1}};
    ASSERT_PAST(weft_load(world, &huge, NULL), "limit of 1073741824 bytes");
}

// A vector of `count` values of 4 MB, which takes a few bytes to ask for.
static const char *large_values(size_t count) {
    return repeated("{types: {A: {fields: {a: 'u8[4000000]'}}, B: {vector: 'A'}}, entities: [{components: {B: [", "{},",
                    count, "]}}]}", "", "");
}

JSON_TEST(limits, the_memory_of_a_load) {
    ASSERT_OK(LOAD_LIMITED(large_values(2), 0));
    const uint64_t before = world_digest(world);
    const size_t bytes = fixture.heap.peak = fixture.heap.bytes;
    ASSERT_FAILS(LOAD_LIMITED(large_values(2000), 0), WEFT_ERROR_LIMIT);
    assert_message_names("raise max_memory");
    // A vector that grows holds its old elements and room for twice as many, for a moment.
    ASSERT_TRUE(world_digest(world) == before && fixture.heap.peak - bytes < 4 * ((size_t)64 << 20));
}

// The brackets of the scene, of its entities and of the first entity make three.
static const char *nested_children(size_t count) {
    return repeated("{entities: [{", "children: [{", count, "", "}]", "}]}");
}

JSON_TEST(limits, brackets) {
    ASSERT_OK(LOAD_LIMITED(nested_children(1), .max_depth = 5));
    ASSERT_PAST(LOAD_LIMITED(nested_children(1), .max_depth = 4), "more than 4 deep (raise max_depth)");
    ASSERT_OK(LOAD_LIMITED(nested_children(62), 0));
    ASSERT_PAST(LOAD_LIMITED(nested_children(63), 0), "more than 128 deep (raise max_depth)");
}

JSON_TEST(limits, children_inside_children) {
    ASSERT_OK(LOAD_LIMITED(nested_children(256), .max_depth = UINT32_MAX));
    ASSERT_PAST(LOAD_LIMITED(nested_children(257), .max_depth = UINT32_MAX), "more than 256 deep (use \"parent\")");
}

static const char *unknown_component(size_t brackets) {
    return repeated("{entities: [{components: {Zzzzzzzz: ", "[", brackets, "0", "]", "}}]}");
}

JSON_TEST(limits, brackets_in_a_component_that_nothing_describes) {
    ASSERT_PAST(LOAD_LIMITED(unknown_component(67), 0), "more than 66 deep");
    ASSERT_OK(LOAD_LIMITED(unknown_component(66), 0));
}

// The loader takes the last first, so with `link` it has to go through all the others at once.
static const char *chain_of_types(int count, const char *link, const char *end) {
    static char text[4000];
    char *at = text + sprintf(text, "{types: {T0: {fields: {x: 'u8'}}");
    for (int i = 1; i <= count; i++) {
        at += sprintf(at, ", T%d: {%s'T%d'%s}", i, link, i - 1, end);
    }
    (void)sprintf(at, "}, entities: [{components: {T%d: {}}}]}", count);
    return text;
}

JSON_TEST(limits, descriptions_that_hold_or_require_others) {
    ASSERT_PAST(LOAD_LIMITED(chain_of_types(33, "fields: {x: ", "}"), 0), "more than 32 types deep");
    ASSERT_PAST(LOAD_LIMITED(chain_of_types(65, "requires: [", "]"), 0), "more than 64 deep");
    LOAD_TEXT(bare_world(), chain_of_types(32, "fields: {x: ", "}"));
    LOAD_TEXT(bare_world(), chain_of_types(64, "requires: [", "]"));
}

// Each prefab is a variant of the next, so that the loader has to look ahead.
static const char *chain_of_prefabs(int count) {
    static char text[4000];
    char *at = text + sprintf(text, "{entities: [{instance_of: 'p1'}");
    for (int i = 1; i < count; i++) {
        at += sprintf(at, ", {id: 'p%d', prefab: true, instance_of: 'p%d'}", i, i + 1);
    }
    (void)sprintf(at, ", {id: 'p%d', prefab: true}]}", count);
    return text;
}

JSON_TEST(limits, variants_of_variants_in_a_file) {
    ASSERT_OK(LOAD_LIMITED(chain_of_prefabs(WEFT_MAX_PREFAB_DEPTH), 0));
    ASSERT_PAST(LOAD_LIMITED(chain_of_prefabs(WEFT_MAX_PREFAB_DEPTH + 1), 0), "more than 32 prefabs");
}

static bool open_prefab(const char *file, weft_source *source, void *context) {
    (void)file, (void)context;
    static const char text[] = "{entities: [{name: 'Ship', prefab: true}]}";
    *source = (weft_source){.bytes = text, .size = sizeof text - 1};
    return true;
}

JSON_TEST(limits, files_opened_for_prefabs) {
    const char *text = "{imports: [{id: 1, file: 'a', name: 'Ship'}, {id: 2, file: 'b', name: 'Ship'}, {id: 3, file: "
                       "'c', name: 'Ship'}]}";
    ASSERT_PAST(load_text_with(world, text, (weft_load_desc){.open = open_prefab, .limits.max_files = 2}),
                "more than 2 other files (raise max_files)");
    ASSERT_OK(load_text_with(world, text, (weft_load_desc){.open = open_prefab, .limits.max_files = 3}));
}

// A vector whose elements have nothing to send, so that a short delta asks for any amount of memory.
static weft_component register_heavy(weft_world *world, size_t element_size) {
    const weft_field_desc field = {
        .name = "unsent", .type = WEFT_TYPE_U8, .attributes = &(weft_attributes){.not_saved = true}};
    const weft_component_desc element = {.name = "Weight", .size = element_size, .fields = &field, .field_count = 1};
    const weft_component_desc vector = {.name = "Heavy",
                                        .size = sizeof(weft_vector),
                                        .alignment = _Alignof(weft_vector),
                                        .kind = WEFT_TYPE_VECTOR,
                                        .element = weft_component_register(world, &element)};
    return weft_component_register(world, &vector);
}

static weft_status apply_heavy(weft_world *world, size_t count) {
    weft_world *source = bare_world();
    const weft_entity entity = weft_create(source);
    ASSERT_OK(weft_add(source, entity, register_heavy(source, 1)));
    ASSERT_OK(weft_path_resize(source, entity, "Heavy", count));
    weft_buffer *delta = new_buffer();
    ASSERT_OK(weft_delta_write(NULL, weft_snapshot_create(source), (weft_destination){.buffer = delta}));
    return weft_delta_apply(world, delta->data, delta->size, NULL);
}

JSON_TEST(limits, the_memory_of_a_delta) {
    ASSERT_MADE(register_heavy(world, (size_t)1 << 20));
    ASSERT_PAST(apply_heavy(world, 65), "64 MiB");
    ASSERT_OK(apply_heavy(world, 64));
}

#ifndef WEFT_NO_FILES
JSON_TEST(limits, the_path_of_a_file) {
    const char *path = repeated("", "n/", 2047, "nn", "", "");
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.path = path}), WEFT_ERROR_IO);
    assert_message_names("the path is too long");
}
#endif

static void tell_path(const weft_difference *difference, void *context) {
    (void)context;
    tell("%zu", strlen(difference->entity_path));
}

static void assert_path_length(int depth, const char *expected) {
    weft_world *worlds[] = {twin_world(), twin_world()};
    for (int i = 0; i < 2; i++) {
        weft_entity parent = {0};
        for (int level = 0; level < depth; level++) {
            const weft_entity child = weft_create(worlds[i]);
            ASSERT_OK(weft_set_name(worlds[i], child, "n"));
            ASSERT_OK(weft_set_parent(worlds[i], child, parent));
            parent = child;
        }
        ASSERT_OK(WEFT_SET(worlds[i], parent, Position, (float)i, 0));
    }
    ASSERT_OK(weft_world_diff(worlds[0], worlds[1], &(weft_diff_desc){.report = tell_path}, NULL));
    ASSERT_STORY(expected);
}

JSON_TEST(limits, the_path_of_an_entity_in_a_difference) {
    assert_path_length(65, "129");
    assert_path_length(66, "1");
}
