// The code that WEFT_SYSTEM and WEFT_WORLD_SYSTEM generate.
#ifndef WEFT_DETAIL_SYSTEM_LOOPS_H
#define WEFT_DETAIL_SYSTEM_LOOPS_H

#include <weft/system.h>

WEFT_BEGIN_DECLS_
// weft_system_add for terms that all pass WEFT_AND_PLAIN_. A program that has only such systems links less.
WEFT_API weft_system weft_system_add_plain_(weft_world *world, const weft_system_desc *desc);
WEFT_END_DECLS_

// The generated loops count their columns from the end, so the caller's own terms go in front.
WEFT_INLINE_ weft_system weft_system_add_with_(weft_world *world, weft_system_desc *desc, const weft_term *terms,
                                               size_t count,
                                               weft_system (*add)(weft_world *, const weft_system_desc *)) {
    weft_term all[WEFT_MAX_TERMS];
    const size_t own = desc->term_count;
    if (own <= WEFT_MAX_TERMS && (!own || desc->terms)) {
        // With too many, the count alone has the call refused.
        for (size_t i = 0; i < own + count && i < WEFT_MAX_TERMS; i++) {
            all[i] = i < own ? desc->terms[i] : terms[i - own];
        }
        desc->term_count = own + count;
        desc->terms = desc->term_count ? all : NULL;
    }
    const weft_system system = add(world, desc);
    desc->terms = NULL;
    return system;
}

// Whether a word of a mask is worth taking run by run, though the processor will mispredict where each ends.
WEFT_FORCE_INLINE_ bool weft_has_long_runs_(uint64_t bits) {
    return weft_count_bits_(bits) >= 12 * weft_count_bits_(bits & ~(bits << 1));
}

// clang-format off

// Each term has a role, and each place that lists the terms has a macro for each role. Those give a leading comma, or
// nothing for a term that passes no parameter. `n` counts back from `weft_end_`, the end of the batch's columns.
#define WEFT_BY_ROLE_(place, n, term) WEFT_PP_APPLY_(WEFT_BY_ROLE_PARTS_, place, n, WEFT_PP_UNPACK_ term)
#define WEFT_BY_ROLE_PARTS_(place, n, T, match, access, group, role, qualifier, target) place##role(n, qualifier T)
#define WEFT_FOR_TERMS_(place, ...) WEFT_FOR_TERMS_IN_(place WEFT_PP_EACH_(WEFT_KEEP_ITEM_, __VA_ARGS__))
#define WEFT_FOR_TERMS_IN_(...) WEFT_PP_EACH_(WEFT_BY_ROLE_, __VA_ARGS__)
#define WEFT_KEEP_ITEM_(ignored, n, item) , item

// The types of the user's parameters.
#define WEFT_TYPES_VALUE(n, T) , T *
#define WEFT_TYPES_NULLABLE(n, T) , T *
#define WEFT_TYPES_FLAG(n, T) , bool
#define WEFT_TYPES_MARKED(n, T) , T *, weft_mark
#define WEFT_TYPES_SINGLE(n, T) , T *
#define WEFT_TYPES_PARENT(n, T) , T *
#define WEFT_TYPES_FILTER(n, T)

// The arguments for one row of columns in any form.
#define WEFT_ANY_FORM_VALUE(n, T) , (T *)weft_column_value_(weft_end_ - (n), weft_row_)
#define WEFT_ANY_FORM_NULLABLE(n, T) , (T *)weft_column_at_(weft_end_ - (n), weft_row_)
#define WEFT_ANY_FORM_FLAG(n, T) , weft_mask_has_((weft_end_ - (n))->mask, weft_row_)
#define WEFT_ANY_FORM_MARKED(n, T) WEFT_ANY_FORM_VALUE(n, T), weft_mark_at_((weft_end_ - (n))->changed, weft_row_)
#define WEFT_ANY_FORM_SINGLE(n, T) , (T *)(weft_end_ - (n))->values
#define WEFT_ANY_FORM_PARENT(n, T) WEFT_ANY_FORM_NULLABLE(n, T)
#define WEFT_ANY_FORM_FILTER(n, T)

