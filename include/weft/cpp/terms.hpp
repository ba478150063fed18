// Types that stand for the terms of term.h.
//
//     T &, const T &    the entity must have a T, which is written or read
//     T *, const T *    the same, but it is null if the entity has none
//
// The other terms that pass a value are the wrappers below. Filters pass nothing, and are template arguments.
#ifndef WEFT_CPP_TERMS_HPP
#define WEFT_CPP_TERMS_HPP

#include <initializer_list>
#include <weft/cpp/values.hpp>

namespace weft_detail {

template <class T>
class pointer_like {
  public:
    explicit pointer_like(T *value) : value_(value) {
    }
    T &operator*() const {
        return *value_;
    }
    T *operator->() const {
        return value_;
    }
    T *get() const {
        return value_;
    }

  private:
    T *value_;
};

struct any_filter {};

template <weft_match Match, class... Types>
struct filter : any_filter {
    static constexpr size_t term_count = sizeof...(Types);
    static constexpr bool remembers =
        Match == WEFT_MATCH_ADDED || Match == WEFT_MATCH_CHANGED || Match == WEFT_MATCH_REMOVED;

    template <class Terms>
    static void describe(Terms &terms) {
        [[maybe_unused]] const uint32_t group = Match == WEFT_MATCH_ANY ? terms.new_group() : 0;
        (terms.template add<Types>(Match, WEFT_ACCESS_NONE, group), ...);
    }
};

} // namespace weft_detail

namespace weft {

template <class... Types>
struct with : weft_detail::filter<WEFT_MATCH_ALL, Types...> {};
template <class... Types>
struct without : weft_detail::filter<WEFT_MATCH_NONE, Types...> {};
template <class... Types>
struct any_of : weft_detail::filter<WEFT_MATCH_ANY, Types...> {};
template <class... Types>
struct added : weft_detail::filter<WEFT_MATCH_ADDED, Types...> {};
template <class... Types>
struct changed : weft_detail::filter<WEFT_MATCH_CHANGED, Types...> {};
template <class T>
struct removed : weft_detail::filter<WEFT_MATCH_REMOVED, T> {};
/// Declares that a system reads these by id.
template <class... Types>
struct lookup : weft_detail::filter<WEFT_MATCH_LOOKUP, Types...> {};
struct parent_first : weft_detail::filter<WEFT_MATCH_PARENT, struct ::weft_disabled> {};

/// The world's T, which is read if T is const and otherwise written. Nothing matches while there is none.
template <class T>
struct singleton : weft_detail::pointer_like<T> {
    using weft_detail::pointer_like<T>::pointer_like;
};

/// Visits each event of this type instead of entities.
template <class T>
struct event : weft_detail::pointer_like<const T> {
    using weft_detail::pointer_like<const T>::pointer_like;
};

/// This batch's part of a sum that becomes the singleton T.
template <class T>
struct reduce : weft_detail::pointer_like<T> {
    using weft_detail::pointer_like<T>::pointer_like;
};

/// The parent's T, or false if there is none. Parents are visited before their children.
template <class T>
struct parent : weft_detail::pointer_like<const T> {
    using weft_detail::pointer_like<const T>::pointer_like;
    explicit operator bool() const {
        return this->get() != nullptr;
    }
};

/// Like `T &`, but only the values that are marked count as changed.
template <class T>
class marked : public weft_detail::pointer_like<T> {
  public:
    marked(T *value, weft_mark bit) : weft_detail::pointer_like<T>(value), bit_(bit) {
    }
    void mark() const {
        weft_mark_changed(bit_);
    }

  private:
    weft_mark bit_;
};

/// Whether the entity has a T, which may be a tag.
template <class T>
struct maybe {
    bool present;
    operator bool() const {
        return present;
    }
};

} // namespace weft

namespace weft_detail {

class term_list {
  public:
    explicit term_list(weft_world *world) : world_(world) {
    }

    // With too many, the count alone has the call refused.
    void add(const weft_term &term) {
        if (count_ < WEFT_MAX_TERMS) {
            items_[count_] = term;
        }
        count_++;
    }
    template <class T>
    void add(weft_match match, weft_access access, uint32_t group = 0) {
        complete_ = complete_ && known<T>(world_);
        add({weft::component<T>(), match, access, group, reflected<std::remove_cv_t<T>>::name, {0}, {}});
    }
    // From the top, to keep clear of the groups of WEFT_ANY_OF.
    uint32_t new_group() const {
        return UINT32_MAX - static_cast<uint32_t>(count_);
    }

    const weft_term *items() const {
        return count_ ? items_ : nullptr;
    }
    size_t count() const {
        return count_;
    }
    // False if a type could not be registered.
    bool complete() const {
        return complete_;
    }

  private:
    weft_world *world_;
    weft_term items_[WEFT_MAX_TERMS];
    size_t count_ = 0;
    bool complete_ = true;
};

// What a loop may assume of the forms of a batch's columns. They are the cases of system_loops.h.
enum class layout { arrays, last_shared, regular, any };

// Where a parameter's value lies. `values` is the column's, passed apart so that it can be a restrict pointer.
template <layout Layout, bool Last, class T>
struct cell {
    const weft_column *column;
    T *values;
    size_t row;

