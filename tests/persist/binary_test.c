// What is particular to the binary format. The other tests of this folder run in both.
#include "scenes.h"

#include "support/mend.h"

#include <stdlib.h>

// These choose their formats themselves.
#define BINARY_TEST JSON_TEST

static const weft_buffer *save_binary(weft_world *world) {
    scene_format = WEFT_FORMAT_BINARY;
    return save(world);
}

static void ignore_note(const weft_note *note, void *context) {
    (void)note;
    (void)context;
}

// From a copy of just that size, so that a read past the end is noticed.
static weft_status load_bytes(weft_world *world, const char *bytes, size_t size) {
    char *copy = memcpy(malloc(size + !size), bytes, size);
    const weft_load_desc desc = {.from = {.bytes = copy, .size = size, .name = "a.weft"}, .report = ignore_note};
    const weft_status status = weft_load(world, &desc, &loaded);
    free(copy);
    return status;
}

BINARY_TEST(binary, every_truncation_and_every_flipped_byte_is_an_error) {
    weft_world *source = bare_world();
    ASSERT_TRUE(sample_build(source, 20));
    const weft_buffer *saved = save_binary(source);
    const uint64_t hash = weft_world_hash(world);
    ASSERT_OK(weft_scene_register(world));
    const size_t types = weft_component_count(world);
    for (size_t at = 0; at < saved->size; at++) {
        ASSERT_STATUS(load_bytes(world, saved->data, at), WEFT_ERROR_SYNTAX);
        for (int flip = 0; flip < 3; flip++) {
            const char bits = (char)(flip == 0 ? 0xff : flip == 1 ? 0x80 : 1 << at % 7);
            saved->data[at] = (char)(saved->data[at] ^ bits);
            ASSERT_TRUE(load_bytes(world, saved->data, saved->size) != WEFT_OK);
            // The first bytes say which format and version it is.
            ASSERT_TRUE(at <= 8 || strstr(weft_last_error_message(world), "damaged"));
            saved->data[at] = (char)(saved->data[at] ^ bits);
        }
    }
    ASSERT_STATUS(load_bytes(world, saved->data, saved->size + 1), WEFT_ERROR_SYNTAX);
    ASSERT_EQUAL(weft_world_hash(world), hash);
    ASSERT_EQUAL(weft_component_count(world), types);
    ASSERT_OK(load_bytes(world, saved->data, saved->size));
}

BINARY_TEST(binary, a_changed_byte_with_a_good_checksum_is_refused_or_gives_a_sound_world) {
    weft_world *source = bare_world();
    ASSERT_TRUE(sample_build(source, 20));
    const weft_buffer *saved = save_binary(source);
    char *changed = malloc(saved->size);
    size_t refused = 0;
    // The descriptions are JSON, which has tests of its own.
    for (size_t at = (size_t)(strstr(saved->data + 13, "weft.Name") - saved->data); at < saved->size; at++) {
        memcpy(changed, saved->data, saved->size);
        changed[at] = (char)(changed[at] + (at % 2 ? 1 : -1));
        mend_binary(changed, saved->size);
        weft_world *other = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap)});
        ASSERT_TRUE(sample_register(other));
        const uint64_t hash = weft_world_hash(other);
        if (load_bytes(other, changed, saved->size) != WEFT_OK) {
            refused++;
            ASSERT_EQUAL(weft_world_hash(other), hash);
        }
        assert_sound(other);
        weft_world_destroy(other);
    }
    free(changed);
    ASSERT_TRUE(refused > 100);
}

typedef struct Badge {
    char code[5];
} Badge;
WEFT_REFLECT(Badge, code);

BINARY_TEST(binary, a_text_must_leave_room_for_its_terminator) {
    ASSERT_OK(WEFT_REGISTER(world, Badge));
    ASSERT_MADE(WEFT_SPAWN(world, (Badge, "abcd")));
    const weft_buffer *saved = save_binary(world);
    strstr(saved->data + 13, "char[5]")[5] = '4';
    mend_binary(saved->data, saved->size);
    weft_world *other = bare_world();
    ASSERT_STATUS(load_bytes(other, saved->data, saved->size), WEFT_ERROR_SYNTAX);
    ASSERT_HOLDS(weft_last_error_message(other), "Badge is malformed");
}

