// Observers from lambdas. observer.h says when they are called.
#ifndef WEFT_CPP_OBSERVER_HPP
#define WEFT_CPP_OBSERVER_HPP

#include <weft/cpp/call.hpp>

namespace weft {

/// Whether a new observer is told at once of what is already there.
enum class catch_up { no, yes };

/// A handle. The world owns the observer and its lambda.
class observer {
  public:
    observer() = default;
    observer(weft_world *owner, weft_observer handle) : world_(handle.id ? owner : nullptr), handle_(handle) {
    }
    operator weft_observer() const {
        return handle_;
    }
    explicit operator bool() const {
        return handle_.id != 0;
    }

    status enable(bool enabled = true) const {
        return weft_observer_enable(world_, handle_, enabled);
    }
    /// Its lambda may call this, and is destroyed when it has returned.
    status remove() const {
        return weft_observer_remove(world_, handle_);
    }

  private:
    weft_world *world_ = nullptr;
    weft_observer handle_ = {};
};

} // namespace weft

namespace weft_detail {

template <uint32_t On>
constexpr bool observes_terms = (On & (WEFT_ON_ENTER | WEFT_ON_LEAVE)) != 0;

// Stands for a cell of a batch, for a value that an observer has looked up.
template <uint32_t On, class P>
struct found {
    using stored = typename P::stored;

    explicit found([[maybe_unused]] const observer_site &site) {
        if constexpr (P::term_count > 0) {
            static_assert(P::match == WEFT_MATCH_ALL || P::match == WEFT_MATCH_OPTIONAL,
                          "an observer takes references, pointers and weft::maybe: get the rest from its world_view");
            static_assert(!P::writes || !(On & (WEFT_ON_REMOVE | WEFT_ON_LEAVE)),
                          "a value that may be on its way out cannot be written: take it as const");
            static_assert(P::match != WEFT_MATCH_ALL || !(On & WEFT_ON_LEAVE),
                          "an entity that leaves may have lost any of its components: require this one with "
                          "weft::with<T>, and take it as const T *");
            look_up(site.world, *site.notice, weft::component<typename P::type>());
        }
    }

    stored *value() const {
        return value_;
    }
    bool present() const {
        return present_;
    }
    // An earlier observer may have taken it away, and a write term does not match a value that is shared.
    bool suffices() const {
        return present_ || P::match != WEFT_MATCH_ALL;
    }

  private:
    void look_up(weft_world *world, const weft_notice &notice, weft_component type) {
        if constexpr (P::writes) {
            if (!notice.entity.id) {
                value_ = static_cast<stored *>(weft_singleton_modify(world, type));
            } else if (weft_has(world, notice.entity, type) && !weft_is_shared(world, notice.entity, type)) {
                value_ = static_cast<stored *>(weft_modify(world, notice.entity, type));
            }
            present_ = value_ != nullptr;
        } else if constexpr (std::is_same_v<stored, typename P::type>) {
            const bool given = notice.component.id == type.id && notice.value;
            value_ = static_cast<stored *>(given ? notice.value : weft_get(world, notice.entity, type));
            present_ = value_ != nullptr;
        } else {
            present_ = weft_has(world, notice.entity, type);
        }
    }

    stored *value_ = nullptr;
    bool present_ = false;
};

template <uint32_t On, class Function, class... Parameters>
weft_observer_fn observer_callback(list<Parameters...>) {
    static_assert(observes_terms<On> || ((parameter_of<Parameters>::match != WEFT_MATCH_OPTIONAL) && ...),
                  "an observer of adds, sets or removals always has its value: take it by reference");
    return [](weft_world *world, const weft_notice *notice) noexcept {
        const observer_site site = {{world, notice->entity}, notice};
        [&site](const found<On, parameter_of<Parameters>> &...cells) {
            if ((cells.suffices() && ...)) {
                (void)(*static_cast<Function *>(site.notice->context))(parameter_of<Parameters>::take(cells, site)...);
            }
        }(found<On, parameter_of<Parameters>>(site)...);
    };
}

template <class... Filters>
inline constexpr bool only_with = sizeof...(Filters) == 0;
template <class T>
inline constexpr bool only_with<weft::with<T>> = true;

template <uint32_t On, class... Filters, class Function>
weft::observer add_observer(weft_world *world, Function function, weft::catch_up told) {
    require_callable<Function>();
    if constexpr (callable<Function>::valid) {
        using Signature = typename callable<Function>::parameters;
        constexpr bool of_component = !observes_terms<On> && On != WEFT_ON_RESTORE;
        static_assert(!of_component || (only_with<Filters...> && sizeof...(Filters) + Signature::term_count == 1),
                      "an observer of adds, sets or removals is about one component: a parameter, or weft::with<T>. "
                      "For several, observe WEFT_ON_ENTER and WEFT_ON_LEAVE");
        term_list terms(world);
        filters<Filters...>::describe(terms);
        Signature::describe(terms);
        weft_observer_desc desc = {};
        desc.on = On;
        if constexpr (of_component) {
            desc.component = terms.items()->component;
        } else {
            desc.terms = terms.items();
            desc.term_count = terms.count();
        }
        desc.callback = observer_callback<On, Function>(typename Signature::types());
        desc.catch_up = told == weft::catch_up::yes;
        desc.release = release<Function>;
        if (terms.complete()) {
            desc.context = new Function(std::move(function));
            const weft::observer made(world, weft_observer_add(world, &desc));
            if (!made) {
                desc.release(desc.context);
            }
            return made;
        }
    }
    return {};
}

} // namespace weft_detail

#endif
