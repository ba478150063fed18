// What a running system receives, and what it may do.
#include "support/fixture.h"

enum { COUNT = 700 };

static weft_entity entities[COUNT];
static size_t calls;

static void move(const weft_step *step, Position *position, const Velocity *velocity) {
    position->y += velocity->y * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity), WEFT_WITHOUT(Frozen));

WORLD_TEST(declared_system, writes_the_matching_rows_and_no_others) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Position, (Velocity, 0, 4)));
    ASSERT_OK(WEFT_ADD(world, entities[300], Frozen));
    ASSERT_OK(WEFT_ADD(world, entities[301], weft_disabled));
    ASSERT_OK(WEFT_REMOVE(world, entities[302], Velocity));
    ADD_SYSTEM(move);
    ASSERT_OK(weft_progress(world, 0.5F));
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert_eq(WEFT_GET(world, entities[i], Position)->y, i >= 300 && i <= 302 ? 0 : 2);
    }
}

static void inspect(weft_entity entity, const Position *position, Health *health, bool frozen, const Rare *rare) {
    calls++;
    cr_assert_eq(position, WEFT_GET(fixture.world, entity, Position));
    cr_assert_eq(health, WEFT_GET(fixture.world, entity, Health));
    cr_assert_eq(frozen, WEFT_HAS(fixture.world, entity, Frozen));
    cr_assert_eq(rare, WEFT_GET(fixture.world, entity, Rare));
}
WEFT_SYSTEM(inspect, WEFT_READ(Position), WEFT_WITHOUT(Enemy), WEFT_WRITE_OPTIONAL(Health), WEFT_MAYBE(Frozen),
            WEFT_READ_OPTIONAL(Rare));

WORLD_TEST(declared_system, receives_optional_values_and_tags_in_every_form) {
    spawn_numbered(world, entities, COUNT);
    for (size_t i = 0; i < 400; i++) {
        ASSERT_OK(i % 2 ? WEFT_ADD(world, entities[i], Health) : WEFT_OK);
        ASSERT_OK(i % 3 ? WEFT_ADD(world, entities[i], Frozen) : WEFT_OK);
        ASSERT_OK(i % 5 == 0 && i < 100 ? WEFT_ADD(world, entities[i], Rare) : WEFT_OK);
    }
    ADD_SYSTEM(inspect);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(calls, COUNT);
}

static void chase(const weft_step *step, Position *position, const Target *target) {
    position->y = WEFT_GET(step->world, target->entity, Position)->y + 1;
}
WEFT_SYSTEM(chase, WEFT_WRITE(Position), WEFT_READ(Target), WEFT_LOOKUP(Position));

WORLD_TEST(declared_system, sees_its_own_earlier_writes_when_it_looks_up_what_it_writes) {
    weft_entity last = WEFT_SPAWN(world, Position);
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, NULL, Position, Target));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_WRITE(Target)), it) {
        WEFT_ITER_MODIFY(it, Target)->entity = last;
        last = it.entity;
    }
    ADD_SYSTEM(chase);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(WEFT_GET(world, last, Position)->y, COUNT);
}

static void once_declared(weft_entity entity) {
    calls++;
    cr_assert_eq(entity.id, 0);
}
WEFT_SYSTEM(once_declared, WEFT_LOOKUP(Health));

static void once_in_world(weft_entity entity) {
    calls++;
    cr_assert_eq(entity.id, 0);
}
WEFT_WORLD_SYSTEM(once_in_world);

WORLD_TEST(system, runs_once_with_no_entity_if_it_sets_no_condition) {
    ADD_SYSTEM(once_declared);
    ADD_SYSTEM(once_in_world);
    ASSERT_OK(weft_progress(world, 1));
    spawn_numbered(world, NULL, COUNT);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(calls, 4);
}

static void count_frozen(bool frozen) {
    calls += frozen ? COUNT : 1;
}
WEFT_SYSTEM(count_frozen, WEFT_MAYBE(Frozen));

WORLD_TEST(system, visits_every_entity_if_its_terms_are_all_optional) {
    spawn_numbered(world, entities, 3);
    ASSERT_OK(WEFT_ADD(world, entities[1], Frozen));
    ADD_SYSTEM(count_frozen);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(calls, COUNT + 2);
}

