// What the macros of reflect.h add in C++: a way from a type to its description, members of any reflected type, and
// hooks from constructors and destructors. It does not wait for weft.hpp, so that a type is registered alike by every
// file that has its description.
#ifndef WEFT_DETAIL_TRAITS_H
#define WEFT_DETAIL_TRAITS_H

#include <weft/detail/deduce.h>

#define WEFT_NO_LIFE_(T)

#ifdef __cplusplus

// MSVC keeps __cplusplus at 199711 unless it is asked not to.
#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "Weft's headers need C++17 or later: use -std=c++17, /std:c++17 or CMAKE_CXX_STANDARD"
#endif

#include <new>

// Global, so that the search for weft_traits_ covers the global namespace as well as that of T.
template <class T>
struct weft_type_ {};

namespace weft_detail {

// The qualities of a type, which a struct takes from its described fields.
constexpr unsigned holds_world_memory = 1; // A weft_string or a WEFT_VECTOR, which no destructor frees.
constexpr unsigned holds_move_only = 2;    // std::vector claims to be copyable whatever its elements are.

constexpr unsigned qualities_of_kind(weft_field_type kind) {
    return kind == WEFT_TYPE_VECTOR || kind == WEFT_TYPE_STRING ? holds_world_memory : 0;
}

template <class>
constexpr bool never = false;

template <class T, class Element = std::remove_all_extents_t<T>>
constexpr bool is_plain =
    std::conjunction<std::is_trivially_copy_constructible<Element>, std::is_trivially_destructible<Element>>::value;

template <class T, unsigned Qualities>
constexpr bool is_copyable = is_plain<T> || (std::is_copy_constructible<T>::value && !(Qualities & holds_move_only));

// Here and in weft.hpp, assertions stand in functions: Clang follows one that fails in a class with many more errors.
template <class T, class = void>
struct reflected {
    static constexpr bool is_tag = false;
    static constexpr unsigned qualities = 0;
    static constexpr const char *name = "";
    static weft_component key() {
        static_assert(never<T>, "this type is not reflected: put one WEFT_REFLECT, WEFT_ENUM or WEFT_TAG for it in its "
                                "namespace or the global one (std::string, std::vector and std::array need weft.hpp)");
        return {0};
    }
    static weft_component add_to(weft_world *) {
        return key();
    }
};

template <class T>
struct reflected<T, std::void_t<decltype(weft_traits_(weft_type_<T>()))>> : decltype(weft_traits_(weft_type_<T>())) {};

// A field, or the element of a container.
template <class T, class = void>
struct part : reflected<T> {
    static constexpr weft_field_type type = WEFT_TYPE_STRUCT;
    static constexpr size_t count = 0;
    static constexpr unsigned qualities =
        reflected<T>::qualities | (is_copyable<T, reflected<T>::qualities> ? 0 : holds_move_only);
    static bool prepare(weft_world *world) {
        return reflected<T>::add_to(world).id != 0;
    }
};

template <class T>
struct part<T, std::void_t<decltype(scalar<T>::type)>> : scalar<T> {
    static constexpr size_t count = 0;
    static constexpr unsigned qualities = qualities_of_kind(scalar<T>::type);
    WEFT_FORCE_INLINE_ weft_component key() {
        return {0};
    }
    static bool prepare(weft_world *) {
        return true;
    }
};

template <class T, size_t Count>
struct part<T[Count]> : part<T> {
    static constexpr size_t count = Count;
    static bool prepare(weft_world *world) {
        static_assert(part<T>::count == 0, "a field cannot be an array of arrays: reflect the inner one as a struct");
        return part<T>::prepare(world);
    }
};

// An exception must not pass through the library, which takes false for a failure.
template <class Action>
bool attempt(const Action &action) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        action();
    } catch (...) {
        return false;
    }
#else
    action();
#endif
    return true;
}

