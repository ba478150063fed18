#include <stdio.h>

#include "support/fixture.h"

static uint64_t try_register(weft_component_desc desc) {
    return weft_component_register(fixture.world, &desc).id;
}

static uint64_t try_field(weft_field_desc field) {
    return try_register((weft_component_desc){.name = "T", .size = 16, .fields = &field, .field_count = 1});
}

#define ASSERT_INVALID(...)                                                                                            \
    ASSERT_REFUSED(try_register((weft_component_desc){__VA_ARGS__}), WEFT_ERROR_INVALID_ARGUMENT)
#define ASSERT_PAST_LIMIT(...) ASSERT_REFUSED(try_register((weft_component_desc){__VA_ARGS__}), WEFT_ERROR_LIMIT)
#define ASSERT_INVALID_FIELD(...) ASSERT_REFUSED(try_field((weft_field_desc){__VA_ARGS__}), WEFT_ERROR_INVALID_ARGUMENT)

WORLD_TEST(registration, lists_types_in_order_after_its_own) {
    cr_assert_eq(strncmp(weft_component_describe(world, weft_component_at(world, 0))->name, "weft.", 5), 0);
    size_t count = weft_component_count(world);
    weft_component added = register_numbered(world, 1, 4);
    cr_assert_eq(weft_component_count(world), count + 1);
    cr_assert_eq(weft_component_at(world, count).id, added.id);
    cr_assert_eq(weft_component_at(world, count + 1).id, 0);
    cr_assert_eq(weft_component_at(world, SIZE_MAX).id, 0);
    cr_assert_eq(weft_component_find(world, "Type1").id, added.id);
    cr_assert_eq(weft_component_find(world, "Type").id, 0);
}

WORLD_TEST(registration, copies_the_whole_description) {
    char name[] = "Copied";
    char field_name[] = "number";
    int initial = 9;
    weft_field_desc field = {.name = field_name, .type = WEFT_TYPE_I32};
    weft_component copied = weft_component_register(
        world,
        &(weft_component_desc){.name = name, .size = 4, .fields = &field, .field_count = 1, .default_value = &initial});
    memset(name, 'x', sizeof name);
    memset(field_name, 'x', sizeof field_name);
    memset(&field, 0, sizeof field);
    initial = 0;
    const weft_component_desc *desc = weft_component_describe(world, copied);
    for (size_t i = 0; i < 300; i++) {
        cr_assert_neq(register_numbered(world, i, 4).id, 0);
    }
    cr_assert_eq(weft_component_describe(world, copied), desc);
    cr_assert_str_eq(desc->name, "Copied");
    cr_assert_str_eq(desc->fields[0].name, "number");
    cr_assert_eq(*(const int *)desc->default_value, 9);
}

WORLD_TEST(registration, derives_the_alignment_from_the_size) {
    static const size_t rows[][2] = {{1, 1}, {6, 2}, {12, 4}, {24, 8}, {16, 16}, {256, 16}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_assert_eq(weft_component_describe(world, register_numbered(world, i, rows[i][0]))->alignment, rows[i][1]);
    }
}

WORLD_TEST(registration, again_keeps_the_handle_and_the_first_default_and_storage) {
    weft_component_desc again = *weft_component_describe(world, WEFT_COMPONENT(Health));
    again.default_value = &(Health){1, 1};
    again.storage = WEFT_STORAGE_POOLED;
    size_t count = weft_component_count(world);
    cr_assert_eq(try_register(again), WEFT_COMPONENT(Health).id);
    cr_assert_eq(weft_component_count(world), count);
    cr_assert_eq(weft_component_describe(world, WEFT_COMPONENT(Health))->storage, WEFT_STORAGE_AUTO);
    cr_assert_eq(WEFT_GET(world, WEFT_SPAWN(world, Health), Health)->max, 100);
}