BINARY_TEST(binary, a_refusal_says_what_happened_to_the_file) {
    spawn_numbered(world, NULL, 100);
    const weft_buffer *saved = save_binary(world);
    ASSERT_STATUS(load_bytes(world, saved->data, 50), WEFT_ERROR_SYNTAX);
    assert_message_names("a.weft: the file is cut short");
    ASSERT_STATUS(load_bytes(world, "\x89PNG\r\n\x1a\n....", 12), WEFT_ERROR_SYNTAX);
    assert_message_names("not a file of Weft's");
    ASSERT_STATUS(load_bytes(world, "\x89WEFT\n\x1a\1H", 9), WEFT_ERROR_SYNTAX);
    assert_message_names("copy it as binary");
    saved->data[saved->size - 50] ^= 4;
    ASSERT_STATUS(load_bytes(world, saved->data, saved->size), WEFT_ERROR_SYNTAX);
    assert_message_names("fail their checksum");
    saved->data[8] = 2;
    ASSERT_STATUS(load_bytes(world, saved->data, saved->size), WEFT_ERROR_VERSION);
    assert_message_names("version 2 of the format");

    Position position = {1, 2};
    weft_buffer *value = new_buffer();
    ASSERT_OK(weft_save_value(world, WEFT_COMPONENT(Position), &position,
                              &(weft_save_desc){.to.buffer = value, .format = WEFT_FORMAT_BINARY}));
    ASSERT_STATUS(load_bytes(world, value->data, value->size), WEFT_ERROR_TYPE_MISMATCH);
    assert_message_names("use weft_load_value");
    ASSERT_FAILS(weft_load_value(world, WEFT_COMPONENT(Velocity), &position,
                                 &(weft_load_desc){.from = {.bytes = value->data, .size = value->size}}),
                 WEFT_ERROR_TYPE_MISMATCH);
    assert_message_names("a value of Position, not of Velocity");
}

typedef struct Padded {
    bool on;
    double amount;
    char code[8];
    weft_string text;
} Padded;
WEFT_REFLECT(Padded, on, amount, code, text);

static const weft_buffer *save_padded(int filler) {
    weft_world *world = bare_world();
    ASSERT_OK(WEFT_REGISTER(world, Padded));
    char text[] = "the same text at another address";
    Padded padded;
    memset(&padded, filler, sizeof padded);
    padded.on = true;
    padded.amount = 2;
    strcpy(padded.code, "a");
    padded.text = weft_string_borrow(text);
    for (int i = 0; i < 20; i++) {
        ASSERT_OK(weft_set(world, weft_create(world), WEFT_COMPONENT(Padded), &padded));
    }
    if (filler) {
        ASSERT_OK(weft_compact(world));
    }
    return save_binary(world);
}

BINARY_TEST(binary, a_file_holds_no_padding_and_no_address) {
    ASSERT_SAME_BYTES(save_padded(0), save_padded(0x5a));
}

BINARY_TEST(binary, plain_entities_cost_little_more_than_their_values) {
    for (int i = 0; i < 10000; i++) {
        WEFT_SPAWN(world, (Position, 1, 2), (Velocity, 3, 4), Frozen);
    }
    ASSERT_TRUE(save_binary(world)->size < 10000 * 16 + 400);
}

// Tables of plain values, of values with references and hooks, of tags and of nothing, with gaps in their ids.
static void build_crowd(weft_world *world, weft_entity *entities, size_t count) {
    spawn_numbered(world, entities, count);
    for (size_t i = 0; i < count; i++) {
        if (i % 5 == 1) {
            ASSERT_OK(WEFT_SET(world, entities[i], Target, entities[i - 1]));
            ASSERT_OK(WEFT_SET(world, entities[i], Rare, (int)i));
        } else if (i % 5 == 2) {
            give_owned(world, entities[i], weft_component_find(world, "Owned"), i);
        } else if (i % 5 == 3) {
            ASSERT_OK(weft_destroy(world, entities[i]));
            entities[i] = i % 2 ? WEFT_SPAWN(world, (Position, (float)i, 0)) : WEFT_NULL_ENTITY;
        }
    }
    for (size_t i = 0; i < count; i++) {
        i < count / 2 ? weft_create(world) : WEFT_SPAWN(world, Enemy);
    }
}

static void check_target(weft_world *world, weft_entity entity, weft_entity saved_id, void *count) {
    const Target *target = WEFT_GET(world, entity, Target);
    if (target) {
        ASSERT_EQUAL(number_of(world, entity), number_of(fixture.world, saved_id));
        ASSERT_EQUAL(number_of(world, target->entity) + 1, number_of(world, entity));
        ++*(size_t *)count;
    }
}

