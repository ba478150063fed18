#include "support/fixture.h"

enum { COMBINATIONS = 16, WITH_VELOCITY = 1, WITH_RARE = 2, WITH_FROZEN = 4, WITH_DISABLED = 8 };

// An entity for each combination, numbered by it.
static void spawn_combinations(weft_world *world) {
    weft_entity entities[COMBINATIONS];
    spawn_numbered(world, entities, COMBINATIONS);
    for (int i = 0; i < COMBINATIONS; i++) {
        ASSERT_OK(i & WITH_VELOCITY ? WEFT_SET(world, entities[i], Velocity, (float)i, 0) : WEFT_OK);
        ASSERT_OK(i & WITH_RARE ? WEFT_SET(world, entities[i], Rare, i) : WEFT_OK);
        ASSERT_OK(i & WITH_FROZEN ? WEFT_ADD(world, entities[i], Frozen) : WEFT_OK);
        ASSERT_OK(i & WITH_DISABLED ? WEFT_ADD(world, entities[i], weft_disabled) : WEFT_OK);
    }
}

// `expected` has a digit for each combination that matches.
static void assert_matches(weft_query query, const char *expected) {
    char visited[COMBINATIONS + 1] = {0};
    size_t count = 0;
    WEFT_EACH (fixture.world, query, it) {
        cr_assert(count < COMBINATIONS && weft_query_matches(fixture.world, query, it.entity));
        visited[count++] = "0123456789abcdef"[number_of(fixture.world, it.entity)];
    }
    cr_assert_str_eq(visited, expected);
    cr_assert_eq(weft_query_count(fixture.world, query), count);
}

WORLD_TEST(query, all_none_and_optional_terms_combine) {
    spawn_combinations(world);
    assert_matches(weft_query_create(world, NULL, 0), "01234567");
    assert_matches(WEFT_QUERY(world, WEFT_READ(Velocity), WEFT_WRITE(Rare)), "37");
    assert_matches(WEFT_QUERY(world, WEFT_WITH(Velocity), WEFT_WITHOUT(Frozen)), "13");
    assert_matches(WEFT_QUERY(world, WEFT_WITHOUT(Velocity), WEFT_WITHOUT(Rare)), "04");
    assert_matches(WEFT_QUERY(world, WEFT_READ_OPTIONAL(Velocity), WEFT_LOOKUP(Rare)), "01234567");
    assert_matches(WEFT_QUERY(world, WEFT_READ(Health)), "");
}

WORLD_TEST(query, each_any_group_needs_one_of_its_own) {
    spawn_combinations(world);
    assert_matches(WEFT_QUERY(world, WEFT_ANY_OF(Velocity, Rare)), "123567");
    assert_matches(WEFT_QUERY(world, WEFT_ANY_OF(Velocity, Rare), WEFT_ANY_OF(Frozen, Enemy)), "567");
}

WORLD_TEST(query, skips_disabled_entities_unless_a_term_names_the_tag) {
    spawn_combinations(world);
    assert_matches(WEFT_QUERY(world, WEFT_WITH(Frozen)), "4567");
    assert_matches(WEFT_QUERY(world, WEFT_WITH(Frozen), WEFT_WITH(weft_disabled)), "cdef");
    assert_matches(WEFT_QUERY(world, WEFT_WITH(Frozen), WEFT_MAYBE(weft_disabled)), "4567cdef");
}

WORLD_TEST(query, optional_values_and_tags_follow_each_row) {
    spawn_combinations(world);
    size_t number = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ_OPTIONAL(Velocity), WEFT_WRITE_OPTIONAL(Rare), WEFT_MAYBE(Frozen)),
               it) {
        cr_assert_eq(WEFT_ITER_GET(it, Velocity), WEFT_GET(world, it.entity, Velocity));
        cr_assert_eq(WEFT_ITER_MODIFY(it, Rare), WEFT_GET(world, it.entity, Rare));
        cr_assert_eq(WEFT_ITER_HAS(it, Frozen), (number++ & WITH_FROZEN) != 0);
        cr_assert_null(weft_batch_value(it.batch, 2, it.row));
    }
    cr_assert_eq(number, 8);
}