WORLD_TEST(registration, again_with_another_layout_or_new_hooks_is_a_conflict) {
    const weft_component_desc first = *weft_component_describe(world, WEFT_COMPONENT(Position));
    weft_field_desc retyped[] = {first.fields[0], first.fields[1]};
    retyped[1].type = WEFT_TYPE_I32;
    weft_component_desc others[] = {first, first, first, first, first};
    others[0].size = 12;
    others[1].alignment = 8;
    others[2].field_count = 1;
    others[3].fields = retyped;
    others[4].hooks = owned_hooks(&fixture.ledger);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ASSERT_REFUSED(try_register(others[i]), WEFT_ERROR_CONFLICT);
        assert_message_names("Position");
    }
}

WORLD_TEST(registration, accepts_a_name_size_and_alignment_at_their_limits) {
    char name[WEFT_MAX_NAME + 2] = {0};
    memset(name, 'n', WEFT_MAX_NAME);
    weft_component largest = {
        try_register((weft_component_desc){.name = name, .size = WEFT_MAX_SIZE, .alignment = WEFT_MAX_ALIGNMENT})};
    cr_assert_eq(weft_component_find(world, name).id, largest.id);
    weft_entity entity = weft_create(world);
    ASSERT_OK(weft_add(world, entity, largest));
    const char *value = weft_get(world, entity, largest);
    cr_assert((uintptr_t)value % WEFT_MAX_ALIGNMENT == 0 && value[WEFT_MAX_SIZE - 1] == 0);
    name[WEFT_MAX_NAME] = 'n';
    ASSERT_PAST_LIMIT(.name = name, .size = 4);
    cr_assert_eq(weft_component_find(world, name).id, 0);
}

WORLD_TEST(registration, refuses_an_invalid_description) {
    uint64_t before = world_digest(world);
    ASSERT_REFUSED(weft_component_register(world, NULL).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_INVALID(.size = 4);
    ASSERT_INVALID(.name = "", .size = 4);
    ASSERT_PAST_LIMIT(.name = "T", .size = WEFT_MAX_SIZE + 1);
    ASSERT_PAST_LIMIT(.name = "T", .size = SIZE_MAX);
    ASSERT_INVALID(.name = "T", .size = 12, .alignment = 3);
    ASSERT_INVALID(.name = "T", .size = 12, .alignment = 8);
    ASSERT_PAST_LIMIT(.name = "T", .size = 8192, .alignment = 8192);
    ASSERT_INVALID(.name = "T", .size = 4, .field_count = 1);
    ASSERT_INVALID(.name = "T", .size = 4, .storage = (weft_storage)99);
    ASSERT_INVALID(.name = "T", .size = 4, .reserved[2] = world);
    cr_assert_eq(world_digest(world), before);
}

WORLD_TEST(registration, refuses_an_invalid_field) {
    uint64_t before = world_digest(world);
    ASSERT_INVALID_FIELD(.type = WEFT_TYPE_I32);
    ASSERT_INVALID_FIELD(.name = "", .type = WEFT_TYPE_I32);
    ASSERT_INVALID_FIELD(.name = "a.b", .type = WEFT_TYPE_I32);
    ASSERT_INVALID_FIELD(.name = "a[", .type = WEFT_TYPE_I32);
    ASSERT_INVALID_FIELD(.name = "a]", .type = WEFT_TYPE_I32);
    ASSERT_INVALID_FIELD(.name = "a");
    ASSERT_INVALID_FIELD(.name = "a", .type = (weft_field_type)99);
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_I32, .offset = 16);
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_I32, .offset = SIZE_MAX - 3);
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_I32, .count = 5);
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_I32, .count = SIZE_MAX / 4 + 2);
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_STRUCT, .nested = WEFT_COMPONENT(Big));
    ASSERT_INVALID_FIELD(.name = "a", .type = WEFT_TYPE_I32, .reserved[2] = world);
    ASSERT_REFUSED(
        try_field((weft_field_desc){.name = "a", .type = WEFT_TYPE_STRUCT, .nested = WEFT_COMPONENT(Stranger)}),
        WEFT_ERROR_UNKNOWN_COMPONENT);
    const weft_field_desc twins[] = {{.name = "a", .type = WEFT_TYPE_I32},
                                     {.name = "a", .type = WEFT_TYPE_I32, .offset = 4}};
    ASSERT_INVALID(.name = "T", .size = 8, .fields = twins, .field_count = 2);
    cr_assert_eq(world_digest(world), before);
    cr_assert_neq(try_field((weft_field_desc){.name = "a", .type = WEFT_TYPE_I32, .count = 4}), 0);
}

