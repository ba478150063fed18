// Statuses, the handles of types, and how C++ values are handed to the C API.
#ifndef WEFT_CPP_VALUES_HPP
#define WEFT_CPP_VALUES_HPP

#include <utility>
#include <weft/cpp/name_claim.hpp>

// Components hold these, so they compare and hash like weft::entity. The order is that of the ids.
inline bool operator==(weft_entity a, weft_entity b) {
    return a.id == b.id;
}
inline bool operator!=(weft_entity a, weft_entity b) {
    return a.id != b.id;
}
inline bool operator<(weft_entity a, weft_entity b) {
    return a.id < b.id;
}
template <>
struct std::hash<weft_entity> {
    size_t operator()(weft_entity key) const noexcept {
        return static_cast<size_t>(weft_key_mix_(0, key.id));
    }
};

namespace weft {

/// A weft_status that is true on success.
class status {
  public:
    status(weft_status value) : code_(value) {
    }
    explicit operator bool() const {
        return code_ == WEFT_OK;
    }
    weft_status code() const {
        return code_;
    }
    const char *text() const {
        return weft_status_text(code_);
    }
    friend bool operator==(status a, status b) {
        return a.code_ == b.code_;
    }
    friend bool operator!=(status a, status b) {
        return a.code_ != b.code_;
    }

  private:
    weft_status code_;
};

/// WEFT_COMPONENT(T), for any spelling of the type.
template <class T>
WEFT_FORCE_INLINE_ weft_component component() {
    static_assert(sizeof(weft_detail::name_claim<std::remove_cv_t<T>>) > 0);
    return weft_detail::reflected<std::remove_cv_t<T>>::key();
}

template <class World>
class basic_entity;
template <class World>
class basic_world;

/// The const forms only read, so declared systems and other threads can use them.
using entity = basic_entity<weft_world>;
using const_entity = basic_entity<const weft_world>;
using world_view = basic_world<weft_world>;
using const_world_view = basic_world<const weft_world>;

} // namespace weft