static void assert_no_reentry(weft_world *world) {
    calls++;
    ASSERT_FAILS(weft_progress(world, 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_run_phase(world, WEFT_ON_RENDER, 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_run_system(world, weft_system_at(world, 0), 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_compact(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_trim(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_world_destroy(world), WEFT_ERROR_BUSY);
}
WEFT_WORLD_SYSTEM(assert_no_reentry);

WORLD_TEST(world_system, may_not_run_compact_trim_or_destroy_the_world) {
    ADD_SYSTEM(assert_no_reentry);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(calls, 1);
}

static void trespass(const weft_step *step, weft_entity entity) {
    weft_world *world = fixture.world;
    assert_no_reentry(world);
    ASSERT_REFUSED(weft_create(world).id, WEFT_ERROR_BUSY);
    ASSERT_REFUSED(weft_clone(world, entity).id, WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_SPAWN_MANY(world, 2, NULL, Position), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_destroy(world, entity), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_destroy_many(world, &entity, 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_clear(world, entity), WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_ADD(world, entity, Health), WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_SET(world, entity, Position, 1, 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_REMOVE(world, entity, Position), WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_SINGLETON_ADD(world, Health), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_commands_flush(step->commands), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_commands_destroy(step->commands), WEFT_ERROR_BUSY);
    cr_assert_null(weft_current_step(world));
}
WEFT_SYSTEM(trespass, WEFT_WITH(Position));

WORLD_TEST(declared_system, cannot_change_the_world_at_once) {
    spawn_numbered(world, NULL, 1);
    ADD_SYSTEM(trespass);
    uint64_t before = world_digest_in_place(world);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert(calls == 1 && world_digest_in_place(world) == before);
}

static void split(weft_world *world, weft_entity entity, const Position *position) {
    const weft_step *step = weft_current_step(world);
    cr_assert(step->dt == 0.25F && step->context == &calls && step->world == world);
    size_t number = (size_t)position->x;
    calls++;
    ASSERT_OK(weft_destroy(world, entities[number + 1]));
    cr_assert(weft_alive(world, weft_clone(world, entity)));
}
WEFT_WORLD_SYSTEM(split, WEFT_READ(Position));

WORLD_TEST(world_system, changes_the_world_at_once_under_the_rules_of_a_loop) {
    spawn_numbered(world, entities, COUNT);
    ADD_SYSTEM(split, .context = &calls);
    ASSERT_OK(weft_progress(world, 0.25F));
    cr_assert(calls == COUNT / 2 && weft_entity_count(world) == COUNT);
    cr_assert_null(weft_current_step(world));
}

static void freeze(const weft_step *step, weft_entity entity) {
    ASSERT_OK(WEFT_DEFER_ADD(step->commands, entity, Frozen));
}
WEFT_SYSTEM(freeze, WEFT_WITH(Position));

static void count_declared(const weft_step *step) {
    ++*(size_t *)step->context;
}
WEFT_SYSTEM(count_declared, WEFT_WITH(Frozen));

static void count_in_world(weft_world *world) {
    count_declared(weft_current_step(world));
}
WEFT_WORLD_SYSTEM(count_in_world, WEFT_WITH(Frozen));

WORLD_TEST(system_commands, apply_at_the_end_of_the_phase) {
    size_t in_the_next_phase = 0;
    spawn_numbered(world, NULL, COUNT);
    ADD_SYSTEM(freeze);
    ADD_SYSTEM(count_declared, .context = &calls);
    ADD_SYSTEM(count_declared, .name = "later", .phase = WEFT_POST_UPDATE, .context = &in_the_next_phase);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert(calls == 0 && in_the_next_phase == COUNT);
}

WORLD_TEST(system_commands, apply_before_a_world_system) {
    spawn_numbered(world, NULL, COUNT);
    ADD_SYSTEM(freeze);
    ADD_SYSTEM(count_in_world, .context = &calls);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert_eq(calls, COUNT);
}

static void execute(const weft_step *step, weft_entity entity) {
    ASSERT_OK(weft_defer_destroy(step->commands, entity));
}
WEFT_SYSTEM(execute, WEFT_WITH(Enemy));

static void bequeath(const weft_step *step, weft_entity entity, const Owned *owned) {
    ASSERT_OK(WEFT_DEFER_SET_FROM(step->commands, entity, Owned, owned));
}
WEFT_SYSTEM(bequeath, WEFT_READ(Owned));

WORLD_TEST(system_commands, one_aimed_at_an_entity_that_an_earlier_system_destroys_is_dropped_and_counted) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 5, NULL, Enemy, Owned));
    ADD_SYSTEM(execute);
    ADD_SYSTEM(bequeath);
    ASSERT_OK(weft_progress(world, 1));
    cr_assert(weft_entity_count(world) == 0 && weft_commands_dropped(world) == 5);
    cr_assert(fixture.ledger.live == 0 && fixture.ledger.released == 10);
}

static void shoot(const weft_step *step, weft_entity entity, Target *target) {
    target->entity = WEFT_DEFER_SPAWN(step->commands, (Target, entity));
}
WEFT_SYSTEM(shoot, WEFT_WRITE(Target), WEFT_WITH(Enemy));

WORLD_TEST(system_commands, provisional_ids_are_replaced_in_the_columns_that_were_written) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, entities, Enemy, Target));
    ADD_SYSTEM(shoot);
    ASSERT_OK(weft_run_system(world, weft_system_find(world, "shoot"), 1));
    for (size_t i = 0; i < COUNT; i++) {
        const Target *back = WEFT_GET(world, WEFT_GET(world, entities[i], Target)->entity, Target);
        cr_assert(back && back->entity.id == entities[i].id);
    }
}

static void add_owned(const weft_step *step, weft_entity entity) {
    ASSERT_OK(WEFT_DEFER_ADD(step->commands, entity, Owned));
}
WEFT_SYSTEM(add_owned, WEFT_WITH(Position));

WORLD_TEST(system_commands, a_failure_is_returned_at_the_end_of_the_frame) {
    spawn_numbered(world, NULL, 3);
    ADD_SYSTEM(add_owned);
    ADD_SYSTEM(freeze, .phase = WEFT_ON_RENDER);
    fixture.ledger.fail_in = 2;
    ASSERT_FAILS(weft_progress(world, 1), WEFT_ERROR_HOOK_FAILED);
    cr_assert(fixture.ledger.live == 2 && weft_commands_dropped(world) == 1);
    cr_assert_eq(component_stats(world, WEFT_COMPONENT(Frozen)).count, 3);
    ASSERT_OK(weft_progress(world, 1));
}