// The array loop's parameters, the arguments that it is given, and those that it passes on for one row.
#define WEFT_ARRAY_PARAMETERS_VALUE(n, T) , T *WEFT_RESTRICT_ weft_array_##n
#define WEFT_ARRAY_PARAMETERS_NULLABLE(n, T) , T *WEFT_RESTRICT_ weft_array_##n, const uint64_t *weft_mask_##n
#define WEFT_ARRAY_PARAMETERS_FLAG(n, T) , const uint64_t *weft_mask_##n
#define WEFT_ARRAY_PARAMETERS_MARKED(n, T) , T *WEFT_RESTRICT_ weft_array_##n, uint64_t *WEFT_RESTRICT_ weft_changed_##n
#define WEFT_ARRAY_PARAMETERS_SINGLE(n, T) , T *WEFT_RESTRICT_ weft_array_##n
#define WEFT_ARRAY_PARAMETERS_PARENT(n, T)
#define WEFT_ARRAY_PARAMETERS_FILTER(n, T)
#define WEFT_ARRAY_ARGUMENTS_VALUE(n, T) , (T *)(weft_end_ - (n))->values
#define WEFT_ARRAY_ARGUMENTS_NULLABLE(n, T) , (T *)(weft_end_ - (n))->values, (weft_end_ - (n))->mask
#define WEFT_ARRAY_ARGUMENTS_FLAG(n, T) , (weft_end_ - (n))->mask
#define WEFT_ARRAY_ARGUMENTS_MARKED(n, T) , (T *)(weft_end_ - (n))->values, (weft_end_ - (n))->changed
#define WEFT_ARRAY_ARGUMENTS_SINGLE(n, T) , (T *)(weft_end_ - (n))->values
#define WEFT_ARRAY_ARGUMENTS_PARENT(n, T)
#define WEFT_ARRAY_ARGUMENTS_FILTER(n, T)
#define WEFT_ARRAY_ROW_VALUE(n, T) , weft_array_##n + weft_row_
#define WEFT_ARRAY_ROW_NULLABLE(n, T) , weft_mask_has_(weft_mask_##n, weft_row_) ? weft_array_##n + weft_row_ : (T *)NULL
#define WEFT_ARRAY_ROW_FLAG(n, T) , weft_mask_has_(weft_mask_##n, weft_row_)
#define WEFT_ARRAY_ROW_MARKED(n, T) , weft_array_##n + weft_row_, weft_mark_at_(weft_changed_##n, weft_row_)
#define WEFT_ARRAY_ROW_SINGLE(n, T) , weft_array_##n
#define WEFT_ARRAY_ROW_PARENT(n, T) , (T *)NULL
#define WEFT_ARRAY_ROW_FILTER(n, T)

// The same where the last term reads a shared value and the rest are arrays, and the conditions for that. A loop
// vectorises only if the compiler knows which value is shared, and one for each combination would be too many.
#define WEFT_SHARING_ROW_VALUE(n, T) , weft_array_##n + ((n) == 1 ? 0 : weft_row_)
#define WEFT_SHARING_ROW_NULLABLE WEFT_ARRAY_ROW_NULLABLE
#define WEFT_SHARING_ROW_FLAG WEFT_ARRAY_ROW_FLAG
#define WEFT_SHARING_ROW_MARKED WEFT_ARRAY_ROW_MARKED
#define WEFT_SHARING_ROW_SINGLE WEFT_ARRAY_ROW_SINGLE
#define WEFT_SHARING_ROW_PARENT WEFT_ARRAY_ROW_PARENT
#define WEFT_SHARING_ROW_FILTER WEFT_ARRAY_ROW_FILTER
#define WEFT_SHARING_FITS_VALUE(n, T) && (WEFT_IS_CONST_(T) && (weft_end_ - (n))->form == WEFT_FORM_SHARED) == ((n) == 1)
#define WEFT_SHARING_FITS_NULLABLE(n, T) && (n) != 1 && (weft_end_ - (n))->form != WEFT_FORM_SHARED
#define WEFT_SHARING_FITS_FLAG(n, T) && (n) != 1
#define WEFT_SHARING_FITS_MARKED(n, T) && (n) != 1
#define WEFT_SHARING_FITS_SINGLE(n, T) && (n) != 1
#define WEFT_SHARING_FITS_PARENT(n, T) && false
#define WEFT_SHARING_FITS_FILTER(n, T) && (n) != 1

