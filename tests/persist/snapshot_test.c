#include "fixture.h"

WORLD_TEST(snapshot, brings_back_values_tags_singletons_and_the_next_id) {
    weft_entity ship = WEFT_SPAWN(world, (Position, 1, 2), Frozen, (Rare, 7));
    WEFT_SINGLETON_SET(world, Health, 3, 4);
    weft_snapshot *snapshot = weft_snapshot_create(world);
    const weft_entity next = WEFT_SPAWN(world, (Position, 5, 5));
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_OK(WEFT_SINGLETON_REMOVE(world, Health));

    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(WEFT_GET(world, ship, Position)->y == 2 && WEFT_HAS(world, ship, Frozen) &&
                WEFT_GET(world, ship, Rare)->number == 7);
    ASSERT_TRUE(WEFT_SINGLETON_GET(world, Health)->max == 4 && !weft_alive(world, next));
    ASSERT_EQUAL(WEFT_SPAWN(world, Position).id, next.id);
}

static void drift(Position *position) {
    position->x += 1;
}
WEFT_SYSTEM(drift, WEFT_WRITE(Position));

WORLD_TEST(snapshot, reusing_one_allocates_nothing_for_plain_data) {
    static weft_entity entities[3000];
    spawn_numbered(world, entities, COUNT_OF(entities));
    ADD_SYSTEM(drift);
    weft_snapshot *snapshot = weft_snapshot_create(world);
    size_t allocations = 0;
    for (int round = 0; round < 6; round++) {
        allocations = round == 2 ? fixture.heap.allocations : allocations;
        for (size_t i = 0; i < 600; i++) {
            ASSERT_OK(i < 300 ? weft_destroy(world, entities[i]) : WEFT_SET(world, entities[i], Rare, 1));
        }
        ASSERT_OK(weft_progress(world, 1));
        ASSERT_OK(weft_snapshot_restore(snapshot));
        ASSERT_OK(weft_progress(world, 1));
        ASSERT_OK(weft_snapshot_update(snapshot));
    }
    ASSERT_EQUAL(fixture.heap.allocations, allocations);
    ASSERT_TRUE(weft_snapshot_bytes(snapshot) >= sizeof(Position) * COUNT_OF(entities));
}

static void tell_event(const Health *event) {
    tell("%d ", event->current);
}
WEFT_SYSTEM(tell_event, WEFT_EVENT(Health));

static void tell_change(const Position *position) {
    tell("x%g ", position->x);
}
WEFT_SYSTEM(tell_change, WEFT_READ(Position), WEFT_CHANGED(Position));

WORLD_TEST(snapshot, holds_unread_events_and_changes_the_clock_and_timers) {
    weft_entity entities[2];
    spawn_numbered(world, entities, 2);
    ADD_SYSTEM(tell_event, .pinned = true);
    ADD_SYSTEM(tell_change, .pinned = true);
    const weft_system slow = add_teller("slow", (weft_system_desc){.interval = 1, .context = "slow"});
    ASSERT_FRAME(0.75f, "x0 x1 ");
    ASSERT_OK(WEFT_EMIT(world, Health, 5, 0));
    ASSERT_OK(WEFT_SET(world, entities[1], Position, 9, 0));
    weft_snapshot *snapshot = weft_snapshot_create(world);
    char first[sizeof fixture.story];
    ASSERT_OK(weft_progress(world, 0.25f));
    strcpy(first, fixture.story);
    fixture.story[0] = '\0';
    ASSERT_TRUE(strncmp(first, "5 x9 slow", 9) == 0);
    ASSERT_OK(WEFT_EMIT(world, Health, 6, 0));
    ASSERT_OK(weft_system_enable(world, slow, false));

    ASSERT_OK(weft_snapshot_restore(snapshot));
    weft_clock clock;
    ASSERT_OK(weft_clock_get(world, &clock));
    ASSERT_TRUE(clock.time == 0.75 && clock.frames == 1);
    ASSERT_FRAME(0.25f, first);
}

WORLD_TEST(snapshot, a_reader_that_came_later_sees_everything_as_changed_and_no_old_event) {
    spawn_numbered(world, NULL, 2);
    ADD_SYSTEM(tell_event, .disabled = true, .name = "early");
    ASSERT_OK(WEFT_EMIT(world, Health, 5, 0));
    weft_snapshot *snapshot = weft_snapshot_create(world);
    ADD_SYSTEM(tell_event);
    ADD_SYSTEM(tell_change);
    ASSERT_FRAME(0, "x0 x1 ");
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_FRAME(0, "x0 x1 ");
}

static void tell_notice(weft_world *world, const weft_notice *notice) {
    tell("%s%zu ", notice->change == WEFT_ON_RESTORE ? "restore" : "other", weft_entity_count(world));
}

WORLD_TEST(snapshot, a_restore_gives_one_notice_and_releases_what_it_replaces) {
    const weft_entity ship = WEFT_SPAWN(world, Position);
    give_owned(world, ship, WEFT_COMPONENT(Owned), 5);
    weft_snapshot *snapshot = weft_snapshot_create(world);
    give_owned(world, WEFT_SPAWN(world, Position), WEFT_COMPONENT(Owned), 6);
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_REMOVE, tell_notice, NULL, Position));
    ASSERT_MADE(weft_observer_add(world, &(weft_observer_desc){.on = WEFT_ON_RESTORE, .callback = tell_notice}));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_STORY("restore1 ");
    ASSERT_TRUE(owned_is_live(&fixture.ledger, WEFT_GET(world, ship, Owned)) && fixture.ledger.live == 2);
    ASSERT_OK(weft_snapshot_destroy(snapshot));
    ASSERT_EQUAL(fixture.ledger.live, 1);
}