WORLD_TEST(registration, refuses_nesting_past_the_limit) {
    weft_field_desc field = {.name = "inner", .type = WEFT_TYPE_STRUCT, .nested = WEFT_COMPONENT(Position)};
    size_t wrappers = 0;
    for (; field.nested.id && wrappers < (size_t)2 * WEFT_MAX_NESTING; wrappers += field.nested.id != 0) {
        char name[32];
        (void)snprintf(name, sizeof name, "Level%zu", wrappers);
        field.nested.id =
            try_register((weft_component_desc){.name = name, .size = 8, .fields = &field, .field_count = 1});
    }
    ASSERT_STATUS(weft_last_error(world), WEFT_ERROR_LIMIT);
    cr_assert(wrappers == WEFT_MAX_NESTING || wrappers + 1 == WEFT_MAX_NESTING, "%zu", wrappers);
}

WORLD_TEST(registration, no_two_types_share_a_bit) {
    static const size_t counts[] = {31, 32, 33, 63, 64, 65, 1025};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        while (weft_component_count(world) < counts[i]) {
            cr_assert_neq(register_numbered(world, weft_component_count(world), 4).id, 0);
        }
        weft_component last = weft_component_at(world, counts[i] - 1);
        weft_entity entity = weft_spawn(world, &(weft_value){.component = last}, 1);
        for (size_t k = 0; k < counts[i]; k++) {
            weft_term term = {.component = weft_component_at(world, k)};
            weft_query query = weft_query_create(world, &term, 1);
            cr_assert_eq(weft_has(world, entity, term.component), k == counts[i] - 1);
            cr_assert_eq(weft_query_matches(world, query, entity), k == counts[i] - 1);
            ASSERT_OK(weft_query_destroy(world, query));
        }
    }
}

WORLD_TEST(registration, refuses_one_type_past_the_limit) {
    weft_component last = {0};
    for (size_t i = weft_component_count(world); i < WEFT_MAX_COMPONENTS; i++) {
        last = register_numbered(world, i, 4);
        cr_assert_neq(last.id, 0, "%s", weft_last_error_message(world));
    }
    ASSERT_REFUSED(register_numbered(world, WEFT_MAX_COMPONENTS, 4).id, WEFT_ERROR_LIMIT);
    cr_assert_eq(weft_component_count(world), WEFT_MAX_COMPONENTS);
    ASSERT_OK(WEFT_REGISTER(world, Position));
    weft_entity entity = weft_create(world);
    weft_component listed = {0};
    ASSERT_OK(weft_add(world, entity, last));
    cr_assert_eq(weft_list_components(world, weft_clone(world, entity), &listed, 1), 1);
    cr_assert_eq(listed.id, last.id);
}

WORLD_TEST(registration, worlds_agree_on_handles_whatever_the_order) {
    weft_world *other = weft_world_create(NULL);
    ASSERT_OK(WEFT_REGISTER(other, Stranger, Velocity, Position));
    cr_assert_eq(weft_component_find(other, "Position").id, weft_component_find(world, "Position").id);
    cr_assert_eq(weft_component_find(world, "Stranger").id, 0);
    ASSERT_OK(weft_world_destroy(other));
}
