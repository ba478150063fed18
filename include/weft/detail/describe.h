// How the macros of reflect.h turn a list of items into two functions: one that folds to the type's handle, and one
// that fills in a description and registers it.
#ifndef WEFT_DETAIL_DESCRIBE_H
#define WEFT_DETAIL_DESCRIBE_H

#include <weft/detail/deduce.h>
#include <weft/detail/key.h>
#include <weft/detail/preprocessor.h>
#include <weft/detail/traits.h>
#include <weft/type.h>
#include <weft/world.h>

WEFT_BEGIN_DECLS_
// weft_component_register for a type that requires no others. A program that has only such types links less.
WEFT_API weft_component weft_component_register_plain_(weft_world *world, const weft_component_desc *desc);
WEFT_END_DECLS_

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

WEFT_INLINE_ void weft_describe_enumerator_(weft_enumerator *enumerator, const char *name, int64_t value) {
    enumerator->name = name;
    enumerator->value = value;
}

#ifndef __cplusplus
// Takes each member that is not zero.
WEFT_FORCE_INLINE_ void weft_describe_options_(weft_component_desc *desc, const weft_component_desc *options) {
#define WEFT_TAKE_(member) (desc->member = options->member ? options->member : desc->member)
    WEFT_TAKE_(name), WEFT_TAKE_(size), WEFT_TAKE_(alignment), WEFT_TAKE_(fields), WEFT_TAKE_(field_count);
    WEFT_TAKE_(hooks.construct), WEFT_TAKE_(hooks.copy), WEFT_TAKE_(hooks.move), WEFT_TAKE_(hooks.destroy);
    WEFT_TAKE_(hooks.context), WEFT_TAKE_(default_value), WEFT_TAKE_(storage), WEFT_TAKE_(transient);
    WEFT_TAKE_(relation), WEFT_TAKE_(required), WEFT_TAKE_(required_count), WEFT_TAKE_(attributes), WEFT_TAKE_(kind);
    WEFT_TAKE_(element_type), WEFT_TAKE_(element.id), WEFT_TAKE_(enumerators), WEFT_TAKE_(enumerator_count);
    WEFT_TAKE_(accessors);
#undef WEFT_TAKE_
}
#endif

// clang-format off
#define WEFT_NAME_OF_FIRST_(...) WEFT_PP_TEXT_(WEFT_PP_FIRST_(__VA_ARGS__))
#define WEFT_REGISTER_ITEM_(ignored, n, T) weft_register_of_##T,
#define WEFT_REGISTER_LIST_(...) WEFT_LIST_(weft_register_fn_, WEFT_PP_EACH_(WEFT_REGISTER_ITEM_, ~, __VA_ARGS__) NULL)
#define WEFT_REGISTER_FIRST_(T) if (!(weft_register_of_##T)(weft_world_).id) { return WEFT_LITERAL_(weft_component, 0); }

// The address of a value with these initialisers, which a type may rewrite through its probe.
#define WEFT_INITIALISED_(T, ...) \
    WEFT_TEMPORARY_(T, WEFT_PP_PROBE_(WEFT_PP_UNPACK_, WEFT_PP_CAT_(WEFT_INITIALISE_PROBE_, T))(__VA_ARGS__))