// The regular loop's variables, and its arguments for one row. A shared value is an array in which every row is row 0.
#define WEFT_REGULAR_LOCALS_VALUE(n, T) \
    T *const weft_array_##n = (T *)(weft_end_ - (n))->values; \
    const size_t weft_wrap_##n = WEFT_IS_CONST_(T) && (weft_end_ - (n))->form == WEFT_FORM_SHARED ? 0 : SIZE_MAX;
#define WEFT_REGULAR_LOCALS_NULLABLE(n, T) WEFT_REGULAR_LOCALS_VALUE(n, T)
#define WEFT_REGULAR_LOCALS_FLAG(n, T)
#define WEFT_REGULAR_LOCALS_MARKED(n, T) WEFT_REGULAR_LOCALS_SINGLE(n, T)
#define WEFT_REGULAR_LOCALS_SINGLE(n, T) T *const weft_array_##n = (T *)(weft_end_ - (n))->values;
#define WEFT_REGULAR_LOCALS_PARENT(n, T) void *const *const weft_array_##n = (void *const *)(weft_end_ - (n))->values;
#define WEFT_REGULAR_LOCALS_FILTER(n, T)
#define WEFT_REGULAR_ROW_VALUE(n, T) , weft_array_##n + (weft_row_ & weft_wrap_##n)
#define WEFT_REGULAR_ROW_NULLABLE(n, T) \
    , weft_mask_has_((weft_end_ - (n))->mask, weft_row_) ? weft_array_##n + (weft_row_ & weft_wrap_##n) : (T *)NULL
#define WEFT_REGULAR_ROW_FLAG(n, T) WEFT_ANY_FORM_FLAG(n, T)
#define WEFT_REGULAR_ROW_MARKED(n, T) , weft_array_##n + weft_row_, weft_mark_at_((weft_end_ - (n))->changed, weft_row_)
#define WEFT_REGULAR_ROW_SINGLE(n, T) , weft_array_##n
#define WEFT_REGULAR_ROW_PARENT(n, T) , (T *)weft_array_##n[weft_row_]
#define WEFT_REGULAR_ROW_FILTER(n, T)

// Calls `function` with whichever of `first` and `entity` it takes, then the rest. The list begins with the entity.
#ifdef __cplusplus

#define WEFT_IS_CONST_(T) std::is_const<T>::value

namespace weft_detail {
template <class Function, class First, class Full> struct system_call;
template <class Function, class First, class... Terms> struct system_call<Function, First, void (*)(weft_entity, Terms...)> {
    template <class... Lead> static constexpr bool takes = std::is_same<Function, void (*)(Lead..., Terms...)>::value ||
                                                           std::is_same<Function, void (*)(Lead..., Terms...) noexcept>::value;
    static constexpr bool valid = takes<First, weft_entity> || takes<First> || takes<weft_entity> || takes<>;

    template <Function function> static void call([[maybe_unused]] First first, [[maybe_unused]] weft_entity entity, Terms... terms) {
        if constexpr (takes<First, weft_entity>) {
            function(first, entity, terms...);
        } else if constexpr (takes<First>) {
            function(first, terms...);
        } else if constexpr (takes<weft_entity>) {
            function(entity, terms...);
        } else if constexpr (takes<>) {
            function(terms...);
        }
    }
};
} // namespace weft_detail

