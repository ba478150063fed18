#include "fixture.h"

#include <stdio.h>

test_fixture fixture;

weft_world *fixture_open(void) {
    fixture = (test_fixture){0};
    fixture.world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap)});
    cr_assert_not_null(fixture.world);
    cr_assert_neq(owned_register(fixture.world, &fixture.ledger, "Owned", WEFT_STORAGE_AUTO).id, 0);
    ASSERT_OK(WEFT_REGISTER(fixture.world, Position, Velocity, Health, Target, Big, Rare, Frozen, Enemy));
    return fixture.world;
}

static void assert_no_fault(const char *fault) {
    if (fault) {
        cr_assert_fail("%s", fault);
    }
}

void fixture_close(void) {
    if (!fixture.world) {
        return;
    }
    assert_sound(fixture.world);
    cr_assert_eq(world_stats(fixture.world).bytes, fixture.heap.bytes);
    ASSERT_OK(weft_world_destroy(fixture.world));
    fixture.world = NULL;
    assert_no_fault(heap_check_empty(&fixture.heap));
    assert_no_fault(ledger_close(&fixture.ledger));
}

void assert_status(weft_status status, weft_status expected, const char *call, const char *file, int line) {
    if (status != expected) {
        cr_assert_fail("%s:%d: %s gave \"%s\", not \"%s\" (last error: %s)", file, line, call, weft_status_text(status),
                       weft_status_text(expected), weft_last_error_message(fixture.world));
    }
}

void assert_recorded(bool failed, weft_status expected, const char *call, const char *file, int line) {
    cr_assert(failed, "%s:%d: %s succeeded", file, line, call);
    assert_status(weft_last_error(fixture.world), expected, call, file, line);
    cr_assert_neq(weft_last_error_message(fixture.world)[0], '\0', "%s:%d: %s left no message", file, line, call);
}

void assert_message_names(const char *text) {
    const char *message = weft_last_error_message(fixture.world);
    cr_assert_not_null(strstr(message, text), "\"%s\" does not name %s", message, text);
}

void assert_sound(const weft_world *world) {
    assert_no_fault(world_check(world));
}

void spawn_numbered(weft_world *world, weft_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        weft_entity entity = WEFT_SPAWN(world, (Position, (float)i, 0));
        ASSERT_OK(entity.id ? WEFT_OK : weft_last_error(world));
        if (entities) {
            entities[i] = entity;
        }
    }
}

size_t number_of(const weft_world *world, weft_entity entity) {
    const Position *position = WEFT_GET(world, entity, Position);
    cr_assert_not_null(position);
    return position ? (size_t)position->x : 0;
}

void give_owned(weft_world *world, weft_entity entity, weft_component component, uint64_t payload) {
    Owned value;
    owned_init(&fixture.ledger, &value, payload);
    ASSERT_OK(weft_set_moved(world, entity, component, &value));
}

weft_component register_numbered(weft_world *world, size_t number, size_t size) {
    char name[32];
    (void)snprintf(name, sizeof name, "Type%zu", number);
    return weft_component_register(world, &(weft_component_desc){.name = name, .size = size});
}

weft_world_stats world_stats(const weft_world *world) {
    weft_world_stats stats = {0};
    ASSERT_OK(weft_world_get_stats(world, &stats));
    return stats;
}

weft_component_stats component_stats(const weft_world *world, weft_component component) {
    weft_component_stats stats = {0};
    ASSERT_OK(weft_component_get_stats(world, component, &stats));
    return stats;
}
