#include "reflect/kinds.h"

#include "reflect/value.h"

// A description is the first member of its type.
#define TYPE(T) ((const wf_type *)(const void *)weft_component_describe(fixture.world, WEFT_COMPONENT(T)))

WORLD_TEST(merge, follows_an_edit_except_where_the_value_differs) {
    const Bag *before = WEFT_GET(world, spawn_bag(world), Bag);
    Bag *after = WEFT_MODIFY(world, spawn_bag(world), Bag), *value = WEFT_MODIFY(world, spawn_bag(world), Bag);
    bool changed = false;
    ASSERT_OK(weft_value_merge(TYPE(Bag), value, before, after, &changed));
    ASSERT_TRUE(!changed);

    ASSERT_OK(weft_string_set(world, &after->label, "edited"));
    ASSERT_OK(WEFT_VECTOR_RESIZE(world, Words, &after->words, 1));
    after->items.items[0].count = 50;
    after->weights[0] = after->weights[1] = 8;
    after->ticket.low = 3;
    memcpy(after->code, "xbc", 4);
    value->items.items[2].count = 60;
    value->weights[1] = 5;
    memcpy(value->code, "aby", 4);

    ASSERT_SURVIVES_EACH_FAILURE(weft_value_merge(TYPE(Bag), value, before, after, &changed), value->words.count == 2);
    ASSERT_TEXT(value->label, "edited");
    ASSERT_TRUE(changed && value->words.count == 1 && value->ticket.low == 3);
    ASSERT_TRUE(value->weights[0] == 8 && value->weights[1] == 5);
    ASSERT_TRUE(value->items.items[0].count == 2 && value->items.items[2].count == 60);
    cr_assert_str_eq(value->code, "aby");
}

typedef struct Partly {
    uint32_t first;
    Position shown;
    uint32_t last;
} Partly;
WEFT_REFLECT(Partly, (shown, Position));

WORLD_TEST(merge, takes_each_run_of_undescribed_bytes_whole_or_not_at_all) {
    ASSERT_OK(WEFT_REGISTER(world, Partly));
    const Partly before = {1, {0, 0}, 1}, after = {2, {3, 3}, 0x0201};
    Partly value = {1, {0, 9}, 2};
    bool changed = false;
    ASSERT_OK(weft_value_merge(TYPE(Partly), &value, &before, &after, &changed));
    ASSERT_TRUE(changed && value.first == 2 && value.shown.x == 3 && value.shown.y == 9 && value.last == 2);
}

WORLD_TEST(merge, copies_a_value_with_hooks_through_them) {
    Owned values[3];
    for (uint64_t i = 0; i < 3; i++) {
        owned_init(&fixture.ledger, &values[i], i / 2);
    }
    bool changed = false;
    fixture.ledger.fail_in = 1;
    ASSERT_STATUS(weft_value_merge(TYPE(Owned), &values[0], &values[1], &values[2], &changed), WEFT_ERROR_HOOK_FAILED);
    ASSERT_TRUE(!changed);
    ASSERT_OK(weft_value_merge(TYPE(Owned), &values[0], &values[1], &values[2], &changed));
    ASSERT_TRUE(changed && values[0].payload == 1);
    for (size_t i = 0; i < 3; i++) {
        owned_release(&fixture.ledger, &values[i]);
    }
}

static bool stop_at_one(weft_entity entity, void *seen) {
    ++*(int *)seen;
    return entity.id != 1;
}

WORLD_TEST(visit_entities, goes_on_until_it_is_told_to_stop) {
    Bag *bag = WEFT_MODIFY(world, spawn_bag(world), Bag);
    int seen = 0;
    ASSERT_TRUE(weft_value_visit_entities(TYPE(Bag), bag, stop_at_one, &seen) && seen == 4);
    bag->items.items[1].maker.id = 1;
    ASSERT_TRUE(!weft_value_visit_entities(TYPE(Bag), bag, stop_at_one, &seen) && seen == 6);
}