#define WEFT_DECLARE_CALL_(function, First, ...) \
    using weft_call_of_##function = weft_detail::system_call<decltype(&function), First, void (*)(__VA_ARGS__)>; \
    static_assert(weft_call_of_##function::valid, WEFT_WRONG_PARAMETERS_(function));
#define WEFT_CALL_(function, first, ...) weft_call_of_##function::call<&function>(first, __VA_ARGS__)

#else

// Beside a void pointer that is not null, a pointer keeps only its qualifiers.
#define WEFT_IS_CONST_(T) _Generic(1 ? (T *)NULL : (void *)(char *)NULL, const void *: true, default: false)

#define WEFT_DECLARE_CALL_(function, First, ...) \
    typedef void (*weft_form3_of_##function)(First, __VA_ARGS__); \
    typedef void (*weft_form2_of_##function)(WEFT_WITHOUT_ENTITY_(First, __VA_ARGS__)); \
    typedef void (*weft_form1_of_##function)(__VA_ARGS__); \
    typedef void (*weft_form0_of_##function)(WEFT_PP_REST_OR_(void, __VA_ARGS__)); \
    _Static_assert(WEFT_HAS_FORM_(function, 3) || WEFT_HAS_FORM_(function, 2) || WEFT_HAS_FORM_(function, 1) || \
                   WEFT_HAS_FORM_(function, 0), WEFT_WRONG_PARAMETERS_(function));
#define WEFT_WITHOUT_ENTITY_(first, ...) WEFT_PP_CAT_(WEFT_WITHOUT_ENTITY_, WEFT_PP_IS_SINGLE_(__VA_ARGS__))(first, __VA_ARGS__)
#define WEFT_WITHOUT_ENTITY_0(first, entity, ...) first, __VA_ARGS__
#define WEFT_WITHOUT_ENTITY_1(first, entity) first
#define WEFT_HAS_FORM_(function, n) _Generic(&(function), weft_form##n##_of_##function: 1, default: 0)
// Every branch of a _Generic must compile, so the forms that do not apply call a null pointer and are not selected.
#define WEFT_AS_FORM_(function, n) \
    _Generic(&(function), weft_form##n##_of_##function: (function), default: (weft_form##n##_of_##function)NULL)
#define WEFT_CALL_(function, first, ...) \
    _Generic(&(function), \
        weft_form3_of_##function: WEFT_AS_FORM_(function, 3)(first, __VA_ARGS__), \
        weft_form2_of_##function: WEFT_AS_FORM_(function, 2)(WEFT_WITHOUT_ENTITY_(first, __VA_ARGS__)), \
        weft_form1_of_##function: WEFT_AS_FORM_(function, 1)(__VA_ARGS__), \
        weft_form0_of_##function: WEFT_AS_FORM_(function, 0)(WEFT_PP_REST_OR_(, __VA_ARGS__)), \
        default: (void)0)

#endif

#define WEFT_WRONG_PARAMETERS_(function) \
    "the parameters of " #function " do not match its terms: WEFT_READ passes const T *, WEFT_WRITE passes T *"

// Three loops over arrays. That for a full word of the mask vectorises, and so does that for long runs, which takes eight
// neighbours at a time. The last steps from bit to bit, and is counted, so that the processor knows early where it ends.
// The step is copied and the arrays are restrict, so that no store can be thought to change what the next row reads.
#define WEFT_DEFINE_ARRAYS_(name, target, place, function, ...) \
    WEFT_FLATTEN_ target WEFT_INLINE_ void name(const weft_step *weft_given_, const weft_batch *weft_batch_ \
                                                WEFT_FOR_TERMS_(WEFT_ARRAY_PARAMETERS_, __VA_ARGS__)) { \
        const weft_step weft_step_ = *weft_given_; \
        const weft_entity *const weft_entities_ = weft_batch_->entities; \
        for (size_t weft_first_ = 0; weft_first_ < WEFT_PAGE_ROWS; weft_first_ += 64) { \
            uint64_t weft_bits_ = weft_batch_->mask[weft_first_ / 64]; \
            if (weft_bits_ == UINT64_MAX) { \
                for (size_t weft_bit_ = 0; weft_bit_ < 64; weft_bit_++) { \
                    const size_t weft_row_ = weft_first_ + weft_bit_; \
                    WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(place, __VA_ARGS__)); \
                } \
                continue; \
            } \
            if (weft_has_long_runs_(weft_bits_)) { \
                while (weft_bits_) { \
                    const size_t weft_start_ = weft_lowest_bit_(weft_bits_); \
                    if ((uint8_t)(weft_bits_ >> weft_start_) == UINT8_MAX) { \
                        weft_bits_ ^= (uint64_t)UINT8_MAX << weft_start_; \
                        WEFT_SHORT_LOOP_ \
                        for (size_t weft_bit_ = 0; weft_bit_ < 8; weft_bit_++) { \
                            const size_t weft_row_ = weft_first_ + weft_start_ + weft_bit_; \
                            WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(place, __VA_ARGS__)); \
                        } \
                    } else { \
                        const size_t weft_row_ = weft_first_ + weft_start_; \
                        weft_bits_ &= weft_bits_ - 1; \
                        WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(place, __VA_ARGS__)); \
                    } \
                } \
                continue; \
            } \
            WEFT_UNROLL_ \
            for (uint32_t weft_left_ = weft_count_bits_(weft_bits_); weft_left_; weft_left_--, weft_bits_ &= weft_bits_ - 1) { \
                const size_t weft_row_ = weft_first_ + weft_lowest_bit_(weft_bits_); \
                WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(place, __VA_ARGS__)); \
            } \
        } \
    }

#define WEFT_DEFINE_BATCH_(name, target, function, ...) \
    WEFT_DEFINE_ARRAYS_(WEFT_PP_CAT_(name, _arrays_), target, WEFT_ARRAY_ROW_, function, __VA_ARGS__) \
    WEFT_DEFINE_ARRAYS_(WEFT_PP_CAT_(name, _sharing_), target, WEFT_SHARING_ROW_, function, __VA_ARGS__) \
    target WEFT_INLINE_ void name(const weft_step *weft_given_, const weft_batch *weft_batch_) { \
        const weft_column *const weft_end_ = weft_batch_->columns + weft_batch_->column_count; \
        (void)weft_end_; \
        if (weft_batch_->arrays) { \
            WEFT_PP_CAT_(name, _arrays_)(weft_given_, weft_batch_ WEFT_FOR_TERMS_(WEFT_ARRAY_ARGUMENTS_, __VA_ARGS__)); \
        } else if (weft_batch_->regular_ WEFT_FOR_TERMS_(WEFT_SHARING_FITS_, __VA_ARGS__)) { \
            WEFT_PP_CAT_(name, _sharing_)(weft_given_, weft_batch_ WEFT_FOR_TERMS_(WEFT_ARRAY_ARGUMENTS_, __VA_ARGS__)); \
        } else if (weft_batch_->regular_) { \
            weft_regular_of_##function(weft_given_, weft_batch_); \
        } else { \
            weft_rows_of_##function(weft_given_, weft_batch_); \
        } \
    }

// The loop for arrays beside shared values and those of parents. One row may read what the last wrote.
#define WEFT_DEFINE_REGULAR_(function, ...) \
    WEFT_FLATTEN_ WEFT_INLINE_ void weft_regular_of_##function(const weft_step *weft_given_, const weft_batch *weft_batch_) { \
        const weft_column *const weft_end_ = weft_batch_->columns + weft_batch_->column_count; \
        const weft_step weft_step_ = *weft_given_; \
        const weft_entity *const weft_entities_ = weft_batch_->entities; \
        WEFT_FOR_TERMS_(WEFT_REGULAR_LOCALS_, __VA_ARGS__) \
        (void)weft_end_; \
        for (size_t weft_first_ = 0; weft_first_ < WEFT_PAGE_ROWS; weft_first_ += 64) { \
            uint64_t weft_bits_ = weft_batch_->mask[weft_first_ / 64]; \
            if (weft_bits_ == UINT64_MAX) { \
                for (size_t weft_row_ = weft_first_; weft_row_ < weft_first_ + 64; weft_row_++) { \
                    WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(WEFT_REGULAR_ROW_, __VA_ARGS__)); \
                } \
                continue; \
            } \
            for (; weft_bits_; weft_bits_ &= weft_bits_ - 1) { \
                const size_t weft_row_ = weft_first_ + weft_lowest_bit_(weft_bits_); \
                WEFT_CALL_(function, &weft_step_, weft_entities_[weft_row_] WEFT_FOR_TERMS_(WEFT_REGULAR_ROW_, __VA_ARGS__)); \
            } \
        } \
    }

