#include "support/fixture.h"

typedef enum action { ADD, REMOVE, SET, SET_MOVED, ADD_TAG, REMOVE_TAG, DESTROY, ACTION_COUNT } action;

// Immediate if `commands` is NULL.
static weft_status act(weft_world *world, weft_commands *commands, weft_entity entity, action what, Owned *value) {
    weft_component component = what == ADD_TAG || what == REMOVE_TAG ? WEFT_COMPONENT(Frozen) : WEFT_COMPONENT(Owned);
    switch (what) {
    case ADD:
    case ADD_TAG:
        return commands ? weft_defer_add(commands, entity, component) : weft_add(world, entity, component);
    case REMOVE:
    case REMOVE_TAG:
        return commands ? weft_defer_remove(commands, entity, component) : weft_remove(world, entity, component);
    case SET:
        return commands ? weft_defer_set(commands, entity, component, value)
                        : weft_set(world, entity, component, value);
    case SET_MOVED:
        return commands ? weft_defer_set_moved(commands, entity, component, value)
                        : weft_set_moved(world, entity, component, value);
    default:
        return commands ? weft_defer_destroy(commands, entity) : weft_destroy(world, entity);
    }
}

// The digits of `sequence` are the actions. Returns how many calls found the entity dead.
static size_t play(weft_world *world, weft_commands *commands, weft_entity entity, size_t sequence, size_t length) {
    size_t stale = 0;
    for (size_t i = 0; i < length; i++, sequence /= ACTION_COUNT) {
        action what = (action)(sequence % ACTION_COUNT);
        Owned value;
        owned_init(&fixture.ledger, &value, i);
        bool alive = weft_alive(world, entity);
        ASSERT_STATUS(act(world, commands, entity, what, &value), alive ? WEFT_OK : WEFT_ERROR_STALE_HANDLE);
        stale += !alive;
        if (what != SET_MOVED || !alive) {
            owned_release(&fixture.ledger, &value);
        }
    }
    return stale;
}

static uint64_t take_state(weft_world *world, weft_entity entity) {
    const Owned *value = WEFT_GET(world, entity, Owned);
    uint64_t state = (value ? value->payload + 1 : 0) << 2 | WEFT_HAS(world, entity, Frozen) << 1;
    return state | (weft_destroy(world, entity) == WEFT_OK);
}

WORLD_TEST(commands, every_sequence_of_up_to_four_equals_the_immediate_calls) {
    weft_commands *commands = weft_commands_create(world);
    for (size_t length = 1, sequences = ACTION_COUNT; length <= 4; length++, sequences *= ACTION_COUNT) {
        for (size_t i = 0; i < 2 * sequences; i++) {
            weft_entity immediate = i % 2 ? WEFT_SPAWN(world, Owned, Frozen) : weft_create(world);
            weft_entity deferred = weft_clone(world, immediate);
            uint64_t dropped = weft_commands_dropped(world) + play(world, NULL, immediate, i / 2, length);
            play(world, commands, deferred, i / 2, length);
            ASSERT_OK(weft_commands_flush(commands));
            cr_assert_eq(take_state(world, deferred), take_state(world, immediate), "sequence %zu of %zu", i, length);
            cr_assert(weft_commands_dropped(world) == dropped && fixture.ledger.live == 0);
        }
    }
}

WORLD_TEST(commands, copy_the_value_now_and_change_nothing_until_the_flush) {
    weft_commands *commands = weft_commands_create(world);
    weft_entity entity = WEFT_SPAWN(world, Health);
    Position position = {1, 2};
    uint64_t before = world_digest_in_place(world);
    ASSERT_OK(WEFT_DEFER_SET_FROM(commands, entity, Position, &position));
    ASSERT_OK(WEFT_DEFER_REMOVE(commands, entity, Health));
    cr_assert_neq(WEFT_DEFER_SPAWN(commands, Health).id, 0);
    position.y = 9;
    cr_assert_eq(world_digest_in_place(world), before);
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_OK(weft_commands_flush(commands));
    cr_assert(WEFT_GET(world, entity, Position)->y == 2 && !WEFT_HAS(world, entity, Health));
    cr_assert_eq(weft_entity_count(world), 2);
}

WORLD_TEST(commands, values_overwritten_dropped_discarded_or_pending_are_released_once) {
    weft_entity kept = WEFT_SPAWN(world, Owned);
    weft_entity doomed = weft_create(world);
    const Owned *value = WEFT_GET(world, WEFT_SPAWN(world, Owned), Owned);
    weft_commands *buffers[3];
    for (size_t i = 0; i < 3; i++) {
        buffers[i] = weft_commands_create(world);
        ASSERT_OK(WEFT_DEFER_SET_FROM(buffers[i], kept, Owned, value));
        ASSERT_OK(WEFT_DEFER_SET_FROM(buffers[i], doomed, Owned, value));
        cr_assert_neq(WEFT_DEFER_SPAWN(buffers[i], WEFT_FROM(Owned, value)).id, 0);
    }
    ASSERT_OK(weft_destroy(world, doomed));
    cr_assert_eq(fixture.ledger.live, 2 + 9);
    ASSERT_OK(weft_commands_flush(buffers[0]));
    cr_assert(fixture.ledger.live == 3 + 6 && weft_commands_dropped(world) == 1);
    ASSERT_OK(weft_commands_destroy(buffers[1]));
    cr_assert_eq(fixture.ledger.live, 3 + 3);
}

typedef struct Fleet {
    Target flagships[2];
    weft_entity escorts[2];
    uint64_t number;
} Fleet;
WEFT_REFLECT(Fleet, (flagships, Target), escorts, number);