BINARY_TEST(binary, tables_keep_their_ids_or_are_remapped) {
    static weft_entity entities[3000];
    build_crowd(world, entities, COUNT_OF(entities));
    const weft_buffer *saved = save_binary(world);
    weft_world *other = twin_world();
    LOAD(other, saved);
    ASSERT_EQUAL(weft_world_hash(other), weft_world_hash(world));
    ASSERT_EQUAL(loaded.root.id, entities[0].id);
    ASSERT_SAME_BYTES(save_binary(other), saved);

    size_t count = 0;
    const weft_entity parent = weft_create(other);
    ASSERT_LOADED(
        other, load_with(other, saved, (weft_load_desc){.parent = parent, .loaded = check_target, .context = &count}));
    ASSERT_EQUAL(count, COUNT_OF(entities) / 5);
    ASSERT_EQUAL(weft_child_count(other, parent), world_stats(world).entities);
}

BINARY_TEST(binary, a_table_is_converted_or_dropped_when_the_code_has_changed) {
    weft_entity entities[100];
    spawn_numbered(world, entities, COUNT_OF(entities));
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        ASSERT_OK(WEFT_ADD(world, entities[i], Health));
    }
    weft_world *later = bare_world();
    const weft_attributes renamed = {.former_names = (const char *const[]){"x", NULL}};
    const weft_field_desc fields[] = {{.name = "z", .type = WEFT_TYPE_I32},
                                      {.name = "east", .type = WEFT_TYPE_F64, .offset = 8, .attributes = &renamed}};
    ASSERT_MADE(weft_component_register(
        later, &(weft_component_desc){.name = "Position", .size = 16, .fields = fields, .field_count = 2}));
    ASSERT_LOADED(later, load_with(later, save_binary(world), (weft_load_desc){.drop_unknown = true}));
    ASSERT_SHOWS(later, entities[77], "Position", "{'z': 0, 'east': 77}");
    ASSERT_TOLD("Position.y");
    ASSERT_TOLD("Health is not a component of this program, so it was dropped");
}

FORMAT_TEST(binary, an_override_keeps_only_its_own_fields_when_its_prefab_has_changed) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", (Health, 1, 1), (Position, 1, 1));
    const weft_entity ship = WEFT_INSTANTIATE(world, prefab, (Health, 5, 1), (Position, 1, 7));
    const weft_buffer *saved = save_with(world, (weft_save_desc){.only = {&ship, 1, {0}}, .prefabs_by_name = true});
    ASSERT_OK(WEFT_REMOVE(world, prefab, Health));
    ASSERT_OK(WEFT_SET(world, prefab, Position, 3, 3));
    LOAD(world, saved);
    ASSERT_SHOWS(world, loaded.root, "Health", "{'current': 5, 'max': 100}");
    ASSERT_SHOWS(world, loaded.root, "Position", "{'x': 3, 'y': 7}");
}

WEFT_VECTOR(Stops, Position);

BINARY_TEST(binary, a_type_that_holds_an_earlier_version_of_another_is_refused) {
    ASSERT_OK(WEFT_REGISTER(world, Stops));
    ASSERT_MADE(WEFT_SPAWN(world, Stops));
    const weft_field_desc field = {.name = "x", .type = WEFT_TYPE_F64};
    ASSERT_MADE(weft_component_migrate(
        world, &(weft_component_desc){.name = "Position", .size = 8, .fields = &field, .field_count = 1}, NULL));
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.buffer = new_buffer(), .format = WEFT_FORMAT_BINARY}),
                 WEFT_ERROR_CONFLICT);
    assert_message_names("Stops holds an earlier version of Position");
}

BINARY_TEST(binary, json_with_no_description_passes_through_to_the_code_that_knows_it) {
    weft_world *tool = bare_world();
    LOAD_TEXT(tool, "{entities: [{id: 300, components: {Health: {max: 7}, Target: {entity: '#300'}}}]}");
    LOAD(world, save_binary(tool));
    ASSERT_SHOWS(world, loaded.root, "Health", "{'current': 80, 'max': 7}");
    ASSERT_EQUAL(WEFT_GET(world, loaded.root, Target)->entity.id, loaded.root.id);
    LOAD(tool, save_binary(world));
    scene_format = WEFT_FORMAT_JSON;
    ASSERT_HOLDS(save(tool)->data, quoted("'Health': {'current': 80, 'max': 7}"));
}

