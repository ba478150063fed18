#include "support/fixture.h"

typedef struct Scalars {
    bool b;
    char c;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    weft_entity entity;
    void *unlisted;
} Scalars;
WEFT_REFLECT(Scalars, b, c, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, entity);

typedef struct Squad {
    weft_entity members[3];
    Health leader;
    Health troops[2];
    float single[1];
} Squad;
WEFT_REFLECT_AS("army.Squad", Squad, members, (leader, Health), (troops, Health), single);

typedef struct Elite {
    Health health;
} Elite;
WEFT_REFLECT(Elite, WEFT_DEFAULT({5, 6}), (health, Health), WEFT_OPTIONS(.storage = WEFT_STORAGE_ARRAY));

// Position as an older build had it.
typedef struct OldPosition {
    double x, y;
} OldPosition;
WEFT_REFLECT_AS("Position", OldPosition, x, y);

WEFT_TAG_AS("a.name.that.is.longer.than.the.thirty-two.bytes.that.are.hashed.in.one.go.and.then.some.more.than.96",
            Long);

WORLD_TEST(reflect, deduces_the_type_of_each_scalar) {
    static const char *const names[] = {"bool",    "char",    "int8_t",     "int16_t",  "int32_t",
                                        "int64_t", "uint8_t", "uint16_t",   "uint32_t", "uint64_t",
                                        "float",   "double",  "weft_entity"};
    ASSERT_OK(WEFT_REGISTER(world, Scalars));
    const weft_component_desc *desc = weft_component_describe(world, WEFT_COMPONENT(Scalars));
    cr_assert(desc->size == sizeof(Scalars) && desc->alignment == _Alignof(Scalars));
    cr_assert_eq(desc->field_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_assert_eq(desc->fields[i].type, WEFT_TYPE_BOOL + i);
        cr_assert_eq(desc->fields[i].count, 0);
        cr_assert_str_eq(weft_field_type_name(desc->fields[i].type), names[i]);
    }
    cr_assert_eq(desc->fields[11].offset, offsetof(Scalars, f64));
    cr_assert_str_eq(weft_field_type_name(WEFT_TYPE_STRUCT), "struct");
    cr_assert_not_null(weft_field_type_name((weft_field_type)0));
    cr_assert_not_null(weft_field_type_name((weft_field_type)-1));
}

Test(reflect, registers_nested_types_first_and_describes_arrays) {
    weft_world *world = weft_world_create(NULL);
    size_t first = weft_component_count(world);
    ASSERT_OK(WEFT_REGISTER(world, Squad));
    cr_assert_eq(weft_component_at(world, first).id, WEFT_COMPONENT(Health).id);
    const weft_field_desc *fields = weft_component_describe(world, weft_component_find(world, "army.Squad"))->fields;
    cr_assert(fields[0].type == WEFT_TYPE_ENTITY && fields[0].count == 3);
    cr_assert(fields[1].type == WEFT_TYPE_STRUCT && fields[1].count == 0);
    cr_assert(fields[2].nested.id == WEFT_COMPONENT(Health).id && fields[2].count == 2);
    cr_assert(fields[3].type == WEFT_TYPE_F32 && fields[3].count == 1);
    ASSERT_OK(weft_world_destroy(world));
}

WORLD_TEST(reflect, macros_and_plain_functions_agree_on_the_handle) {
    const weft_component health = weft_component_find(world, "Health");
    const weft_field_desc in_another_order[] = {
        {.name = "single", .type = WEFT_TYPE_F32, .offset = offsetof(Squad, single), .count = 1},
        {.name = "troops", .type = WEFT_TYPE_STRUCT, .offset = offsetof(Squad, troops), .count = 2, .nested = health},
        {.name = "leader", .type = WEFT_TYPE_STRUCT, .offset = offsetof(Squad, leader), .nested = health},
        {.name = "members", .type = WEFT_TYPE_ENTITY, .count = 3}};
    const weft_component_desc squad = {.name = "army.Squad",
                                       .size = sizeof(Squad),
                                       .alignment = _Alignof(Squad),
                                       .fields = in_another_order,
                                       .field_count = 4};
    cr_assert_eq(weft_component_register(world, &squad).id, WEFT_COMPONENT(Squad).id);
    ASSERT_OK(WEFT_REGISTER(world, Squad, Long));
    cr_assert_eq(weft_component_register(world, &(weft_component_desc){.name = "Frozen"}).id,
                 WEFT_COMPONENT(Frozen).id);
    cr_assert_not_null(weft_component_describe(world, WEFT_COMPONENT(Long)));
}

WORLD_TEST(reflect, code_built_against_another_layout_gets_errors) {
    weft_entity entity = WEFT_SPAWN(world, (Position, 1, 2));
    ASSERT_FAILS(WEFT_REGISTER(world, OldPosition, Stranger), WEFT_ERROR_CONFLICT);
    cr_assert_eq(weft_component_find(world, "Stranger").id, 0);
    cr_assert_null(WEFT_GET(world, entity, OldPosition));
    cr_assert_not(WEFT_HAS(world, entity, OldPosition));
    ASSERT_FAILS(WEFT_SET(world, entity, OldPosition, 3, 4), WEFT_ERROR_UNKNOWN_COMPONENT);
    cr_assert_eq(WEFT_GET(world, entity, Position)->y, 2);
}

WORLD_TEST(defaults, are_zeros_and_the_defaults_of_nested_types) {
    ASSERT_OK(WEFT_REGISTER(world, Squad));
    const Squad *squad = WEFT_GET(world, WEFT_SPAWN(world, Squad), Squad);
    cr_assert(squad->members[2].id == 0 && squad->single[0] == 0);
    cr_assert(squad->leader.current == 80 && squad->troops[0].max == 100 && squad->troops[1].max == 100);
}

WORLD_TEST(defaults, of_the_outer_type_replace_the_nested_ones) {
    ASSERT_OK(WEFT_REGISTER(world, Elite));
    cr_assert_eq(weft_component_describe(world, WEFT_COMPONENT(Elite))->storage, WEFT_STORAGE_ARRAY);
    Elite *elite = weft_value_create(world, WEFT_COMPONENT(Elite));
    cr_assert(elite->health.current == 5 && elite->health.max == 6);
    ASSERT_OK(weft_value_destroy(world, WEFT_COMPONENT(Elite), elite));
}

static bool construct_ticket(void *value, void *context) {
    *(int *)value += *(const int *)context;
    return true;
}

static int ticket_step = 5;

typedef struct Ticket {
    int number;
} Ticket;
WEFT_REFLECT(Ticket, number, WEFT_DEFAULT(2),
             WEFT_OPTIONS(.hooks = {.construct = construct_ticket, .context = &ticket_step}),
             WEFT_OPTIONS(.transient = true));

WORLD_TEST(macros, options_may_give_the_hooks_in_braces) {
    ASSERT_OK(WEFT_REGISTER(world, Ticket));
    ASSERT_EQUAL(WEFT_GET(world, WEFT_SPAWN(world, Ticket), Ticket)->number, 7);
    ASSERT_TRUE(weft_component_describe(world, WEFT_COMPONENT(Ticket))->transient);
}
