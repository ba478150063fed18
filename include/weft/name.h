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
#define WEFT_NAME(text) (weft_name, weft_string_borrow(text))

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
/// Each step below a root is O(siblings).
/// In a path, write "\\/" for a slash in a name and "\\\\" for a backslash. "\\#12" is the entity with index 12, which
/// is how a path passes through one that has no name.
WEFT_API weft_entity weft_find_path(const weft_world *world, weft_entity parent, const char *path);

/// Writes the entity's path from its root as snprintf would, and returns its whole length; 0 for a stale handle.
/// Where siblings or roots share a name, as the instances of one prefab do, it may lead to another of them.
WEFT_API size_t weft_get_path(const weft_world *world, weft_entity entity, char *path, size_t size);

WEFT_END_DECLS_

#endif
