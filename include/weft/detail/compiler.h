// What differs between compilers, and between C and C++.
#ifndef WEFT_DETAIL_COMPILER_H
#define WEFT_DETAIL_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__) && (!defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL)
#error "Weft's macros need MSVC's conforming preprocessor: compile with /Zc:preprocessor"
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#endif

#if defined(WEFT_API)
// The host has chosen: an empty one, say, leaves it to -fvisibility.
#elif defined(_WIN32) && defined(WEFT_BUILD_SHARED)
#define WEFT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif

// clang-cl has these attributes, but does not define __GNUC__.
#if defined(__GNUC__) || defined(__clang__)
#define WEFT_INLINE_ static inline __attribute__((unused))
// Without optimisation nothing folds, so each use of a nested type would get its own copy of the whole hash.
#if defined(__OPTIMIZE__)
#define WEFT_FORCE_INLINE_ static inline __attribute__((unused, always_inline))
#else
#define WEFT_FORCE_INLINE_ WEFT_INLINE_
#endif
#define WEFT_FLATTEN_ __attribute__((flatten))
#define WEFT_UNROLL_ _Pragma("GCC unroll 4")
#define WEFT_CLEANUP_(function) __attribute__((cleanup(function)))
#else
#define WEFT_INLINE_ static inline
#if defined(_MSC_VER)
#define WEFT_FORCE_INLINE_ static __forceinline
#else
#define WEFT_FORCE_INLINE_ static inline
#endif
#define WEFT_FLATTEN_
#define WEFT_UNROLL_
#define WEFT_CLEANUP_(function)
#endif

// GCC vectorises a short loop only if it is not unrolled first, and Clang does so best if it is.
#if defined(__GNUC__) && !defined(__clang__)
#define WEFT_SHORT_LOOP_ _Pragma("GCC unroll 1")
#else
#define WEFT_SHORT_LOOP_
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define WEFT_PRINTF_(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define WEFT_PRINTF_(string, first) __attribute__((format(printf, string, first)))
#else
#define WEFT_PRINTF_(string, first)
#endif

// No FMA, which would change results. GCC for Windows does not align the stack for 32-byte spills.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(__AVX2__) && !defined(_WIN32) && !defined(WEFT_NO_AVX2)
#define WEFT_TARGET_AVX2_ __attribute__((target("avx2,bmi,popcnt")))
#endif

#ifdef __cplusplus

#include <initializer_list>

namespace weft_detail {
// A temporary lives to the end of the full expression, which is as long as the macros need it.
template <class T>
inline const T *address(const T &value) {
    return &value;
}
template <class T>
inline const T *items(std::initializer_list<T> list) {
    return list.begin();
}
template <class T>
inline const T *pointer_to(const T *value) {
    return value;
}
} // namespace weft_detail

#define WEFT_BEGIN_DECLS_ extern "C" {
#define WEFT_END_DECLS_ }
#define WEFT_RESTRICT_ __restrict
#define WEFT_ALIGNOF_(T) alignof(T)
#define WEFT_STATIC_ASSERT_(condition, message) static_assert(condition, message)
#define WEFT_ZERO_                                                                                                     \
    {}
#define WEFT_LITERAL_(T, ...) (T{__VA_ARGS__})
#define WEFT_TEMPORARY_(T, ...) weft_detail::address(T{__VA_ARGS__})
#define WEFT_LIST_(T, ...) weft_detail::items<T>({__VA_ARGS__})
#define WEFT_POINTER_TO_(T, pointer) weft_detail::pointer_to<T>(pointer)

#else

#define WEFT_BEGIN_DECLS_
#define WEFT_END_DECLS_
#define WEFT_RESTRICT_ restrict
#define WEFT_ALIGNOF_(T) _Alignof(T)
#define WEFT_STATIC_ASSERT_(condition, message) _Static_assert(condition, message)
#define WEFT_ZERO_                                                                                                     \
    { 0 }
#define WEFT_LITERAL_(T, ...) ((T){__VA_ARGS__})
#define WEFT_TEMPORARY_(T, ...) (&(const T){__VA_ARGS__})
#define WEFT_LIST_(T, ...) ((const T[]){__VA_ARGS__})
#define WEFT_POINTER_TO_(T, pointer) _Generic((pointer), T * : (pointer), const T * : (pointer))

#endif

// Ends a macro that defines functions, so that its use takes a semicolon.
#define WEFT_SEMICOLON_ WEFT_STATIC_ASSERT_(1, "")

WEFT_FORCE_INLINE_ uint32_t weft_count_bits_(uint64_t word) {
    // Compilers turn this into one instruction where there is one; their builtin calls a run-time library where not.
    word -= (word >> 1) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2) & 0x3333333333333333U);
    return (uint32_t)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U) >> 56);
}

// `word` is not zero.
WEFT_FORCE_INLINE_ uint32_t weft_lowest_bit_(uint64_t word) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(word);
#elif defined(_MSC_VER) && defined(_WIN64)
    unsigned long index;
    _BitScanForward64(&index, word);
    return (uint32_t)index;
#else
    return weft_count_bits_(~word & (word - 1));
#endif
}

#endif
