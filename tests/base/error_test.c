#include "support/fixture.h"

#define STATUS_ROW(name, text) {name, text},

Test(status, each_has_its_text) {
    static const struct {
        weft_status status;
        const char *text;
    } rows[] = {WEFT_STATUS_LIST_(STATUS_ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_assert_str_eq(weft_status_text(rows[i].status), rows[i].text);
    }
    cr_assert_str_not_empty(weft_status_text((weft_status)COUNT_OF(rows)));
    cr_assert_str_not_empty(weft_status_text((weft_status)-1));
}

WORLD_TEST(error, a_new_world_has_none) {
    ASSERT_OK(weft_last_error(world));
    cr_assert_not_null(weft_last_error_message(world));
}

WORLD_TEST(error, outlasts_a_success_until_it_is_cleared) {
    ASSERT_FAILS(weft_destroy(world, WEFT_NULL_ENTITY), WEFT_ERROR_STALE_HANDLE);
    ASSERT_OK(weft_destroy(world, weft_create(world)));
    ASSERT_STATUS(weft_last_error(world), WEFT_ERROR_STALE_HANDLE);
    weft_clear_error(world);
    ASSERT_OK(weft_last_error(world));
}

WORLD_TEST(error, the_next_failure_replaces_it) {
    ASSERT_FAILS(weft_destroy(world, WEFT_NULL_ENTITY), WEFT_ERROR_STALE_HANDLE);
    cr_assert_null(WEFT_MODIFY(world, weft_create(world), Health));
    ASSERT_STATUS(weft_last_error(world), WEFT_ERROR_NOT_FOUND);
    assert_message_names("Health");
}

WORLD_TEST(error, const_calls_record_nothing) {
    weft_component_stats stats = {0};
    cr_assert_null(WEFT_GET(world, WEFT_NULL_ENTITY, Position));
    cr_assert_eq(weft_component_find(world, "Nothing").id, 0);
    ASSERT_STATUS(weft_component_get_stats(world, WEFT_COMPONENT(Stranger), &stats), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_OK(weft_last_error(world));
}

#define ASSERT_NAMES_STRANGER(assertion, call)                                                                         \
    (assertion(call, WEFT_ERROR_UNKNOWN_COMPONENT), assert_message_names("Stranger"))

WORLD_TEST(error, typed_macros_name_a_type_that_is_not_registered) {
    weft_entity entity = weft_create(world);
    ASSERT_NAMES_STRANGER(ASSERT_FAILS, WEFT_ADD(world, entity, Stranger));
    ASSERT_NAMES_STRANGER(ASSERT_FAILS, WEFT_SET(world, entity, Stranger, 1));
    ASSERT_NAMES_STRANGER(ASSERT_FAILS, WEFT_REMOVE(world, entity, Stranger));
    ASSERT_NAMES_STRANGER(ASSERT_FAILS, WEFT_SINGLETON_ADD(world, Stranger));
    ASSERT_NAMES_STRANGER(ASSERT_FAILS, WEFT_SINGLETON_SET(world, Stranger, 1));
    ASSERT_NAMES_STRANGER(ASSERT_REFUSED, WEFT_MODIFY(world, entity, Stranger));
    ASSERT_NAMES_STRANGER(ASSERT_REFUSED, WEFT_SINGLETON_MODIFY(world, Stranger));
    ASSERT_NAMES_STRANGER(ASSERT_REFUSED, WEFT_SPAWN(world, Position, Stranger).id);
    ASSERT_NAMES_STRANGER(ASSERT_REFUSED, WEFT_QUERY(world, WEFT_READ(Stranger)).id);
}
