// weft.hpp: components with standard containers, lambdas as systems and observers, and range-for over a query.
#include <cstdio>
#include <weft/weft.hpp>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Fuel {
    float litres = 10;
};
struct Hold {
    std::string owner;
    std::vector<std::string> crates;
};
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_REFLECT(Fuel, litres);
WEFT_REFLECT(Hold, owner, crates);
WEFT_TAG(Stranded);

static void add_rules(weft::world_view world, float litres_a_second) {
    world.system<weft::without<Stranded>>("move").each(
        [](const weft_step &step, Position &position, const Velocity &velocity) {
            position.x += velocity.x * step.dt;
            position.y += velocity.y * step.dt;
        });

    world.system<weft::without<Stranded>>("burn").each(
        [litres_a_second](const weft_step &step, weft::deferred_entity truck, Fuel &fuel) {
            fuel.litres -= litres_a_second * step.dt;
            if (fuel.litres <= 0) {
                truck.add<Stranded>();
            }
        });

    world.observe<WEFT_ON_ADD, weft::with<Stranded>>(
        [](weft::entity truck) { std::printf("%s is out of fuel\n", truck.path().c_str()); });
}

int main() {
    weft::world world;
    add_rules(world, 4);

    const weft::entity truck = world.create_prefab<Position, Fuel>("Truck", Velocity{20, 0});
    const weft::entity convoy = world.create().set_name("convoy");
    truck.instantiate().set_name("scout").set_parent(convoy);
    const weft::entity hauler = truck.instantiate(Fuel{50}, Hold{"Guild", {"salt", "tea"}});
    if (!hauler.set_name("hauler").set_parent(convoy)) {
        std::puts(world.last_error_message());
        return 1;
    }

    for (int second = 0; second < 5; second++) {
        world.progress(1);
    }
    for (auto [entity, position, hold] : world.query<const Position, const Hold *>()) {
        std::printf("%s is at %g with %zu crates\n", entity.name(), position.x, hold ? hold->crates.size() : 0);
    }

    // The C API takes the same objects, and sees into the strings and the vector.
    weft::transaction edit(world, "swap a crate");
    weft_path_set_text(world, hauler, "Hold.crates[1]", "silk");
    edit.commit();
    std::printf("edited: %s\n", hauler.get<Hold>()->crates[1].c_str());
    world.undo();
    std::printf("undone: %s\n", hauler.get<Hold>()->crates[1].c_str());
}

// Output:
// convoy/scout is out of fuel
// scout is at 60 with 0 crates
// hauler is at 100 with 2 crates
// edited: silk
// undone: tea
