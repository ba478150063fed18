#include "reflect/kinds.h"

#include "base/checksum.h"
#include "reflect/pack.h"
#include "world/world.h"

typedef struct Mixed {
    int16_t z;
    bool on;
    weft_entity who;
    char code[4];
    float cache;
} Mixed;
WEFT_REFLECT(Mixed, z, on, who, code, WEFT_FIELD(cache, WEFT_NOT_SAVED));

typedef struct Shuffled {
    char code[4];
    weft_entity who;
    bool on;
    int16_t z;
} Shuffled;
WEFT_REFLECT(Shuffled, code, who, on, z);

typedef struct Hollow {
    char bytes[1000];
} Hollow;
WEFT_REFLECT(Hollow, WEFT_FIELD(bytes, WEFT_NOT_SAVED));
WEFT_VECTOR(Hollows, Hollow);

static const wf_type *type_named(const char *name) {
    return weft_types_find_name(&fixture.world->types, name);
}

static wf_bytes packed(const char *name, const void *value) {
    wf_bytes bytes = {.heap = fixture.world->types.heap};
    ASSERT_TRUE(weft_pack_values(&(wf_packer){.bytes = &bytes}, type_named(name), value, 1));
    return bytes;
}

static weft_status unpack(const char *name, void *value, const void *bytes, size_t size) {
    wf_cursor cursor = cursor_over(bytes, size);
    return weft_unpack_values(&(wf_unpacker){.cursor = &cursor, .budget = 1 << 20}, type_named(name), value, 1);
}

WORLD_TEST(pack, bytes_depend_on_names_and_not_on_layout) {
    ASSERT_OK(WEFT_REGISTER(world, Mixed, Shuffled));
    ASSERT_EQUAL(weft_type_signature(type_named("Mixed")), weft_type_signature(type_named("Shuffled")));
    ASSERT_TRUE(weft_type_signature(type_named("Mixed")) != weft_type_signature(type_named("Position")));
    const Mixed mixed = {-2, true, {(uint64_t)3 << 32 | 256}, "ab", 1};
    wf_bytes bytes = packed("Mixed", &mixed);
    ASSERT_EQUAL(bytes.size, 9);
    ASSERT_TRUE(memcmp(bytes.data, "\2ab\1\x81\4\3\xfe\xff", 9) == 0);

    Shuffled shuffled = {0};
    ASSERT_OK(unpack("Shuffled", &shuffled, bytes.data, bytes.size));
    ASSERT_TRUE(shuffled.z == -2 && shuffled.on && shuffled.who.id == mixed.who.id && !strcmp(shuffled.code, "ab"));
    Mixed kept = {.cache = 7};
    ASSERT_OK(unpack("Mixed", &kept, bytes.data, bytes.size));
    ASSERT_EXACTLY(kept.cache, 7);
    ASSERT_STATUS(unpack("Mixed", &kept, "\2ab\2\0\0\0", 7), WEFT_ERROR_SYNTAX);
    ASSERT_STATUS(unpack("Mixed", &kept, "\5abcde\1\0\0\0", 10), WEFT_ERROR_SYNTAX);
    weft_bytes_free(&bytes);
}

WORLD_TEST(pack, every_kind_round_trips_and_every_truncation_fails) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    Item items[] = {{WEFT_STRING("axe"), 2, {77}}, {WEFT_STRING(""), -1, {0}}};
    unsigned numbers[] = {1, 2, 3};
    Numbers rows[] = {{numbers, 3, 0}, {0}};
    const Bag bag = {.label = WEFT_STRING("mine"),
                     .items = {items, 2, 0},
                     .grid = {rows, 2, 0},
                     .mode = MODE_BROKEN,
                     .layers = LAYER_AIR,
                     .weights = {1, 2, 3},
                     .ticket = {5, 6}};
    const wf_type *type = type_named("game.Bag");
    wf_bytes bytes = packed("game.Bag", &bag);
    Bag *copy = weft_value_create(world, type->handle);
    for (size_t size = 0; size < bytes.size; size++) {
        ASSERT_STATUS(unpack("game.Bag", copy, bytes.data, size), WEFT_ERROR_SYNTAX);
    }
    ASSERT_OK(unpack("game.Bag", copy, bytes.data, bytes.size));
    ASSERT_TRUE(weft_value_equal(type, copy, &bag));
    ASSERT_OK(weft_value_destroy(world, type->handle, copy));
    weft_bytes_free(&bytes);
}

WORLD_TEST(pack, a_count_cannot_take_more_memory_than_the_budget) {
    ASSERT_OK(WEFT_REGISTER(world, Hollows, Numbers));
    weft_vector vector = {0};
    ASSERT_STATUS(unpack("Hollows", &vector, "\xff\x7f", 2), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(unpack("Numbers", &vector, "\xff\x7f", 2), WEFT_ERROR_SYNTAX);
    ASSERT_EQUAL(vector.capacity, 0);
}

WORLD_TEST(pack, a_varint_has_one_form) {
    for (unsigned shift = 0; shift < 64; shift++) {
        wf_bytes bytes = {.heap = world->types.heap};
        const uint64_t number = UINT64_MAX >> shift;
        ASSERT_TRUE(weft_put_varint(&bytes, number));
        wf_cursor cursor = cursor_over(bytes.data, bytes.size);
        ASSERT_EQUAL(cursor_varint(&cursor), number);
        ASSERT_EQUAL(zigzag(unzigzag(number)), number);
        ASSERT_TRUE(!cursor.failed && !cursor_left(&cursor));
        weft_bytes_free(&bytes);
    }
    wf_cursor padded = cursor_over("\x81\0", 2), wide = cursor_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\2", 10);
    ASSERT_TRUE(!cursor_varint(&padded) && padded.failed && !cursor_varint(&wide) && wide.failed);
}

Test(checksum, notices_any_two_flipped_bits_and_any_length) {
    unsigned char bytes[130] = {0};
    const uint64_t clean = weft_checksum(0, bytes, sizeof bytes);
    size_t missed = 0;
    for (size_t first = 0; first < 8 * sizeof bytes; first++) {
        bytes[first / 8] ^= (unsigned char)(1 << first % 8);
        missed += weft_checksum(0, bytes, sizeof bytes) == clean;
        for (size_t second = 0; second < first; second++) {
            bytes[second / 8] ^= (unsigned char)(1 << second % 8);
            missed += weft_checksum(0, bytes, sizeof bytes) == clean;
            bytes[second / 8] ^= (unsigned char)(1 << second % 8);
        }
        bytes[first / 8] = 0;
        missed += weft_checksum(0, bytes, first / 8) == clean;
    }
    ASSERT_EQUAL(missed, 0);
}
