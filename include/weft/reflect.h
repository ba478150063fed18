// Describing a struct to Weft in one line. These macros go at file scope, and work in headers.
#ifndef WEFT_REFLECT_H
#define WEFT_REFLECT_H

#include <weft/detail/deduce.h>
#include <weft/detail/key.h>
#include <weft/detail/preprocessor.h>
#include <weft/type.h>
#include <weft/world.h>

/// WEFT_REFLECT(Type, items...) describes a struct with a one-word name. Up to 64 items, in any order:
///
///     field                            a scalar, a weft_entity, or a one-dimensional array of those
///     (field, Nested)                  a reflected struct or an array of them
///     WEFT_DEFAULT(initialisers...)    the default value
///     WEFT_OPTIONS(.member = x, ...)   members of weft_component_desc, such as .storage and .hooks.destroy
///
/// Members that are not listed are stored all the same, but tools cannot see them.
#define WEFT_REFLECT(...) WEFT_DEFINE_TYPE_(WEFT_PP_TEXT_(WEFT_PP_FIRST_(__VA_ARGS__)), __VA_ARGS__)

/// WEFT_REFLECT_AS("physics.Body", Body, items...) registers under another name, which is a string literal.
#define WEFT_REFLECT_AS(name, ...) WEFT_DEFINE_TYPE_(name, __VA_ARGS__)

/// Declares a component with no value. `Tag` is any identifier; it need not name a type.
#define WEFT_TAG(Tag) WEFT_TAG_AS(#Tag, Tag)
#define WEFT_TAG_AS(name, Tag) WEFT_DEFINE_FUNCTIONS_(name, Tag, 0, 1, Tag)

#define WEFT_DEFAULT(...) (WEFT_DESCRIBE_DEFAULT_, ~, (__VA_ARGS__))
#define WEFT_OPTIONS(...) WEFT_PP_REST_OR_(~, ~WEFT_PP_EACH_(WEFT_OPTION_ITEM_, ~, __VA_ARGS__))

/// The handle of a reflected type or tag: a constant, valid in every world where the type is registered.
#define WEFT_COMPONENT(T) WEFT_PP_CAT_(weft_key_of_, T)()

/// WEFT_REGISTER(world, types...) registers each type in turn, after the types nested in it, and gives the status of
/// the first that fails. Registering a type again is harmless.
#define WEFT_REGISTER(world, ...)                                                                                      \
    weft_register_all_(world, WEFT_LIST_(weft_register_fn_, WEFT_PP_EACH_(WEFT_REGISTER_ITEM_, ~, __VA_ARGS__) NULL))

// The rest of this file implements the above.

typedef weft_component (*weft_register_fn_)(weft_world *world);

WEFT_INLINE_ weft_status weft_register_all_(weft_world *world, const weft_register_fn_ *functions) {
    for (; *functions; functions++) {
        if (!(*functions)(world).id) {
            return weft_last_error(world);
        }
    }
    return WEFT_OK;
}

WEFT_INLINE_ void weft_describe_field_(weft_field_desc *field, const char *name, weft_field_type type, size_t offset,
                                       size_t count, uint64_t nested) {
    field->name = name;
    field->type = type;
    field->offset = offset;
    field->count = count;
    field->nested.id = nested;
}

// clang-format off
#define WEFT_REGISTER_ITEM_(ignored, n, T) weft_register_of_##T,
#define WEFT_OPTION_ITEM_(ignored, n, option) , (WEFT_DESCRIBE_OPTION_, ~, (option))

