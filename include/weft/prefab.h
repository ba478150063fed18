// Prefabs: entity trees that queries skip, to make instances of.
//
// An instance has one entity for each node of its prefab, and references between the nodes point into the instance.
// Each component of a node is owned, which means that every instance gets a copy, or shared: the instances read the
// prefab's value. weft_get and read terms serve both alike. A write term matches only entities that own their value.
//
// Editing a prefab (setting, adding or removing a component; attaching, moving, detaching or destroying a node) reaches
// its instances in the same call, except where they override it. An instance overrides a shared value by having its
// own, an owned value in each field that differs from the prefab's, and a component or node by having lost it.
// A field stays overridden when the prefab comes to have the same value, over a save and a load too.
//
// An entity that is detached, or given a parent that is not part of the same instance, leaves that instance with its
// subtree. Where it was a prefab nested in the instance's, it is then an instance of that prefab; otherwise it is
// ordinary, as after weft_unpack. Its values stay as they are. The nodes of a variant never leave in this way.
#ifndef WEFT_PREFAB_H
#define WEFT_PREFAB_H

#include <weft/commands.h>
#include <weft/scene.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_PREFAB_DEPTH 32 ///< Variants of variants, and prefabs in prefabs, taken together.

/// The tag on every node of a prefab. Queries and systems skip such entities unless a term names the tag, and then they
/// cannot write. Adding it to a root makes that tree a prefab; removing it from a root that has no instances makes the
/// tree ordinary again. A tree that is attached to a prefab becomes part of it.
/// A root that has instances cannot be destroyed or given a parent (WEFT_ERROR_BUSY).
WEFT_TAG_AS("weft.Prefab", weft_prefab, WEFT_NEEDS_SCENE_);

/// Returns a new prefab of one node, or null. `name` may be NULL.
WEFT_API weft_entity weft_prefab_create(weft_world *world, const char *name, const weft_value *values,
                                        size_t value_count);

/// Returns a new prefab that is an instance of `base` with these overrides, or null. It follows edits of its base.
WEFT_API weft_entity weft_prefab_create_variant(weft_world *world, weft_entity base, const char *name,
                                                const weft_value *values, size_t value_count);

/// Chooses whether the instances share a node's value, or own copies, which is the default. Those that exist follow,
/// and keep their overrides. Names are always shared; tags, relations and values that refer to a node of the prefab
/// never are.
WEFT_API weft_status weft_prefab_share(weft_world *world, weft_entity node, weft_component component, bool shared);

/// The root of a prefab with that name, or null.
WEFT_API weft_entity weft_find_prefab(const weft_world *world, const char *name);

/// Makes an instance of the prefab whose root is `prefab`, and returns its root or null. The values override or add to
/// those of the root. With a weft_parent among them it is attached; under a node of another prefab, it is nested there.
/// A prefab that would hold itself is WEFT_ERROR_CYCLE.
WEFT_API weft_entity weft_instantiate(weft_world *world, weft_entity prefab, const weft_value *values,
                                      size_t value_count);

/// Makes `count` instances, or on failure none. `roots` is NULL or receives their roots.
WEFT_API weft_status weft_instantiate_many(weft_world *world, weft_entity prefab, size_t count,
                                           const weft_value *values, size_t value_count, weft_entity *roots);

/// The same as commands. The roots are provisional ids, as from weft_defer_spawn.
WEFT_API weft_entity weft_defer_instantiate(weft_commands *commands, weft_entity prefab, const weft_value *values,
                                            size_t value_count);
WEFT_API weft_status weft_defer_instantiate_many(weft_commands *commands, weft_entity prefab, size_t count,
                                                 const weft_value *values, size_t value_count, weft_entity *roots);

/// The node that the entity is an instance of, or null.
WEFT_API weft_entity weft_get_prefab(const weft_world *world, weft_entity entity);

/// Whether `prefab` is the entity's prefab, or that one's, and so on: through variants, and prefabs nested in others.
WEFT_API bool weft_is_instance_of(const weft_world *world, weft_entity entity, weft_entity prefab);