// The loop for columns in any form. It reads the batch anew for each row, so it also serves world systems.
#define WEFT_DEFINE_ROWS_(function, First, ...) \
    WEFT_DECLARE_CALL_(function, First, weft_entity WEFT_FOR_TERMS_(WEFT_TYPES_, __VA_ARGS__)) \
    WEFT_INLINE_ void weft_rows_of_##function(First weft_given_, const weft_batch *weft_batch_) { \
        const weft_column *const weft_end_ = weft_batch_->columns + weft_batch_->column_count; \
        (void)weft_end_; \
        WEFT_EACH_ROW(weft_batch_, weft_row_) { \
            weft_batch_visit_(weft_batch_, weft_row_); \
            WEFT_CALL_(function, weft_given_, weft_batch_->entities[weft_row_] WEFT_FOR_TERMS_(WEFT_ANY_FORM_, __VA_ARGS__)); \
        } \
    }

#define WEFT_AND_PLAIN_(ignored, n, term) WEFT_AND_PLAIN_PARTS_ term
#define WEFT_AND_PLAIN_PARTS_(T, match, access, group, role, qualifier, target) \
    && (WEFT_PLAIN_MATCHES_ >> (match) & 1) != 0
#define WEFT_PLAIN_MATCHES_ \
    (1 << WEFT_MATCH_ALL | 1 << WEFT_MATCH_NONE | 1 << WEFT_MATCH_ANY | 1 << WEFT_MATCH_OPTIONAL | \
     1 << WEFT_MATCH_LOOKUP | 1 << WEFT_MATCH_SINGLETON)

