// Worlds: one that is owned, and views of one that is not.
#ifndef WEFT_CPP_WORLD_HPP
#define WEFT_CPP_WORLD_HPP

#include <weft/cpp/observer.hpp>
#include <weft/cpp/query.hpp>
#include <weft/cpp/system.hpp>

namespace weft {

/// Use it as weft::world_view or weft::const_world_view. It is a weft_world pointer, and converts to and from one.
template <class World>
class basic_world {
  public:
    basic_world(World *pointer = nullptr) : world_(pointer) {
    }
    template <class Other, class = std::enable_if_t<std::is_convertible_v<Other *, World *>>>
    basic_world(const basic_world<Other> &other) : world_(other) {
    }
    operator World *() const {
        return world_;
    }

    /// Of the last call that failed. Success does not reset it.
    status last_error() const {
        return weft_last_error(world_);
    }
    const char *last_error_message() const {
        return weft_last_error_message(world_);
    }

    /// Needed before a load, for types that only commands bring in, and each time a plugin is set up.
    template <class... Types>
    status register_types() const {
        return result((weft_detail::reflected<Types>::add_to(target()).id && ...));
    }

    // Entities

    /// Pairs a handle with this world. It creates and checks nothing.
    basic_entity<World> entity(weft_entity handle) const {
        return {world_, handle};
    }
    /// `spawn<Player, Health>(Position{1, 2})` takes tags and default values as template arguments, and copies the
    /// other values. One that cannot be copied is moved in just after the spawn.
    template <class... Defaults, class... Values>
    weft::entity spawn(Values &&...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        const weft_entity made = all.known_to(target()) ? weft_spawn(target(), all.items, all.count) : weft_entity{};
        return weft_detail::finish_spawn<weft::entity>(target(), made, std::forward<Values>(values)...);
    }
    /// An entity with no components. Prefer spawn where they are known.
    weft::entity create() const {
        return weft_detail::created<weft::entity>(target(), weft_create(target()));
    }
    /// `count` entities with the same values. `handles` is null or receives their ids.
    template <class... Defaults, class... Values>
    status spawn_many(size_t count, weft_entity *handles, const Values &...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        static_assert(decltype(all)::complete, "values that many entities get must be copyable");
        return result(all.known_to(target()) &&
                      weft_spawn_many(target(), count, all.items, all.count, handles) == WEFT_OK);
    }
    /// Returns a new prefab, or null. `name` may be null.
    template <class... Defaults, class... Values>
    weft::entity create_prefab(const char *name, const Values &...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        static_assert(decltype(all)::complete, "the values of a prefab must be copyable");
        return weft_detail::created<weft::entity>(
            target(),
            all.known_to(target()) ? weft_prefab_create(target(), name, all.items, all.count) : weft_entity{});
    }
    size_t entity_count() const {
        return weft_entity_count(world_);
    }
    /// Each gives null, and records no error, if there is none.
    basic_entity<World> find(const char *name) const {
        return entity(weft_find(world_, name));
    }
    basic_entity<World> find_path(const char *path) const {
        return entity(weft_find_path(world_, {0}, path));
    }
    basic_entity<World> find_prefab(const char *name) const {
        return entity(weft_find_prefab(world_, name));
    }

    // Singletons, by the same calls as an entity's components

    template <class T>
    bool has() const {
        return weft_singleton_has(world_, component<T>());
    }
    template <class T>
    const T *get() const {
        return static_cast<const T *>(weft_singleton_get(world_, weft_detail::with_value<T>()));
    }
    template <class T>
    T *modify() const {
        return static_cast<T *>(
            weft_typed_singleton_modify_(target(), weft_detail::with_value<T>(), weft_detail::reflected<T>::name));
    }
    template <class T>
    status add() const {
        return result(known<T>() && weft_singleton_add(target(), weft_detail::with_default<T>()) == WEFT_OK);
    }
    template <class T = void, class First = T, class... Rest>
    status set(First &&first, Rest &&...rest) const {
        using Value = weft_detail::subject<T, First>;
        const auto copy = [this](const void *value) {
            return weft_singleton_set(target(), weft_detail::with_value<Value>(), value);
        };
        const auto move = [this](void *value) { return weft_singleton_set_moved(target(), component<Value>(), value); };
        return result(known<Value>() && weft_detail::hand_over<Value>(copy, move, std::forward<First>(first),
                                                                      std::forward<Rest>(rest)...) == WEFT_OK);
    }
    template <class T>
    status remove() const {
        return result(known<T>() && weft_singleton_remove(target(), component<T>()) == WEFT_OK);
    }

    // Queries

