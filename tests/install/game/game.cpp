// The C++ layer, outside the checkout.
#ifdef TWO_FILES
#include "weft.hpp"
#else
#include <weft/weft.hpp>
#endif

struct Position {
    float x, y;
};
WEFT_REFLECT(Position, x, y);

int main() {
    weft::world world;
    const weft::entity ship = world.spawn(Position{1, 2});
    world.system("drift").each([](Position &position) { position.x += 1; });
    world.progress(0.25F);
    return ship.get<Position>()->x == 2 ? 0 : 1;
}
