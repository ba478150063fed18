// A typed system has a loop of its own for a shared value in its last term.
#include "fixture.h"

static void step_last_shared(Position *position, const Health *health, const Velocity *velocity) {
    position->x += velocity->x * (float)health->current;
}
WEFT_SYSTEM(step_last_shared, WEFT_WRITE(Position), WEFT_READ(Health), WEFT_READ(Velocity));

static void step_first_shared(const Velocity *velocity, const Health *health, Position *position) {
    position->y += velocity->x * (float)(health ? health->current : 0);
}
WEFT_SYSTEM(step_first_shared, WEFT_READ(Velocity), WEFT_READ_OPTIONAL(Health), WEFT_WRITE(Position));

static void check_address(const weft_step *step, weft_entity entity, const Velocity *velocity) {
    *(size_t *)step->context += velocity == WEFT_GET(step->world, entity, Velocity);
}
WEFT_SYSTEM(check_address, WEFT_LOOKUP(Velocity), WEFT_READ(Velocity));

WORLD_TEST(sharing, reads_each_combination_of_shared_and_owned_values) {
    enum { EACH = 600 };
    static weft_entity instances[4][EACH];
    for (int kind = 0; kind < 4; kind++) {
        const weft_entity prefab = WEFT_PREFAB(world, NULL, Position, (Health, 3, 3), (Velocity, (float)kind + 1, 0));
        ASSERT_OK(weft_prefab_share(world, prefab, WEFT_COMPONENT(Velocity), kind & 1));
        ASSERT_OK(weft_prefab_share(world, prefab, WEFT_COMPONENT(Health), kind & 2));
        ASSERT_OK(weft_instantiate_many(world, prefab, EACH, NULL, 0, instances[kind]));
        for (int i = 0; !(kind & 2) && i < EACH; i++) {
            WEFT_MODIFY(world, instances[kind][i], Health)->current = i;
        }
    }
    size_t same_addresses = 0;
    ADD_SYSTEM(step_last_shared);
    ADD_SYSTEM(step_first_shared);
    ADD_SYSTEM(check_address, .context = &same_addresses, .pinned = true);
    ASSERT_OK(weft_progress(world, 0));
    ASSERT_EQUAL(same_addresses, (size_t)4 * EACH);
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < EACH; i++) {
            const Position *position = WEFT_GET(world, instances[kind][i], Position);
            ASSERT_EXACTLY(position->x, (kind + 1) * (kind & 2 ? 3 : i));
            ASSERT_EXACTLY(position->y, position->x);
        }
    }
}