BINARY_TEST(binary, a_small_file_cannot_take_much_memory) {
    // A vector of 2^28 elements of a megabyte, and a table of 2^28 entities.
#define HEAD(size, types) "\x89WEFT\r\n\x1a\1H" size "\0" types "checksum"
    char vector[] =
        HEAD("\x2e", "{V:{vector:'M'},M:{fields:{a:'char[999999]'}}}") "G\7\1\0\xff\xff\xff\x7f\0checksumE\0checksum";
    char table[] = HEAD("\3", "{}") "T\13\xff\xff\xff\x7f\x80\x08\xfe\xff\xff\x7f\0checksumE\0checksum";
    vector[10] = (char)(strstr(vector + 12, "checksum") - vector - 11);
    mend_binary(vector, sizeof vector - 1);
    mend_binary(table, sizeof table - 1);
    ASSERT_STATUS(load_bytes(world, vector, sizeof vector - 1), WEFT_ERROR_SYNTAX);
    assert_message_names("V is malformed");
    ASSERT_STATUS(load_bytes(world, table, sizeof table - 1), WEFT_ERROR_SYNTAX);
    assert_message_names("a table is malformed");

    spawn_numbered(world, NULL, 20000);
    const weft_buffer *saved = save_binary(world);
    weft_world *other = twin_world();
    ASSERT_STATUS(load_with(other, saved, (weft_load_desc){.limits.max_memory = 200000}), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(load_with(other, saved, (weft_load_desc){.limits.max_bytes = saved->size - 1}), WEFT_ERROR_LIMIT);
    ASSERT_EQUAL(world_stats(other).entities, 0);
}

// Each try has a world of its own, because one that has failed keeps memory that the next would not ask for.
static void fail_each_allocation(const weft_buffer *saved, bool knows_types, weft_id_mode ids) {
    const weft_load_desc desc = {
        .from = {.bytes = saved->data, .size = saved->size}, .ids = ids, .report = ignore_note};
    uint64_t expected = 0;
    for (size_t successes = SIZE_MAX, refusals = 1; refusals || successes == 0; successes++) {
        weft_world *world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap)});
        ASSERT_TRUE(!knows_types || sample_register(world));
        const uint64_t before = weft_world_hash(world);
        fixture.heap.refusals = 0;
        heap_fail(&fixture.heap, successes, 1);
        const weft_status status = weft_load(world, &desc, NULL);
        heap_recover(&fixture.heap);
        refusals = fixture.heap.refusals;
        if (status != WEFT_OK) {
            cr_assert(status == WEFT_ERROR_OUT_OF_MEMORY, "%s", weft_last_error_message(world));
            ASSERT_EQUAL(weft_world_hash(world), before);
            assert_sound(world);
            ASSERT_LOADED(world, weft_load(world, &desc, NULL));
        }
        expected = expected ? expected : weft_world_hash(world);
        ASSERT_EQUAL(weft_world_hash(world), expected);
        weft_world_destroy(world);
    }
}

// Fresh ids keep no record of what they replace, so this is the case in which a spawn has least to go back by.
BINARY_TEST(binary, a_load_that_fails_after_its_tables_leaves_their_ids_unissued) {
    weft_entity entities[5000];
    spawn_numbered(world, entities, COUNT_OF(entities));
    ASSERT_OK(WEFT_SET(world, entities[0], Target, {entities[1].id + ((uint64_t)5 << 32)}));
    const weft_buffer *saved = save_binary(world);
    weft_world *other = twin_world();
    ASSERT_STATUS(load_with(other, saved, (weft_load_desc){.strict = true}), WEFT_ERROR_DATA_LOSS);
    assert_sound(other);
    ASSERT_EQUAL(world_stats(other).entities, 0);
    LOAD(other, saved);
    ASSERT_TRUE(loaded.kept_ids);
    ASSERT_EQUAL(number_of(other, entities[4999]), 4999);
}

BINARY_TEST(binary, each_allocation_of_a_save_or_a_load_may_fail) {
    weft_world *source = bare_world();
    ASSERT_TRUE(sample_build(source, 300));
    const weft_buffer *saved = save_binary(source);
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    weft_buffer *again = new_buffer();
    for (size_t successes = 0; status != WEFT_OK; successes++) {
        ASSERT_STATUS(status, WEFT_ERROR_OUT_OF_MEMORY);
        weft_buffer_free(again);
        heap_fail(&fixture.heap, successes, 1);
        status = weft_save(source, &(weft_save_desc){.to.buffer = again, .format = WEFT_FORMAT_BINARY});
        heap_recover(&fixture.heap);
    }
    ASSERT_SAME_BYTES(again, saved);
    fail_each_allocation(saved, true, WEFT_IDS_AUTO);
    fail_each_allocation(saved, false, WEFT_IDS_REMAP);
}