    /// `query<Position, const Velocity, weft::without<Frozen>>()`. See weft::query.
    template <class... Terms>
    weft::query<Terms...> query(std::initializer_list<weft_term> extra = {}) const {
        return weft::query<Terms...>(target(), extra);
    }
    /// Calls `function` for each entity that has what its parameters ask for, and passes the filters.
    template <class... Filters, class Function>
    status each(Function function) const {
        static_assert(!(weft_detail::remembers<Filters> || ...),
                      "added, changed and removed compare with the last loop, and this query lasts for one: keep a "
                      "weft::query, or use a system");
        weft_detail::require_callable<Function>();
        if constexpr (weft_detail::callable<Function>::valid) {
            using Signature = typename weft_detail::callable<Function>::parameters;
            const weft_detail::scoped_query made = {
                target(), weft_detail::create_query<weft_detail::filters<Filters...>, Signature>(target(), {})};
            return result(made.handle.id && weft_detail::visit<Signature>(target(), made.handle, function) == WEFT_OK);
        } else {
            return WEFT_OK;
        }
    }
    /// Terms for `query` and `where`: linked, or not linked, to that entity by the relation T.
    template <class T>
    weft_term related(weft_entity to) const {
        return link_term<T>(WEFT_MATCH_ALL, to);
    }
    template <class T>
    weft_term unrelated(weft_entity to) const {
        return link_term<T>(WEFT_MATCH_NONE, to);
    }

    // Systems, observers and events

    /// `system<weft::without<Frozen>>("move").phase(WEFT_ON_UPDATE).each(function)` adds a declared system.
    /// `desc` may give options that the builder has no call for. Its name, context and release are replaced.
    template <class... Filters>
    system_builder<true, weft_detail::filters<Filters...>> system(const char *name, weft_system_desc desc = {}) const {
        desc.name = name;
        return {target(), desc};
    }
    /// The same for a system that runs alone and may change the world at once.
    template <class... Filters>
    system_builder<false, weft_detail::filters<Filters...>> world_system(const char *name,
                                                                         weft_system_desc desc = {}) const {
        desc.name = name;
        return {target(), desc};
    }
    weft::system find_system(const char *name) const {
        return {target(), weft_system_find(world_, name)};
    }
    status progress(float dt) const {
        return weft_progress(target(), dt);
    }

    /// `observe<WEFT_ON_ADD | WEFT_ON_SET>(function)` adds an observer, and returns it or null. The world keeps
    /// `function`, on the C++ heap, until the observer is removed. An exception that leaves it ends the program.
    template <uint32_t On, class... Filters, class Function>
    observer observe(Function function, catch_up told = catch_up::no) const {
        return weft_detail::add_observer<On, Filters...>(target(), std::move(function), told);
    }

    /// weft_emit. Qt defines `emit` as a macro.
    template <class T>
    status send(const T &value) const {
        static_assert(weft_detail::can_copy<T>(), "an event must be copyable");
        return result(known<T>() &&
                      weft_emit(target(), component<T>(), weft_detail::is_tag<T> ? nullptr : &value) == WEFT_OK);
    }
    template <class T>
    status send() const {
        return result(known<T>() && weft_emit(target(), weft_detail::with_default<T>(), nullptr) == WEFT_OK);
    }

    // The history that weft::transaction records

    status undo() const {
        return weft_undo(target());
    }
    status redo() const {
        return weft_redo(target());
    }

    // Whole scenes. weft_save and weft_load have the options.

    status save(const char *path, weft_format format = WEFT_FORMAT_JSON) const {
        weft_save_desc desc = {};
        desc.to.path = path;
        desc.format = format;
        return weft_save(target(), &desc);
    }
    /// Adds the file's entities to those that are there.
    status load(const char *path) const {
        weft_load_desc desc = {};
        desc.from.path = path;
        return weft_load(target(), &desc, nullptr);
    }

  protected:
    World *world_;

  private:
    weft_world *target() const {
        return weft_detail::writable(world_);
    }
    template <class T>
    bool known() const {
        return weft_detail::known<T>(target());
    }
    status result(bool done) const {
        return done ? WEFT_OK : weft_detail::failure(world_);
    }
    template <class T>
    weft_term link_term(weft_match match, weft_entity to) const {
        // If this fails, the term is refused where it is used.
        known<T>();
        return {component<T>(), match, WEFT_ACCESS_NONE, 0, weft_detail::reflected<T>::name, to, {}};
    }
};

/// Owns a world. It is null if memory ran out or `desc` is invalid, and after it has been moved from.
/// Do not end or replace it inside one of its own loops, systems or observers: that is refused, and the world leaks.
class world : public world_view {
  public:
    world() : world_view(weft_world_create(nullptr)) {
    }
    explicit world(const weft_world_desc &desc) : world_view(weft_world_create(&desc)) {
    }
    world(world &&other) noexcept : world_view(other.release()) {
    }
    world &operator=(world &&other) noexcept {
        if (this != &other) {
            weft_world_destroy(world_);
            world_ = other.release();
        }
        return *this;
    }
    ~world() {
        weft_world_destroy(world_);
    }

    /// Hands the world to the caller, who must destroy it.
    weft_world *release() {
        return std::exchange(world_, nullptr);
    }
};

} // namespace weft

#endif
