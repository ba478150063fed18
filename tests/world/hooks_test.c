#include "support/fixture.h"

static weft_component second_type;
static weft_entity subject;
static weft_entity other;
static size_t calls;

static void destroy_subject(weft_world *world) {
    ASSERT_OK(weft_destroy(world, subject));
}

static void destroy_subject_in_bulk(weft_world *world) {
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){subject, other}, 2));
}

static void clear_subject(weft_world *world) {
    ASSERT_OK(weft_clear(world, subject));
}

static void remove_from_subject(weft_world *world) {
    ASSERT_OK(WEFT_REMOVE(world, subject, Owned));
}

static void overwrite_on_subject(weft_world *world) {
    give_owned(world, subject, WEFT_COMPONENT(Owned), 5);
}

static void destroy_subject_by_command(weft_world *world) {
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(weft_defer_destroy(commands, subject));
    ASSERT_OK(weft_commands_flush(commands));
}

static void (*reaction)(weft_world *world);

static void react(const Owned *value, weft_world *world, weft_entity entity) {
    if (value->payload == 1) {
        cr_assert_eq(entity.id, subject.id);
        calls++;
        reaction(world);
    }
}

static void react_to_notice(weft_world *world, const weft_notice *notice) {
    if (notice->entity.id == subject.id) {
        calls++;
        reaction(world);
        ASSERT_TRUE(!notice->value || owned_is_live(&fixture.ledger, notice->value));
    }
}

typedef enum reactor { DESTROY_HOOK, REMOVAL_OBSERVER, LEAVE_OBSERVER } reactor;

static void assert_reactor_can(reactor who, void (*cause)(weft_world *world), void (*check)(weft_world *world)) {
    weft_world *world = fixture_open();
    second_type = owned_register(world, &fixture.ledger, "Second", WEFT_STORAGE_POOLED);
    subject = WEFT_SPAWN(world, Position);
    other = WEFT_SPAWN(world, Owned);
    give_owned(world, subject, WEFT_COMPONENT(Owned), 1);
    give_owned(world, subject, second_type, 2);
    if (who == DESTROY_HOOK) {
        fixture.ledger.on_release = react;
    } else if (who == REMOVAL_OBSERVER) {
        ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, react_to_notice, NULL, Owned));
    } else {
        ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_LEAVE, react_to_notice, NULL, WEFT_WITH(Owned)));
    }
    calls = 0;
    cause(world);
    ASSERT_EQUAL(calls, 1);
    check(world);
    // A slot that was freed twice would be handed out twice.
    weft_entity fresh[3];
    spawn_numbered(world, fresh, 3);
    ASSERT_TRUE(number_of(world, fresh[0]) == 0 && number_of(world, fresh[1]) == 1);
    fixture_close();
}

// Each way in which a value can leave its entity, with each kind of callback that may then re-enter the world.
static void assert_hook_can(void (*action)(weft_world *world), void (*check)(weft_world *world)) {
    static void (*const removals[])(weft_world *) = {destroy_subject, destroy_subject_in_bulk, clear_subject,
                                                     remove_from_subject, destroy_subject_by_command};
    reaction = action;
    assert_reactor_can(DESTROY_HOOK, overwrite_on_subject, check);
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        assert_reactor_can(DESTROY_HOOK, removals[i], check);
        assert_reactor_can(REMOVAL_OBSERVER, removals[i], check);
        assert_reactor_can(LEAVE_OBSERVER, removals[i], check);
    }
}

static void remove_second(weft_world *world) {
    ASSERT_OK(weft_remove(world, subject, second_type));
}

static void check_second_gone(weft_world *world) {
    cr_assert_eq(component_stats(world, second_type).count, 0);
}

Test(destroy_hook_or_observer, may_remove_another_component) {
    assert_hook_can(remove_second, check_second_gone);
}

static void register_many(weft_world *world) {
    for (size_t i = 0; i < 200; i++) {
        cr_assert_neq(register_numbered(world, i, 8).id, 0);
    }
}

static void check_registered(weft_world *world) {
    cr_assert_neq(weft_component_find(world, "Type199").id, 0);
}

Test(destroy_hook_or_observer, may_register_types) {
    assert_hook_can(register_many, check_registered);
}

static void spawn_crowd(weft_world *world) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 1000, NULL, Owned, Enemy));
}

