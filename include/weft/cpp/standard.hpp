// std::string, std::vector and std::array as fields of reflected types. The first two can be components too.
#ifndef WEFT_CPP_STANDARD_HPP
#define WEFT_CPP_STANDARD_HPP

#include <array>
#include <string>
#include <vector>
#include <weft/weft.h>

namespace weft_detail {

// With the zeros after it that weft_key_text_ reads.
struct type_name {
    char text[WEFT_MAX_NAME + 8] = {};
    size_t length = 0;

    constexpr type_name operator+(const char *more) const {
        type_name joined = *this;
        for (; *more; more++, joined.length++) {
            if (joined.length < WEFT_MAX_NAME) {
                joined.text[joined.length] = *more;
            }
        }
        return joined;
    }
};

// By size, so that a name in a file is the same on every platform.
template <class T>
constexpr const char *name_of_part() {
    if constexpr (part<T>::type == WEFT_TYPE_STRUCT) {
        return reflected<T>::name;
    } else {
        constexpr const char *names[] = {"bool",    "char",    "int8_t",      "int16_t",    "int32_t",
                                         "int64_t", "uint8_t", "uint16_t",    "uint32_t",   "uint64_t",
                                         "float",   "double",  "weft_entity", "weft_string"};
        return names[part<T>::type - WEFT_TYPE_BOOL];
    }
}

// Not members, which GCC would make unique symbols: those keep a plugin from ever being unloaded.
static constexpr type_name string_name = type_name() + "std::string";
template <class T>
static constexpr type_name vector_name = type_name() + "std::vector<" + name_of_part<T>() + ">";

template <class T>
WEFT_FORCE_INLINE_ weft_component container_key(const type_name &name, weft_field_type kind, uint64_t element_type,
                                                weft_component element) {
    return weft_key_finish_(weft_key_text_(name.text, name.length), sizeof(T), alignof(T),
                            weft_key_kind_(kind, element_type, element.id));
}

template <class T>
weft_component_desc container_desc(weft_field_type kind, const weft_accessors &accessors) {
    weft_component_desc desc = {};
    desc.name = reflected<T>::name;
    desc.size = sizeof(T);
    desc.alignment = alignof(T);
    desc.hooks = hooks_of<T, reflected<T>::qualities>();
    desc.kind = kind;
    desc.accessors = &accessors;
    return desc;
}

template <class Char>
struct string_traits {
    using string = std::basic_string<Char>;
    static constexpr bool is_tag = false;
    static constexpr unsigned qualities = 0;
    static constexpr const char *name = string_name.text;

    WEFT_FORCE_INLINE_ weft_component key() {
        return container_key<string>(string_name, WEFT_TYPE_OPAQUE_TEXT, 0, {0});
    }

    static weft_component add_to(weft_world *world) {
        weft_accessors accessors = {};
        accessors.get_text = [](const void *value, size_t *length, void *) noexcept {
            *length = static_cast<const string *>(value)->size();
            return static_cast<const string *>(value)->data();
        };
        accessors.set_text = [](void *value, const char *text, size_t length, void *) noexcept {
            return attempt([=] { static_cast<string *>(value)->assign(length ? text : "", length); });
        };
        const weft_component_desc desc = container_desc<string>(WEFT_TYPE_OPAQUE_TEXT, accessors);
        return weft_component_register(world, &desc);
    }
};

template <class T>
struct vector_traits {
    using vector = std::vector<T>;
    static constexpr bool is_tag = false;
    static constexpr unsigned qualities = part<T>::qualities;
    static constexpr const char *name = vector_name<T>.text;

    WEFT_FORCE_INLINE_ weft_component key() {
        return container_key<vector>(vector_name<T>, WEFT_TYPE_OPAQUE_SEQUENCE, part<T>::type, part<T>::key());
    }

    static weft_component add_to(weft_world *world) {
        static_assert(!std::is_same_v<T, bool>, "the elements of std::vector<bool> have no address: use uint8_t");
        static_assert(part<T>::count == 0, "the element of a std::vector cannot be an array: reflect it as a struct");
        static_assert(std::is_default_constructible_v<T>, "the element of a std::vector needs a default constructor");
        static_assert(vector_name<T>.length <= WEFT_MAX_NAME,
                      "the name of this std::vector is longer than WEFT_MAX_NAME");
        weft_accessors accessors = {};
        accessors.count = [](const void *value, void *) noexcept { return static_cast<const vector *>(value)->size(); };
        if constexpr (!std::is_same_v<T, bool>) {
            accessors.element = [](void *value, size_t index, void *) noexcept -> void * {
                return static_cast<vector *>(value)->data() + index;
            };
        }
        accessors.resize = [](void *value, size_t count, void *) noexcept {
            return attempt([=] { static_cast<vector *>(value)->resize(count); });
        };
        weft_component_desc desc = container_desc<vector>(WEFT_TYPE_OPAQUE_SEQUENCE, accessors);
        desc.element_type = part<T>::type;
        desc.element = part<T>::key();
        return part<T>::prepare(world) ? weft_component_register(world, &desc) : weft_component{0};
    }
};

} // namespace weft_detail

// Found by the same search as those that WEFT_REFLECT declares. Being templates, they give way to one of those.
template <class Char, class = std::enable_if_t<std::is_same_v<Char, char>>>
weft_detail::string_traits<Char> weft_traits_(weft_type_<std::basic_string<Char>>);
template <class T>
weft_detail::vector_traits<T> weft_traits_(weft_type_<std::vector<T>>);

template <class T, size_t Count>
struct weft_detail::part<std::array<T, Count>> : weft_detail::part<T[Count]> {};

#endif
