// Changes that are recorded now and applied later. commands.h has the rules.
//
// Recording cannot change the world, so it cannot register a type: see world_view::register_types.
#ifndef WEFT_CPP_COMMANDS_HPP
#define WEFT_CPP_COMMANDS_HPP

#include <weft/cpp/owned.hpp>
#include <weft/cpp/values.hpp>

namespace weft_detail {

// A buffer knows a type that is not registered only by its handle.
template <class T>
weft_status recorded(weft_commands *buffer, weft_status result) {
    return weft_typed_recorded_(buffer, result, weft::component<T>(), reflected<std::remove_cv_t<T>>::name);
}

} // namespace weft_detail

namespace weft {

/// An entity together with a buffer. Its calls are those of weft::entity, and chain in the same way.
class deferred_entity {
  public:
    deferred_entity() = default;
    deferred_entity(weft_commands *buffer, weft_entity handle) : buffer_(buffer), handle_(handle) {
    }

    operator weft_entity() const {
        return handle_;
    }
    explicit operator bool() const {
        return handle_.id != 0;
    }
    uint64_t id() const {
        return handle_.id;
    }

    status destroy() const {
        return weft_defer_destroy(buffer_, handle_);
    }
    template <class T>
    deferred_entity add() const {
        return chain_for<T>(weft_defer_add(buffer_, handle_, weft_detail::with_default<T>()));
    }
    template <class T = void, class First = T, class... Rest>
    deferred_entity set(First &&first, Rest &&...rest) const {
        using Value = weft_detail::subject<T, First>;
        const auto copy = [this](const void *value) {
            return weft_defer_set(buffer_, handle_, weft_detail::with_value<Value>(), value);
        };
        const auto move = [this](void *value) {
            return weft_defer_set_moved(buffer_, handle_, component<Value>(), value);
        };
        return chain_for<Value>(
            weft_detail::hand_over<Value>(copy, move, std::forward<First>(first), std::forward<Rest>(rest)...));
    }
    template <class T>
    deferred_entity remove() const {
        return change<T>(weft_defer_remove);
    }
    deferred_entity set_name(const char *text) const {
        return record(weft_defer_set_name, text);
    }
    deferred_entity set_parent(weft_entity above) const {
        return record(weft_defer_set_parent, above);
    }
    deferred_entity enable(bool enabled = true) const {
        return record(weft_defer_enable, enabled);
    }
    template <class T>
    deferred_entity link(weft_entity to) const {
        return change<T>(weft_defer_link, to, nullptr);
    }
    template <class T>
    deferred_entity link_with(const weft_detail::link_of<T> &whole) const {
        return change<T>(weft_defer_link, weft_detail::target_of(whole), &whole);
    }
    template <class T>
    deferred_entity unlink(weft_entity from) const {
        return change<T>(weft_defer_unlink, from);
    }
    template <class T>
    deferred_entity override() const {
        return change<T>(weft_defer_override);
    }
    template <class T>
    deferred_entity revert() const {
        return change<T>(weft_defer_revert);
    }

  private:
    deferred_entity chain(weft_status result) const {
        return result == WEFT_OK ? *this : deferred_entity();
    }
    template <class T>
    deferred_entity chain_for(weft_status result) const {
        return chain(weft_detail::recorded<T>(buffer_, result));
    }
    template <class Call, class... Arguments>
    deferred_entity record(Call call, Arguments... arguments) const {
        return chain(call(buffer_, handle_, arguments...));
    }
    template <class T, class Call, class... More>
    deferred_entity change(Call call, More... more) const {
        return chain_for<T>(call(buffer_, handle_, component<T>(), more...));
    }

    weft_commands *buffer_ = nullptr;
    weft_entity handle_ = {};
};

/// Use it as weft::commands or weft::command_buffer.
template <class Pointer>
class basic_commands {
  public:
    basic_commands(Pointer buffer = {}) : buffer_(std::move(buffer)) {
    }
    template <class Other, class = std::enable_if_t<std::is_convertible_v<const Other &, Pointer>>>
    basic_commands(const basic_commands<Other> &other) : buffer_(other) {
    }
    operator weft_commands *() const {
        return buffer_;
    }

    deferred_entity entity(weft_entity handle) const {
        return {buffer_, handle};
    }

    /// These two take the items of world_view::spawn, and give a provisional id.
    template <class... Defaults, class... Values>
    deferred_entity spawn(Values &&...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        return weft_detail::finish_spawn<deferred_entity, weft_commands>(
            buffer_, weft_defer_spawn(buffer_, all.items, all.count), std::forward<Values>(values)...);
    }
    template <class... Defaults, class... Values>
    deferred_entity instantiate(weft_entity prefab, Values &&...values) const {
        const weft_detail::item_list<weft_detail::list<Defaults...>, Values...> all(values...);
        return weft_detail::finish_spawn<deferred_entity, weft_commands>(
            buffer_, weft_defer_instantiate(buffer_, prefab, all.items, all.count), std::forward<Values>(values)...);
    }

    /// weft_defer_emit. Qt defines `emit` as a macro.
    template <class T>
    status send(const T &value) const {
        static_assert(weft_detail::can_copy<T>(), "an event must be copyable");
        return weft_detail::recorded<T>(
            buffer_, weft_defer_emit(buffer_, component<T>(), weft_detail::is_tag<T> ? nullptr : &value));
    }
    template <class T>
    status send() const {
        return weft_detail::recorded<T>(buffer_, weft_defer_emit(buffer_, weft_detail::with_default<T>(), nullptr));
    }

  protected:
    Pointer buffer_;
};

/// A view of a buffer that something else owns, such as a system's.
using commands = basic_commands<weft_commands *>;

/// Owns a buffer, and converts to weft::commands. Null if it could not be created, and once its world has ended.
/// Commands that have not been flushed when either ends are dropped.
class command_buffer : public basic_commands<weft_detail::owned<weft_commands *>> {
  public:
    command_buffer() = default;
    explicit command_buffer(weft_world *owner) : basic_commands({owner, weft_commands_create}) {
    }

    /// Applies the commands and empties the buffer. A failure does not stop the rest, and the first is returned.
    status flush() const {
        return weft_commands_flush(buffer_);
    }
};

} // namespace weft

#endif
