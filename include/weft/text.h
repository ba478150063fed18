// Values and entities as text, for inspectors, consoles and logs.
//
// The text is JSON as in a scene: fields and enums by name, shortest exact numbers, and an entity as "#256", or
// "#256v3" in its third generation. What is read may also be typed loosely: `{x: 1, mode: Fast}`. A single string,
// enum, set of flags or entity needs no quotes, and is printed without them unless they are needed to read it back.
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include <weft/stream.h>

WEFT_BEGIN_DECLS_

/// Prints the part of a value that `path` names, such as "items[2].count", on one line. NULL or "" is the whole value.
WEFT_API weft_status weft_value_get_text(weft_world *world, weft_component component, const void *value,
                                         const char *path, weft_buffer *text);

/// Writes that part of a value, or on failure nothing. Fields that the text leaves out keep what they have, and a list
/// gives a vector its length. An entity may also be given by a path or name that only it has. An id must be that of a
/// living entity, or one that the part holds already.
/// A number outside its field's range or with no name in its enum is WEFT_ERROR_OUT_OF_RANGE, and a read-only field is
/// WEFT_ERROR_READ_ONLY. So that an editor can write back what it has printed, parts that do not change are let
/// through.
WEFT_API weft_status weft_value_set_text(weft_world *world, weft_component component, void *value, const char *path,
                                         const char *text);

/// The same for a component of an entity, with whose name the path begins: "Inventory.items[2].count". Writing is done
/// to a copy that is then set, so it is observed, and overrides a prefab's value. Takes WEFT_SINGLETONS too.
WEFT_API weft_status weft_path_get_text(weft_world *world, weft_entity entity, const char *path, weft_buffer *text);
WEFT_API weft_status weft_path_set_text(weft_world *world, weft_entity entity, const char *path, const char *text);

/// Prints all the entity's components as one JSON object, a line each, in order of name. Takes WEFT_SINGLETONS too.
WEFT_API weft_status weft_entity_get_text(weft_world *world, weft_entity entity, weft_buffer *text);

WEFT_END_DECLS_

#endif
