// Carrying values from one version of a type to another, by the names of fields and enumerators.
//
// A new value starts as its type's default. Each field then takes what it can from the field with its name or a former
// name: numbers convert, an enum goes by name (or to and from a number or a text), any text fills any text, any
// sequence any sequence, and a single value becomes a sequence of one or comes from a first element. Members that are
// not described are carried only where a type is the same on both sides. Entities keep their ids.
#ifndef WEFT_CONVERT_H
#define WEFT_CONVERT_H

#include <weft/reflect.h>

WEFT_BEGIN_DECLS_

typedef enum weft_conversion_kind {
    // Told once, when the conversion is planned.
    WEFT_FIELD_ADDED,
    WEFT_FIELD_DROPPED, ///< It is gone, or nothing of its old type fits the new one.
    WEFT_FIELD_RENAMED,
    WEFT_FIELD_RETYPED,
    // Told for each value that it happens to.
    WEFT_VALUE_ALTERED, ///< A number was rounded or clamped, a text or sequence cut, or a flag left out.
    WEFT_VALUE_LOST     ///< The default stands: the enumerator is gone, or NaN has no integer.
} weft_conversion_kind;

/// Valid until the callback returns.
typedef struct weft_conversion_note {
    weft_conversion_kind kind;
    const char *type;    ///< The struct that has the field, or else the type that is being converted.
    const char *field;   ///< May be NULL.
    const char *message; ///< A whole sentence for a log.
    void *reserved[4];
} weft_conversion_note;

/// The callbacks must not change the world, and it refuses them.
typedef struct weft_conversion_desc {
    void (*report)(const weft_conversion_note *note, void *context);
    /// Does what cannot be automatic, to each converted value. False fails the call with WEFT_ERROR_HOOK_FAILED.
    bool (*finish)(void *to, const void *from, void *context);
    void *context;
    void *reserved[4];
} weft_conversion_desc;

/// A plan, made once for any number of values. Destroy it before the worlds that it was made with.
typedef struct weft_converter weft_converter;

/// From a type of `from_world`, which may be `world` itself, to one of `world`. `desc` may be NULL. NULL on failure,
/// with WEFT_ERROR_TYPE_MISMATCH if nothing of the one type fits the other.
WEFT_API weft_converter *weft_converter_create(weft_world *world, weft_component to, const weft_world *from_world,
                                               weft_component from, const weft_conversion_desc *desc);

/// From a layout that is not registered, such as an older one with the same name. The types in it are those of `world`.
WEFT_API weft_converter *weft_converter_create_described(weft_world *world, weft_component to,
                                                         const weft_component_desc *from,
                                                         const weft_conversion_desc *desc);

/// Replaces the value `to`, which is from weft_value_create or weft_modify. After a failure it is as it was.
WEFT_API weft_status weft_converter_run(weft_converter *converter, void *to, const void *from);

/// NULL is allowed.
WEFT_API void weft_converter_destroy(weft_converter *converter);

/// Replaces the type that has the name in `type`, or else one of its former names, and converts all its values: those
/// of entities and prefabs, the singleton and pending events. If there is no such type, it registers one. Returns the
/// new handle, or null with the world as it was. `desc` may be NULL.
///
/// The default, hooks and attributes are replaced even if the layout is the same. If it is not:
/// - Values move. The old ones are destroyed, and no observer hears of it. Parts that cannot be copied are moved over;
///   a struct that cannot be copied and has itself changed needs `finish`.
/// - The old handle is WEFT_ERROR_UNKNOWN_COMPONENT. Types that nest the old layout keep it until they too migrate.
/// - Queries and observers go on, with the new handle in their batches and notices. Systems that read or write the type
///   are removed, with a warning. Remove observers whose code expects the old layout.
///
/// It is refused (WEFT_ERROR_BUSY) in a loop, system or callback other than a module's setup, and while a recorded
/// command names the type. A tag stays a tag, and a relation keeps its policy and its targets.
WEFT_API weft_component weft_component_migrate(weft_world *world, const weft_component_desc *type,
                                               const weft_conversion_desc *desc);

/// WEFT_MIGRATE(world, desc, types...) is WEFT_REGISTER that migrates each type once, and those that it nests or
/// requires. It stops at the first that fails; those before it stay migrated.
#define WEFT_MIGRATE(world, desc, ...) weft_migrate_all_(world, desc, WEFT_REGISTER_LIST_(__VA_ARGS__))
WEFT_API weft_status weft_migrate_all_(weft_world *world, const weft_conversion_desc *desc,
                                       const weft_register_fn_ *functions);

WEFT_END_DECLS_

#endif