#define WEFT_DEFINE_ADD_(function, assignments, ...) \
    WEFT_INLINE_ weft_system weft_add_system_of_##function(weft_world *weft_world_, weft_system_desc weft_desc_) { \
        const weft_term weft_terms_[] = {WEFT_PP_EACH_(WEFT_TERM_ITEM_, __VA_ARGS__) WEFT_TERM_ITEM_(~, 0, WEFT_WITH(weft_disabled))}; \
        const bool weft_plain_ = !weft_desc_.term_count WEFT_PP_EACH_(WEFT_AND_PLAIN_, __VA_ARGS__); \
        weft_desc_.name = weft_desc_.name ? weft_desc_.name : #function; \
        assignments \
        /* The last term is there only because an array cannot be empty. */ \
        return weft_system_add_with_(weft_world_, &weft_desc_, weft_terms_, WEFT_PP_COUNT_(__VA_ARGS__) - 1, \
                                     weft_plain_ ? weft_system_add_plain_ : weft_system_add); \
    } \
    WEFT_SEMICOLON_

#ifdef WEFT_TARGET_AVX2_
#define WEFT_DEFINE_AVX2_(function, ...) WEFT_DEFINE_BATCH_(weft_avx2_of_##function, WEFT_TARGET_AVX2_, function, __VA_ARGS__)
#define WEFT_AVX2_OF_(function) weft_avx2_of_##function
#else
#define WEFT_DEFINE_AVX2_(function, ...)
#define WEFT_AVX2_OF_(function) NULL
#endif

#define WEFT_DEFINE_DECLARED_(function, ...) \
    WEFT_DEFINE_ROWS_(function, const weft_step *, __VA_ARGS__) \
    WEFT_DEFINE_REGULAR_(function, __VA_ARGS__) \
    WEFT_DEFINE_BATCH_(WEFT_PP_CAT_(weft_batch_of_, function), , function, __VA_ARGS__) \
    WEFT_DEFINE_AVX2_(function, __VA_ARGS__) \
    WEFT_DEFINE_ADD_(function, weft_desc_.batch = WEFT_PP_CAT_(weft_batch_of_, function); \
                               weft_desc_.batch_avx2 = WEFT_AVX2_OF_(function);, __VA_ARGS__)

#define WEFT_DEFINE_WORLD_(function, ...) \
    WEFT_DEFINE_ROWS_(function, weft_world *, __VA_ARGS__) \
    WEFT_INLINE_ void WEFT_PP_CAT_(weft_batch_of_, function)(weft_world *weft_world_, const weft_batch *weft_batch_, void *weft_context_) { \
        (void)weft_context_; \
        WEFT_PP_CAT_(weft_rows_of_, function)(weft_world_, weft_batch_); \
    } \
    WEFT_DEFINE_ADD_(function, weft_desc_.world_batch = WEFT_PP_CAT_(weft_batch_of_, function);, __VA_ARGS__)

// clang-format on

#endif
