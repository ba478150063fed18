// A world for a Criterion test, and assertions on statuses.
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include <criterion/criterion.h>

#include "components.h"
#include "digest.h"
#include "heap.h"
#include "invariants.h"
#include "owned.h"
#include "random.h"

WEFT_BEGIN_DECLS_

typedef struct test_fixture {
    weft_world *world;
    test_heap heap;
    owned_ledger ledger;
    size_t warnings;
    char story[2048]; ///< What the test's callbacks have told, and the log's messages of the lowest level.
} test_fixture;

/// Criterion runs each test in a process of its own, so tests and their callbacks may use globals.
extern test_fixture fixture;

/// Creates a world on the fixture's heap, with Owned and the types of components.h.
weft_world *fixture_open(void);

/// Asserts that the world is sound, destroys it, and asserts that nothing leaked. Closing again is harmless.
void fixture_close(void);

/// A test whose body has `world`. It closes inside the test, because a failure in a `.fini` does not fail one.
#define WORLD_TEST(suite, name)                                                                                        \
    static void suite##_##name##_body(weft_world *world);                                                              \
    Test(suite, name) {                                                                                                \
        suite##_##name##_body(fixture_open());                                                                         \
        fixture_close();                                                                                               \
    }                                                                                                                  \
    static void suite##_##name##_body(__attribute__((unused)) weft_world *world)

#define ASSERT_STATUS(call, expected) assert_status(call, expected, #call, __FILE__, __LINE__)
#define ASSERT_OK(call) assert_status(call, WEFT_OK, #call, __FILE__, __LINE__)

/// The call returns `expected`, and records it with a message in the fixture's world.
#define ASSERT_FAILS(call, expected)                                                                                   \
    (weft_clear_error(fixture.world), assert_status(call, expected, #call, __FILE__, __LINE__),                        \
     assert_recorded(true, expected, #call, __FILE__, __LINE__))

/// The same for a call that gives a pointer, or the id of a handle, which must be null.
#define ASSERT_REFUSED(call, expected)                                                                                 \
    (weft_clear_error(fixture.world), assert_recorded(!(call), expected, #call, __FILE__, __LINE__))

/// These are calls, which compile and lint many times faster than Criterion's own assertions.
#define ASSERT_TRUE(condition) assert_true(condition, #condition, __FILE__, __LINE__)
#define ASSERT_EQUAL(actual, expected) assert_equal(actual, expected, #actual, __FILE__, __LINE__)
#define ASSERT_EXACTLY(actual, expected) assert_exactly(actual, expected, #actual, __FILE__, __LINE__)

/// The call gives a handle that is not null.
#define ASSERT_MADE(call) assert_status(status_of_handle((call).id), WEFT_OK, #call, __FILE__, __LINE__)
#define ADD_SYSTEM(...) ASSERT_MADE(WEFT_ADD_SYSTEM(fixture.world, __VA_ARGS__))

/// Compares the fixture's story, and starts a new one.
#define ASSERT_STORY(expected) assert_story(expected, __FILE__, __LINE__)
#define ASSERT_FRAME(dt, story) (ASSERT_OK(weft_progress(fixture.world, dt)), ASSERT_STORY(story))

void assert_true(bool condition, const char *text, const char *file, int line);
void assert_equal(uint64_t actual, uint64_t expected, const char *text, const char *file, int line);
void assert_exactly(double actual, double expected, const char *text, const char *file, int line);
void assert_story(const char *expected, const char *file, int line);
weft_status status_of_handle(uint64_t id);
void assert_status(weft_status status, weft_status expected, const char *call, const char *file, int line);
void assert_recorded(bool failed, weft_status expected, const char *call, const char *file, int line);
void assert_message_names(const char *text);
void assert_sound(const weft_world *world);

/// Adds to the fixture's story.
void tell(const char *format, ...) WEFT_PRINTF_(1, 2);

/// A declared system that tells its context, which is a string.
void tell_context(const weft_step *step, const weft_batch *batch);

/// Adds a system that tells its name, unless the description gives it another function or context.
weft_system add_teller(const char *name, weft_system_desc desc);

/// Turns on threads that share out even the smallest work.
void use_threads(weft_world *world, uint32_t count);

/// Spawns entities with a Position whose x is their number. `entities` may be NULL.
void spawn_numbered(weft_world *world, weft_entity *entities, size_t count);
size_t number_of(const weft_world *world, weft_entity entity);

/// Gives the entity a value of a type with the layout of Owned.
void give_owned(weft_world *world, weft_entity entity, weft_component component, uint64_t payload);

/// Registers a type with no fields, named after the number.
weft_component register_numbered(weft_world *world, size_t number, size_t size);

weft_world_stats world_stats(const weft_world *world);
weft_component_stats component_stats(const weft_world *world, weft_component component);

WEFT_END_DECLS_

#endif