WORLD_TEST(query, gives_only_the_access_that_its_terms_declare) {
    cr_assert_neq(WEFT_SPAWN(world, Position, Velocity, Health, Rare).id, 0);
    weft_query query = WEFT_QUERY(world, WEFT_WRITE(Position), WEFT_READ(Velocity), WEFT_WITH(Health));
    weft_iter it = weft_iter_begin(world, query);
    cr_assert(weft_iter_next(&it));
    cr_assert(WEFT_ITER_MODIFY(it, Position) && WEFT_ITER_GET(it, Position) && WEFT_ITER_GET(it, Velocity));
    cr_assert(!WEFT_ITER_MODIFY(it, Velocity) && !WEFT_ITER_GET(it, Health) && !WEFT_ITER_GET(it, Rare));
    weft_iter_end(&it);
    it = weft_iter_begin_const(world, query);
    cr_assert(weft_iter_next(&it));
    cr_assert(WEFT_ITER_GET(it, Position) && !WEFT_ITER_MODIFY(it, Position));
}

WORLD_TEST(query, batches_line_up_their_columns_by_row) {
    weft_entity entities[700];
    spawn_numbered(world, entities, 700);
    for (int i = 0; i < 700; i += 3) {
        ASSERT_OK(WEFT_SET(world, entities[i], Rare, i));
    }
    size_t rows = 0;
    WEFT_EACH_BATCH (world, WEFT_QUERY(world, WEFT_WRITE(Position), WEFT_READ(Rare)), it) {
        cr_assert(!it.batch->arrays && it.batch->columns[1].form == WEFT_FORM_POOLED);
        cr_assert_null(WEFT_ARRAY_GET(it.batch, Rare));
        rows += weft_batch_count(it.batch);
        uint32_t listed[WEFT_PAGE_ROWS], *next = listed;
        cr_assert_eq(weft_batch_rows(it.batch, listed), weft_batch_count(it.batch));
        WEFT_EACH_ROW (it.batch, row) {
            cr_assert_eq(*next++, row);
            int number = WEFT_ROW_GET(it.batch, row, Rare)->number;
            cr_assert_eq(it.batch->entities[row].id, entities[number].id);
            cr_assert_eq(WEFT_ARRAY_MODIFY(it.batch, Position)[row].x, number);
        }
    }
    cr_assert_eq(rows, 234);
}

WORLD_TEST(query, takes_as_many_terms_as_the_limit_and_no_more) {
    weft_term terms[WEFT_MAX_TERMS + 1] = {0};
    weft_entity entity = weft_create(world);
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        terms[i].component = register_numbered(world, i, sizeof i);
        ASSERT_OK(weft_set(world, entity, terms[i].component, &i));
    }
    weft_iter it = weft_iter_begin_const(world, weft_query_create(world, terms, WEFT_MAX_TERMS));
    cr_assert(weft_iter_next(&it));
    cr_assert_eq(*(size_t *)weft_batch_value(it.batch, WEFT_MAX_TERMS - 1, it.row), WEFT_MAX_TERMS - 1);
    ASSERT_REFUSED(weft_query_create(world, terms, WEFT_MAX_TERMS + 1).id, WEFT_ERROR_LIMIT);
}

WORLD_TEST(query, only_one_term_may_give_access_to_a_component) {
    ASSERT_REFUSED(WEFT_QUERY(world, WEFT_READ(Position), WEFT_WRITE(Position)).id, WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("Position");
    cr_assert_neq(WEFT_QUERY(world, WEFT_ANY_OF(Position, Rare), WEFT_READ_OPTIONAL(Position)).id, 0);
}
