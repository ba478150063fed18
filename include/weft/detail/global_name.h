// In C++, only a type in the global namespace may take its identifier as its name. Otherwise a::State and b::State, or
// those of two unnamed namespaces, would be one type to a world.
#ifndef WEFT_DETAIL_GLOBAL_NAME_H
#define WEFT_DETAIL_GLOBAL_NAME_H

#include <weft/detail/describe.h>

// clang-format off
#define WEFT_UNDER_OWN_NAME_(describe_as, keyword, ...) \
    describe_as(WEFT_NAME_OF_FIRST_(__VA_ARGS__), __VA_ARGS__) \
    WEFT_CHECK_GLOBAL_(WEFT_NAME_OF_FIRST_(__VA_ARGS__), keyword WEFT_PP_FIRST_(__VA_ARGS__))
// clang-format on

#ifdef __cplusplus

#include <type_traits>

// Declaring it again gives the same type only in the global namespace.
struct weft_scope_;

namespace weft_detail {

template <class T>
constexpr const char *text_that_names() {
#if defined(__GNUC__) || defined(__clang__)
    return __PRETTY_FUNCTION__;
#elif defined(_MSC_VER)
    return __FUNCSIG__;
#else
    return "double";
#endif
}

constexpr size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) {
        length++;
    }
    return length;
}

// Whether `word` is in `text` with just `after` characters behind it.
constexpr bool has_near_end(const char *text, const char *word, size_t after) {
    const size_t length = length_of(text), tail = length_of(word) + after;
    bool same = tail <= length;
    for (size_t i = 0; same && word[i]; i++) {
        same = text[length - tail + i] == word[i];
    }
    return same;
}

constexpr size_t length_after_type() {
    size_t after = 0;
    while (!has_near_end(text_that_names<double>(), "double", after)) {
        after++;
    }
    return after;
}

// Finds a type that `using` or an unnamed namespace has made visible. Only the end of its full name is compared,
// because compilers spell the rest in their own ways.
template <class T>
constexpr bool full_name_ends_with(const char *end) {
    return has_near_end(text_that_names<T>(), end, length_after_type());
}

} // namespace weft_detail

// Follows a declaration that lacks its semicolon.
// clang-format off
#define WEFT_CHECK_GLOBAL_(name, Type) \
    ; struct weft_scope_; \
    static_assert(std::is_same<weft_scope_, ::weft_scope_>::value && \
                  !::weft_detail::full_name_ends_with<Type>("::" name), \
                  name " is not in the global namespace, so another type may be called that too: name it with the _AS " \
                  "form of this macro, as in WEFT_REFLECT_AS(\"game." name "\", " name ", ...)")
// clang-format on

#else

#define WEFT_CHECK_GLOBAL_(name, Type)

#endif

#endif