/// The root of the instance that the entity was made for, or null.
WEFT_API weft_entity weft_get_instance_root(const weft_world *world, weft_entity entity);

/// Writes up to `capacity` of the node's own instances (variants too, but not their instances), in iteration order, and
/// returns how many there are in all. O(instances).
WEFT_API size_t weft_list_instances(const weft_world *world, weft_entity node, weft_entity *entities, size_t capacity);

/// For an instance: whether it reads the component from its prefab. For a prefab: whether its instances would.
WEFT_API bool weft_is_shared(const weft_world *world, weft_entity entity, weft_component component);

/// Whether the instance differs from its prefab in this component: in its value, or by having or lacking it.
WEFT_API bool weft_is_overridden(const weft_world *world, weft_entity entity, weft_component component);

/// Gives the instance its own copy of a shared value, so that weft_modify and write terms reach it. Nothing changes if
/// it owns the value already. Setting the component overrides it too.
WEFT_API weft_status weft_override(weft_world *world, weft_entity entity, weft_component component);

/// Makes the component what a new instance would have: the prefab's value, shared or copied, or none.
WEFT_API weft_status weft_revert(weft_world *world, weft_entity entity, weft_component component);

WEFT_API weft_status weft_defer_override(weft_commands *commands, weft_entity entity, weft_component component);
WEFT_API weft_status weft_defer_revert(weft_commands *commands, weft_entity entity, weft_component component);

/// Makes an instance an ordinary tree, with its own copy of every value. Edits of the prefab no longer reach it.
/// Given another of its nodes, it unpacks that subtree.
WEFT_API weft_status weft_unpack(weft_world *world, weft_entity root);

/// The typed forms, with the items of WEFT_SPAWN, of which there may be none:
///
///     weft_entity ship = WEFT_PREFAB(world, "Ship", (Mesh, 3), (Health, 100));
///     WEFT_SHARE(world, ship, Mesh);
///     weft_entity one = WEFT_INSTANTIATE(world, ship, (Position, 1, 2));
#define WEFT_PREFAB(world, ...) weft_prefab_create(world, WEFT_WITH_VALUES_(__VA_ARGS__))
#define WEFT_VARIANT(world, base, ...) weft_prefab_create_variant(world, base, WEFT_WITH_VALUES_(__VA_ARGS__))
#define WEFT_INSTANTIATE(world, ...) weft_instantiate(world, WEFT_WITH_VALUES_(__VA_ARGS__))
#define WEFT_DEFER_INSTANTIATE(commands, ...) weft_defer_instantiate(commands, WEFT_WITH_VALUES_(__VA_ARGS__))
#define WEFT_INSTANTIATE_MANY(world, prefab, count, roots, ...)                                                        \
    weft_instantiate_many(world, prefab, count, WEFT_VALUES_(__VA_ARGS__), roots)
#define WEFT_DEFER_INSTANTIATE_MANY(commands, prefab, count, roots, ...)                                               \
    weft_defer_instantiate_many(commands, prefab, count, WEFT_VALUES_(__VA_ARGS__), roots)
#define WEFT_SHARE(world, node, T) weft_typed_share_(world, node, WEFT_NAMED_(T))
#define WEFT_OVERRIDE(world, entity, T) weft_typed_change_(weft_override, world, entity, WEFT_NAMED_(T))
#define WEFT_REVERT(world, entity, T) weft_typed_change_(weft_revert, world, entity, WEFT_NAMED_(T))

WEFT_INLINE_ weft_status weft_typed_share_(weft_world *world, weft_entity node, weft_component component,
                                           const char *name) {
    return weft_typed_status_(world, weft_prefab_share(world, node, component, true), name);
}

#define WEFT_WITH_VALUES_(...) WEFT_PP_CAT_(WEFT_WITH_VALUES_, WEFT_PP_IS_SINGLE_(__VA_ARGS__))(__VA_ARGS__)
#define WEFT_WITH_VALUES_0(first, ...) first, WEFT_VALUES_(__VA_ARGS__)
#define WEFT_WITH_VALUES_1(first) first, NULL, 0

WEFT_END_DECLS_

#endif