WORLD_TEST(snapshot, a_failed_copy_leaves_both_the_snapshot_and_the_world) {
    const weft_entity ships[] = {weft_create(world), weft_create(world)};
    give_owned(world, ships[0], WEFT_COMPONENT(Owned), 1);
    give_owned(world, ships[1], WEFT_COMPONENT(Owned), 2);
    weft_snapshot *snapshot = weft_snapshot_create(world);
    give_owned(world, ships[0], WEFT_COMPONENT(Owned), 3);
    fixture.ledger.fail_in = 2;
    ASSERT_FAILS(weft_snapshot_update(snapshot), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 2;
    ASSERT_FAILS(weft_snapshot_restore(snapshot), WEFT_ERROR_HOOK_FAILED);
    ASSERT_EQUAL(WEFT_GET(world, ships[0], Owned)->payload, 3);
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_EQUAL(WEFT_GET(world, ships[0], Owned)->payload, 1);
}

static void close_handle(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value, (void)world, (void)entity, (void)context;
    tell("closed ");
}

WORLD_TEST(snapshot, a_value_that_cannot_be_copied_is_refused_unless_it_is_transient) {
    weft_component_desc desc = {.name = "Handle", .size = 4, .hooks.destroy = close_handle, .transient = true};
    const weft_component handle = weft_component_register(world, &desc);
    const weft_entity ship = WEFT_SPAWN(world, Position, Velocity);
    ASSERT_OK(weft_add(world, ship, handle));
    ASSERT_OK(WEFT_ADD(world, ship, Health));
    ASSERT_OK(weft_snapshot_restore(weft_snapshot_create(world)));
    ASSERT_STORY("closed ");
    ASSERT_TRUE(!weft_has(world, ship, handle) && WEFT_HAS(world, ship, Health));

    desc.name = "Socket";
    desc.transient = false;
    ASSERT_OK(weft_add(world, ship, weft_component_register(world, &desc)));
    ASSERT_REFUSED(weft_snapshot_create(world), WEFT_ERROR_NOT_COPYABLE);
    assert_message_names("Socket");
}

static weft_status copy_aligned_status;

static bool copy_aligned(void *to, const void *from, void *context) {
    (void)context;
    copy_aligned_status = ((uintptr_t)to | (uintptr_t)from) % 256 ? WEFT_ERROR_INVALID_ARGUMENT : copy_aligned_status;
    return true;
}

WORLD_TEST(snapshot, values_stay_aligned_inside_it_and_after_a_restore) {
    const weft_component wide = weft_component_register(
        world, &(weft_component_desc){.name = "Wide", .size = 256, .alignment = 256, .hooks.copy = copy_aligned});
    const weft_entity ship = weft_create(world);
    ASSERT_OK(weft_add(world, ship, wide));
    weft_snapshot *snapshot = weft_snapshot_create(world);
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_OK(weft_trim(world));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(weft_get(world, ship, wide) && (uintptr_t)weft_get(world, ship, wide) % 256 == 0);
    ASSERT_OK(copy_aligned_status);
}

WORLD_TEST(snapshot, is_refused_inside_a_loop_or_transaction) {
    weft_snapshot *snapshot = weft_snapshot_create(world);
    weft_create(world);
    WEFT_EACH (world, weft_query_create(world, NULL, 0), it) {
        ASSERT_FAILS(weft_snapshot_restore(snapshot), WEFT_ERROR_BUSY);
        ASSERT_FAILS(weft_snapshot_update(snapshot), WEFT_ERROR_BUSY);
    }
    ASSERT_OK(weft_transaction_begin(world, NULL));
    ASSERT_REFUSED(weft_snapshot_create(world), WEFT_ERROR_BUSY);
    assert_message_names("transaction");
    ASSERT_STATUS(weft_snapshot_restore(NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_EQUAL(weft_entity_count(world), 1);
}

WORLD_TEST(snapshot, a_system_that_was_added_since_starts_afresh) {
    weft_snapshot *snapshot = weft_snapshot_create(world);
    add_teller("start", (weft_system_desc){.phase = WEFT_ON_START});
    add_teller("timed", (weft_system_desc){.interval = 2});
    for (int i = 0; i < 2; i++) {
        ASSERT_FRAME(1.5F, "start");
        ASSERT_OK(weft_snapshot_restore(snapshot));
    }
}

WORLD_TEST(snapshot, a_type_that_has_gained_a_destroy_hook_comes_back_without_its_dead_rows) {
    const weft_field_desc payload = {.name = "payload", .type = WEFT_TYPE_U64};
    weft_component_desc desc = {.name = "Late", .size = sizeof(uint64_t), .fields = &payload, .field_count = 1};
    weft_entity ships[2];
    ASSERT_OK(weft_spawn_many(world, 2, &(weft_value){.component = weft_component_register(world, &desc)}, 1, ships));
    ASSERT_OK(weft_destroy(world, ships[0]));
    const weft_snapshot *snapshot = weft_snapshot_create(world);
    desc.size = sizeof(Owned);
    desc.hooks = owned_hooks(&fixture.ledger);
    ASSERT_MADE(weft_component_migrate(world, &desc, NULL));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    assert_sound(world);
    ASSERT_EQUAL(fixture.ledger.live, 1);
}
