// Worlds, entities, and the life of C++ values in them.
#include <cstdio>
#include <map>
#include <stdexcept>
#include <unordered_set>

#include "fixture.hpp"

namespace game {

// Knows its own address, so a copy of its bytes is noticed.
struct Anchored {
    static inline int living = 0, copies = 0;
    static inline bool throws = false;
    const Anchored *self = this;
    int number;

    explicit Anchored(int given = 7) : number(given) {
        living++;
    }
    Anchored(const Anchored &other) : number(other.number) {
        if (throws) {
            throw std::runtime_error("no copy");
        }
        ASSERT_TRUE(other.self == &other);
        living++, copies++;
    }
    Anchored(Anchored &&other) noexcept : Anchored(other.number) {
        ASSERT_TRUE(other.self == &other);
    }
    ~Anchored() {
        ASSERT_TRUE(self == this);
        living--;
    }
};
WEFT_REFLECT_AS("game.Anchored", Anchored, number);

// The global namespace has a Position too.
struct Position {
    float x, y;
};
WEFT_REFLECT_AS("game.Position", Position, x, y);
struct Route {
    Position end;
};
WEFT_REFLECT_AS("game.Route", Route, (end, Position));

} // namespace game

namespace {

using game::Anchored;

struct Mesh {
    std::unique_ptr<int> vertices;
    int detail = 2;
};
WEFT_REFLECT_AS("Mesh", Mesh, detail);

struct Model {
    std::vector<Mesh> meshes;
};
WEFT_REFLECT_AS("Model", Model, meshes);

struct Armour {
    int front = 5, back = 3;
};
WEFT_REFLECT_AS("Armour", Armour, front, back);

struct Socket {
    explicit Socket(std::string given) : address(std::move(given)) {
    }
    virtual ~Socket() = default;
    std::string address;
    std::map<int, int> unlisted;
};
WEFT_REFLECT_AS("Socket", Socket, address);

struct Player {};
WEFT_TAG_AS("Player", Player);

enum class Rank : uint8_t { Cadet, Captain };
WEFT_ENUM_AS("Rank", Rank, Rank::Cadet, Rank::Captain);

struct Item {
    std::string name = "stone";
    int count = 1;
};
WEFT_REFLECT_AS("Item", Item, name, WEFT_FIELD(count, WEFT_RANGE(0, 99)));

struct Ship {
    std::string name;
    std::vector<Item> cargo;
    std::vector<std::vector<std::string>> log;
    std::vector<weft_entity> escorts;
    std::array<std::string, 2> flags;
    Rank rank = Rank::Cadet;
};
WEFT_REFLECT_AS("Ship", Ship, name, cargo, log, escorts, flags, rank);

struct Follows {
    weft_entity leader;
};
WEFT_REFLECT_AS("Follows", Follows, leader, WEFT_RELATION(WEFT_DROP_LINK));

struct Docked {
    weft_entity station;
    std::string bay = "any";
    int *items = nullptr; // Does not make it a vector.
};
WEFT_REFLECT_AS("Docked", Docked, station, bay, WEFT_RELATION(WEFT_DROP_LINK));

struct Worn {
    weft_entity item;
    int slot;
};
WEFT_REFLECT_AS("Worn", Worn, item, slot);
WEFT_VECTOR_AS("Wears", Wears, Worn, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_VECTOR_AS("Likes", Likes, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

weft::entity launch(weft::world_view world) {
    const weft::entity escort = world.create().set_name("escort");
    const std::string long_text(80, 'x');
    return world.spawn(Ship{"Argo", {{"rope", 2}, {}}, {{"a", long_text}, {}}, {escort}, {"red", ""}, Rank::Captain})
        .set_name("ship");
}

void assert_launched(weft::world_view world) {
    const Ship *ship = world.find("ship").get<Ship>();
    ASSERT_TRUE(ship && ship->name == "Argo" && ship->rank == Rank::Captain && ship->flags[0] == "red");
    ASSERT_TRUE(ship->cargo.size() == 2 && ship->cargo[0].name == "rope" && ship->cargo[1].name == "stone");
    ASSERT_TRUE(ship->log.size() == 2 && ship->log[0].at(1) == std::string(80, 'x') && ship->log[1].empty());
    ASSERT_TRUE(ship->escorts.size() == 1 && world.find("escort") == ship->escorts[0]);
}

} // namespace

Test(cpp_world, owns_moves_and_releases_its_world) {
    test_heap heap = {};
    weft_world_desc desc = {};
    desc.allocator = heap_allocator(&heap);
    {
        weft::world first(desc);
        const weft::entity entity = first.spawn<Anchored>();
        weft::world second = std::move(first);
        ASSERT_TRUE(entity.is_alive() && entity.world() == second);
        second = weft::world(desc);
        ASSERT_TRUE(Anchored::living == 0 && second.entity_count() == 0);
        weft_world *released = second.release();
        ASSERT_TRUE(!second && second.spawn<Anchored>() == weft_entity{} && !second.set(Armour{}));
        ASSERT_OK(weft_world_destroy(released));
        heap_fail(&heap, 0, 1);
        ASSERT_TRUE(!weft::world(desc));
    }
    ASSERT_TRUE(!heap_check_empty(&heap));
}

VIEW_TEST(cpp_entity, sets_gets_and_removes_in_every_form) {
    ASSERT_TRUE(weft_component_is_registered(world, weft::component<Position>()));
    ASSERT_TRUE(!weft_component_is_registered(world, weft::component<Player>()));
    const Velocity velocity = {5, 6};
    const weft::entity entity = world.spawn<Frozen, Health>(Position{1, 2}, Player{}, velocity);
    ASSERT_TRUE((entity.has<Frozen, Player, Position, Velocity>() && !entity.has<Position, Enemy>()));
    ASSERT_TRUE(entity.get<Health>()->max == 100 && entity.get<Velocity>()->y == 6 && !entity.get<Armour>());

    ASSERT_DONE(
        entity.set<Position>({3, 4}).set<Health>(1, 2).set<Velocity>(velocity).set(Rank::Captain).add<Armour>());
    entity.modify<Position>()->x++;
    ASSERT_TRUE(entity.get<Position>()->x == 4 && entity.get<Health>()->max == 2 && entity.get<Armour>()->back == 3);
    ASSERT_TRUE(*weft::const_entity(entity).get<Rank>() == Rank::Captain);
    ASSERT_TRUE(!weft_component_describe(world, weft::component<const Armour>())->hooks.construct);

    ASSERT_TRUE(!entity.remove<Frozen>().remove<Item>().has<Frozen>() && entity.clone().has<Armour>());
    ASSERT_TRUE(!entity.modify<Target>() && world.last_error() == WEFT_ERROR_NOT_FOUND);
    ASSERT_TRUE(!entity.clear().has<Position>() && entity.destroy() && !entity.is_alive());
    ASSERT_TRUE(entity.destroy() == WEFT_ERROR_STALE_HANDLE);
}

VIEW_TEST(cpp_entity, keeps_apart_types_of_one_identifier_that_have_their_own_names) {
    const weft::entity entity = world.spawn(game::Route{}, game::Position{1, 2}, Position{3, 4});
    ASSERT_TRUE(entity.get<game::Position>()->x == 1 && entity.get<Position>()->x == 3);
}

VIEW_TEST(cpp_entity, compares_and_hashes_in_every_form) {
    const weft::entity first = world.create(), second = world.create();
    const weft_entity stored = first, other = second;
    ASSERT_TRUE(stored == first && first == stored && stored != other && second != stored && stored < other);
    ASSERT_TRUE(weft::commands().entity(first) == stored && first != weft::entity(nullptr, first));
    ASSERT_TRUE(std::unordered_set<weft::entity>({first, first, second}).size() == 2);
    ASSERT_TRUE(std::unordered_set<weft_entity>({stored, first, other}).size() == 2);
    ASSERT_TRUE(std::less<>()(first, second) && !std::less<>()(second, first));
}

VIEW_TEST(cpp_entity, a_chain_stops_at_its_first_failure_and_keeps_the_cause) {
    const weft::entity entity = world.create();
    ASSERT_TRUE(!entity.add<Frozen>().set_parent(entity).add<Armour>().set_name("late"));
    ASSERT_TRUE(world.last_error() == WEFT_ERROR_CYCLE && entity.has<Frozen>() && !entity.has<Armour>());

    weft_component_desc namesake = {};
    namesake.name = "Armour";
    ASSERT_MADE(weft_component_register(world, &namesake));
    ASSERT_TRUE(!entity.set(Armour{}) && !world.spawn<Armour>() && !world.query<Armour>());
    ASSERT_TRUE(world.add<Armour>() == WEFT_ERROR_CONFLICT && world.entity_count() == 1);
    assert_message_names("Armour");
    ASSERT_TRUE(!world.spawn<Armour>().set_name("late") && world.last_error() == WEFT_ERROR_CONFLICT);

    // Not finding one is no error, but changing it is.
    entity.set_name("root");
    ASSERT_TRUE(world.find("nobody") == weft::entity() && !world.find("nobody").find_path("root"));
    ASSERT_TRUE(!world.find("nobody").add<Frozen>() && world.last_error() == WEFT_ERROR_STALE_HANDLE);
}

VIEW_TEST(cpp_entity, reaches_names_trees_relations_prefabs_and_singletons) {
    const weft::entity fighter = world.create_prefab<Enemy>("Fighter", Item{"laser", 2}, Armour{}).share<Item>();
    world.create().set_name("gun").set_parent(fighter);
    const weft::entity ace = fighter.create_variant("Ace", Armour{9, 9});
    const weft::entity fleet = world.create().set_name("fleet");
    const weft::entity one = ace.instantiate<Player>(Position{1, 2}).set_parent(fleet);
    ASSERT_TRUE(one.prefab() == world.find_prefab("Ace") && one.get<Item>() == fighter.get<Item>());
    ASSERT_TRUE(one.get<Armour>()->front == 9 && one.parent() == fleet && one.has<Player>());
    ASSERT_TRUE(one.find_path("gun").path() == "fleet/Ace/gun" && world.find_path("fleet/Ace") == one);
    one.override<Item>().modify<Item>()->name += "s";
    ASSERT_TRUE(fighter.get<Item>()->name == "laser" && one.revert<Item>().get<Item>()->name == "laser");

    const weft::entity two = fighter.instantiate().set_parent(fleet).link<Follows>(one);
    ASSERT_TRUE(two.target<Follows>() == one && two.is_linked<Follows>(one));
    ASSERT_TRUE(world.query<const Armour>({world.related<Follows>(one)}).matches(two));
    ASSERT_TRUE(world.query<const Armour>({world.unrelated<Follows>(one)}).matches(one));
    ASSERT_TRUE(!two.unlink<Follows>(one).has<Follows>() && !two.enable(false).is_enabled());
    for (const weft::entity child : fleet.children()) {
        tell("%s ", child.name());
        ASSERT_DONE(child.destroy());
    }
    ASSERT_STORY("Ace Fighter ");

    ASSERT_TRUE(world.add<Armour>() && world.set<Item>("flag", 3) && world.set(Mesh{std::make_unique<int>(4)}));
    world.modify<Item>()->count++;
    ASSERT_TRUE(world.get<Item>()->count == 4 && *world.get<Mesh>()->vertices == 4);
    ASSERT_TRUE(world.remove<Armour>() && !world.has<Armour>());
}

VIEW_TEST(cpp_entity, gives_reads_and_lists_links_with_their_data) {
    const weft::entity hero = world.create(), hat = world.create(), boots = world.create();
    ASSERT_TRUE(hero.link<Docked>(hat).get_link<Docked>(hat)->bay == "any");
    ASSERT_TRUE(hero.link_with<Docked>({boots, "north"}).link<Docked>(boots).get_link<Docked>(boots)->bay == "north");
    ASSERT_DONE(hero.link_with<Wears>({hat, 1}).link_with<Wears>({boots, 2}).link_with<Wears>({hat, 3}));
    ASSERT_TRUE(hero.get_link<Wears>(hat)->slot == 3 && hero.get_link<Wears>(boots)->slot == 2);
    ASSERT_TRUE(!hero.get_link<Docked>(hat) && *hat.link_with<Likes>(boots).get_link<Likes>(boots) == boots);
    ASSERT_TRUE(!hero.link_with<Worn>({hat, 1}) && !hero.has<Worn>());

    weft::command_buffer buffer(world);
    ASSERT_TRUE(buffer.entity(hat).link_with<Wears>({boots, 4}) && buffer.flush());
    ASSERT_TRUE(hat.get_link<Wears>(boots)->slot == 4);
    ASSERT_TRUE(hero.targets<Wears>() == std::vector({hat, boots}) && hero.sources<Wears>().empty());
    ASSERT_TRUE(boots.sources<Wears>() == std::vector({hero, hat}));
}

VIEW_TEST(cpp_entity, a_loop_over_children_may_destroy_the_next) {
    const weft::entity root = world.create();
    weft_entity children[4];
    ASSERT_DONE(world.create_prefab("child").instantiate_many<Player>(4, children, weft_parent{root}));
    std::vector<weft_entity> visited;
    for (const weft::entity child : root.children()) {
        visited.push_back(child);
        ASSERT_TRUE(child.has<Player>() && (child != children[0] || world.entity(children[1]).destroy()));
    }
    ASSERT_TRUE(visited == std::vector({children[0], children[2], children[3]}));
}

VIEW_TEST(cpp_hooks, constructors_and_destructors_run_wherever_a_value_goes) {
    std::vector<weft_entity> entities(600);
    ASSERT_DONE(world.spawn_many(entities.size(), entities.data(), Anchored(1)));
    Anchored::copies = 0;
    for (size_t i = 0; i < entities.size(); i++) {
        const weft::entity entity = world.entity(entities[i]);
        ASSERT_TRUE(i % 2 ? bool(entity.destroy()) : bool(entity.set<Anchored>(static_cast<int>(i))));
    }
    ASSERT_OK(weft_compact(world));
    ASSERT_TRUE(Anchored::living == 300 && Anchored::copies == 0);

    weft_snapshot *snapshot = weft_snapshot_create(world);
    ASSERT_TRUE(world.entity(entities[4]).remove<Anchored>().add<Anchored>().get<Anchored>()->number == 7);
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(world.entity(entities[4]).clone().get<Anchored>()->number == 4);
    fixture_close();
    ASSERT_TRUE(Anchored::living == 0);
}

VIEW_TEST(cpp_hooks, a_constructor_that_throws_or_is_missing_fails_the_call) {
    const Anchored value(3);
    const weft::entity entity = world.spawn(Anchored(1), Socket("here"));
    Anchored::throws = true;
    ASSERT_TRUE(!entity.set(value) && world.last_error() == WEFT_ERROR_HOOK_FAILED);
    ASSERT_TRUE(entity.get<Anchored>()->number == 1 && Anchored::living == 2);
    ASSERT_TRUE(entity.set<Socket>("there").get<Socket>()->address == "there");
    ASSERT_FAILS(WEFT_ADD(world, world.create(), Socket), WEFT_ERROR_HOOK_FAILED);
}

VIEW_TEST(cpp_hooks, a_move_only_value_is_moved_in_or_given_back) {
    const weft::entity entity = world.spawn(Position{}, Mesh{std::make_unique<int>(1)});
    ASSERT_DONE(entity.add<Model>());
    entity.modify<Model>()->meshes.push_back({std::make_unique<int>(2)});
    ASSERT_OK(weft_compact(world));
    ASSERT_TRUE(*entity.get<Mesh>()->vertices == 1 && *entity.get<Model>()->meshes[0].vertices == 2);
    ASSERT_TRUE(!entity.clone() && world.last_error() == WEFT_ERROR_NOT_COPYABLE);

    Mesh mesh = {std::make_unique<int>(3)};
    weft::world other(weft_world_desc{heap_allocator(&fixture.heap), nullptr, nullptr, false, {}});
    ASSERT_DONE(other.register_types<Mesh>());
    for (size_t successes = 0; mesh.vertices; successes++) { // NOLINT(bugprone-use-after-move): it is moved back.
        ASSERT_TRUE(other.entity_count() == 0 && successes < 100);
        heap_fail(&fixture.heap, successes, 1);
        const weft::entity made = other.spawn(std::move(mesh));
        heap_recover(&fixture.heap);
        ASSERT_TRUE(!made || (successes > 0 && *made.get<Mesh>()->vertices == 3));
    }
    ASSERT_EQUAL(other.entity_count(), 1);
}

VIEW_TEST(cpp_commands, a_buffer_records_values_of_every_sort) {
    ASSERT_DONE((world.register_types<Mesh, Item, Follows, Player>()));
    const weft::entity leader = world.spawn<Frozen>(), crate = world.create_prefab("Crate", Item{});
    weft::command_buffer buffer;
    buffer = weft::command_buffer(world);
    ASSERT_DONE(buffer.spawn<Player>(Mesh{std::make_unique<int>(8)}, Item{"map", 1})
                    .set_name("new")
                    .set_parent(leader)
                    .link<Follows>(leader));
    ASSERT_DONE(buffer.instantiate(crate, Position{1, 2}).set<Item>("gold", 9).enable(false));
    ASSERT_DONE(buffer.entity(leader).remove<Frozen>().add<Enemy>());
    ASSERT_TRUE(!world.find("new") && buffer.flush());

    const weft::entity made = leader.find_path("new");
    ASSERT_TRUE(*made.get<Mesh>()->vertices == 8 && made.target<Follows>() == leader && made.has<Player>());
    ASSERT_TRUE(world.find("Crate").get<Item>()->name == "gold" && !world.find("Crate").is_enabled());
    ASSERT_TRUE(leader.has<Enemy>() && !leader.has<Frozen>());
    buffer.entity(leader).add<Armour>();
    buffer.send(Ship{});
    ASSERT_TRUE(buffer.flush() == WEFT_ERROR_UNKNOWN_COMPONENT);
    assert_message_names("Armour");
    const size_t count = world.entity_count();
    ASSERT_TRUE(!buffer.entity(leader).set(Ship{}) && !buffer.flush() && world.entity_count() == count);
    assert_message_names("Ship");
    buffer.spawn(Mesh{std::make_unique<int>(9)});
}

VIEW_TEST(cpp_standard, strings_and_vectors_save_and_load_in_both_formats) {
    launch(world);
    for (const weft_format format : {WEFT_FORMAT_JSON, WEFT_FORMAT_BINARY}) {
        const char *path = "cpp_standard.scene";
        ASSERT_DONE(world.save(path, format));
        const weft::world same, remapped, late;
        remapped.create();
        ASSERT_TRUE(same.register_types<Ship>() && same.load(path));
        ASSERT_TRUE(remapped.register_types<Ship>() && remapped.load(path));
        ASSERT_TRUE(late.load(path) && late.register_types<Ship>());
        ASSERT_TRUE(std::remove(path) == 0);
        assert_launched(same);
        assert_launched(remapped);
        assert_launched(late);
        ASSERT_EQUAL(weft_world_hash(same), weft_world_hash(world));
    }
}

VIEW_TEST(cpp_standard, an_editor_shows_changes_and_undoes_them) {
    const weft::entity ship = launch(world);
    ASSERT_EQUAL(c_count_texts(world, ship, "Ship"), 7);
    ASSERT_EQUAL(weft_component_find(world, "std::vector<std::vector<std::string>>").id,
                 weft::component<decltype(Ship::log)>().id);
    weft_buffer text = {};
    ASSERT_OK(weft_path_get_text(world, ship, "Ship.cargo[0]", &text));
    cr_assert_str_eq(text.data, "{\"name\": \"rope\", \"count\": 2}");
    weft_buffer_free(&text);

    ASSERT_OK(weft_transaction_begin(world, "edit"));
    ASSERT_OK(weft_path_set_text(world, ship, "Ship.log", "[[], [\"b\"], []]"));
    ASSERT_OK(weft_path_insert(world, ship, "Ship.cargo", 0));
    ASSERT_FAILS(weft_path_set_text(world, ship, "Ship.cargo[0].count", "100"), WEFT_ERROR_OUT_OF_RANGE);
    ship.modify<Ship>()->name = "Nautilus";
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_undo(world));
    assert_launched(world);
    ASSERT_OK(weft_redo(world));
    const Ship *edited = ship.get<Ship>();
    ASSERT_TRUE(edited->name == "Nautilus" && edited->log.at(1).at(0) == "b" && edited->cargo.at(0).name == "stone");

    ASSERT_DONE(ship.set<std::string>("bare").set(std::vector<float>{1, 2}));
    ASSERT_OK(weft_path_set_text(world, ship, "std::vector<float>[1]", "5"));
    ASSERT_TRUE(*ship.get<std::string>() == "bare" && ship.get<std::vector<float>>()->at(1) == 5);
}

Test(cpp_and_c, share_components_and_systems_in_one_world) {
    const weft::world world;
    ASSERT_EQUAL(weft::component<Courier>().id, c_courier_handle().id);
    Position stop = {9, 9};
    const weft::entity ours = world.spawn<Health>(Courier{WEFT_STRING("from C++"), {&stop, 1, 0}, GAIT_RUN, {}});
    const weft::entity theirs = world.entity(c_hire_courier(world));
    ASSERT_DONE(world.system("urge").before("hurry").each([](Courier &courier) { courier.gait = GAIT_RUN; }));
    ASSERT_DONE(world.progress(1));
    ASSERT_TRUE(ours.get<Health>()->current == 1 && theirs.get<Health>()->current == 2);
    ASSERT_TRUE(theirs.get<Courier>()->stops.items[1].y == 4 && ours.get<Courier>()->stops.items != &stop);
    ASSERT_OK(WEFT_REGISTER(world, Start, Goal));
    ASSERT_TRUE(WEFT_SET(world, ours, Goal, 1, 2) == WEFT_OK && !WEFT_HAS(world, ours, Start));
}