#define WEFT_DEFINE_TYPE_(name, ...) WEFT_DEFINE_STRUCT_(name, WEFT_PP_FIRST_(__VA_ARGS__), __VA_ARGS__)
#define WEFT_DEFINE_STRUCT_(name, T, ...) WEFT_DEFINE_FUNCTIONS_(name, T, sizeof(T), WEFT_ALIGNOF_(T), __VA_ARGS__)
#define WEFT_DEFINE_FUNCTIONS_(type_name, T, type_size, type_alignment, ...) \
    WEFT_FORCE_INLINE_ weft_component weft_key_of_##T(void) { \
        return weft_key_finish_(WEFT_KEY_LITERAL_(type_name), type_size, type_alignment, \
                                0 WEFT_PP_EACH_(WEFT_KEY_ITEM_, __VA_ARGS__)); \
    } \
    WEFT_INLINE_ weft_component weft_register_of_##T(weft_world *weft_world_) { \
        weft_field_desc weft_fields_[WEFT_PP_COUNT_(__VA_ARGS__)]; \
        weft_component_desc weft_desc_ = WEFT_ZERO_; \
        memset(weft_fields_, 0, sizeof weft_fields_); \
        weft_desc_.name = type_name; \
        weft_desc_.size = type_size; \
        weft_desc_.alignment = type_alignment; \
        weft_desc_.fields = weft_fields_; \
        WEFT_PP_EACH_(WEFT_DESCRIBE_ITEM_, __VA_ARGS__) \
        return weft_component_register(weft_world_, &weft_desc_); \
    } \
    WEFT_SEMICOLON_

// An item has one part (a field), two (a nested field) or three (a macro that describes it, and its arguments).
#define WEFT_ITEM_PARTS_0(item) item
#define WEFT_ITEM_PARTS_1(item) WEFT_PP_UNPACK_ item
#define WEFT_ITEM_CALL_(prefix, T, ...) WEFT_PP_CAT_(prefix, WEFT_PP_COUNT_(__VA_ARGS__))(T, __VA_ARGS__)
#define WEFT_ITEM_(prefix, T, item) \
    WEFT_ITEM_CALL_(prefix, T, WEFT_PP_CAT_(WEFT_ITEM_PARTS_, WEFT_PP_HAS_PARENS_(item))(item))

#define WEFT_KEY_ITEM_(T, n, item) WEFT_ITEM_(WEFT_KEY_ITEM_, T, item)
#define WEFT_KEY_ITEM_1(T, member) \
    + weft_key_field_(WEFT_KEY_LITERAL_(#member), offsetof(T, member), WEFT_MEMBER_TYPE_(T, member), \
                      WEFT_MEMBER_COUNT_(T, member), 0)
#define WEFT_KEY_ITEM_2(T, member, Nested) \
    + weft_key_field_(WEFT_KEY_LITERAL_(#member), offsetof(T, member), WEFT_TYPE_STRUCT, \
                      WEFT_NESTED_COUNT_(T, member, Nested), weft_key_of_##Nested().id)
#define WEFT_KEY_ITEM_3(T, describe, ignored, arguments)

#define WEFT_DESCRIBE_ITEM_(T, n, item) WEFT_ITEM_(WEFT_DESCRIBE_ITEM_, T, item)
#define WEFT_DESCRIBE_ITEM_1(T, member) \
    weft_describe_field_(&weft_fields_[weft_desc_.field_count++], #member, WEFT_MEMBER_TYPE_(T, member), \
                         offsetof(T, member), WEFT_MEMBER_COUNT_(T, member), 0);
#define WEFT_DESCRIBE_ITEM_2(T, member, Nested) \
    if (!weft_register_of_##Nested(weft_world_).id) { \
        return WEFT_LITERAL_(weft_component, 0); \
    } \
    weft_describe_field_(&weft_fields_[weft_desc_.field_count++], #member, WEFT_TYPE_STRUCT, offsetof(T, member), \
                         WEFT_NESTED_COUNT_(T, member, Nested), weft_key_of_##Nested().id);
#define WEFT_DESCRIBE_ITEM_3(T, describe, ignored, arguments) describe(T, WEFT_PP_UNPACK_ arguments)
#define WEFT_DESCRIBE_DEFAULT_(T, ...) const T weft_default_ = {__VA_ARGS__}; weft_desc_.default_value = &weft_default_;
#define WEFT_DESCRIBE_OPTION_(T, option) weft_desc_ option;
// clang-format on

#endif
