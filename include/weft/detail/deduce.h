// Finds the weft_field_type and the array length of a struct member. An unknown type does not compile.
// C++ can deduce more: see traits.h.
#ifndef WEFT_DETAIL_DEDUCE_H
#define WEFT_DETAIL_DEDUCE_H

#include <weft/containers.h>
#include <weft/detail/preprocessor.h>
#include <weft/type.h>

// clang-format off
#define WEFT_SCALAR_LIST_(X) \
    X(bool, WEFT_TYPE_BOOL) \
    X(char, WEFT_TYPE_CHAR) \
    X(signed char, WEFT_TYPE_I8) \
    X(short, WEFT_TYPE_I16) \
    X(int, WEFT_TYPE_I32) \
    X(long, sizeof(long) == 8 ? WEFT_TYPE_I64 : WEFT_TYPE_I32) \
    X(long long, WEFT_TYPE_I64) \
    X(unsigned char, WEFT_TYPE_U8) \
    X(unsigned short, WEFT_TYPE_U16) \
    X(unsigned, WEFT_TYPE_U32) \
    X(unsigned long, sizeof(long) == 8 ? WEFT_TYPE_U64 : WEFT_TYPE_U32) \
    X(unsigned long long, WEFT_TYPE_U64) \
    X(float, WEFT_TYPE_F32) \
    X(double, WEFT_TYPE_F64) \
    X(weft_entity, WEFT_TYPE_ENTITY) \
    X(weft_string, WEFT_TYPE_STRING)
// clang-format on

// Whether the element of a container is in that list, told by its first word. Any other is a reflected type.
#define WEFT_IS_SCALAR_(E) WEFT_PP_PROBE_(0, WEFT_PP_CAT_(WEFT_SCALAR_WORD_, E))
#define WEFT_SCALAR_WORD_bool ~, 1,
#define WEFT_SCALAR_WORD__Bool ~, 1,
#define WEFT_SCALAR_WORD_char ~, 1,
#define WEFT_SCALAR_WORD_signed ~, 1,
#define WEFT_SCALAR_WORD_unsigned ~, 1,
#define WEFT_SCALAR_WORD_short ~, 1,
#define WEFT_SCALAR_WORD_int ~, 1,
#define WEFT_SCALAR_WORD_long ~, 1,
#define WEFT_SCALAR_WORD_float ~, 1,
#define WEFT_SCALAR_WORD_double ~, 1,
#define WEFT_SCALAR_WORD_int8_t ~, 1,
#define WEFT_SCALAR_WORD_int16_t ~, 1,
#define WEFT_SCALAR_WORD_int32_t ~, 1,
#define WEFT_SCALAR_WORD_int64_t ~, 1,
#define WEFT_SCALAR_WORD_uint8_t ~, 1,
#define WEFT_SCALAR_WORD_uint16_t ~, 1,
#define WEFT_SCALAR_WORD_uint32_t ~, 1,
#define WEFT_SCALAR_WORD_uint64_t ~, 1,
#define WEFT_SCALAR_WORD_size_t ~, 1,
#define WEFT_SCALAR_WORD_weft_entity ~, 1,
#define WEFT_SCALAR_WORD_weft_string ~, 1,

#define WEFT_MEMBER_(T, member) (((T *)0)->member)

#ifdef __cplusplus

#include <type_traits>

namespace weft_detail {
template <class T>
struct scalar;
#define WEFT_SCALAR_TRAIT_(T, code)                                                                                    \
    template <>                                                                                                        \
    struct scalar<T> {                                                                                                 \
        static constexpr weft_field_type type = code;                                                                  \
    };
WEFT_SCALAR_LIST_(WEFT_SCALAR_TRAIT_)

template <class Member, class Nested>
constexpr size_t nested_count() {
    static_assert(std::is_same<std::remove_extent_t<Member>, Nested>::value, "the field is not of the type given");
    return std::extent<Member>::value;
}

constexpr size_t scope_length(const char *name) {
    size_t length = 0;
    for (size_t i = 0; name[i]; i++) {
        length = name[i] == ':' ? i + 1 : length;
    }
    return length;
}
} // namespace weft_detail

// How much of an enumerator's spelling is "Scope::", which is no part of its name.
#define WEFT_SCOPE_LENGTH_(text) std::integral_constant<size_t, weft_detail::scope_length(text)>::value
#define WEFT_TYPE_AT_(pointer) weft_detail::scalar<std::decay_t<decltype(*(pointer))>>::type
#define WEFT_NESTED_COUNT_(T, member, Nested) weft_detail::nested_count<decltype(T::member), Nested>()

#else

#define WEFT_SCOPE_LENGTH_(text) 0

// clang-format off
#define WEFT_CASE_VALUE_(T, code) , T: (code)
#define WEFT_CASE_MEMBER_(T, code) , T *: (code), T (*)[]: (code)
#define WEFT_CASE_ELEMENT_SIZE_(T, code) , T (*)[]: (sizeof(T))

#define WEFT_TYPE_AT_(pointer) _Generic(*(pointer) WEFT_SCALAR_LIST_(WEFT_CASE_VALUE_))
#define WEFT_MEMBER_TYPE_(T, member) _Generic(&WEFT_MEMBER_(T, member) WEFT_SCALAR_LIST_(WEFT_CASE_MEMBER_), default: 0)
// An enum is compatible with its integer type, but unlike that integer it is not compatible with another such enum.
// Described as an integer, it would be saved as a number, which changes meaning when an enumerator is added.
enum weft_unsigned_probe_ { WEFT_UNSIGNED_PROBE_ };
enum weft_signed_probe_ { WEFT_SIGNED_PROBE_ = -1 };
#define WEFT_POINTS_TO_(pointer, T) _Generic(pointer, T *: 1, T (*)[]: 1, default: 0)
#define WEFT_IS_ENUM_OF_(pointer, Integer, Probe) \
    (WEFT_POINTS_TO_(pointer, Integer) && !WEFT_POINTS_TO_(pointer, Probe) && WEFT_POINTS_TO_((Probe *)0, Integer))
#define WEFT_CHECK_BARE_(T, member) \
    _Static_assert(WEFT_MEMBER_TYPE_(T, member) != 0 && \
                   !WEFT_IS_ENUM_OF_(&WEFT_MEMBER_(T, member), unsigned, enum weft_unsigned_probe_) && \
                   !WEFT_IS_ENUM_OF_(&WEFT_MEMBER_(T, member), int, enum weft_signed_probe_), \
                   #T "." #member " is not a number, bool, entity or string, nor a one-dimensional array of those: " \
                   "reflect its type, and list it as (" #member ", Type)");
// Dividing by SIZE_MAX gives the 0 that stands for a single value.
#define WEFT_MEMBER_COUNT_(T, member) \
    (sizeof WEFT_MEMBER_(T, member) / \
     _Generic(&WEFT_MEMBER_(T, member) WEFT_SCALAR_LIST_(WEFT_CASE_ELEMENT_SIZE_), default: SIZE_MAX))
#define WEFT_NESTED_COUNT_(T, member, Nested) \
    (sizeof WEFT_MEMBER_(T, member) / \
     _Generic(&WEFT_MEMBER_(T, member), Nested (*)[]: (sizeof(Nested)), Nested *: SIZE_MAX))
// clang-format on

#endif

#endif
