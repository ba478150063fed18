// The page on C++, and the opaque type of the page on types.
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#define main first_program
BLOCK("cpp#c");
#undef main
BLOCK("cpp#types");
BLOCK("cpp#types-in-namespaces");
BLOCK("cpp#relations");

namespace engine {
struct String {
    std::string bytes;
};
} // namespace engine

static const char *get_text(const void *value, size_t *length, void *) {
    const std::string &bytes = static_cast<const engine::String *>(value)->bytes;
    *length = bytes.size();
    return bytes.data();
}

static bool set_text(void *value, const char *text, size_t length, void *) {
    static_cast<engine::String *>(value)->bytes.assign(text, length);
    return true;
}

BLOCK("guide/types#opaque-types");

int main() {
    weft::world world;
    BLOCK("cpp#entities-and-singletons");
    assert(weft_last_error(world) == WEFT_OK);
    BLOCK("cpp#relations", 2);
    assert(hero.get_link<Wears>(boots)->slot == 2 && hero.is_linked<Wears>(hat));
    BLOCK("cpp#snapshots-and-undo");
    assert(hero.has<Velocity>() && !hero.name() && weft_redo_count(world) == 1);
    assert(world.spawn<ai::Alert>(ai::Idle{1}) && weft_component_find(world, "ai.Idle").id);
    assert(weft_last_error(world) == WEFT_OK);
    BLOCK("cpp#errors");
    assert(weft_last_error(world) == WEFT_ERROR_CYCLE);
    weft_clear_error(world);

    BLOCK("cpp#queries");
    BLOCK("cpp#queries", 2);
    BLOCK("cpp#systems");
    BLOCK("cpp#observers-and-events");
    world.progress(1);
    world.progress(1);
    assert(drawn > 0 && !hero.has<Frozen>());

    weft::entity sign = world.spawn(Text{"north"});
    weft_path_set_text(world, sign, "Text", "south");
    assert(sign.get<Text>()->bytes == "south");
    assert(weft_last_error(world) == WEFT_OK);
}
