// Written as an editor would be: it never sees the struct of a type.
#include <math.h>

#include "support/fixture.h"

static weft_component register_shape(weft_world *world) {
    const weft_component position = weft_component_find(world, "Position");
    const weft_field_desc fields[] = {
        {.name = "owner", .type = WEFT_TYPE_ENTITY, .offset = 0},
        {.name = "centre", .type = WEFT_TYPE_STRUCT, .offset = 8, .nested = position},
        {.name = "corners", .type = WEFT_TYPE_STRUCT, .offset = 16, .count = 4, .nested = position},
        {.name = "i64", .type = WEFT_TYPE_I64, .offset = 48},
        {.name = "u64", .type = WEFT_TYPE_U64, .offset = 56},
        {.name = "colour", .type = WEFT_TYPE_U8, .offset = 64, .count = 3},
        {.name = "i8", .type = WEFT_TYPE_I8, .offset = 67},
        {.name = "letter", .type = WEFT_TYPE_CHAR, .offset = 68},
        {.name = "visible", .type = WEFT_TYPE_BOOL, .offset = 69},
        {.name = "i16", .type = WEFT_TYPE_I16, .offset = 70},
        {.name = "u16", .type = WEFT_TYPE_U16, .offset = 72},
        {.name = "i32", .type = WEFT_TYPE_I32, .offset = 76},
        {.name = "u32", .type = WEFT_TYPE_U32, .offset = 80}};
    return weft_component_register(
        world, &(weft_component_desc){.name = "Shape", .size = 88, .fields = fields, .field_count = COUNT_OF(fields)});
}

static weft_field find(const char *path) {
    weft_field field = {0};
    ASSERT_OK(weft_field_find(fixture.world, register_shape(fixture.world), path, &field));
    return field;
}

static void *new_shape(weft_world *world) {
    weft_component shape = register_shape(world);
    return weft_modify(world, weft_spawn(world, &(weft_value){.component = shape}, 1), shape);
}

WORLD_TEST(field, a_tool_reads_a_default_and_writes_a_field_by_name) {
    weft_component health = weft_component_find(world, "Health");
    weft_field field = {0};
    ASSERT_OK(weft_field_find(world, health, weft_component_describe(world, health)->fields[1].name, &field));
    void *value = weft_value_create(world, health);
    double number = 0;
    ASSERT_OK(WEFT_FIELD_READ(world, &field, value, &number));
    cr_assert_eq(number, 100);
    ASSERT_OK(WEFT_FIELD_WRITE(world, &field, value, &(double){250}));
    weft_entity entity = weft_spawn(world, &(weft_value){.component = health, .data = value}, 1);
    ASSERT_OK(weft_value_destroy(world, health, value));
    ASSERT_OK(WEFT_FIELD_READ(world, &field, weft_get(world, entity, health), &number));
    cr_assert_eq(number, 250);
}

WORLD_TEST(field, paths_reach_into_structs_and_arrays) {
    cr_assert(find("centre.y").offset == 12 && find("centre.y").type == WEFT_TYPE_F32);
    cr_assert_eq(find("corners[2].y").offset, 36);
    cr_assert(find("colour[2]").offset == 66 && find("colour[2]").count == 0);
    cr_assert_eq(find("colour").count, 3);
    cr_assert_eq(find("corners[3]").nested.id, weft_component_find(world, "Position").id);
    cr_assert_eq(find("centre.x").component.id, weft_component_find(world, "Shape").id);
}

