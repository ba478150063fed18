// Preprocessor tools for the typed macros. They need a conforming preprocessor (in MSVC, /std:c11 or /Zc:preprocessor).
#ifndef WEFT_DETAIL_PREPROCESSOR_H
#define WEFT_DETAIL_PREPROCESSOR_H

#define WEFT_PP_PASTE_(a, b) a##b
#define WEFT_PP_CAT_(a, b) WEFT_PP_PASTE_(a, b)
#define WEFT_PP_QUOTE_(x) #x
#define WEFT_PP_TEXT_(x) WEFT_PP_QUOTE_(x)
#define WEFT_PP_UNPACK_(...) __VA_ARGS__
#define WEFT_PP_APPLY_(macro, ...) macro(__VA_ARGS__)

#define WEFT_PP_HEAD_(first, ...) first
#define WEFT_PP_TAIL_(first, ...) __VA_ARGS__
#define WEFT_PP_FIRST_(...) WEFT_PP_HEAD_(__VA_ARGS__, ~)

// A probe is an expression that expands to `~, yes` or to one other item; this gives `yes` or `otherwise`.
#define WEFT_PP_SECOND_(first, second, ...) second
#define WEFT_PP_PROBE_(otherwise, ...) WEFT_PP_SECOND_(__VA_ARGS__, otherwise, ~)

#define WEFT_PP_PARENS_PROBE_(...) ~, 1
#define WEFT_PP_HAS_PARENS_(x) WEFT_PP_PROBE_(0, WEFT_PP_PARENS_PROBE_ x)

#define WEFT_PP_SINGLE_PROBE_1 ~, 1
#define WEFT_PP_IS_SINGLE_(...) WEFT_PP_PROBE_(0, WEFT_PP_CAT_(WEFT_PP_SINGLE_PROBE_, WEFT_PP_COUNT_(__VA_ARGS__)))

// All items but the first, or `otherwise` if there are no others.
#define WEFT_PP_REST_OR_0(otherwise, first, ...) __VA_ARGS__
#define WEFT_PP_REST_OR_1(otherwise, first) otherwise
#define WEFT_PP_REST_OR_(otherwise, ...)                                                                               \
    WEFT_PP_CAT_(WEFT_PP_REST_OR_, WEFT_PP_IS_SINGLE_(__VA_ARGS__))(otherwise, __VA_ARGS__)

#define WEFT_PP_PICK_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21,  \
                      a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40,   \
                      a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59,   \
                      a60, a61, a62, a63, a64, a65, count, ...)                                                        \
    count
