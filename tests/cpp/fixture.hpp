// The fixture's world, seen from C++.
#ifndef TESTS_CPP_FIXTURE_HPP
#define TESTS_CPP_FIXTURE_HPP

#include <memory>
#include <weft/weft.hpp>

#include "shared.h"
#include "support/fixture.h"

#define VIEW_TEST(suite, name)                                                                                         \
    static void suite##_##name##_view(weft::world_view world);                                                         \
    WORLD_TEST(suite, name) {                                                                                          \
        suite##_##name##_view(world);                                                                                  \
    }                                                                                                                  \
    static void suite##_##name##_view([[maybe_unused]] weft::world_view world)

/// For a status, a handle or a pointer.
#define ASSERT_DONE(call) assert_true(static_cast<bool>(call), #call, __FILE__, __LINE__)

#endif
