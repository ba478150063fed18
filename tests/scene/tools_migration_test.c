// Sorted views and comparisons outlive the layouts that they were made for.
#include "fixture.h"

static void migrate_health(const weft_field_desc *fields, size_t count, size_t size) {
    const weft_component_desc desc = {.name = "Health", .size = size, .fields = fields, .field_count = count};
    ASSERT_MADE(weft_component_migrate(fixture.world, &desc, NULL));
}

static void tell_order(weft_sorted sorted) {
    WEFT_EACH_SORTED (fixture.world, sorted, it) {
        tell("%zu ", number_of(fixture.world, it.entity));
    }
}

WORLD_TEST(tools_migration, follows_a_field_to_its_new_place_and_type) {
    WEFT_SPAWN(world, (Position, 0, 0), (Health, 7, 1));
    WEFT_SPAWN(world, (Position, 1, 0), (Health, -2, 2));
    WEFT_SPAWN(world, (Position, 2, 0), (Health, 3, 3));
    const weft_query weak = weft_query_parse(world, "Health.current < 5", NULL);
    const weft_sorted all = weft_sorted_create(world, &(weft_sorted_desc){.order = "Health.current"});
    const weft_sorted some = weft_sorted_create(world, &(weft_sorted_desc){.query = weak, .order = "Position.x"});
    const weft_field_desc fields[] = {{.name = "max", .type = WEFT_TYPE_I64},
                                      {.name = "current", .type = WEFT_TYPE_F64, .offset = 8}};
    migrate_health(fields, 2, 16);
    ASSERT_EQUAL(weft_query_count(world, weak), 2);
    tell_order(all);
    tell_order(some);
    ASSERT_STORY("1 2 0 1 2 ");

    migrate_health(fields, 1, 8);
    ASSERT_EQUAL(weft_query_count(world, weak), 0);
    ASSERT_FAILS(weft_sorted_update(world, all), WEFT_ERROR_NOT_FOUND);
    assert_message_names("Health.current");
    ASSERT_EQUAL(weft_sorted_count(world, all), 0);
    tell_order(some);
    ASSERT_STORY("");

    migrate_health(fields, 2, 16);
    tell_order(all);
    tell_order(some);
    ASSERT_STORY("0 1 2 0 1 2 ");
}
