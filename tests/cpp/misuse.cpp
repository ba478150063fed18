// Each line that is marked must give one error, which has the words after the mark. There may be no other.
#include <memory>
#include <mutex>
#include <weft/weft.hpp>

struct Position {
    float x, y;
};
WEFT_REFLECT(Position, x, y);
WEFT_TAG(Frozen);

struct Stranger {};
struct Mesh {
    explicit Mesh(int);
    std::unique_ptr<int> vertices;
};
WEFT_REFLECT(Mesh);

struct Locked {
    std::mutex mutex;
};
WEFT_REFLECT(Locked); // error: must be movable

struct Mixed {
    std::string text;
    weft_string other;
};
WEFT_REFLECT(Mixed, text, other); // error: use std::string or std::vector

struct Label {
    std::string text;
};
WEFT_REFLECT(Label, text, WEFT_DEFAULT("none")); // error: use member initialisers

struct Switches {
    std::vector<bool> states;
};
WEFT_REFLECT(Switches, states); // error: have no address

namespace ui {
struct Position {
    float x, y;
};
WEFT_REFLECT_AS("Position", Position, x, y);

using Id = unsigned;
WEFT_REFLECT(Id);       // error: Id is not in the global namespace
WEFT_TAG(Hidden);       // error: Hidden is not in the global namespace
WEFT_VECTOR(Rows, int); // error: Rows is not in the global namespace
enum Align { LEFT };
enum Edges { TOP = 1 };
struct Focused;
struct Colour {};
} // namespace ui

using ui::Align, ui::Edges, ui::Focused;
WEFT_ENUM(Align, ui::LEFT); // error: Align is not in the global namespace
WEFT_FLAGS(Edges, ui::TOP); // error: Edges is not in the global namespace
WEFT_TAG(Focused);          // error: Focused is not in the global namespace

// These are global names for types that are called something else.
using UiColour = ui::Colour;
using Colour = std::array<ui::Colour, 1>;
WEFT_REFLECT(UiColour);
WEFT_REFLECT(Colour);

namespace {
struct State {};
} // namespace
WEFT_REFLECT(State); // error: State is not in the global namespace

void use(weft::world_view world, weft::entity entity, weft::const_entity seen, Mesh &mesh) {
    entity.set(Stranger{});                    // error: is not reflected
    entity.get<Frozen>();                      // error: a tag has no value: use has
    entity.set(mesh);                          // error: pass it with std::move
    entity.add<Mesh>();                        // error: has no default constructor
    seen.destroy();                            // error: only reads
    world.create_prefab("a", std::move(mesh)); // error: of a prefab must be copyable

    entity.link_with<Position>({}); // Only the world knows what is a relation.
    entity.link_with<UiColour>({}); // error: a link begins with a weft_entity

    entity.has<Position, ui::Position>(); // error: two_types_have_one_name
    entity.has<std::vector<long>, std::vector<long long>, std::vector<int>>();
    world.each<weft::changed<Position>>([] {}); // error: keep a weft::query

    world.system("a").each([](Position) {});               // error: take a component as T &
    world.system("a").each([](auto &) {});                 // error: no auto parameters
    world.system("a").each([](weft::entity) {});           // error: or use world_system
    world.system("a").each([](const Frozen &) {});         // error: a tag has no value to pass
    world.system<Position>("a").each([](Position &) {});   // error: the template arguments are filters
    world.each([](weft::commands) {});                     // error: only a system has
    world.query<const Position>().each([](Position &) {}); // error: a const term gives a const reference
    const auto query = world.query<Position>();
    query.read_only(); // error: needs every term to be const

    world.observe<WEFT_ON_SET>([](const Position &, const Label &) {}); // error: is about one component
    world.observe<WEFT_ON_REMOVE>([](Position &) {});                   // error: cannot be written
    world.observe<WEFT_ON_LEAVE>([](const Position &) {});              // error: may have lost any
}
