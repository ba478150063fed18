// What the editor does to entities, apart from any panel. The calls that change the world return false or null on
// failure, when the world has logged why, and leave it to the caller's transaction to take back what they did.
#ifndef EDITOR_ENTITIES_H
#define EDITOR_ENTITIES_H

#include "project/project.h"

#include <string>
#include <vector>

using Entities = std::vector<weft_entity>;

inline bool operator==(weft_entity a, weft_entity b) {
    return a.id == b.id;
}

class EntitySet {
  public:
    EntitySet() = default;
    explicit EntitySet(Entities entities);

    bool has(weft_entity entity) const;
    void set(weft_entity entity, bool present);
    void drop_dead(const weft_world *world);

    /// In order of id.
    const Entities &all() const {
        return sorted;
    }

  private:
    Entities sorted;
};

/// A world, with its roots in the user's order.
class Tree {
  public:
    void reset(weft_world *new_world);

    /// Prefabs are among them.
    Entities roots() const;

    /// Those of the set that are not below another of it, in the hierarchy's order.
    Entities topmost(const EntitySet &set) const;

    /// Puts the entities among the children of `parent`, or the roots, just before `before` or else last.
    bool insert(const Entities &entities, weft_entity parent, weft_entity before) const;

    /// The same, and leaves them where they are in space.
    bool move(const Entities &entities, weft_entity parent, weft_entity before) const;

    weft_entity next_sibling(weft_entity entity) const;

    /// Each copy follows the originals' last, under a name of its own.
    bool duplicate(const Entities &originals, Entities &copies) const;

    /// The entity becomes a prefab, and the instance that is returned takes its place, also in references to it.
    weft_entity make_prefab(weft_entity entity) const;

  private:
    bool rank(const Entities &entities, weft_entity before) const;

    weft_world *world = nullptr;
    weft_sorted sorted_roots{};
};

bool is_prefab(const weft_world *world, weft_entity entity);

/// Its name, or else its index.
std::string label_of(const weft_world *world, weft_entity entity);

/// "Box", or if that is taken "Box 2" and so on.
std::string unused_name(const weft_world *world, std::string name, bool for_prefab = false);

/// From the Transforms, so it is also right for an entity that systems skip. For null it is the identity.
void world_matrix(const weft_world *world, weft_entity entity, float matrix[16]);

/// Between a quaternion and degrees about each axis. They apply about Z, then X, then Y, so that the turn about the
/// vertical is free of the others.
void rotation_to_angles(const float rotation[4], float angles[3]);
void angles_to_rotation(const float angles[3], float rotation[4]);

/// The entities with their subtrees, as a scene in JSON; empty on failure.
std::string entities_to_text(weft_world *world, const Entities &roots);
bool entities_from_text(weft_world *world, const char *text, Entities &roots);

#endif
