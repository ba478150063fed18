// The components of an entity, and singletons.
//
// A pointer to a component is valid until that component leaves that entity, or a call that says so moves it, such as
// weft_compact.
// Every call here is O(1), whatever else the entity has.
#ifndef WEFT_COMPONENT_H
#define WEFT_COMPONENT_H

#include <weft/reflect.h>

WEFT_BEGIN_DECLS_

/// Gives the entity a tag or a default value. If it has the component already, nothing changes.
WEFT_API weft_status weft_add(weft_world *world, weft_entity entity, weft_component component);

/// Copies `value` to the entity, adding the component if need be. `value` may point into the world, even at the value
/// that it replaces. It may be NULL only for a tag.
WEFT_API weft_status weft_set(weft_world *world, weft_entity entity, weft_component component, const void *value);

/// Like weft_set, but moves: on success the world owns what `value` held, and the caller must not destroy it.
/// `value` must be the caller's own, not a component in a world.
WEFT_API weft_status weft_set_moved(weft_world *world, weft_entity entity, weft_component component, void *value);

/// Removes the component. If the entity does not have it, nothing changes.
WEFT_API weft_status weft_remove(weft_world *world, weft_entity entity, weft_component component);

WEFT_API bool weft_has(const weft_world *world, weft_entity entity, weft_component component);

/// Returns the entity's value, or NULL if it has none, the component is a tag or a handle is stale.
WEFT_API const void *weft_get(const weft_world *world, weft_entity entity, weft_component component);

/// weft_get for each of `count` entities, fetching ahead so that the cache misses overlap. Returns how many of `values`
/// are not NULL. A few hundred at a time is best: the values are then still in cache when they are read.
WEFT_API size_t weft_get_many(const weft_world *world, const weft_entity *entities, size_t count,
                              weft_component component, const void **values);

/// Returns the entity's value for writing, or NULL: WEFT_ERROR_NOT_FOUND if it has none, and WEFT_ERROR_READ_ONLY for a
/// value that it shares with its prefab, a name, a parent, a relation, or a prefab's value that instances have copied.
WEFT_API void *weft_modify(weft_world *world, weft_entity entity, weft_component component);

/// A world holds at most one singleton of each type. It belongs to no entity, so queries do not visit it, and it
/// outlives the entities when the world is destroyed. These calls work like those above.
WEFT_API weft_status weft_singleton_add(weft_world *world, weft_component component);
WEFT_API weft_status weft_singleton_set(weft_world *world, weft_component component, const void *value);
WEFT_API weft_status weft_singleton_set_moved(weft_world *world, weft_component component, void *value);
WEFT_API weft_status weft_singleton_remove(weft_world *world, weft_component component);
WEFT_API bool weft_singleton_has(const weft_world *world, weft_component component);
WEFT_API const void *weft_singleton_get(const weft_world *world, weft_component component);
WEFT_API void *weft_singleton_modify(weft_world *world, weft_component component);

/// The typed forms. WEFT_SET takes initialisers, `WEFT_SET(world, ship, Position, 1, 2)`; WEFT_SET_FROM a pointer.
/// As in any initialiser, the members that are left out are zero, whatever the default or the old value.
#define WEFT_ADD(world, entity, T) weft_typed_change_(weft_add, world, entity, WEFT_NAMED_(T))
#define WEFT_REMOVE(world, entity, T) weft_typed_change_(weft_remove, world, entity, WEFT_NAMED_(T))
#define WEFT_SET(world, entity, T, ...)                                                                                \
    weft_typed_set_(world, entity, WEFT_NAMED_(T), WEFT_INITIALISED_(T, __VA_ARGS__))
#define WEFT_SET_FROM(world, entity, T, ...)                                                                           \
    weft_typed_set_(world, entity, WEFT_NAMED_(T), WEFT_POINTER_TO_(T, (__VA_ARGS__)))
#define WEFT_HAS(world, entity, T) weft_has(world, entity, WEFT_COMPONENT(T))
#define WEFT_GET(world, entity, T) ((const T *)weft_get(world, entity, WEFT_COMPONENT(T)))
#define WEFT_MODIFY(world, entity, T) ((T *)weft_typed_modify_(world, entity, WEFT_NAMED_(T)))

#define WEFT_SINGLETON_ADD(world, T) weft_typed_singleton_change_(weft_singleton_add, world, WEFT_NAMED_(T))
#define WEFT_SINGLETON_REMOVE(world, T) weft_typed_singleton_change_(weft_singleton_remove, world, WEFT_NAMED_(T))
#define WEFT_SINGLETON_SET(world, T, ...)                                                                              \
    weft_typed_singleton_set_(world, WEFT_NAMED_(T), WEFT_TEMPORARY_(T, __VA_ARGS__))
#define WEFT_SINGLETON_SET_FROM(world, T, ...)                                                                         \
    weft_typed_singleton_set_(world, WEFT_NAMED_(T), WEFT_POINTER_TO_(T, (__VA_ARGS__)))
#define WEFT_SINGLETON_HAS(world, T) weft_singleton_has(world, WEFT_COMPONENT(T))
#define WEFT_SINGLETON_GET(world, T) ((const T *)weft_singleton_get(world, WEFT_COMPONENT(T)))
#define WEFT_SINGLETON_MODIFY(world, T) ((T *)weft_typed_singleton_modify_(world, WEFT_NAMED_(T)))

// The wrappers below evaluate each macro argument once, and supply the name of a type that is not registered, which
// the world cannot tell from its handle.
#define WEFT_NAMED_(T) WEFT_COMPONENT(T), #T

WEFT_FORCE_INLINE_ weft_status weft_typed_status_(weft_world *world, weft_status status, const char *name) {
    if (status == WEFT_ERROR_UNKNOWN_COMPONENT) {
        weft_name_unknown_component_(world, name);
    }
    return status;
}

WEFT_FORCE_INLINE_ void *weft_typed_pointer_(weft_world *world, void *value, const char *name) {
    if (!value) {
        weft_name_unknown_component_(world, name);
    }
    return value;
}

WEFT_FORCE_INLINE_ weft_status weft_typed_change_(weft_status (*change)(weft_world *, weft_entity, weft_component),
                                                  weft_world *world, weft_entity entity, weft_component component,
                                                  const char *name) {
    return weft_typed_status_(world, change(world, entity, component), name);
}

WEFT_FORCE_INLINE_ weft_status weft_typed_set_(weft_world *world, weft_entity entity, weft_component component,
                                               const char *name, const void *value) {
    return weft_typed_status_(world, weft_set(world, entity, component, value), name);
}

WEFT_FORCE_INLINE_ void *weft_typed_modify_(weft_world *world, weft_entity entity, weft_component component,
                                            const char *name) {
    return weft_typed_pointer_(world, weft_modify(world, entity, component), name);
}

WEFT_FORCE_INLINE_ weft_status weft_typed_singleton_change_(weft_status (*change)(weft_world *, weft_component),
                                                            weft_world *world, weft_component component,
                                                            const char *name) {
    return weft_typed_status_(world, change(world, component), name);
}

WEFT_FORCE_INLINE_ weft_status weft_typed_singleton_set_(weft_world *world, weft_component component, const char *name,
                                                         const void *value) {
    return weft_typed_status_(world, weft_singleton_set(world, component, value), name);
}

WEFT_FORCE_INLINE_ void *weft_typed_singleton_modify_(weft_world *world, weft_component component, const char *name) {
    return weft_typed_pointer_(world, weft_singleton_modify(world, component), name);
}

WEFT_END_DECLS_

#endif
