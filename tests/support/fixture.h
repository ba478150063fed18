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
    static void suite##_##name##_body(weft_world *world)

#define ASSERT_STATUS(call, expected) assert_status(call, expected, #call, __FILE__, __LINE__)
#define ASSERT_OK(call) assert_status(call, WEFT_OK, #call, __FILE__, __LINE__)

/// The call returns `expected`, and records it with a message in the fixture's world.
#define ASSERT_FAILS(call, expected)                                                                                   \
    (weft_clear_error(fixture.world), assert_status(call, expected, #call, __FILE__, __LINE__),                        \
     assert_recorded(true, expected, #call, __FILE__, __LINE__))

/// The same for a call that gives a pointer, or the id of a handle, which must be null.
#define ASSERT_REFUSED(call, expected)                                                                                 \
    (weft_clear_error(fixture.world), assert_recorded(!(call), expected, #call, __FILE__, __LINE__))

void assert_status(weft_status status, weft_status expected, const char *call, const char *file, int line);
void assert_recorded(bool failed, weft_status expected, const char *call, const char *file, int line);
void assert_message_names(const char *text);
void assert_sound(const weft_world *world);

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
