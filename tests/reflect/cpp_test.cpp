#include <string>
#include <vector>

#include "support/fixture.h"

namespace {

struct Name {
    std::string text;
};
WEFT_REFLECT_AS("Name", Name);

struct Path {
    std::vector<int> points;
};
WEFT_REFLECT_AS("Path", Path, WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));

struct Route {
    Name stops[2];
    int fare;
};
WEFT_REFLECT_AS("Route", Route, (stops, Name), fare);

// A short string points into itself, and a long one to the heap.
std::string text_for(size_t number) {
    return std::string(number % 2 ? 100 : 1, 'n') + std::to_string(number);
}

void extend(const weft_step *step, Path *path, const Name *name, bool frozen) noexcept {
    path->points.push_back(frozen ? -1 : static_cast<int>(step->dt) + static_cast<int>(name->text.size()));
}
WEFT_SYSTEM(extend, WEFT_WRITE(Path), WEFT_READ(Name), WEFT_MAYBE(Frozen));

void baptise(weft_world *world, weft_entity entity) {
    ASSERT_OK(WEFT_SET(world, entity, Name, "named"));
}
WEFT_WORLD_SYSTEM(baptise, WEFT_WITH(Path), WEFT_WITHOUT(Name));

} // namespace

WORLD_TEST(cpp, strings_and_vectors_survive_set_clone_and_compact) {
    ASSERT_OK(WEFT_REGISTER(world, Name, Path));
    std::vector<weft_entity> clones;
    for (size_t i = 0; i < 600; i++) {
        weft_entity entity = WEFT_SPAWN(world, (Name, "replaced"), (Path, {1, 2, static_cast<int>(i)}));
        ASSERT_OK(WEFT_SET(world, entity, Name, text_for(i)));
        ASSERT_OK(WEFT_SET_FROM(world, entity, Name, WEFT_GET(world, entity, Name)));
        clones.push_back(weft_clone(world, entity));
        ASSERT_OK(weft_destroy(world, entity));
    }
    ASSERT_OK(weft_compact(world));
    for (size_t i = 0; i < clones.size(); i++) {
        cr_assert(WEFT_GET(world, clones[i], Name)->text == text_for(i));
        cr_assert_eq(WEFT_GET(world, clones[i], Path)->points.at(2), static_cast<int>(i));
    }
}

WORLD_TEST(cpp, strings_pass_through_commands_singletons_and_nested_types) {
    ASSERT_OK(WEFT_REGISTER(world, Route));
    weft_commands *commands = weft_commands_create(world);
    weft_entity entity = weft_create(world);
    const Route route = {{{text_for(0)}, {text_for(1)}}, 3};
    ASSERT_OK(WEFT_DEFER_SET_FROM(commands, entity, Route, &route));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Name, text_for(2)));
    ASSERT_OK(weft_commands_flush(commands));
    const Route *stored = WEFT_GET(world, entity, Route);
    cr_assert(stored->stops[0].text == text_for(0) && stored->stops[1].text == text_for(1) && stored->fare == 3);
    cr_assert(WEFT_SINGLETON_GET(world, Name)->text == text_for(2));
    cr_assert_neq(WEFT_DEFER_SPAWN(commands, (Name, text_for(3)), WEFT_FROM(Route, &route)).id, 0);
}

WORLD_TEST(cpp, the_macros_give_the_handles_that_c_registered) {
    cr_assert_eq(WEFT_COMPONENT(Big).id, weft_component_find(world, "Big").id);
    cr_assert_eq(WEFT_COMPONENT(Target).id, weft_component_find(world, "Target").id);
    cr_assert_eq(WEFT_COMPONENT(Frozen).id, weft_component_find(world, "Frozen").id);
}

WORLD_TEST(cpp, systems_and_loops_work_as_in_c) {
    ASSERT_OK(WEFT_REGISTER(world, Name, Path));
    cr_assert_neq(WEFT_ADD_SYSTEM(world, extend).id, 0);
    cr_assert_neq(WEFT_ADD_SYSTEM(world, baptise, .phase = WEFT_PRE_UPDATE, .name = "other").id, 0);
    ASSERT_OK(WEFT_SPAWN_MANY(world, 300, nullptr, Path, Enemy));
    ASSERT_OK(weft_progress(world, 10));
    size_t visited = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Path), WEFT_ANY_OF(Enemy, Frozen)), it) {
        cr_assert(WEFT_ITER_GET(it, Path)->points == std::vector<int>{15});
        visited++;
    }
    cr_assert_eq(visited, 300);
}
