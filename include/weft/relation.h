// Relations: links from one entity to others, which can be followed both ways and never dangle.
//
// A relation is a component of the source. A link is a struct whose first member is the target; its other members are
// the link's data. A relation with one target is such a struct. One with many is a vector of them, or of weft_entity.
//
//     typedef struct { weft_entity station; int bay; } DockedAt;
//     WEFT_REFLECT(DockedAt, station, bay, WEFT_RELATION(WEFT_DROP_LINK));
//     WEFT_VECTOR(Targets, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));
//
// It can be spawned, set, removed, read, observed and recorded as a command like any other component. Every target must
// be alive, and listed once. It cannot be written in place, because the world keeps an index of the targets. An entity
// that loses its last link loses the component, so WEFT_WITH means "related to anything"; see also WEFT_RELATED.
// Targets have no say in where their sources are stored. Declared systems may call the const functions here without a
// look-up term.
#ifndef WEFT_RELATION_H
#define WEFT_RELATION_H

#include <weft/commands.h>
#include <weft/scene.h>

WEFT_BEGIN_DECLS_

/// The item of WEFT_REFLECT or WEFT_VECTOR that makes a relation. `policy` is what the death of a target does.
/// A source that is part of a prefab only ever loses the link. So does one in an instance, if its target in that
/// instance dies because the prefab has lost the node.
#define WEFT_RELATION(policy) WEFT_NEEDS_SCENE_, WEFT_OPTIONS(.relation = (policy))

/// Links the entity to `target`, in the place of its old target if the relation has one only. `link` is NULL or a link
/// to copy the data from; its own target is ignored. With NULL, a new link has the default data and one that exists
/// keeps what it has. O(1).
WEFT_API weft_status weft_link(weft_world *world, weft_entity entity, weft_component relation, weft_entity target,
                               const void *link);

/// Removes the link, if there is one. The entity's last link takes its place in the vector. O(1).
WEFT_API weft_status weft_unlink(weft_world *world, weft_entity entity, weft_component relation, weft_entity target);

WEFT_API weft_status weft_defer_link(weft_commands *commands, weft_entity entity, weft_component relation,
                                     weft_entity target, const void *link);
WEFT_API weft_status weft_defer_unlink(weft_commands *commands, weft_entity entity, weft_component relation,
                                       weft_entity target);

/// The link from the entity to `target`, or NULL. Valid until the entity's links of this relation change. O(1).
WEFT_API const void *weft_get_link(const weft_world *world, weft_entity entity, weft_component relation,
                                   weft_entity target);

/// The entity's first or only target, or null.
WEFT_API weft_entity weft_get_target(const weft_world *world, weft_entity entity, weft_component relation);

/// Writes up to `capacity` of the entity's targets, in the order of its links, and returns how many there are in all.
WEFT_API size_t weft_list_targets(const weft_world *world, weft_entity entity, weft_component relation,
                                  weft_entity *targets, size_t capacity);

/// The same for the entities that link to `target`, in iteration order; disabled ones and prefabs are among them.
/// O(sources), times a logarithm; with no capacity it is O(1).
WEFT_API size_t weft_list_sources(const weft_world *world, weft_entity target, weft_component relation,
                                  weft_entity *sources, size_t capacity);

/// The typed forms. WEFT_LINK gives default data, and WEFT_LINK_WITH takes a whole link: for a vector of `Worn`,
/// `WEFT_LINK_WITH(world, hero, Wears, Worn, .item = helmet, .slot = HEAD)`. For a loop over the sources, see
/// WEFT_EACH_OF.
#define WEFT_LINK(world, entity, T, target) weft_typed_link_(world, entity, WEFT_NAMED_(T), target)
#define WEFT_LINK_WITH(world, entity, T, Link, ...)                                                                    \
    weft_typed_link_with_(world, entity, WEFT_NAMED_(T), WEFT_COMPONENT(Link), WEFT_TEMPORARY_(Link, __VA_ARGS__))
#define WEFT_UNLINK(world, entity, T, target) weft_typed_unlink_(world, entity, WEFT_NAMED_(T), target)
#define WEFT_GET_TARGET(world, entity, T) weft_get_target(world, entity, WEFT_COMPONENT(T))
#define WEFT_IS_LINKED(world, entity, T, target) (weft_get_link(world, entity, WEFT_COMPONENT(T), target) != NULL)
#define WEFT_DEFER_LINK(commands, entity, T, target) weft_typed_defer_link_(commands, entity, WEFT_NAMED_(T), target)
#define WEFT_DEFER_UNLINK(commands, entity, T, target)                                                                 \
    weft_typed_defer_unlink_(commands, entity, WEFT_NAMED_(T), target)

WEFT_INLINE_ weft_status weft_typed_link_(weft_world *world, weft_entity entity, weft_component relation,
                                          const char *name, weft_entity target) {
    return weft_typed_status_(world, weft_link(world, entity, relation, target, NULL), name);
}

WEFT_INLINE_ weft_status weft_typed_unlink_(weft_world *world, weft_entity entity, weft_component relation,
                                            const char *name, weft_entity target) {
    return weft_typed_status_(world, weft_unlink(world, entity, relation, target), name);
}

WEFT_INLINE_ weft_status weft_typed_defer_link_(weft_commands *commands, weft_entity entity, weft_component relation,
                                                const char *name, weft_entity target) {
    return weft_typed_recorded_(commands, weft_defer_link(commands, entity, relation, target, NULL), relation, name);
}

WEFT_INLINE_ weft_status weft_typed_defer_unlink_(weft_commands *commands, weft_entity entity, weft_component relation,
                                                  const char *name, weft_entity target) {
    return weft_typed_recorded_(commands, weft_defer_unlink(commands, entity, relation, target), relation, name);
}

WEFT_API weft_status weft_typed_link_with_(weft_world *world, weft_entity entity, weft_component relation,
                                           const char *name, weft_component link_type, const void *link);

WEFT_END_DECLS_

#endif