template <class T, unsigned Qualities>
weft_hooks hooks_of() {
    static_assert(std::is_move_constructible<T>::value,
                  "a component must be movable, because compacting moves it: hold the rest in a std::unique_ptr");
    static_assert(!(Qualities & holds_world_memory),
                  "a type with a destructor or a copy constructor cannot have a weft_string or a WEFT_VECTOR as a "
                  "field: use std::string or std::vector");
    weft_hooks hooks = {};
    hooks.construct = []([[maybe_unused]] void *value, void *) noexcept {
        if constexpr (std::is_default_constructible<T>::value) {
            return attempt([value] { ::new (value) T(); });
        } else {
            return false;
        }
    };
    if constexpr (is_copyable<T, Qualities>) {
        hooks.copy = [](void *to, const void *from, void *) noexcept {
            return attempt([to, from] { ::new (to) T(*static_cast<const T *>(from)); });
        };
    }
    if constexpr (std::is_move_constructible<T>::value) {
        hooks.move = [](void *to, void *from, void *) noexcept {
            ::new (to) T(static_cast<T &&>(*static_cast<T *>(from)));
            static_cast<T *>(from)->~T();
        };
    }
    hooks.destroy = [](void *value, weft_world *, weft_entity, void *) noexcept { static_cast<T *>(value)->~T(); };
    return hooks;
}

// Plain bytes with member initialisers get a default value and no hook, which keeps them on the short cuts.
template <class T, unsigned Qualities>
class life {
  public:
    explicit life([[maybe_unused]] weft_component_desc &desc) {
        if constexpr (!is_plain<T>) {
            desc.hooks = hooks_of<T, Qualities>();
        } else if constexpr (has_initialisers) {
            desc.default_value = ::new (static_cast<void *>(bytes_)) T();
        }
    }

  private:
    static constexpr bool has_initialisers =
        is_plain<T> && std::is_default_constructible<T>::value && !std::is_trivially_default_constructible<T>::value;
    alignas(T) unsigned char bytes_[has_initialisers ? sizeof(T) : 1] = {};
};

} // namespace weft_detail

// offsetof works on any class without virtual bases, but GCC and Clang warn unless its layout is standard.
#if defined(__GNUC__)
#define WEFT_ALLOW_OFFSETOF_ _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define WEFT_END_ALLOWING_ _Pragma("GCC diagnostic pop")
#else
#define WEFT_ALLOW_OFFSETOF_
#define WEFT_END_ALLOWING_
#endif

// clang-format off
#define WEFT_MEMBER_OF_(T, member) ::weft_detail::part<decltype(T::member)>
#define WEFT_MEMBER_TYPE_(T, member) WEFT_MEMBER_OF_(T, member)::type
#define WEFT_MEMBER_COUNT_(T, member) WEFT_MEMBER_OF_(T, member)::count
#define WEFT_MEMBER_NESTED_(T, member) WEFT_MEMBER_OF_(T, member)::key().id
#define WEFT_REGISTER_MEMBER_(T, member) if (!WEFT_MEMBER_OF_(T, member)::prepare(weft_world_)) { return weft_component{0}; }
#define WEFT_DERIVE_LIFE_(T) const ::weft_detail::life<T, weft_qualities_of_##T> weft_life_(weft_desc_);
#define WEFT_CHECK_DEFAULT_(T) \
    static_assert(::weft_detail::is_plain<T>, "the default of " #T " is what its constructor makes: use member initialisers");

#define WEFT_BEGIN_TYPE_(T, ...) constexpr unsigned weft_qualities_of_##T = 0U __VA_ARGS__; WEFT_ALLOW_OFFSETOF_
// The second parameter tells apart the overloads for two names of one type, which only the C macros can then use.
#define WEFT_END_TYPE_(type_name, T, Type, tag) \
    WEFT_END_ALLOWING_ \
    extern "C++" { \
    struct weft_traits_of_##T { \
        [[maybe_unused]] static constexpr bool is_tag = tag; \
        [[maybe_unused]] static constexpr unsigned qualities = weft_qualities_of_##T; \
        [[maybe_unused]] static constexpr const char *name = type_name; \
        WEFT_FORCE_INLINE_ weft_component key() { return weft_key_of_##T(); } \
        WEFT_INLINE_ weft_component add_to(weft_world *weft_world_) { return (weft_register_of_##T)(weft_world_); } /* Not a global namesake's. */ \
    }; \
    WEFT_INLINE_ weft_traits_of_##T weft_traits_(::weft_type_<Type>, weft_traits_of_##T * = nullptr) { return {}; } \
    }
// clang-format on

#else

#define WEFT_MEMBER_NESTED_(T, member) 0
#define WEFT_REGISTER_MEMBER_(T, member) WEFT_CHECK_BARE_(T, member)
#define WEFT_DERIVE_LIFE_(T)
#define WEFT_CHECK_DEFAULT_(T)
#define WEFT_BEGIN_TYPE_(T, ...)
#define WEFT_END_TYPE_(type_name, T, Type, tag)

#endif

#endif