    T *value() const {
        if constexpr (Layout == layout::any) {
            return column->form == WEFT_FORM_ARRAY ? static_cast<T *>(column->values) + row
                                                   : static_cast<T *>(weft_column_value_(column, row));
        } else if constexpr (Layout == layout::regular && std::is_const_v<T>) {
            return values + (column->form == WEFT_FORM_SHARED ? 0 : row);
        } else {
            return values + (Layout == layout::last_shared && Last ? 0 : row);
        }
    }
    bool present() const {
        return weft_mask_has_(column->mask, row);
    }
};

// How a parameter of type P is described and filled in. The primary template is for those that are not terms.
template <class P>
struct parameter;

template <class T, weft_match Match, weft_access Access = std::is_const_v<T> ? WEFT_ACCESS_READ : WEFT_ACCESS_WRITE>
struct value_term {
    // A tag may be only declared, so it has no pointer arithmetic.
    using stored = std::conditional_t<is_tag<T>, std::conditional_t<std::is_const_v<T>, const char, char>, T>;
    using type = T;
    static constexpr size_t term_count = 1;
    static constexpr weft_match match = Match;
    static constexpr bool writes = !std::is_const_v<T>;

    static void describe(term_list &terms) {
        static_assert(!is_tag<T> || Match == WEFT_MATCH_EVENT,
                      "a tag has no value to pass: use weft::with<T> as a filter, or weft::maybe<T> as a parameter");
        terms.add<T>(Match, Access);
    }
};

template <class T>
struct parameter<T &> : value_term<T, WEFT_MATCH_ALL> {
    template <class Cell, class Site>
    static T &take(const Cell &at, const Site &) {
        return *reinterpret_cast<T *>(at.value());
    }
};

template <class T>
struct parameter<T *> : value_term<T, WEFT_MATCH_OPTIONAL> {
    template <class Cell, class Site>
    static T *take(const Cell &at, const Site &) {
        return at.present() ? reinterpret_cast<T *>(at.value()) : nullptr;
    }
};

template <class T>
struct parameter<weft::marked<T>> : value_term<T, WEFT_MATCH_ALL, WEFT_ACCESS_WRITE_MARKED> {
    template <class Cell, class Site>
    static weft::marked<T> take(const Cell &at, const Site &) {
        return {at.value(), weft_mark_at_(at.column->changed, at.row)};
    }
};

template <class T>
struct parameter<weft::event<T>> : value_term<const T, WEFT_MATCH_EVENT> {
    template <class Cell, class Site>
    static weft::event<T> take([[maybe_unused]] const Cell &at, const Site &) {
        if constexpr (is_tag<T>) {
            return weft::event<T>(nullptr);
        } else {
            return weft::event<T>(at.value());
        }
    }
};

template <class Wrapper, class T, weft_match Match>
struct single_term : value_term<T, Match> {
    template <layout Layout, bool Last, class Site>
    static Wrapper take(const cell<Layout, Last, T> &at, const Site &) {
        return Wrapper(Layout == layout::any ? static_cast<T *>(at.column->values) : at.values);
    }
};
template <class T>
struct parameter<weft::singleton<T>> : single_term<weft::singleton<T>, T, WEFT_MATCH_SINGLETON> {};
template <class T>
struct parameter<weft::reduce<T>> : single_term<weft::reduce<T>, T, WEFT_MATCH_REDUCE> {};

template <class T>
struct parameter<weft::parent<T>> : value_term<const T, WEFT_MATCH_PARENT> {
    template <layout Layout, bool Last, class Site>
    static weft::parent<T> take(const cell<Layout, Last, const T> &at, const Site &) {
        const void *value = Layout == layout::any       ? weft_column_at_(at.column, at.row)
                            : Layout == layout::regular ? static_cast<void *const *>(at.column->values)[at.row]
                                                        : nullptr;
        return weft::parent<T>(static_cast<const T *>(value));
    }
};

template <class T>
struct parameter<weft::maybe<T>> {
    using stored = const char;
    using type = const T;
    static constexpr size_t term_count = 1;
    static constexpr weft_match match = WEFT_MATCH_OPTIONAL;
    static constexpr bool writes = false;

    static void describe(term_list &terms) {
        terms.add<T>(match, WEFT_ACCESS_NONE);
    }
    template <class Cell, class Site>
    static weft::maybe<T> take(const Cell &at, const Site &) {
        return {at.present()};
    }
};

template <class P>
inline constexpr bool is_wrapper = false;
template <template <class> class Wrapper, class T>
inline constexpr bool is_wrapper<Wrapper<T>> =
    std::is_same_v<Wrapper<T>, weft::singleton<T>> || std::is_same_v<Wrapper<T>, weft::event<T>> ||
    std::is_same_v<Wrapper<T>, weft::reduce<T>> || std::is_same_v<Wrapper<T>, weft::parent<T>> ||
    std::is_same_v<Wrapper<T>, weft::marked<T>> || std::is_same_v<Wrapper<T>, weft::maybe<T>>;

// Overloads and not std::is_base_of, which cannot be asked about a tag that is only declared.
std::true_type derives_from_filter(const any_filter *);
std::false_type derives_from_filter(const void *);
template <class T>
constexpr bool is_filter = decltype(derives_from_filter(static_cast<std::remove_reference_t<T> *>(nullptr)))::value;

// Whether it matches what has happened since the query's last loop.
template <class T, class = void>
inline constexpr bool remembers = false;
template <class T>
inline constexpr bool remembers<T, std::enable_if_t<is_filter<T>>> = T::remembers;

template <class... Filters>
struct filters {
    static void describe([[maybe_unused]] term_list &terms) {
        static_assert((is_filter<Filters> && ...), "the template arguments are filters, such as weft::with<T>: "
                                                   "components are taken from the function's parameters");
        (describe_one<Filters>(terms), ...);
    }

  private:
    template <class Filter>
    static void describe_one([[maybe_unused]] term_list &terms) {
        if constexpr (is_filter<Filter>) {
            Filter::describe(terms);
        }
    }
};

} // namespace weft_detail

#endif
