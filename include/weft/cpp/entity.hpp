// An entity together with its world. The C headers have the rules of each call.
#ifndef WEFT_CPP_ENTITY_HPP
#define WEFT_CPP_ENTITY_HPP

#include <weft/cpp/values.hpp>

namespace weft {

/// Use it as weft::entity or weft::const_entity. In a component, store the weft_entity that it converts to.
///
/// A call that changes the entity returns it, so that calls chain. After a failure it returns a null entity of no
/// world, on which the rest of the chain does nothing and leaves the world's last error as it is.
template <class World>
class basic_entity {
  public:
    basic_entity() = default;
    basic_entity(World *owner, weft_entity handle) : world_(owner), handle_(handle) {
    }
    template <class Other, class = std::enable_if_t<std::is_convertible_v<Other *, World *>>>
    basic_entity(basic_entity<Other> other) : world_(other.world_), handle_(other.handle_) {
    }

    operator weft_entity() const {
        return handle_;
    }
    /// Whether it is not null. It may be dead all the same.
    explicit operator bool() const {
        return handle_.id != 0;
    }
    template <class Other>
    bool operator==(basic_entity<Other> other) const {
        return id() == other.id() && (!id() || world_ == other.world_);
    }
    template <class Other>
    bool operator!=(basic_entity<Other> other) const {
        return !(*this == other);
    }

    uint64_t id() const {
        return handle_.id;
    }
    basic_world<World> world() const {
        return world_;
    }
    bool is_alive() const {
        return weft_alive(world_, handle_);
    }
    status destroy() const {
        return weft_destroy(target_world(), handle_);
    }
    /// Returns a copy with its subtree, or null.
    basic_entity clone() const {
        return weft_detail::created<basic_entity>(world_, weft_clone(target_world(), handle_));
    }
    basic_entity clear() const {
        return chain(weft_clear(target_world(), handle_));
    }

    // Components

    template <class T, class... More>
    bool has() const {
        return weft_has(world_, handle_, component<T>()) && (has<More>() && ...);
    }
    /// Null if it has none.
    template <class T>
    const T *get() const {
        return static_cast<const T *>(weft_get(world_, handle_, weft_detail::with_value<T>()));
    }
    /// For writing, and counts as a change. Null, with an error, if it has none of its own.
    template <class T>
    T *modify() const {
        return static_cast<T *>(
            weft_typed_modify_(target_world(), handle_, weft_detail::with_value<T>(), weft_detail::reflected<T>::name));
    }
    /// Gives it a tag or a default value, unless it has the component already.
    template <class T>
    basic_entity add() const {
        return chain(known<T>() ? weft_add(target_world(), handle_, weft_detail::with_default<T>()) : unknown);
    }
    /// `set(value)`, `set<Position>({1, 2})` or `set<Label>("text", 3)`. An rvalue is moved, and after a failure moved
    /// back.
    template <class T = void, class First = T, class... Rest>
    basic_entity set(First &&first, Rest &&...rest) const {
        using Value = weft_detail::subject<T, First>;
        const auto copy = [this](const void *value) {
            return weft_set(target_world(), handle_, weft_detail::with_value<Value>(), value);
        };
        const auto move = [this](void *value) {
            return weft_set_moved(target_world(), handle_, component<Value>(), value);
        };
        return chain(known<Value>() ? weft_detail::hand_over<Value>(copy, move, std::forward<First>(first),
                                                                    std::forward<Rest>(rest)...)
                                    : unknown);
    }
    template <class T>
    basic_entity remove() const {
        return change<T>(weft_remove);
    }

    // Names and the hierarchy

    /// Null if it has none.
    const char *name() const {
        return weft_get_name(world_, handle_);
    }
    basic_entity set_name(const char *text) const {
        return chain(weft_set_name(target_world(), handle_, text));
    }
    std::string path() const {
        std::string text(weft_get_path(world_, handle_, nullptr, 0), '\0');
        weft_get_path(world_, handle_, text.data(), text.size() + 1);
        return text;
    }
    /// A descendant, by a path such as "turret/gun".
    basic_entity find_path(const char *steps) const {
        return {world_, handle_.id ? weft_find_path(world_, handle_, steps) : handle_};
    }
    basic_entity parent() const {
        return {world_, weft_get_parent(world_, handle_)};
    }
    /// `set_parent({})` makes it a root.
    basic_entity set_parent(weft_entity above) const {
        return chain(weft_set_parent(target_world(), handle_, above));
    }

    class child_range;
    /// For range-for, whose body may destroy or move the current child or the next, but not both.
    child_range children() const {
        return child_range(*this);
    }

    /// Its own switch, whatever its ancestors' are.
    bool is_enabled() const {
        return weft_is_enabled(world_, handle_);
    }
    basic_entity enable(bool enabled = true) const {
        return chain(weft_enable(target_world(), handle_, enabled));
    }

    // Relations. A link of T is a T, or if that is a WEFT_VECTOR one of its elements.

