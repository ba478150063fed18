#include "fixture.h"

#include <stdarg.h>
#include <stdio.h>

test_fixture fixture;

static void on_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)file;
    (void)line;
    (void)context;
    fixture.warnings += level == WEFT_LOG_WARNING;
    if (level == WEFT_LOG_INFO) {
        tell("%s", message);
    }
}

weft_world *fixture_open(void) {
    fixture = (test_fixture){0};
    fixture.world =
        weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&fixture.heap), .log = on_message});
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

void assert_true(bool condition, const char *text, const char *file, int line) {
    if (!condition) {
        cr_assert_fail("%s:%d: %s is false", file, line, text);
    }
}

void assert_equal(uint64_t actual, uint64_t expected, const char *text, const char *file, int line) {
    if (actual != expected) {
        cr_assert_fail("%s:%d: %s is %llu, not %llu", file, line, text, (unsigned long long)actual,
                       (unsigned long long)expected);
    }
}

void assert_exactly(double actual, double expected, const char *text, const char *file, int line) {
    if (actual != expected) {
        cr_assert_fail("%s:%d: %s is %.17g, not %.17g", file, line, text, actual, expected);
    }
}

void assert_story(const char *expected, const char *file, int line) {
    if (strcmp(fixture.story, expected) != 0) {
        cr_assert_fail("%s:%d: the story is \"%s\", not \"%s\"", file, line, fixture.story, expected);
    }
    fixture.story[0] = '\0';
}

weft_status status_of_handle(uint64_t id) {
    weft_status error = weft_last_error(fixture.world);
    ASSERT_TRUE(id != 0 || error != WEFT_OK);
    return id ? WEFT_OK : error;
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

void tell(const char *format, ...) {
    size_t length = strlen(fixture.story);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fixture.story + length, sizeof fixture.story - length, format, arguments);
    va_end(arguments);
}

void tell_context(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    tell("%s", (const char *)step->context);
}

weft_system add_teller(const char *name, weft_system_desc desc) {
    desc.name = name;
    desc.batch = desc.batch || desc.each || desc.world_batch ? desc.batch : tell_context;
    desc.context = desc.context ? desc.context : (void *)name;
    weft_system system = weft_system_add(fixture.world, &desc);
    ASSERT_MADE(system);
    return system;
}

void use_threads(weft_world *world, uint32_t count) {
    ASSERT_OK(weft_threads_set(world, &(weft_threads_desc){.count = count, .eager = true}));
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
