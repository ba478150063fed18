#include "support/fixture.h"

typedef struct Pouch {
    int coins;
    Owned items[2];
} Pouch;
WEFT_REFLECT(Pouch, coins, (items, Owned));

typedef struct Pack {
    Pouch pouch;
    Owned tool;
    int unlisted;
} Pack;
WEFT_REFLECT(Pack, (pouch, Pouch), (tool, Owned));

enum { OWNED_IN_A_PACK = 3 };

static void assert_intact(const Pack *pack) {
    cr_assert(owned_is_live(&fixture.ledger, &pack->pouch.items[0]));
    cr_assert(owned_is_live(&fixture.ledger, &pack->pouch.items[1]));
    cr_assert(owned_is_live(&fixture.ledger, &pack->tool));
}

WORLD_TEST(nested_hooks, construct_copy_move_and_destroy_each_field) {
    ASSERT_OK(WEFT_REGISTER(world, Pack));
    weft_entity original = WEFT_SPAWN(world, Pack);
    Pack *pack = WEFT_MODIFY(world, original, Pack);
    assert_intact(pack);
    pack->pouch.coins = 1;
    pack->pouch.items[1].payload = 2;
    pack->unlisted = 3;
    weft_entity cloned = weft_clone(world, original);
    cr_assert_eq(fixture.ledger.live, 2 * OWNED_IN_A_PACK);
    ASSERT_OK(weft_destroy(world, original));
    ASSERT_OK(weft_compact(world));
    const Pack *copy = WEFT_GET(world, cloned, Pack);
    assert_intact(copy);
    cr_assert(copy->pouch.coins == 1 && copy->pouch.items[1].payload == 2 && copy->unlisted == 3);
    cr_assert_eq(fixture.ledger.live, OWNED_IN_A_PACK);
}

WORLD_TEST(nested_hooks, a_failure_in_one_field_releases_the_others) {
    ASSERT_OK(WEFT_REGISTER(world, Pack));
    weft_entity original = WEFT_SPAWN(world, Pack);
    for (size_t field = 1; field <= OWNED_IN_A_PACK; field++) {
        fixture.ledger.fail_in = field;
        ASSERT_REFUSED(weft_value_create(world, WEFT_COMPONENT(Pack)), WEFT_ERROR_HOOK_FAILED);
        fixture.ledger.fail_in = field;
        ASSERT_REFUSED(weft_clone(world, original).id, WEFT_ERROR_HOOK_FAILED);
        cr_assert_eq(fixture.ledger.live, OWNED_IN_A_PACK);
    }
}

static bool mark(void *value, void *context) {
    (void)context;
    ((Owned *)value)->payload = 1;
    return true;
}

typedef struct SelfMade {
    Owned inner;
} SelfMade;

static void forget(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value, (void)world, (void)entity, (void)context;
}
WEFT_REFLECT(SelfMade, (inner, Owned), WEFT_OPTIONS(.hooks.construct = mark, .hooks.destroy = forget));

WORLD_TEST(nested_hooks, are_not_used_by_a_type_that_takes_charge) {
    ASSERT_OK(WEFT_REGISTER(world, SelfMade));
    cr_assert_eq(WEFT_GET(world, WEFT_SPAWN(world, SelfMade), SelfMade)->inner.payload, 1);
    cr_assert_eq(fixture.ledger.issued, 0);
}

typedef SelfMade Finished;
WEFT_REFLECT(Finished, (inner, Owned), WEFT_OPTIONS(.hooks.construct = mark));

WORLD_TEST(nested_hooks, run_before_a_construct_hook_that_stands_alone) {
    ASSERT_OK(WEFT_REGISTER(world, Finished));
    const Finished *copy = WEFT_GET(world, weft_clone(world, WEFT_SPAWN(world, Finished)), Finished);
    cr_assert(copy->inner.payload == 1 && owned_is_live(&fixture.ledger, &copy->inner));
    cr_assert_eq(fixture.ledger.live, 2);
}
