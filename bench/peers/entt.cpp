// EnTT as a bench_store, through cached storages: `entt` moves with a view and `entt-group` with an owning group.
#include <entt/entity/registry.hpp>

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

extern "C" {
#include "harness/case.h"
#include "peers/avx2.h"
#include "workloads/world.h"
}

namespace {

template <int Id>
using value_of = std::conditional_t<
    (Id < BENCH_FIRST_EXTRA), bench_vec3,
    std::conditional_t<(Id < BENCH_TOGGLED), bench_extra, std::conditional_t<Id == BENCH_RARE, bench_rare, uint32_t>>>;

template <int Id, bool Owned = false, bool IsTag = (Id >= BENCH_FIRST_TAG)>
struct component {
    value_of<Id> value;
};

template <int Id>
struct component<Id, false, true> {};

// The default handle, which is the fastest, has twenty bits of index.
enum class wide_entity : uint64_t {};

} // namespace

// Only a group and an observer need signals. Leaving them out of every other storage makes changes cheaper.
template <int Id, bool IsTag, typename Entity>
struct entt::storage_type<component<Id, false, IsTag>, Entity> {
    using type = entt::basic_storage<component<Id, false, IsTag>, Entity>;
};

template <>
struct entt::storage_type<entt::entity> {
    using type = entt::storage<entt::entity>;
};

template <>
struct entt::storage_type<wide_entity, wide_entity> {
    using type = entt::basic_storage<wide_entity, wide_entity>;
};

namespace {

template <typename Position, typename Velocity>
void move_page(Position *__restrict positions, const Velocity *__restrict velocities, size_t count, float dt) {
    for (size_t i = 0; i < count; i++) {
        bench_move(&positions[i].value, &velocities[i].value, dt);
    }
}

template <typename Position, typename Velocity>
TARGET_AVX2 void move_page_avx2(Position *positions, const Velocity *velocities, size_t count, float dt) {
    move_page(positions, velocities, count, dt);
}

template <bool Grouped, typename Entity = entt::entity>
class world {
    template <int Id>
    using type = component<Id, (Grouped && Id < BENCH_FIRST_EXTRA)>;
    using position = type<BENCH_POSITION>;
    using velocity = type<BENCH_VELOCITY>;

    entt::basic_registry<Entity> registry;
    const bench_inputs &inputs;
    Entity *entities;
    std::array<entt::basic_sparse_set<Entity> *, BENCH_COMPONENT_COUNT> storages{};
    uint64_t observed_sum = 0;

    template <int Id>
    auto &storage() {
        return static_cast<entt::storage_for_t<type<Id>, Entity> &>(*storages[Id]);
    }

    // Only those in the plan, because destroying an entity visits every storage.
    template <int... Ids>
    void make_storages(bench_set wanted, std::integer_sequence<int, Ids...>) {
        ((storages[Ids] = bench_set_has(wanted, Ids) ? &registry.template storage<type<Ids>>() : nullptr), ...);
    }

    template <int... Ids>
    void emplace(size_t index, std::integer_sequence<int, Ids...>) {
        const Entity entity = entities[index] = registry.create();
        (storage<Ids>().emplace(entity, *static_cast<const value_of<Ids> *>(bench_initial_value(&inputs, index, Ids))),
         ...);
    }

    static auto movers_of(entt::basic_registry<Entity> &owner) {
        if constexpr (Grouped) {
            return owner.template group<position, velocity>();
        } else {
            return owner.template view<position, velocity>();
        }
    }

    decltype(movers_of(std::declval<entt::basic_registry<Entity> &>())) movers = movers_of(registry);

    template <typename Find>
    static uint64_t sum_positions(const void *handles, size_t count, Find find) {
        const auto *first = static_cast<const Entity *>(handles);
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++) {
            if (const position *found = find(first[i])) {
                sum += bench_read(&found->value);
            }
        }
        return sum;
    }

    void read_position(Entity entity) {
        observed_sum += bench_read(&storage<BENCH_POSITION>().get(entity).value);
    }

  public:
    static constexpr size_t handle_size = sizeof(Entity);