static void check_crowd(weft_world *world) {
    cr_assert_eq(weft_query_count(world, WEFT_QUERY(world, WEFT_WITH(Owned), WEFT_WITH(Enemy))), 1000);
}

Test(destroy_hook_or_observer, may_spawn) {
    assert_hook_can(spawn_crowd, check_crowd);
}

static void destroy_and_replace(weft_world *world) {
    weft_status expected = weft_alive(world, subject) ? WEFT_OK : WEFT_ERROR_STALE_HANDLE;
    ASSERT_STATUS(weft_destroy(world, subject), expected);
    spawn_crowd(world);
}

static void check_subject_gone(weft_world *world) {
    cr_assert_not(weft_alive(world, subject));
    check_second_gone(world);
    check_crowd(world);
}

Test(destroy_hook_or_observer, may_destroy_its_own_entity) {
    assert_hook_can(destroy_and_replace, check_subject_gone);
}

static void destroy_other(weft_world *world) {
    ASSERT_OK(weft_destroy(world, other));
}

static void check_other_gone(weft_world *world) {
    cr_assert_not(weft_alive(world, other));
}

Test(destroy_hook_or_observer, may_destroy_an_entity_that_the_same_call_would) {
    assert_hook_can(destroy_other, check_other_gone);
}

static void try_the_forbidden(weft_world *world) {
    ASSERT_FAILS(weft_compact(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_trim(world), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_progress(world, 1), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_world_destroy(world), WEFT_ERROR_BUSY);
}

static void check_allowed_again(weft_world *world) {
    ASSERT_OK(weft_compact(world));
}

Test(destroy_hook_or_observer, may_not_compact_trim_run_or_destroy_the_world) {
    assert_hook_can(try_the_forbidden, check_allowed_again);
}

static void put_back(const Owned *value, weft_world *world, weft_entity entity) {
    calls++;
    cr_assert_not(WEFT_HAS(world, entity, Owned));
    ASSERT_FAILS(WEFT_ADD(world, entity, Owned), WEFT_ERROR_BUSY);
    ASSERT_STATUS(WEFT_ADD(world, entity, Health), value->payload == 0 ? WEFT_OK : WEFT_ERROR_BUSY);
}

WORLD_TEST(destroy_hook, may_not_put_its_component_back_or_add_to_an_entity_that_is_going) {
    weft_entity entities[3];
    spawn_numbered(world, entities, 3);
    for (size_t i = 0; i < 3; i++) {
        give_owned(world, entities[i], WEFT_COMPONENT(Owned), i);
    }
    fixture.ledger.on_release = put_back;
    ASSERT_OK(WEFT_REMOVE(world, entities[0], Owned));
    ASSERT_OK(weft_clear(world, entities[1]));
    ASSERT_OK(weft_destroy(world, entities[2]));
    cr_assert(calls == 3 && WEFT_HAS(world, entities[0], Health) && !WEFT_HAS(world, entities[1], Health));
}

static void try_to_create(const Owned *value, weft_world *world, weft_entity entity) {
    (void)value;
    (void)entity;
    calls++;
    cr_assert_eq(weft_create(world).id, 0);
}

WORLD_TEST(failed_hook, undoes_a_bulk_spawn_while_the_world_refuses_changes) {
    spawn_numbered(world, NULL, 10);
    uint64_t before = world_digest_in_place(world);
    fixture.ledger.on_release = try_to_create;
    fixture.ledger.fail_in = 400;
    ASSERT_FAILS(WEFT_SPAWN_MANY(world, 600, NULL, Position, Owned, Rare), WEFT_ERROR_HOOK_FAILED);
    assert_message_names("Owned");
    cr_assert(calls == 399 && fixture.ledger.live == 0);
    cr_assert_eq(world_digest_in_place(world), before);
}

WORLD_TEST(failed_hook, leaves_the_world_as_it_was) {
    weft_entity owner = WEFT_SPAWN(world, Owned, Position);
    weft_entity bare = weft_create(world);
    const Owned *value = WEFT_GET(world, owner, Owned);
    uint64_t before = world_digest_in_place(world);
    fixture.ledger.fail_in = 1;
    ASSERT_FAILS(WEFT_ADD(world, bare, Owned), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 1;
    ASSERT_FAILS(WEFT_SET_FROM(world, bare, Owned, value), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 1;
    ASSERT_REFUSED(weft_clone(world, owner).id, WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 1;
    ASSERT_FAILS(WEFT_SINGLETON_ADD(world, Owned), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 1;
    ASSERT_FAILS(WEFT_SINGLETON_SET_FROM(world, Owned, value), WEFT_ERROR_HOOK_FAILED);
    cr_assert_eq(world_digest_in_place(world), before);
    cr_assert_eq(fixture.ledger.live, 1);
}

static void meddle(void) {
    calls++;
    ASSERT_REFUSED(weft_create(fixture.world).id, WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_destroy(fixture.world, other), WEFT_ERROR_BUSY);
    ASSERT_FAILS(WEFT_REMOVE(fixture.world, other, Position), WEFT_ERROR_BUSY);
    ASSERT_REFUSED(register_numbered(fixture.world, 0, 4).id, WEFT_ERROR_BUSY);
}

static bool construct_meddler(void *value, void *context) {
    (void)context;
    meddle();
    *(int *)value += 1;
    return true;
}

static bool copy_meddler(void *to, const void *from, void *context) {
    (void)context;
    meddle();
    *(int *)to = *(const int *)from;
    return true;
}

static void move_meddler(void *to, void *from, void *context) {
    copy_meddler(to, from, context);
}

WORLD_TEST(value_hooks, start_from_the_default_and_cannot_change_the_world) {
    const weft_component_desc desc = {.name = "Meddler",
                                      .size = sizeof(int),
                                      .default_value = &(int){41},
                                      .hooks = {construct_meddler, copy_meddler, move_meddler, NULL, NULL}};
    weft_component meddler = weft_component_register(world, &desc);
    other = WEFT_SPAWN(world, Position);
    ASSERT_OK(weft_add(world, other, meddler));
    cr_assert_eq(*(const int *)weft_get(world, weft_clone(world, other), meddler), 42);
    ASSERT_OK(weft_set_moved(world, weft_create(world), meddler, &(int){1}));
    cr_assert_geq(calls, 3);
}

WORLD_TEST(value_hooks, destroy_without_copy_allows_moves_only) {
    weft_component_desc desc = {.name = "Unique", .size = sizeof(Owned), .hooks = owned_hooks(&fixture.ledger)};
    desc.hooks.copy = NULL;
    weft_component unique = weft_component_register(world, &desc);
    weft_entity entity = weft_create(world);
    give_owned(world, entity, unique, 4);
    ASSERT_OK(weft_compact(world));
    const weft_value value = {.component = unique, .data = weft_get(world, entity, unique)};
    ASSERT_FAILS(weft_set(world, weft_create(world), unique, value.data), WEFT_ERROR_NOT_COPYABLE);
    ASSERT_FAILS(weft_singleton_set(world, unique, value.data), WEFT_ERROR_NOT_COPYABLE);
    ASSERT_REFUSED(weft_spawn(world, &value, 1).id, WEFT_ERROR_NOT_COPYABLE);
    ASSERT_REFUSED(weft_clone(world, entity).id, WEFT_ERROR_NOT_COPYABLE);
    assert_message_names("Unique");
    ASSERT_STATUS(weft_defer_set(weft_commands_create(world), entity, unique, value.data), WEFT_ERROR_NOT_COPYABLE);
    cr_assert(fixture.ledger.live == 1 && ((const Owned *)value.data)->payload == 4);
}

WORLD_TEST(value_hooks, a_clone_gets_the_default_for_a_transient_value_that_cannot_be_copied) {
    weft_component_desc desc = {
        .name = "Handle", .size = sizeof(Owned), .hooks = owned_hooks(&fixture.ledger), .transient = true};
    desc.hooks.copy = NULL;
    weft_component handle = weft_component_register(world, &desc);
    weft_entity entity = weft_create(world);
    give_owned(world, entity, handle, 4);
    weft_entity alone = weft_clone(world, entity);
    ASSERT_OK(weft_set_parent(world, entity, alone));
    weft_entity in_tree = weft_first_child(world, weft_clone(world, alone));

    cr_assert_eq(((const Owned *)weft_get(world, alone, handle))->payload, OWNED_DEFAULT);
    cr_assert_eq(((const Owned *)weft_get(world, in_tree, handle))->payload, OWNED_DEFAULT);
    cr_assert_eq(((const Owned *)weft_get(world, entity, handle))->payload, 4);
    cr_assert_eq(fixture.ledger.live, 4);
}
