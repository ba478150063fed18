// The helpers that the tests of scenes share.
#ifndef TESTS_SCENE_STAGE_H
#define TESTS_SCENE_STAGE_H

#include "support/fixture.h"
#include "support/scene_components.h"

WEFT_BEGIN_DECLS_

/// The fixture's world, with the types of scene_components.h too.
weft_world *stage_open(void);

#define SCENE_TEST(suite, name)                                                                                        \
    static void suite##_##name##_body(weft_world *world);                                                              \
    Test(suite, name) {                                                                                                \
        suite##_##name##_body(stage_open());                                                                           \
        fixture_close();                                                                                               \
    }                                                                                                                  \
    static void suite##_##name##_body(__attribute__((unused)) weft_world *world)

#define ASSERT_SAME(actual, expected) ASSERT_EQUAL((actual).id, (expected).id)
#define ASSERT_NULL_ENTITY(actual) ASSERT_EQUAL((actual).id, 0)
#define ASSERT_TEXT(actual, expected) (tell("%s", actual), ASSERT_STORY(expected))

#define SET_TARGETS(entity, ...)                                                                                       \
    weft_set(fixture.world, entity, WEFT_COMPONENT(Targets), &(Targets)WEFT_ITEMS((weft_entity[]){__VA_ARGS__}))

/// The call fails with that status, and all that a user can see of the world stays as it was.
#define ASSERT_HARMLESS(call, expected)                                                                                \
    (remember_world(), ASSERT_FAILS(call, expected), ASSERT_TRUE(is_as_remembered()))
#define ASSERT_NOT_MADE(call, expected)                                                                                \
    (remember_world(), ASSERT_REFUSED((call).id, expected), ASSERT_TRUE(is_as_remembered()))
void remember_world(void);
bool is_as_remembered(void);

/// Makes named entities from a sketch such as "ship(turret(left right) engine)", and returns the first root.
weft_entity grow(const char *sketch);
weft_entity grow_prefab(const char *sketch);

/// The subtree has that sketch. An entity without a name shows as "?", and a disabled one ends in "-".
#define ASSERT_TREE(root, sketch) (tell_tree(root), ASSERT_STORY(sketch))
void tell_tree(weft_entity root);

/// The first entity of that name in the subtree, which must have one.
weft_entity in(weft_entity root, const char *name);

/// weft_find, which must succeed.
weft_entity the(const char *name);

/// Tells "+name ", "=name ", "-name ", ">name " or "<name " for an add, set, removal, entry or leaving.
void tell_notice(weft_world *world, const weft_notice *notice);

/// Tells the names of what a loop over the query visits, in order.
#define ASSERT_VISITS(query, names) (tell_visits(query), ASSERT_STORY(names))
void tell_visits(weft_query query);

WEFT_END_DECLS_

#endif
