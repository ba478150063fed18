// Describing a type to Weft in one line. These macros go at file scope, and work in headers.
#ifndef WEFT_REFLECT_H
#define WEFT_REFLECT_H

#include <weft/detail/describe.h>
#include <weft/detail/global_name.h>

/// WEFT_REFLECT(Type, items...) describes a struct with a one-word name. Up to 64 items, in any order:
///
///     field                            a scalar, weft_entity or weft_string, or a one-dimensional array of those
///     (field, Nested)                  a reflected type of any kind, or an array of them
///     WEFT_FIELD(field, attributes...) either of those, with attributes
///     an attribute                     of the type itself
///     WEFT_DEFAULT(initialisers...)    the default value
///     WEFT_REQUIRES(types...)          components that are added with this one
///     WEFT_OPTIONS(.member = x, ...)   members of weft_component_desc, such as .storage and .hooks.destroy;
///                                      in C also .hooks = {...}
///
/// Members that are not listed are stored all the same, but tools cannot see them.
#define WEFT_REFLECT(...) WEFT_UNDER_OWN_NAME_(WEFT_REFLECT_AS, , __VA_ARGS__)

/// WEFT_REFLECT_AS("physics.Body", Body, items...) registers under another name, which is a string literal. So do the
/// other _AS macros. In C++, a type that is not in the global namespace needs them.
#define WEFT_REFLECT_AS(name, ...) WEFT_DEFINE_TYPE_(name, FIELD, WEFT_TYPE_STRUCT, __VA_ARGS__)

/// WEFT_TAG(Tag, items...) declares a component with no value. `Tag` is any identifier; it need not name a type.
#define WEFT_TAG(...) WEFT_UNDER_OWN_NAME_(WEFT_TAG_AS, struct, __VA_ARGS__)
#define WEFT_TAG_AS(name, ...) WEFT_DEFINE_TAG_(name, WEFT_PP_FIRST_(__VA_ARGS__), __VA_ARGS__)

/// WEFT_ENUM(Type, items...) and WEFT_FLAGS describe an enum, or a typedef of an integer. In the place of fields:
///
///     ENUMERATOR                                 shown and saved as it is spelled, without a C++ scope
///     (ENUMERATOR, "name")                       under another name
///     WEFT_ENUMERATOR(enumerator, attributes...) either of those, with attributes
#define WEFT_ENUM(...) WEFT_UNDER_OWN_NAME_(WEFT_ENUM_AS, , __VA_ARGS__)
#define WEFT_ENUM_AS(name, ...) WEFT_DEFINE_TYPE_(name, ENUMERATOR, WEFT_TYPE_ENUM, __VA_ARGS__)
#define WEFT_FLAGS(...) WEFT_UNDER_OWN_NAME_(WEFT_FLAGS_AS, , __VA_ARGS__)
#define WEFT_FLAGS_AS(name, ...) WEFT_DEFINE_TYPE_(name, ENUMERATOR, WEFT_TYPE_FLAGS, __VA_ARGS__)

/// WEFT_VECTOR(Name, Element, items...) declares `struct Name { Element *items; uint32_t count, capacity; }`, with a
/// typedef, and reflects it. The element is a reflected type, weft_entity, weft_string, or a scalar as C or <stdint.h>
/// spells it.
#define WEFT_VECTOR(Name, ...) WEFT_VECTOR_AS(#Name, Name, __VA_ARGS__) WEFT_CHECK_GLOBAL_(#Name, Name)
#define WEFT_VECTOR_AS(name, Name, ...)                                                                                \
    typedef WEFT_PP_FIRST_(__VA_ARGS__) weft_element_of_##Name;                                                        \
    typedef struct Name {                                                                                              \
        weft_element_of_##Name *items;                                                                                 \
        uint32_t count, capacity;                                                                                      \
    } Name;                                                                                                            \
    WEFT_REFLECT_AS(name, Name, WEFT_CONTAINER_ITEM_(WEFT_TYPE_VECTOR, WEFT_PP_FIRST_(__VA_ARGS__), ),                 \
                    WEFT_PP_REST_OR_(WEFT_NO_ITEM_, __VA_ARGS__))

/// One of these in the place of the fields makes a type opaque. The functions are members of weft_accessors, and the
/// element or proxy is written as for WEFT_VECTOR.
#define WEFT_AS_TEXT(get_fn, set_fn)                                                                                   \
    WEFT_KIND_ITEM_(WEFT_TYPE_OPAQUE_TEXT, 0, 0, WEFT_ACCESSOR_(get_text, get_fn) WEFT_ACCESSOR_(set_text, set_fn))
#define WEFT_AS_SEQUENCE(Element, count_fn, element_fn, resize_fn)                                                     \
    WEFT_CONTAINER_ITEM_(WEFT_TYPE_OPAQUE_SEQUENCE, Element,                                                           \
                         WEFT_ACCESSOR_(count, count_fn) WEFT_ACCESSOR_(element, element_fn)                           \
                             WEFT_ACCESSOR_(resize, resize_fn))
#define WEFT_AS_PROXY(Proxy, get_fn, set_fn)                                                                           \
    WEFT_CONTAINER_ITEM_(WEFT_TYPE_OPAQUE_PROXY, Proxy, WEFT_ACCESSOR_(get, get_fn) WEFT_ACCESSOR_(set, set_fn))

#define WEFT_DEFAULT(...) (WEFT_DESCRIBE_DEFAULT_, ~, (__VA_ARGS__))
#define WEFT_OPTIONS(...) WEFT_OPTION_ITEMS_(__VA_ARGS__)
#define WEFT_REQUIRES(...) (WEFT_DESCRIBE_REQUIRED_, ~, (WEFT_PP_EACH_(WEFT_REGISTER_ITEM_, ~, __VA_ARGS__) NULL))

/// WEFT_FIELD((mode, Mode), WEFT_READ_ONLY, WEFT_FORMERLY("state")). weft_attributes says what each means.
#define WEFT_FIELD(item, ...) WEFT_NOTED_ITEM_(item, __VA_ARGS__)
#define WEFT_ENUMERATOR(item, ...) WEFT_NOTED_ITEM_(item, __VA_ARGS__)

#define WEFT_RANGE(min, max) WEFT_NOTE_(WEFT_NOTE_RANGE_, min, max)
#define WEFT_UNIT(text) WEFT_NOTE_(WEFT_NOTE_MEMBER_, unit, text)
#define WEFT_DESCRIPTION(text) WEFT_NOTE_(WEFT_NOTE_MEMBER_, description, text)
#define WEFT_READ_ONLY WEFT_NOTE_(WEFT_NOTE_MEMBER_, read_only, true)
#define WEFT_NOT_SAVED WEFT_NOTE_(WEFT_NOTE_MEMBER_, not_saved, true)
#define WEFT_FORMERLY(...) WEFT_NOTE_(WEFT_NOTE_LIST_, former_names, __VA_ARGS__)
#define WEFT_PAIRS(...) WEFT_NOTE_(WEFT_NOTE_LIST_, pairs, __VA_ARGS__) ///< WEFT_PAIRS("widget", "slider", ...)

/// The handle of a reflected type or tag: a constant, valid in every world where the type is registered.
#define WEFT_COMPONENT(T) WEFT_PP_CAT_(weft_key_of_, T)()

/// WEFT_REGISTER(world, types...) registers each type in turn, after the types that it nests or requires, and gives the
/// status of the first that fails. Registering a type again is harmless.
#define WEFT_REGISTER(world, ...) weft_register_all_(world, WEFT_REGISTER_LIST_(__VA_ARGS__))

#endif
