#include "fixture.h"

WORLD_TEST(sorted_cpp, loops_over_entities_and_groups) {
    WEFT_SPAWN(world, (Position, 0, 2));
    WEFT_SPAWN(world, (Position, 1, 1));
    WEFT_SPAWN(world, (Position, 2, 2));
    const weft_sorted sorted = WEFT_SORTED(world, "Position.y", WEFT_WITHOUT(Frozen));
    WEFT_EACH_SORTED (world, sorted, it) {
        tell("%g", WEFT_SORTED_GET(it, Position)->x);
    }
    WEFT_EACH_GROUP (world, sorted, it) {
        tell(" ");
        WEFT_EACH_MEMBER (it) {
            tell("%g", WEFT_SORTED_GET(it, Position)->x);
        }
    }
    ASSERT_STORY("102 1 02");
}