WORLD_TEST(field, an_unknown_name_or_an_index_past_the_end_is_refused) {
    weft_component shape = register_shape(world);
    weft_field field;
    ASSERT_FAILS(weft_field_find(world, shape, "cent", &field), WEFT_ERROR_NOT_FOUND);
    ASSERT_FAILS(weft_field_find(world, shape, "centres", &field), WEFT_ERROR_NOT_FOUND);
    assert_message_names("centres");
    ASSERT_FAILS(weft_field_find(world, shape, "centre.z", &field), WEFT_ERROR_NOT_FOUND);
    ASSERT_FAILS(weft_field_find(world, shape, "corners[4].x", &field), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(weft_field_find(world, shape, "colour[4294967296]", &field), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(weft_field_find(world, shape, "colour[18446744073709551616]", &field), WEFT_ERROR_OUT_OF_RANGE);
}

WORLD_TEST(field, a_path_that_names_no_place_is_refused) {
    static const struct {
        const char *path;
        weft_status status;
    } rows[] = {{"", WEFT_ERROR_INVALID_ARGUMENT},           {".x", WEFT_ERROR_INVALID_ARGUMENT},
                {"centre.", WEFT_ERROR_INVALID_ARGUMENT},    {"i8.x", WEFT_ERROR_NOT_FOUND},
                {"corners.x", WEFT_ERROR_NOT_FOUND},         {"i8[0]", WEFT_ERROR_TYPE_MISMATCH},
                {"colour[", WEFT_ERROR_INVALID_ARGUMENT},    {"colour[]", WEFT_ERROR_INVALID_ARGUMENT},
                {"colour[1", WEFT_ERROR_INVALID_ARGUMENT},   {"colour[-1]", WEFT_ERROR_INVALID_ARGUMENT},
                {"corners[1]x", WEFT_ERROR_INVALID_ARGUMENT}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weft_field field;
        weft_status status = weft_field_find(world, register_shape(world), rows[i].path, &field);
        cr_expect_eq(status, rows[i].status, "\"%s\" gave %s", rows[i].path, weft_status_text(status));
    }
}

WORLD_TEST(field, an_integer_takes_its_whole_range_and_no_more) {
    static const struct {
        const char *path;
        int64_t least, most;
    } rows[] = {{"visible", 0, 1},
                {"letter", 0, 255},
                {"i8", INT8_MIN, INT8_MAX},
                {"colour[1]", 0, UINT8_MAX},
                {"u16", 0, UINT16_MAX},
                {"i16", INT16_MIN, INT16_MAX},
                {"i32", INT32_MIN, INT32_MAX},
                {"u32", 0, UINT32_MAX}};
    void *value = new_shape(world);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weft_field field = find(rows[i].path);
        int64_t read = 0;
        ASSERT_OK(WEFT_FIELD_WRITE(world, &field, value, &rows[i].least));
        ASSERT_FAILS(WEFT_FIELD_WRITE(world, &field, value, &(int64_t){rows[i].most + 1}), WEFT_ERROR_OUT_OF_RANGE);
        ASSERT_OK(WEFT_FIELD_READ(world, &field, value, &read));
        cr_assert_eq(read, rows[i].least);
        ASSERT_OK(WEFT_FIELD_WRITE(world, &field, value, &rows[i].most));
        ASSERT_FAILS(WEFT_FIELD_WRITE(world, &field, value, &(int64_t){rows[i].least - 1}), WEFT_ERROR_OUT_OF_RANGE);
        ASSERT_OK(WEFT_FIELD_READ(world, &field, value, &read));
        cr_assert_eq(read, rows[i].most);
    }
}

WORLD_TEST(field, integers_of_64_bits_convert_exactly) {
    void *value = new_shape(world);
    weft_field i64 = find("i64");
    weft_field u64 = find("u64");
    int64_t as_signed = 0;
    uint64_t as_unsigned = 0;
    ASSERT_OK(WEFT_FIELD_WRITE(world, &i64, value, &(uint64_t){INT64_MAX}));
    ASSERT_OK(WEFT_FIELD_READ(world, &i64, value, &as_signed));
    cr_assert_eq(as_signed, INT64_MAX);
    ASSERT_OK(WEFT_FIELD_WRITE(world, &i64, value, &(double){-0x1p63}));
    ASSERT_STATUS(WEFT_FIELD_READ(world, &i64, value, &as_unsigned), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_OK(WEFT_FIELD_WRITE(world, &u64, value, &(uint64_t){UINT64_MAX}));
    ASSERT_STATUS(WEFT_FIELD_READ(world, &u64, value, &as_signed), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &i64, value, &(double){0x1p63}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &u64, value, &(double){0x1p64}), WEFT_ERROR_OUT_OF_RANGE);
}

WORLD_TEST(field, floats_round_but_an_integer_takes_only_whole_numbers) {
    void *value = new_shape(world);
    weft_field x = find("centre.x");
    weft_field integer = find("i32");
    float read = 0;
    ASSERT_OK(WEFT_FIELD_WRITE(world, &x, value, &(double){0.1}));
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &x, value, &(double){1e300}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_OK(WEFT_FIELD_READ(world, &x, value, &read));
    cr_assert_eq(read, 0.1F);
    ASSERT_OK(WEFT_FIELD_WRITE(world, &x, value, &(double){INFINITY}));
    ASSERT_STATUS(WEFT_FIELD_READ(world, &x, value, &(int){0}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &integer, value, &(double){1.5}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &integer, value, &(float){NAN}), WEFT_ERROR_OUT_OF_RANGE);
}

WORLD_TEST(field, entities_arrays_and_structs_are_not_numbers) {
    void *value = new_shape(world);
    const weft_field fields[] = {find("owner"), find("colour"), find("centre"), find("u64")};
    uint64_t number = 0;
    for (size_t i = 0; i < 3; i++) {
        ASSERT_STATUS(WEFT_FIELD_READ(world, &fields[i], value, &number), WEFT_ERROR_TYPE_MISMATCH);
        ASSERT_FAILS(WEFT_FIELD_WRITE(world, &fields[i], value, &number), WEFT_ERROR_TYPE_MISMATCH);
    }
    weft_entity owner = weft_create(world);
    weft_entity read = {0};
    ASSERT_FAILS(WEFT_FIELD_WRITE(world, &fields[3], value, &owner), WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_OK(WEFT_FIELD_WRITE(world, &fields[0], value, &owner));
    ASSERT_OK(WEFT_FIELD_READ(world, &fields[0], value, &read));
    cr_assert_eq(read.id, owner.id);
}

static void assert_unusable(const weft_field *field, void *value, weft_field_type as, void *number) {
    ASSERT_STATUS(weft_field_read(fixture.world, field, value, as, number), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_field_write(fixture.world, field, value, as, number), WEFT_ERROR_INVALID_ARGUMENT);
}

WORLD_TEST(field, null_and_forged_arguments_are_refused) {
    void *value = new_shape(world);
    weft_field field = find("i32");
    int number = 0;
    ASSERT_FAILS(weft_field_find(world, field.component, NULL, &(weft_field){0}), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_field_find(world, field.component, "i32", NULL), WEFT_ERROR_INVALID_ARGUMENT);
    assert_unusable(NULL, value, WEFT_TYPE_I32, &number);
    assert_unusable(&field, NULL, WEFT_TYPE_I32, &number);
    assert_unusable(&field, value, WEFT_TYPE_I32, NULL);
    assert_unusable(&field, value, (weft_field_type)0, &number);
    assert_unusable(&field, value, (weft_field_type)99, &number);
    field.offset = UINT32_MAX - 1;
    assert_unusable(&field, value, WEFT_TYPE_I32, &number);
}