// `part` is what the type is made of: FIELD or ENUMERATOR.
#define WEFT_DEFINE_TYPE_(name, part, kind, ...) WEFT_DEFINE_SIZED_(name, part, kind, WEFT_PP_FIRST_(__VA_ARGS__), __VA_ARGS__)
#define WEFT_DEFINE_SIZED_(name, part, kind, T, ...) \
    WEFT_BEGIN_TYPE_(T, WEFT_PP_EACH_(WEFT_QUALITIES_##part##_, __VA_ARGS__)) \
    WEFT_DEFINE_FUNCTIONS_(name, part, kind, WEFT_DERIVE_LIFE_, T, sizeof(T), WEFT_ALIGNOF_(T), __VA_ARGS__) \
    WEFT_END_TYPE_(name, T, T, false) WEFT_SEMICOLON_
#define WEFT_DEFINE_TAG_(name, T, ...) \
    WEFT_BEGIN_TYPE_(T, ) \
    WEFT_DEFINE_FUNCTIONS_(name, FIELD, WEFT_TYPE_STRUCT, WEFT_NO_LIFE_, T, 0, 1, __VA_ARGS__) \
    WEFT_END_TYPE_(name, T, struct T, true) WEFT_SEMICOLON_
#define WEFT_DEFINE_FUNCTIONS_(type_name, part, type_kind, life, T, type_size, type_alignment, ...) \
    WEFT_FORCE_INLINE_ weft_component weft_key_of_##T(void) { \
        return weft_key_finish_(WEFT_KEY_LITERAL_(type_name), type_size, type_alignment, \
                                WEFT_KEY_START_##part##_(type_kind) WEFT_PP_EACH_(WEFT_KEY_##part##_, __VA_ARGS__)); \
    } \
    WEFT_INLINE_ weft_component weft_register_of_##T(weft_world *weft_world_) { \
        WEFT_STRUCT_OF_##part##_ weft_parts_[WEFT_PP_COUNT_(__VA_ARGS__)]; \
        weft_attributes weft_part_notes_[WEFT_PP_COUNT_(__VA_ARGS__)], weft_type_notes_[1]; \
        weft_component_desc weft_desc_ = WEFT_ZERO_; \
        memset(weft_parts_, 0, sizeof weft_parts_); \
        memset(weft_type_notes_, 0, sizeof weft_type_notes_); \
        (void)weft_part_notes_; \
        weft_desc_.name = type_name; \
        weft_desc_.size = type_size; \
        weft_desc_.alignment = type_alignment; \
        weft_desc_.kind = type_kind; \
        weft_desc_.WEFT_ARRAY_OF_##part##_ = weft_parts_; \
        life(T) \
        WEFT_PP_EACH_(WEFT_DESCRIBE_##part##_, __VA_ARGS__) \
        return weft_desc_.required_count ? weft_component_register(weft_world_, &weft_desc_) \
                                         : weft_component_register_plain_(weft_world_, &weft_desc_); \
    }

// An item is told by the number of its parts:
//   1, 2  a field or an enumerator
//   3     (handler, ~, (arguments)): handler(T, arguments) gives statements, which may use weft_world_ and weft_desc_
//   4, 5  the first two, followed by ~, ~, (statements that set its attributes)
//   6     (kind, ~, ~, ~, term of the key, (statements))
// A list inside an item is expanded before the list of items is, because WEFT_PP_EACH_ cannot be nested.
#define WEFT_ITEM_PARTS_0(item) item
#define WEFT_ITEM_PARTS_1(item) WEFT_PP_UNPACK_ item
#define WEFT_ITEM_PARTS_(item) WEFT_PP_CAT_(WEFT_ITEM_PARTS_, WEFT_PP_HAS_PARENS_(item))(item)
#define WEFT_ITEM_CALL_(prefix, T, ...) WEFT_PP_CAT_(prefix, WEFT_PP_COUNT_(__VA_ARGS__))(T, __VA_ARGS__)
#define WEFT_ITEM_(prefix, T, item) WEFT_ITEM_CALL_(prefix, T, WEFT_ITEM_PARTS_(item))

#define WEFT_STRUCT_OF_FIELD_ weft_field_desc
#define WEFT_ARRAY_OF_FIELD_ fields
#define WEFT_KEY_START_FIELD_(kind) 0
#define WEFT_KEY_FIELD_(T, n, item) WEFT_ITEM_(WEFT_KEY_FIELD_, T, item)
#define WEFT_KEY_FIELD_1(T, member) \
    + weft_key_field_(WEFT_KEY_LITERAL_(#member), offsetof(T, member), WEFT_MEMBER_TYPE_(T, member), \
                      WEFT_MEMBER_COUNT_(T, member), WEFT_MEMBER_NESTED_(T, member))
#define WEFT_KEY_FIELD_2(T, member, Nested) \
    + weft_key_field_(WEFT_KEY_LITERAL_(#member), offsetof(T, member), WEFT_TYPE_STRUCT, \
                      WEFT_NESTED_COUNT_(T, member, Nested), weft_key_of_##Nested().id)
#define WEFT_KEY_FIELD_3(T, describe, ignored, arguments)
#define WEFT_KEY_FIELD_4(T, member, a, b, notes) WEFT_KEY_FIELD_1(T, member)
#define WEFT_KEY_FIELD_5(T, member, Nested, a, b, notes) WEFT_KEY_FIELD_2(T, member, Nested)
#define WEFT_KEY_FIELD_6(T, a, b, c, d, term, statements) + term

#define WEFT_DESCRIBE_FIELD_(T, n, item) WEFT_ITEM_(WEFT_DESCRIBE_FIELD_, T, item)
#define WEFT_DESCRIBE_FIELD_1(T, member) \
    WEFT_REGISTER_MEMBER_(T, member) \
    weft_describe_field_(&weft_parts_[weft_desc_.field_count++], #member, WEFT_MEMBER_TYPE_(T, member), \
                         offsetof(T, member), WEFT_MEMBER_COUNT_(T, member), WEFT_MEMBER_NESTED_(T, member));
#define WEFT_DESCRIBE_FIELD_2(T, member, Nested) \
    WEFT_REGISTER_FIRST_(Nested) \
    weft_describe_field_(&weft_parts_[weft_desc_.field_count++], #member, WEFT_TYPE_STRUCT, offsetof(T, member), \
                         WEFT_NESTED_COUNT_(T, member, Nested), weft_key_of_##Nested().id);
#define WEFT_DESCRIBE_FIELD_3(T, describe, ignored, arguments) describe(T, WEFT_PP_UNPACK_ arguments)
#define WEFT_DESCRIBE_FIELD_4(T, member, a, b, notes) \
    WEFT_NOTE_PART_(field_count, notes) WEFT_DESCRIBE_FIELD_1(T, member)
#define WEFT_DESCRIBE_FIELD_5(T, member, Nested, a, b, notes) \
    WEFT_NOTE_PART_(field_count, notes) WEFT_DESCRIBE_FIELD_2(T, member, Nested)
#define WEFT_DESCRIBE_FIELD_6(T, a, b, c, d, term, statements) WEFT_PP_UNPACK_ statements

// What C++ needs to know of the parts, in order to derive hooks. See traits.h.
#define WEFT_QUALITIES_ENUMERATOR_(T, n, item)
#define WEFT_QUALITIES_FIELD_(T, n, item) WEFT_ITEM_(WEFT_QUALITIES_FIELD_, T, item)
#define WEFT_QUALITIES_FIELD_1(T, member) | WEFT_MEMBER_OF_(T, member)::qualities
#define WEFT_QUALITIES_FIELD_2(T, member, Nested) | weft_qualities_of_##Nested
#define WEFT_QUALITIES_FIELD_3(T, describe, ignored, arguments)
#define WEFT_QUALITIES_FIELD_4(T, member, a, b, notes) WEFT_QUALITIES_FIELD_1(T, member)
#define WEFT_QUALITIES_FIELD_5(T, member, Nested, a, b, notes) WEFT_QUALITIES_FIELD_2(T, member, Nested)
#define WEFT_QUALITIES_FIELD_6(T, kind, b, c, d, term, statements) | weft_detail::qualities_of_kind(kind)

#define WEFT_STRUCT_OF_ENUMERATOR_ weft_enumerator
#define WEFT_ARRAY_OF_ENUMERATOR_ enumerators
#define WEFT_KEY_START_ENUMERATOR_(kind) weft_key_kind_(kind, 0, 0)
#define WEFT_KEY_ENUMERATOR_(T, n, item) WEFT_ITEM_(WEFT_KEY_ENUMERATOR_, T, item)
#define WEFT_KEY_ENUMERATOR_1(T, value) \
    + weft_key_enumerator_(weft_key_text_(&(#value "\0\0\0\0\0\0\0")[WEFT_SCOPE_LENGTH_(#value)], \
                                          sizeof(#value) - 1 - WEFT_SCOPE_LENGTH_(#value)), (int64_t)(value), sizeof(T))
#define WEFT_KEY_ENUMERATOR_2(T, value, name) + weft_key_enumerator_(WEFT_KEY_LITERAL_(name), (int64_t)(value), sizeof(T))
#define WEFT_KEY_ENUMERATOR_3(T, describe, ignored, arguments)
#define WEFT_KEY_ENUMERATOR_4(T, value, a, b, notes) WEFT_KEY_ENUMERATOR_1(T, value)
#define WEFT_KEY_ENUMERATOR_5(T, value, name, a, b, notes) WEFT_KEY_ENUMERATOR_2(T, value, name)

#define WEFT_DESCRIBE_ENUMERATOR_(T, n, item) WEFT_ITEM_(WEFT_DESCRIBE_ENUMERATOR_, T, item)
#define WEFT_DESCRIBE_ENUMERATOR_1(T, value) WEFT_DESCRIBE_ENUMERATOR_2(T, value, &(#value)[WEFT_SCOPE_LENGTH_(#value)])
#define WEFT_DESCRIBE_ENUMERATOR_2(T, value, name) \
    weft_describe_enumerator_(&weft_parts_[weft_desc_.enumerator_count++], name, (int64_t)(value));
#define WEFT_DESCRIBE_ENUMERATOR_3(T, describe, ignored, arguments) describe(T, WEFT_PP_UNPACK_ arguments)
#define WEFT_DESCRIBE_ENUMERATOR_4(T, value, a, b, notes) \
    WEFT_NOTE_PART_(enumerator_count, notes) WEFT_DESCRIBE_ENUMERATOR_1(T, value)
#define WEFT_DESCRIBE_ENUMERATOR_5(T, value, name, a, b, notes) \
    WEFT_NOTE_PART_(enumerator_count, notes) WEFT_DESCRIBE_ENUMERATOR_2(T, value, name)

// Handlers.
#define WEFT_NO_ITEM_ (WEFT_DESCRIBE_NOTHING_, ~, (~))
#define WEFT_DESCRIBE_NOTHING_(T, ignored)
#define WEFT_DESCRIBE_DEFAULT_(T, ...) \
    WEFT_CHECK_DEFAULT_(T) const T weft_default_ = {__VA_ARGS__}; weft_desc_.default_value = &weft_default_;
#ifdef __cplusplus
#define WEFT_OPTION_ITEMS_(...) WEFT_PP_REST_OR_(~, ~WEFT_PP_EACH_(WEFT_OPTION_ITEM_, ~, __VA_ARGS__))
#define WEFT_OPTION_ITEM_(ignored, n, option) , (WEFT_DESCRIBE_OPTION_, ~, (option))
#define WEFT_DESCRIBE_OPTION_(T, option) weft_desc_ option;
#else
#define WEFT_OPTION_ITEMS_(...) (WEFT_DESCRIBE_OPTIONS_, ~, (__VA_ARGS__))
#define WEFT_DESCRIBE_OPTIONS_(T, ...) weft_describe_options_(&weft_desc_, &(const weft_component_desc){__VA_ARGS__});
#endif
#define WEFT_DESCRIBE_REQUIRED_(T, ...) \
    const weft_register_fn_ weft_requirers_[] = {__VA_ARGS__}; \
    weft_component weft_required_[sizeof weft_requirers_ / sizeof *weft_requirers_]; \
    for (weft_desc_.required = weft_required_; weft_requirers_[weft_desc_.required_count];) { \
        weft_required_[weft_desc_.required_count] = weft_requirers_[weft_desc_.required_count](weft_world_); \
        if (!weft_required_[weft_desc_.required_count++].id) { \
            return WEFT_LITERAL_(weft_component, 0); \
        } \
    }

// Attributes. Each is an item by itself, where it describes the type.
#define WEFT_NOTE_(...) (WEFT_DESCRIBE_NOTE_, ~, (__VA_ARGS__))
#define WEFT_NOTE_CALL_(notes, note, ...) note(notes, __VA_ARGS__)
#define WEFT_DESCRIBE_NOTE_(T, ...) \
    weft_desc_.attributes = weft_type_notes_; WEFT_NOTE_CALL_(weft_type_notes_, __VA_ARGS__)
#define WEFT_DESCRIBE_NOTE_OF_PART_(...) WEFT_NOTE_CALL_(weft_notes_, __VA_ARGS__)
#define WEFT_NOTE_MEMBER_(notes, member, value) notes->member = value;
#define WEFT_NOTE_RANGE_(notes, least, most) notes->min = least; notes->max = most;
#define WEFT_NOTE_LIST_(notes, member, ...) \
    static const char *const notes##member[] = {__VA_ARGS__, NULL}; notes->member = notes##member;

#define WEFT_NOTED_ITEM_(item, ...) (WEFT_ITEM_PARTS_(item), ~, ~, (WEFT_PP_EACH_(WEFT_PART_NOTE_, ~, __VA_ARGS__)))
#define WEFT_PART_NOTE_(ignored, n, note) WEFT_PART_NOTE_CALL_ note
#define WEFT_PART_NOTE_CALL_(describe, ignored, arguments) describe##OF_PART_ arguments
#define WEFT_NOTE_PART_(count, statements) { \
        weft_attributes *weft_notes_ = &weft_part_notes_[weft_desc_.count]; \
        memset(weft_notes_, 0, sizeof *weft_notes_); \
        weft_parts_[weft_desc_.count].attributes = weft_notes_; \
        WEFT_PP_UNPACK_ statements \
    }

// Vectors and opaque types.
#define WEFT_ACCESSOR_(member, function) weft_accessors_.member = function; weft_desc_.accessors = &weft_accessors_;
#define WEFT_KIND_ITEM_(type_kind, type_of_element, element_id, ...) \
    (type_kind, ~, ~, ~, weft_key_kind_(type_kind, type_of_element, element_id), \
     (weft_accessors weft_accessors_ = WEFT_ZERO_; (void)weft_accessors_; weft_desc_.kind = type_kind; \
      weft_desc_.element_type = (weft_field_type)(type_of_element); weft_desc_.element.id = element_id; __VA_ARGS__))
#define WEFT_CONTAINER_ITEM_(kind, E, ...) WEFT_PP_CAT_(WEFT_CONTAINER_ITEM_, WEFT_IS_SCALAR_(E))(kind, E, __VA_ARGS__)
#define WEFT_CONTAINER_ITEM_0(kind, E, ...) \
    WEFT_KIND_ITEM_(kind, WEFT_TYPE_STRUCT, weft_key_of_##E().id, WEFT_REGISTER_FIRST_(E) __VA_ARGS__)
#define WEFT_CONTAINER_ITEM_1(kind, E, ...) WEFT_KIND_ITEM_(kind, WEFT_TYPE_AT_((E *)0), 0, __VA_ARGS__)
// clang-format on

#endif