namespace weft_detail {

template <class T>
using bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T>
constexpr bool is_tag = reflected<std::remove_cv_t<T>>::is_tag;

template <class T>
constexpr bool can_copy() {
    if constexpr (is_tag<T>) {
        return true;
    } else {
        return is_copyable<T, reflected<T>::qualities>;
    }
}

template <class World>
weft_world *writable(World *world) {
    static_assert(!std::is_const_v<World>,
                  "a const_entity or const_world_view only reads: in a declared system, record "
                  "changes with weft::deferred_entity or weft::commands");
    return const_cast<weft_world *>(world);
}

// Whether the world has the type, or has been given it now.
template <class T>
bool known(weft_world *world) {
    return weft_component_is_registered(world, weft::component<T>()) ||
           reflected<std::remove_cv_t<T>>::add_to(world).id;
}

inline weft_status failure(const weft_world *world) {
    return world ? weft_last_error(world) : WEFT_ERROR_INVALID_ARGUMENT;
}

template <class T>
WEFT_FORCE_INLINE_ weft_component with_value() {
    static_assert(!is_tag<T>, "a tag has no value: use has, add and remove, or weft::with as a term");
    return weft::component<T>();
}

template <class T>
WEFT_FORCE_INLINE_ weft_component with_default() {
    if constexpr (!is_tag<T>) {
        static_assert(is_plain<T> || std::is_default_constructible_v<T>,
                      "this type has no default constructor, so it cannot be added without a value: set it");
    }
    return weft::component<T>();
}

// What one link of the relation T is: T itself, or the element of a WEFT_VECTOR. Only that can begin with a pointer.
template <class T, class = void>
struct link_type {
    using type = T;
};
template <class T>
struct link_type<T, std::enable_if_t<std::is_pointer_v<decltype(T::items)> && std::is_standard_layout_v<T>>> {
    using type = std::conditional_t<offsetof(T, items) == 0, std::remove_pointer_t<decltype(T::items)>, T>;
};
template <class T>
using link_of = typename link_type<T>::type;

template <class Link>
weft_entity target_of(const Link &link) {
    static_assert(sizeof(Link) >= sizeof(weft_entity), "a link begins with a weft_entity");
    weft_entity target;
    memcpy(&target, static_cast<const void *>(&link), sizeof target);
    return target;
}

// The type that a call such as set<T>(first, ...) is about, where T may have been left out.
template <class T, class First>
using subject = std::conditional_t<std::is_void_v<T>, bare<First>, T>;

template <class T, class... Arguments>
T make(Arguments &&...arguments) {
    if constexpr (std::is_aggregate_v<T>) {
        return T{std::forward<Arguments>(arguments)...};
    } else {
        return T(std::forward<Arguments>(arguments)...);
    }
}

// Gives a T, or what one is made from, to `copy(const void *)` or to `move(void *)`.
template <class T, class Copy, class Move, class First, class... Rest>
weft_status hand_over(const Copy &copy, const Move &move, First &&first, Rest &&...rest) {
    if constexpr (sizeof...(Rest) > 0 || !std::is_same_v<bare<First>, T>) {
        return hand_over<T>(copy, move, make<T>(std::forward<First>(first), std::forward<Rest>(rest)...));
    } else if constexpr (is_plain<T> || !std::is_same_v<First, T>) {
        static_assert(can_copy<T>(), "this type cannot be copied: pass it with std::move");
        return copy(&first);
    } else {
        // The world ends the life of what it takes, so it cannot be given the caller's own object.
        alignas(T) unsigned char bytes[sizeof(T)];
        T *moved = ::new (static_cast<void *>(bytes)) T(std::forward<First>(first));
        const weft_status result = move(moved);
        if (result != WEFT_OK) {
            if constexpr (std::is_move_assignable_v<T>) {
                first = std::move(*moved);
            }
            moved->~T();
        }
        return result;
    }
}

// The items of a spawn: a default for each of `Defaults`, and the values that can be copied.
template <class Defaults, class... Values>
struct item_list;

template <class... Types>
struct list {};

template <class... Defaults, class... Values>
struct item_list<list<Defaults...>, Values...> {
    static constexpr bool complete = (can_copy<bare<Values>>() && ...);
    weft_value items[sizeof...(Defaults) + sizeof...(Values) + 1];
    size_t count = 0;

    explicit item_list(const bare<Values> &...values) {
        ((items[count++] = {with_default<Defaults>(), nullptr, 0, reflected<Defaults>::name}), ...);
        (add(values), ...);
    }

    static bool known_to([[maybe_unused]] weft_world *world) {
        return (known<Defaults>(world) && ...) && (known<bare<Values>>(world) && ...);
    }

  private:
    template <class T>
    void add([[maybe_unused]] const T &value) {
        if constexpr (can_copy<T>()) {
            items[count++] = {weft::component<T>(), is_tag<T> ? nullptr : &value, 0, reflected<T>::name};
        }
    }
};

// A failure has no owner, so that calls chained to it do not overwrite its cause.
template <class Entity, class Owner>
Entity created(Owner *owner, weft_entity handle) {
    return handle.id ? Entity(owner, handle) : Entity();
}

// A spawn can only copy, so the other values are moved into the new entity just after it. If one fails, so does all.
template <class Entity, class Owner, class... Values>
Entity finish_spawn(Owner *owner, weft_entity handle, Values &&...values) {
    Entity made = created<Entity>(owner, handle);
    [[maybe_unused]] const auto move_in = [&made]([[maybe_unused]] auto &&value) {
        if constexpr (!can_copy<bare<decltype(value)>>()) {
            if (made && !made.set(std::forward<decltype(value)>(value))) {
                made.destroy();
                made = Entity();
            }
        }
    };
    (move_in(std::forward<Values>(values)), ...);
    return made;
}

} // namespace weft_detail

#endif