WORLD_TEST(commands, provisional_ids_are_replaced_in_entity_fields_only) {
    ASSERT_OK(WEFT_REGISTER(world, Fleet));
    weft_commands *commands = weft_commands_create(world);
    weft_entity admiral = weft_create(world);
    weft_entity ship = WEFT_DEFER_SPAWN(commands, (Position, 7, 0));
    ASSERT_OK(WEFT_DEFER_SET(commands, ship, Target, ship));
    ASSERT_OK(WEFT_DEFER_SET(commands, admiral, Fleet, {{admiral}, {ship}}, {{0}, ship}, ship.id));
    ASSERT_OK(weft_commands_flush(commands));
    const Fleet *fleet = WEFT_GET(world, admiral, Fleet);
    weft_entity real = fleet->escorts[1];
    cr_assert(number_of(world, real) == 7 && WEFT_GET(world, real, Target)->entity.id == real.id);
    cr_assert(fleet->flagships[0].entity.id == admiral.id && fleet->flagships[1].entity.id == real.id);
    cr_assert(fleet->escorts[0].id == 0 && fleet->number == ship.id);
    cr_assert_not(weft_alive(world, ship));
}

WORLD_TEST(commands, a_provisional_id_means_nothing_to_a_later_flush_or_another_buffer) {
    weft_commands *commands = weft_commands_create(world);
    weft_commands *another = weft_commands_create(world);
    weft_entity old = WEFT_DEFER_SPAWN(commands, Position);
    cr_assert_neq(WEFT_DEFER_SPAWN(another, Position).id, 0);
    ASSERT_OK(WEFT_DEFER_ADD(another, old, Enemy));
    ASSERT_OK(weft_commands_flush(another));
    ASSERT_OK(weft_commands_flush(commands));
    cr_assert_neq(WEFT_DEFER_SPAWN(commands, Position).id, 0);
    ASSERT_OK(WEFT_DEFER_ADD(commands, old, Enemy));
    ASSERT_OK(weft_commands_flush(commands));
    cr_assert(weft_entity_count(world) == 3 && weft_commands_dropped(world) == 2);
    cr_assert_eq(component_stats(world, WEFT_COMPONENT(Enemy)).count, 0);
}

WORLD_TEST(commands, a_failed_spawn_becomes_null_and_does_not_stop_the_rest) {
    weft_commands *commands = weft_commands_create(world);
    weft_entity holder = WEFT_SPAWN(world, (Target, weft_create(world)));
    weft_entity failing = WEFT_DEFER_SPAWN(commands, Big);
    ASSERT_OK(WEFT_DEFER_ADD(commands, failing, Enemy));
    ASSERT_OK(WEFT_DEFER_SET(commands, holder, Target, failing));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_FAILS(weft_commands_flush(commands), WEFT_ERROR_OUT_OF_MEMORY);
    cr_assert_eq(WEFT_GET(world, holder, Target)->entity.id, 0);
    cr_assert(weft_entity_count(world) == 2 && weft_commands_dropped(world) == 2);
}

WORLD_TEST(commands, a_failure_to_record_is_reported_again_by_the_next_flush_alone) {
    weft_commands *commands = weft_commands_create(world);
    weft_entity entity = weft_create(world);
    ASSERT_STATUS(WEFT_DEFER_ADD(commands, entity, Stranger), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_OK(WEFT_DEFER_ADD(commands, entity, Health));
    ASSERT_OK(weft_last_error(world));
    ASSERT_FAILS(weft_commands_flush(commands), WEFT_ERROR_UNKNOWN_COMPONENT);
    cr_assert(WEFT_HAS(world, entity, Health));
    ASSERT_OK(weft_commands_flush(commands));
}

static weft_commands *flushing;

static void use_the_buffer(const Owned *value, weft_world *world, weft_entity entity) {
    (void)value;
    ASSERT_FAILS(weft_commands_flush(flushing), WEFT_ERROR_BUSY);
    ASSERT_FAILS(weft_commands_destroy(flushing), WEFT_ERROR_BUSY);
    ASSERT_STATUS(WEFT_DEFER_ADD(flushing, entity, Enemy), WEFT_ERROR_BUSY);
    ASSERT_OK(WEFT_ADD(world, entity, Frozen));
}

WORLD_TEST(commands, a_hook_may_use_the_world_but_not_the_buffer_being_flushed) {
    flushing = weft_commands_create(world);
    weft_entity entity = WEFT_SPAWN(world, Owned);
    fixture.ledger.on_release = use_the_buffer;
    ASSERT_OK(WEFT_DEFER_REMOVE(flushing, entity, Owned));
    ASSERT_OK(weft_commands_flush(flushing));
    cr_assert(WEFT_HAS(world, entity, Frozen) && !WEFT_HAS(world, entity, Enemy));
}

#define ASSERT_NAMES_STRANGER(call)                                                                                    \
    (ASSERT_STATUS(call, WEFT_ERROR_UNKNOWN_COMPONENT),                                                                \
     ASSERT_FAILS(weft_commands_flush(commands), WEFT_ERROR_UNKNOWN_COMPONENT), assert_message_names("Stranger"))

WORLD_TEST(commands, typed_macros_name_a_type_that_is_not_registered) {
    weft_commands *commands = weft_commands_create(world);
    const weft_entity entity = weft_create(world);
    ASSERT_NAMES_STRANGER(WEFT_DEFER_ADD(commands, entity, Stranger));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_REMOVE(commands, entity, Stranger));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_SET(commands, entity, Stranger, 1));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_SET_FROM(commands, entity, Stranger, &(Stranger){1}));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_EMIT(commands, Stranger, 1));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_LINK(commands, entity, Stranger, entity));
    ASSERT_NAMES_STRANGER(WEFT_DEFER_UNLINK(commands, entity, Stranger, entity));
}
