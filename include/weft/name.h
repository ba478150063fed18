// Names of entities, and finding entities by name or path.
//
// A name is any UTF-8 text but the empty one. Entities may share a name, siblings too. Declared systems may call the
// const functions here without a look-up term.
#ifndef WEFT_NAME_H
#define WEFT_NAME_H

#include <weft/commands.h>
#include <weft/scene.h>

WEFT_BEGIN_DECLS_

/// The component behind a name. It can be spawned, set, read and observed like any other, but not written in place.
/// An instance shares its prefab's name until it is given its own.
typedef struct weft_name {
    weft_string text;
} weft_name;
WEFT_REFLECT_AS("weft.Name", weft_name, text, WEFT_NEEDS_SCENE_);

/// An item of WEFT_SPAWN and its like: `WEFT_SPAWN(world, WEFT_NAME("Argo"), Position)`.
/// `(weft_name, "Argo")` does the same, and WEFT_SET takes a plain text for a name too.
#define WEFT_NAME(text) (weft_name, weft_string_borrow(text))

// As an initialiser, a plain text would fill in a string's pointer and leave its length zero.
#define WEFT_INITIALISE_PROBE_weft_name ~, WEFT_INITIALISE_NAME_
#define WEFT_INITIALISE_NAME_(...) WEFT_PP_CAT_(WEFT_INITIALISE_NAME_, WEFT_PP_IS_SINGLE_(__VA_ARGS__))(__VA_ARGS__)
#define WEFT_INITIALISE_NAME_0(...) __VA_ARGS__
#ifdef __cplusplus
#define WEFT_INITIALISE_NAME_1(text) weft_detail::as_string(text)
#else
#define WEFT_INITIALISE_NAME_1(text)                                                                                   \
    _Generic((text), weft_string : weft_same_string_, default : weft_string_borrow)(text)
#endif

WEFT_INLINE_ weft_string weft_same_string_(weft_string string) {
    return string;
}

/// Copies the name. NULL or "" takes the name away.
WEFT_API weft_status weft_set_name(weft_world *world, weft_entity entity, const char *name);
WEFT_API weft_status weft_defer_set_name(weft_commands *commands, weft_entity entity, const char *name);

/// NULL if the entity has none. Valid until the name changes.
WEFT_API const char *weft_get_name(const weft_world *world, weft_entity entity);

/// An entity of that name, wherever it is in the hierarchy, or null. Of several it gives the first in iteration order.
/// Prefabs are not found (see weft_find_prefab); disabled entities are. O(entities of that name).
WEFT_API weft_entity weft_find(const weft_world *world, const char *name);

/// Writes up to `capacity` of them, in iteration order, and returns how many there are in all.
WEFT_API size_t weft_find_all(const weft_world *world, const char *name, weft_entity *entities, size_t capacity);

/// Follows a path such as "ship/turret/gun" from the children of `parent`, or from the roots if that is null. Where
/// siblings share a name, the first that leads to the end is taken. Roots that are prefabs are tried last.
/// Each step below a root is O(siblings), or O(entities of that name) if those are fewer and just one is a sibling.
/// In a path, write "\\/" for a slash in a name and "\\\\" for a backslash. "\\#300" is the entity with index 300, and
/// "gun\\#300" is that entity if it is named gun.
WEFT_API weft_entity weft_find_path(const weft_world *world, weft_entity parent, const char *path);

/// Writes the entity's path from its root as snprintf would, and returns its whole length; 0 for a stale handle.
/// The path leads to no other entity: a step has an index where the name is missing, or is that of a sibling too.
WEFT_API size_t weft_get_path(const weft_world *world, weft_entity entity, char *path, size_t size);

WEFT_END_DECLS_

#ifdef __cplusplus
namespace weft_detail {
inline weft_string as_string(const char *text) {
    return weft_string_borrow(text);
}
inline weft_string as_string(weft_string string) {
    return string;
}
} // namespace weft_detail
#endif

#endif
