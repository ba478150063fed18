#include "weft/cpp_calls.h"

#include "workloads/components.h"

#include <weft/weft.hpp>

namespace {

// The names and layouts of the types that the C side has registered.
struct Position : bench_vec3 {};
struct Velocity : bench_vec3 {};
WEFT_REFLECT_AS("Position", Position, x, y, z);
WEFT_REFLECT_AS("Velocity", Velocity, x, y, z);

} // namespace

weft_system bench_cpp_add_move(weft_world *world) {
    return weft::world_view(world)
        .system("cpp_move")
        .each([](const weft_step &step, Position &position, const Velocity &velocity) {
            bench_move(&position, &velocity, step.dt);
        });
}

uint64_t bench_cpp_get(weft_world *world, const weft_entity *entities, size_t count) {
    const weft::world_view view = world;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (const Position *position = view.entity(entities[i]).get<Position>()) {
            sum += bench_read(position);
        }
    }
    return sum;
}