    /// A new link has the default data, and one that exists keeps its own.
    template <class T>
    basic_entity link(weft_entity to) const {
        return change<T>(weft_link, to, nullptr);
    }
    /// `link_with<Wears>({helmet, HEAD})` copies a whole link, whose first member is the target.
    template <class T>
    basic_entity link_with(const weft_detail::link_of<T> &whole) const {
        return change<T>(weft_link, weft_detail::target_of(whole), &whole);
    }
    template <class T>
    basic_entity unlink(weft_entity from) const {
        return change<T>(weft_unlink, from);
    }
    /// Null if there is none. Valid until its links of T change; to change the data, call link_with.
    template <class T>
    const weft_detail::link_of<T> *get_link(weft_entity to) const {
        return static_cast<const weft_detail::link_of<T> *>(weft_get_link(world_, handle_, component<T>(), to));
    }
    template <class T>
    bool is_linked(weft_entity to) const {
        return weft_get_link(world_, handle_, component<T>(), to) != nullptr;
    }
    /// Its first or only target, or null.
    template <class T>
    basic_entity target() const {
        return {world_, weft_get_target(world_, handle_, component<T>())};
    }
    /// What it links to, and what links to it. Each is a copy, so a loop over it may change the world.
    template <class T>
    std::vector<basic_entity> targets() const {
        return listed(weft_list_targets, component<T>());
    }
    template <class T>
    std::vector<basic_entity> sources() const {
        return listed(weft_list_sources, component<T>());
    }

    // Prefabs. The items are those of world_view::spawn.

    /// Returns an instance of this prefab, or null.
    template <class... Defaults, class... Values>
    basic_entity instantiate(Values &&...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        const weft_entity made =
            all.known_to(target_world()) ? weft_instantiate(world_, handle_, all.items, all.count) : weft_entity{};
        return weft_detail::finish_spawn<basic_entity>(world_, made, std::forward<Values>(values)...);
    }
    /// `count` instances, or on failure none. `roots` is null or receives their ids.
    template <class... Defaults, class... Values>
    status instantiate_many(size_t count, weft_entity *roots, const Values &...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        static_assert(decltype(all)::complete, "values that many entities get must be copyable");
        return all.known_to(target_world()) ? weft_instantiate_many(world_, handle_, count, all.items, all.count, roots)
                                            : weft_detail::failure(world_);
    }
    /// Returns a new prefab that follows this one, or null.
    template <class... Defaults, class... Values>
    basic_entity create_variant(const char *text, const Values &...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        static_assert(decltype(all)::complete, "the values of a prefab must be copyable");
        return weft_detail::created<basic_entity>(
            world_, all.known_to(target_world())
                        ? weft_prefab_create_variant(world_, handle_, text, all.items, all.count)
                        : weft_entity{});
    }
    /// The node that it is an instance of, or null.
    basic_entity prefab() const {
        return {world_, weft_get_prefab(world_, handle_)};
    }
    /// On a prefab: whether its instances read its T, or own copies.
    template <class T>
    basic_entity share(bool shared = true) const {
        return change<T>(weft_prefab_share, shared);
    }
    /// On an instance: takes its own copy of a shared T, so that it can be written.
    template <class T>
    basic_entity override() const {
        return change<T>(weft_override);
    }
    /// On an instance: makes T what a new instance would have.
    template <class T>
    basic_entity revert() const {
        return change<T>(weft_revert);
    }

  private:
    template <class>
    friend class basic_entity;

    // Stands for whatever error the registration recorded.
    static constexpr weft_status unknown = WEFT_ERROR_UNKNOWN_COMPONENT;

    weft_world *target_world() const {
        return weft_detail::writable(world_);
    }
    template <class T>
    bool known() const {
        return weft_detail::known<T>(target_world());
    }
    basic_entity chain(weft_status result) const {
        return result == WEFT_OK ? *this : basic_entity();
    }
    template <class T, class Call, class... More>
    basic_entity change(Call call, More... more) const {
        return chain(known<T>() ? call(target_world(), handle_, component<T>(), more...) : unknown);
    }
    template <class Call>
    std::vector<basic_entity> listed(Call call, weft_component relation) const {
        std::vector<weft_entity> handles(call(world_, handle_, relation, nullptr, 0));
        call(world_, handle_, relation, handles.data(), handles.size());
        std::vector<basic_entity> found;
        found.reserve(handles.size());
        for (const weft_entity each : handles) {
            found.emplace_back(world_, each);
        }
        return found;
    }

    World *world_ = nullptr;
    weft_entity handle_ = {};
};

template <class World>
class basic_entity<World>::child_range {
  public:
    child_range begin() const {
        return at(weft_first_child(parent_.world_, parent_));
    }
    child_range end() const {
        return child_range(parent_);
    }
    basic_entity operator*() const {
        return {parent_.world_, child_};
    }
    child_range &operator++() {
        return *this = at(weft_child_after_(parent_.world_, parent_, child_, next_));
    }
    bool operator!=(const child_range &other) const {
        return child_ != other.child_;
    }

  private:
    friend class basic_entity;

    explicit child_range(basic_entity above) : parent_(above) {
    }
    child_range at(weft_entity child) const {
        child_range moved(parent_);
        moved.child_ = child;
        moved.next_ = weft_next_sibling(parent_.world_, child);
        return moved;
    }

    basic_entity parent_;
    weft_entity child_ = {}, next_ = {};
};

} // namespace weft

template <class World>
struct std::hash<weft::basic_entity<World>> : std::hash<weft_entity> {};

#endif