    explicit world(const bench_plan &plan) : inputs(*plan.inputs), entities(static_cast<Entity *>(plan.handles)) {
        make_storages(plan.components, std::make_integer_sequence<int, BENCH_COMPONENT_COUNT>());
        if (plan.reserves_nothing) {
            return;
        }
        registry.template storage<Entity>().reserve(inputs.entities);
        for (int id = 0; id < BENCH_COMPONENT_COUNT; id++) {
            if (bench_set_has(plan.common, id)) {
                storages[id]->reserve(inputs.entities);
            }
        }
    }

    void spawn_one(size_t index, bench_set components) {
        entities[index] = registry.create();
        for (int id = 0; id < BENCH_COMPONENT_COUNT; id++) {
            if (bench_set_has(components, id)) {
                add_one(index, id);
            }
        }
    }

    void add_one(size_t index, int id) {
        storages[id]->push(entities[index], bench_initial_value(&inputs, index, id));
    }

    const void *find(size_t index, int id) {
        if (!storages[id]->contains(entities[index])) {
            return nullptr;
        }
        return bench_component_size(id) > 0 ? storages[id]->value(entities[index]) : this;
    }

    // A group keeps its storages in step by itself.
    void compact() {
        if constexpr (!Grouped) {
            registry.template sort<position, velocity>();
        }
    }

    void shrink() {
        for (auto [id, each] : registry.storage()) {
            each.shrink_to_fit();
        }
    }

    void create(size_t first, size_t end) {
        for (size_t i = first; i < end; i++) {
            emplace(i, std::integer_sequence<int, BENCH_POSITION, BENCH_VELOCITY>());
        }
    }

    void spawn() {
        Entity *end = entities + inputs.entities;
        registry.create(entities, end);
        storage<BENCH_POSITION>().insert(entities, end, reinterpret_cast<const position *>(inputs.positions));
        storage<BENCH_VELOCITY>().insert(entities, end, reinterpret_cast<const velocity *>(inputs.velocities));
    }

    void destroy(bench_indices indices) {
        for (size_t i = 0; i < indices.count; i++) {
            registry.destroy(entities[indices.items[i]]);
        }
    }

    void spawn_wide(bench_indices indices) {
        for (size_t i = 0; i < indices.count; i++) {
            emplace(indices.items[i], std::make_integer_sequence<int, BENCH_TOGGLED>());
        }
    }

    void add_toggled(bench_indices indices) {
        auto &toggled = storage<BENCH_TOGGLED>();
        for (size_t i = 0; i < indices.count; i++) {
            toggled.emplace(entities[indices.items[i]], indices.items[i]);
        }
    }

    void remove_toggled(bench_indices indices) {
        auto &toggled = storage<BENCH_TOGGLED>();
        for (size_t i = 0; i < indices.count; i++) {
            toggled.erase(entities[indices.items[i]]);
        }
    }

    uint64_t sum_toggled() {
        uint64_t sum = 0;
        for (const auto &toggled : storage<BENCH_TOGGLED>()) {
            sum += toggled.value;
        }
        return sum;
    }

    // `contains` compares versions, so it also rejects a stale handle.
    uint64_t get(const void *handles, size_t count) {
        const auto &positions = storage<BENCH_POSITION>();
        return sum_positions(handles, count, [&](Entity entity) {
            return positions.contains(entity) ? &positions.get(entity) : nullptr;
        });
    }

    uint64_t get_many(const void *handles, size_t count) {
        const auto &positions = storage<BENCH_POSITION>();
        return sum_positions(handles, count, [&](Entity entity) { return &positions.get(entity); });
    }

    uint64_t get_from_registry(const void *handles, size_t count) {
        return sum_positions(handles, count,
                             [&](Entity entity) { return registry.template try_get<position>(entity); });
    }

    void observe() {
        storage<BENCH_POSITION>().on_update().template connect<&world::read_position>(*this);
    }

    uint64_t set_observed() {
        auto &positions = storage<BENCH_POSITION>();
        for (size_t i = 0; i < inputs.entities; i++) {
            positions.patch(entities[i], [&](position &p) { p.value = inputs.velocities[i]; });
        }
        return observed_sum;
    }

