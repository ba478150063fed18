// Finds the weft_field_type and the array length of a struct member. An unknown type does not compile.
#ifndef WEFT_DETAIL_DEDUCE_H
#define WEFT_DETAIL_DEDUCE_H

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
    X(weft_entity, WEFT_TYPE_ENTITY)
// clang-format on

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
} // namespace weft_detail

#define WEFT_TYPE_AT_(pointer) weft_detail::scalar<std::decay_t<decltype(*(pointer))>>::type
#define WEFT_MEMBER_TYPE_(T, member) weft_detail::scalar<std::remove_extent_t<decltype(T::member)>>::type
#define WEFT_MEMBER_COUNT_(T, member) std::extent<decltype(T::member)>::value
#define WEFT_NESTED_COUNT_(T, member, Nested) weft_detail::nested_count<decltype(T::member), Nested>()

#else

// clang-format off
#define WEFT_CASE_VALUE_(T, code) , T: (code)
#define WEFT_CASE_MEMBER_(T, code) , T *: (code), T (*)[]: (code)
#define WEFT_CASE_ELEMENT_SIZE_(T, code) , T (*)[]: (sizeof(T))

#define WEFT_TYPE_AT_(pointer) _Generic(*(pointer) WEFT_SCALAR_LIST_(WEFT_CASE_VALUE_))
#define WEFT_MEMBER_TYPE_(T, member) _Generic(&WEFT_MEMBER_(T, member) WEFT_SCALAR_LIST_(WEFT_CASE_MEMBER_))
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