#define WEFT_PP_COUNT_(...)                                                                                            \
    WEFT_PP_PICK_(__VA_ARGS__, 65, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, \
                  43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19,  \
                  18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

// With too many items, the pick is one of those instead of the probe.
#define WEFT_PP_FITS_PROBE_() ~, WEFT_PP_EACH_COUNTED_
#define WEFT_PP_TEN_(x) x, x, x, x, x, x, x, x, x, x
#define WEFT_PP_SEVENTY_(x)                                                                                            \
    WEFT_PP_TEN_(x), WEFT_PP_TEN_(x), WEFT_PP_TEN_(x), WEFT_PP_TEN_(x), WEFT_PP_TEN_(x), WEFT_PP_TEN_(x),              \
        WEFT_PP_TEN_(x)
#define WEFT_PP_PICK_FROM_(...) WEFT_PP_PICK_(__VA_ARGS__)
#if defined(__GNUC__)
#define WEFT_PP_TOO_MANY_(...)                                                                                         \
    _Pragma("GCC error \"Weft's macros take at most 64 items: use the functions behind them\"")
#else
#define WEFT_PP_TOO_MANY_(...) weft_macros_take_at_most_64_items
#endif

// WEFT_PP_EACH_(m, c, items...) gives `m(c, n, item)` for each of up to 64 items, with n counting down to 1.
#define WEFT_PP_EACH_(m, ...)                                                                                          \
    WEFT_PP_PROBE_(WEFT_PP_TOO_MANY_, WEFT_PP_PICK_FROM_(__VA_ARGS__, WEFT_PP_SEVENTY_(WEFT_PP_FITS_PROBE_))())        \
    (m, __VA_ARGS__)
#define WEFT_PP_EACH_COUNTED_(m, ...) WEFT_PP_CAT_(WEFT_PP_EACH_, WEFT_PP_COUNT_(__VA_ARGS__))(m, __VA_ARGS__)
#define WEFT_PP_EACH_1(m, c)
#define WEFT_PP_EACH_2(m, c, x) m(c, 1, x)
#define WEFT_PP_EACH_3(m, c, x, ...) m(c, 2, x) WEFT_PP_EACH_2(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_4(m, c, x, ...) m(c, 3, x) WEFT_PP_EACH_3(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_5(m, c, x, ...) m(c, 4, x) WEFT_PP_EACH_4(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_6(m, c, x, ...) m(c, 5, x) WEFT_PP_EACH_5(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_7(m, c, x, ...) m(c, 6, x) WEFT_PP_EACH_6(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_8(m, c, x, ...) m(c, 7, x) WEFT_PP_EACH_7(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_9(m, c, x, ...) m(c, 8, x) WEFT_PP_EACH_8(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_10(m, c, x, ...) m(c, 9, x) WEFT_PP_EACH_9(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_11(m, c, x, ...) m(c, 10, x) WEFT_PP_EACH_10(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_12(m, c, x, ...) m(c, 11, x) WEFT_PP_EACH_11(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_13(m, c, x, ...) m(c, 12, x) WEFT_PP_EACH_12(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_14(m, c, x, ...) m(c, 13, x) WEFT_PP_EACH_13(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_15(m, c, x, ...) m(c, 14, x) WEFT_PP_EACH_14(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_16(m, c, x, ...) m(c, 15, x) WEFT_PP_EACH_15(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_17(m, c, x, ...) m(c, 16, x) WEFT_PP_EACH_16(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_18(m, c, x, ...) m(c, 17, x) WEFT_PP_EACH_17(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_19(m, c, x, ...) m(c, 18, x) WEFT_PP_EACH_18(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_20(m, c, x, ...) m(c, 19, x) WEFT_PP_EACH_19(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_21(m, c, x, ...) m(c, 20, x) WEFT_PP_EACH_20(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_22(m, c, x, ...) m(c, 21, x) WEFT_PP_EACH_21(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_23(m, c, x, ...) m(c, 22, x) WEFT_PP_EACH_22(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_24(m, c, x, ...) m(c, 23, x) WEFT_PP_EACH_23(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_25(m, c, x, ...) m(c, 24, x) WEFT_PP_EACH_24(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_26(m, c, x, ...) m(c, 25, x) WEFT_PP_EACH_25(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_27(m, c, x, ...) m(c, 26, x) WEFT_PP_EACH_26(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_28(m, c, x, ...) m(c, 27, x) WEFT_PP_EACH_27(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_29(m, c, x, ...) m(c, 28, x) WEFT_PP_EACH_28(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_30(m, c, x, ...) m(c, 29, x) WEFT_PP_EACH_29(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_31(m, c, x, ...) m(c, 30, x) WEFT_PP_EACH_30(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_32(m, c, x, ...) m(c, 31, x) WEFT_PP_EACH_31(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_33(m, c, x, ...) m(c, 32, x) WEFT_PP_EACH_32(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_34(m, c, x, ...) m(c, 33, x) WEFT_PP_EACH_33(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_35(m, c, x, ...) m(c, 34, x) WEFT_PP_EACH_34(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_36(m, c, x, ...) m(c, 35, x) WEFT_PP_EACH_35(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_37(m, c, x, ...) m(c, 36, x) WEFT_PP_EACH_36(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_38(m, c, x, ...) m(c, 37, x) WEFT_PP_EACH_37(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_39(m, c, x, ...) m(c, 38, x) WEFT_PP_EACH_38(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_40(m, c, x, ...) m(c, 39, x) WEFT_PP_EACH_39(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_41(m, c, x, ...) m(c, 40, x) WEFT_PP_EACH_40(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_42(m, c, x, ...) m(c, 41, x) WEFT_PP_EACH_41(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_43(m, c, x, ...) m(c, 42, x) WEFT_PP_EACH_42(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_44(m, c, x, ...) m(c, 43, x) WEFT_PP_EACH_43(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_45(m, c, x, ...) m(c, 44, x) WEFT_PP_EACH_44(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_46(m, c, x, ...) m(c, 45, x) WEFT_PP_EACH_45(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_47(m, c, x, ...) m(c, 46, x) WEFT_PP_EACH_46(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_48(m, c, x, ...) m(c, 47, x) WEFT_PP_EACH_47(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_49(m, c, x, ...) m(c, 48, x) WEFT_PP_EACH_48(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_50(m, c, x, ...) m(c, 49, x) WEFT_PP_EACH_49(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_51(m, c, x, ...) m(c, 50, x) WEFT_PP_EACH_50(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_52(m, c, x, ...) m(c, 51, x) WEFT_PP_EACH_51(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_53(m, c, x, ...) m(c, 52, x) WEFT_PP_EACH_52(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_54(m, c, x, ...) m(c, 53, x) WEFT_PP_EACH_53(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_55(m, c, x, ...) m(c, 54, x) WEFT_PP_EACH_54(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_56(m, c, x, ...) m(c, 55, x) WEFT_PP_EACH_55(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_57(m, c, x, ...) m(c, 56, x) WEFT_PP_EACH_56(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_58(m, c, x, ...) m(c, 57, x) WEFT_PP_EACH_57(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_59(m, c, x, ...) m(c, 58, x) WEFT_PP_EACH_58(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_60(m, c, x, ...) m(c, 59, x) WEFT_PP_EACH_59(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_61(m, c, x, ...) m(c, 60, x) WEFT_PP_EACH_60(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_62(m, c, x, ...) m(c, 61, x) WEFT_PP_EACH_61(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_63(m, c, x, ...) m(c, 62, x) WEFT_PP_EACH_62(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_64(m, c, x, ...) m(c, 63, x) WEFT_PP_EACH_63(m, c, __VA_ARGS__)
#define WEFT_PP_EACH_65(m, c, x, ...) m(c, 64, x) WEFT_PP_EACH_64(m, c, __VA_ARGS__)

// A `_desc` struct from `ignored, .member = value, ...`. C++17 has no designated initialisers, so it assigns.
#ifdef __cplusplus
#define WEFT_PP_ASSIGN_(ignored, n, option) weft_options_ option;
#define WEFT_PP_OPTIONS_(T, ...)                                                                                       \
    [&] {                                                                                                              \
        T weft_options_ = {};                                                                                          \
        WEFT_PP_EACH_(WEFT_PP_ASSIGN_, __VA_ARGS__) return weft_options_;                                              \
    }()
#else
#define WEFT_PP_OPTIONS_(T, ...) ((T){WEFT_PP_REST_OR_(0, __VA_ARGS__)})
#endif

#endif
