// Parents and their ordered children.
//
// Destroying an entity destroys its subtree, children before their parents. weft_clone copies the subtree. Nothing
// recurses, so a tree may be of any depth. Declared systems may call the const functions here without a look-up term.
// To visit parents before their children, see WEFT_PARENT in term.h.
#ifndef WEFT_HIERARCHY_H
#define WEFT_HIERARCHY_H

#include <weft/commands.h>
#include <weft/scene.h>

WEFT_BEGIN_DECLS_

/// The component that a child has. Spawning with it or setting it attaches, and removing it detaches. Terms can read,
/// exclude and track it, but not write it.
typedef struct weft_parent {
    weft_entity entity;
} weft_parent;
WEFT_REFLECT_AS("weft.Parent", weft_parent, entity, WEFT_NEEDS_SCENE_);

/// Makes the entity the last child of `parent`, or a root if that is null. If it is that parent's child already, it
/// keeps its place. Making an entity its own ancestor is WEFT_ERROR_CYCLE.
/// O(1) but for that check and for finding the switch above a disabled parent, which are O(depth), and for what
/// entering or leaving a prefab, an instance (see prefab.h) or a disabled subtree changes.
WEFT_API weft_status weft_set_parent(weft_world *world, weft_entity entity, weft_entity parent);

/// The same, but puts it just before `before`, which is a child of `parent`, or last if that is null.
WEFT_API weft_status weft_insert_child(weft_world *world, weft_entity entity, weft_entity parent, weft_entity before);

WEFT_API weft_status weft_defer_set_parent(weft_commands *commands, weft_entity entity, weft_entity parent);
WEFT_API weft_status weft_defer_insert_child(weft_commands *commands, weft_entity entity, weft_entity parent,
                                             weft_entity before);

/// Each is O(1), and gives null if there is no such entity or the handle is stale. Roots have no siblings.
WEFT_API weft_entity weft_get_parent(const weft_world *world, weft_entity entity);
WEFT_API weft_entity weft_first_child(const weft_world *world, weft_entity entity);
WEFT_API weft_entity weft_last_child(const weft_world *world, weft_entity entity);
WEFT_API weft_entity weft_next_sibling(const weft_world *world, weft_entity entity);
WEFT_API weft_entity weft_previous_sibling(const weft_world *world, weft_entity entity);

WEFT_API size_t weft_child_count(const weft_world *world, weft_entity entity);

/// Whether `ancestor` is above the entity. O(depth).
WEFT_API bool weft_has_ancestor(const weft_world *world, weft_entity entity, weft_entity ancestor);

/// The entity that follows `entity` in a depth-first walk of the subtree of `root`, which begins at `root`. Null at the
/// end. A whole walk is O(subtree).
WEFT_API weft_entity weft_next_in_tree(const weft_world *world, weft_entity entity, weft_entity root);

/// Each declares a weft_entity and runs the statement that follows. The first allows that statement to destroy or move
/// the current child or the next, but not both; the second allows no change to the tree.
#define WEFT_EACH_CHILD(world, parent, child)                                                                          \
    for (weft_entity child##_parent_ = (parent), child = weft_first_child(world, child##_parent_), child##_next_;      \
         (child).id && (child##_next_ = weft_next_sibling(world, child), true);                                        \
         (child) = weft_child_after_(world, child##_parent_, child, child##_next_))
#define WEFT_EACH_IN_TREE(world, root, node)                                                                           \
    for (weft_entity node##_root_ = (root), node = weft_alive(world, node##_root_) ? node##_root_ : WEFT_NULL_ENTITY;  \
         (node).id; (node) = weft_next_in_tree(world, node, node##_root_))

// `next` followed `child` before the loop's body ran.
WEFT_INLINE_ weft_entity weft_child_after_(const weft_world *world, weft_entity parent, weft_entity child,
                                           weft_entity next) {
    if (!next.id || weft_same(weft_get_parent(world, next), parent)) {
        return next;
    }
    return weft_same(weft_get_parent(world, child), parent) ? weft_next_sibling(world, child) : WEFT_NULL_ENTITY;
}

/// Switches an entity off or on with its subtree. An entity has the tag weft_disabled while it or an ancestor is
/// switched off, so a child that was switched off by itself stays so when its parent comes back, and one that is
/// attached or detached follows. O(subtree).
WEFT_API weft_status weft_enable(weft_world *world, weft_entity entity, bool enabled);
WEFT_API weft_status weft_defer_enable(weft_commands *commands, weft_entity entity, bool enabled);

/// The entity's own switch, whatever its ancestors' are. False for a stale handle. O(depth) if it is disabled.
WEFT_API bool weft_is_enabled(const weft_world *world, weft_entity entity);

WEFT_END_DECLS_

#endif