    void move(float dt) {
        // A view picks the storage that leads it when it is made, and this one was made while both were empty.
        if constexpr (!Grouped) {
            movers.refresh();
        }
        movers.each([dt](position &p, velocity v) { bench_move(&p.value, &v.value, dt); });
    }

    // A group's members come first in the storages that it owns, and a loop over their pages vectorises.
    void move_by_page(float dt) {
        constexpr size_t page_size = entt::component_traits<position>::page_size;
        const auto move = HAS_AVX2() ? move_page_avx2<position, velocity> : move_page<position, velocity>;
        for (size_t first = 0, count = movers.size(); first < count; first += page_size) {
            move(storage<BENCH_POSITION>().raw()[first / page_size], storage<BENCH_VELOCITY>().raw()[first / page_size],
                 std::min(page_size, count - first), dt);
        }
    }
};

/// Turns a method into the plain function that a bench_store holds.
/// With this many component types in one file the compiler runs out of inlining budget, which would cost EnTT a third.
template <auto Method>
struct thunk;

template <typename World, typename Result, typename... Arguments, Result (World::*Method)(Arguments...)>
struct thunk<Method> {
    [[gnu::flatten]] static Result call(void *self, Arguments... arguments) {
        return (static_cast<World *>(self)->*Method)(arguments...);
    }
};

template <typename World, auto Get = &World::get, auto Move = &World::move>
constexpr bench_store make_store() {
    bench_store store{};
    store.handle_size = World::handle_size;
    store.open = [](const bench_plan *plan) -> void * { return new World(*plan); };
    store.close = [](void *self) { delete static_cast<World *>(self); };
    store.spawn_one = thunk<&World::spawn_one>::call;
    store.add_one = thunk<&World::add_one>::call;
    store.find = thunk<&World::find>::call;
    store.compact = thunk<&World::compact>::call;
    store.shrink = thunk<&World::shrink>::call;
    store.create = thunk<&World::create>::call;
    store.spawn = thunk<&World::spawn>::call;
    store.destroy = thunk<&World::destroy>::call;
    store.spawn_wide = thunk<&World::spawn_wide>::call;
    store.add_toggled = thunk<&World::add_toggled>::call;
    store.remove_toggled = thunk<&World::remove_toggled>::call;
    store.sum_toggled = thunk<&World::sum_toggled>::call;
    store.get = thunk<Get>::call;
    store.get_many = thunk<&World::get_many>::call;
    store.move = thunk<Move>::call;
    return store;
}

constexpr bench_store with_view = make_store<world<false>>();
constexpr bench_store with_group = make_store<world<true>>();
constexpr bench_store with_pages = make_store<world<true>, &world<true>::get, &world<true>::move_by_page>();
constexpr bench_store with_wide_handles = make_store<world<false, wide_entity>>();
constexpr bench_store with_registry = make_store<world<false>, &world<false>::get_from_registry>();

// The grouped world is the one whose positions have signals. A group does not listen to updates, so it costs nothing.
void build_observed(bench_trial *trial) {
    bench_world_build_movers(trial);
    thunk<&world<true>::observe>::call(bench_world_of(trial));
}

void set_observed(bench_trial *trial) {
    trial->sum = thunk<&world<true>::set_observed>::call(bench_world_of(trial));
}

constexpr bench_steps observers = {build_observed, set_observed, bench_world_checksum, bench_world_close};

constexpr bench_case make_case(const char *rows, const char *library, const bench_store &store,
                               const bench_steps *steps = nullptr) {
    bench_case made{};
    made.rows = rows;
    made.library = library;
    made.store = &store;
    made.steps = steps;
    made.max_entities = &store == &with_wide_handles ? 0 : entt::entt_traits<entt::entity>::entity_mask;
    return made;
}

} // namespace

extern "C" const bench_case bench_entt_cases[] = {
    make_case(BENCH_STORE_ROWS, "entt", with_view),
    make_case(BENCH_STORE_ROWS, "entt-group", with_group),
    make_case("dense kinds compacted signatures frame-calm frame-busy frame-storm", "entt-pages", with_pages),
    make_case("get", "entt-registry", with_registry),
    make_case("observers", "entt", with_group, &observers),
    make_case(BENCH_LARGE_ROWS, "entt", with_wide_handles),
    {},
};
