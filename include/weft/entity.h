// Creating, listing and destroying entities.
#ifndef WEFT_ENTITY_H
#define WEFT_ENTITY_H

#include <weft/reflect.h>

WEFT_BEGIN_DECLS_

/// The tag that disables an entity: queries and systems skip it unless one of their terms names this tag.
WEFT_TAG_AS("weft.Disabled", weft_disabled);

/// One component of an entity that is being spawned.
typedef struct weft_value {
    weft_component component;
    const void *data; ///< The value to copy; NULL for the default, and for a tag.
    size_t stride;    ///< In weft_spawn_many, the bytes from one entity's value to the next; 0 gives all the same one.
    const char *name; ///< Optional: names the component in the error if it is not registered.
} weft_value;

/// Returns a new entity with no components, or null. Prefer weft_spawn where the components are known.
WEFT_API weft_entity weft_create(weft_world *world);

/// Returns a new entity with these components, each listed once, or null. Entities spawned with the same components
/// are stored together, which makes them faster to iterate.
WEFT_API weft_entity weft_spawn(weft_world *world, const weft_value *values, size_t value_count);

/// Spawns `count` entities, or on failure none. `entities` is NULL or receives their ids.
WEFT_API weft_status weft_spawn_many(weft_world *world, size_t count, const weft_value *values, size_t value_count,
                                     weft_entity *entities);

/// Returns a copy of the entity with its components and its subtree, or null. References within the subtree point into
/// the copy, which becomes the original's next sibling. A transient value that cannot be copied becomes the default.
WEFT_API weft_entity weft_clone(weft_world *world, weft_entity entity);

/// Destroys the entity, its components and its subtree. Its id is never issued again. Needs no memory.
WEFT_API weft_status weft_destroy(weft_world *world, weft_entity entity);

/// Destroys all of them, or none if any is stale. An entity may be listed twice. A prefab may have instances, if each
/// of those is listed or is below one that is.
WEFT_API weft_status weft_destroy_many(weft_world *world, const weft_entity *entities, size_t count);

/// Removes all the entity's components, and keeps the entity with its place in the hierarchy, its switch and its
/// prefab.
WEFT_API weft_status weft_clear(weft_world *world, weft_entity entity);

/// Whether the two are the same entity, or both null.
WEFT_INLINE_ bool weft_same(weft_entity a, weft_entity b) {
    return a.id == b.id;
}

/// No two living entities have the same index, and indexes stay small, so one can serve as a subscript.
WEFT_INLINE_ uint32_t weft_entity_index(weft_entity entity) {
    return (uint32_t)entity.id;
}

WEFT_API bool weft_alive(const weft_world *world, weft_entity entity);

/// The number of living entities, the disabled ones too. O(1).
WEFT_API size_t weft_entity_count(const weft_world *world);

/// Writes up to `capacity` of the living entities, in iteration order, and returns how many there are in all.
WEFT_API size_t weft_list_entities(const weft_world *world, weft_entity *entities, size_t capacity);

/// Writes up to `capacity` of the entity's components and returns how many it has; 0 for a stale handle.
/// The order is deterministic but has no meaning.
WEFT_API size_t weft_list_components(const weft_world *world, weft_entity entity, weft_component *components,
                                     size_t capacity);

/// WEFT_SPAWN(world, items...) and WEFT_SPAWN_MANY(world, count, entities, items...) take these items:
///
///     (Position, 1, 2)               a value, by its initialisers; the members that they leave out are zero
///     Health                         the default value, or a tag
///     WEFT_FROM(Position, pointer)   a copy of an existing value
///     WEFT_FROM_ARRAY(Position, p)   p[i] for the i-th entity
#define WEFT_SPAWN(world, ...) weft_spawn(world, WEFT_VALUES_(__VA_ARGS__))
#define WEFT_SPAWN_MANY(world, count, entities, ...) weft_spawn_many(world, count, WEFT_VALUES_(__VA_ARGS__), entities)
#define WEFT_FROM(T, ...) (weft_from_, T, (__VA_ARGS__), 0)
#define WEFT_FROM_ARRAY(T, ...) (weft_from_, T, (__VA_ARGS__), sizeof(T))

// clang-format off
#define WEFT_VALUES_(...) \
    WEFT_LIST_(weft_value, WEFT_PP_EACH_(WEFT_VALUE_ITEM_, ~, __VA_ARGS__)), WEFT_PP_COUNT_(__VA_ARGS__)
#define WEFT_VALUE_ITEM_(ignored, n, item) WEFT_PP_CAT_(WEFT_VALUE_ITEM_, WEFT_PP_HAS_PARENS_(item))(item),
#define WEFT_VALUE_ITEM_0(T) {WEFT_COMPONENT(T), NULL, 0, #T}
#define WEFT_VALUE_ITEM_1(item) WEFT_VALUE_FORM_ item item
#define WEFT_VALUE_FORM_(...) \
    WEFT_PP_PROBE_(WEFT_PP_CAT_(WEFT_VALUE_LISTED_, WEFT_PP_IS_SINGLE_(__VA_ARGS__)), \
                   WEFT_PP_CAT_(WEFT_VALUE_PROBE_, WEFT_PP_FIRST_(__VA_ARGS__)))
#define WEFT_VALUE_PROBE_weft_from_ ~, WEFT_VALUE_FROM_
#define WEFT_VALUE_FROM_(ignored, T, pointer, stride) {WEFT_COMPONENT(T), WEFT_POINTER_TO_(T, pointer), stride, #T}
#define WEFT_VALUE_LISTED_0(T, ...) {WEFT_COMPONENT(T), WEFT_INITIALISED_(T, __VA_ARGS__), 0, #T}
#define WEFT_VALUE_LISTED_1(T) WEFT_VALUE_ITEM_0(T)
// clang-format on

WEFT_END_DECLS_

#endif
