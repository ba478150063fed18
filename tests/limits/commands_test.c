#include "edge.h"

#define MOST_DEFERRED ((size_t)1 << 20)

// Recording tells only the status. The flush has the message.
static void defer_instances(weft_commands *commands, weft_entity prefab, size_t count, const weft_value *value) {
    ASSERT_STATUS(weft_defer_instantiate_many(commands, prefab, count, value, value != NULL, NULL), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(weft_commands_flush(commands), WEFT_ERROR_LIMIT);
}

WORLD_TEST(limits, deferred_instances_from_one_call) {
    const weft_entity prefab = WEFT_PREFAB(world, "ship", Position);
    weft_commands *commands = weft_commands_create(world);
    ASSERT_PAST(defer_instances(commands, prefab, MOST_DEFERRED + 1, NULL), "1048576");
    ASSERT_OK(weft_defer_instantiate_many(commands, prefab, MOST_DEFERRED, NULL, 0, NULL));
}

WORLD_TEST(limits, the_values_of_a_deferred_call) {
    static const Big big;
    const weft_value each = {.component = WEFT_COMPONENT(Big), .data = &big, .stride = sizeof big};
    const weft_entity prefab = WEFT_PREFAB(world, "ship", Position);
    weft_commands *commands = weft_commands_create(world);
    ASSERT_PAST(defer_instances(commands, prefab, ((size_t)1 << 30) / sizeof big, &each), "1 GiB");
    ASSERT_WANTS_MEMORY(
        weft_defer_instantiate_many(commands, prefab, ((size_t)1 << 30) / sizeof big - 1, &each, 1, NULL));
}

static void fill_the_batch(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    const weft_entity prefab = weft_find_prefab(fixture.world, "ship");
    ASSERT_OK(weft_defer_destroy(step->commands, prefab)); // So that the flush has nothing to make.
    ASSERT_OK(weft_defer_instantiate_many(step->commands, prefab, MOST_DEFERRED - 1, NULL, 0, NULL));
    ASSERT_TRUE(WEFT_DEFER_SPAWN(step->commands, Frozen).id && !WEFT_DEFER_SPAWN(step->commands, Frozen).id);
}

WORLD_TEST(limits, deferred_spawns_from_one_batch) {
    ASSERT_MADE(WEFT_PREFAB(world, "ship", Position));
    ASSERT_MADE(WEFT_SPAWN(world, Health));
    const weft_term term = {.component = WEFT_COMPONENT(Health)};
    const weft_system_desc desc = {.name = "fill", .batch = fill_the_batch, .terms = &term, .term_count = 1};
    ASSERT_MADE(weft_system_add(world, &desc));
    ASSERT_FAILS(weft_progress(world, 0), WEFT_ERROR_LIMIT);
    assert_message_names("1048576");
    ASSERT_EQUAL(weft_entity_count(world), 2);
}
