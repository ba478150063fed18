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

/// Prefabs go after their instances, which may be prefabs too.
bool destroy_all(weft_world *world, Entities doomed);

// References

/// The game's types that can hold one.
std::vector<weft_component> types_with_references(const weft_world *world);

/// Replaces each entity in a loose value by `remap(entity)`, and returns whether that changed any.
template <typename Remap>
bool remap_value(const weft_world *world, weft_component type, void *value, Remap remap) {
    bool changed = false;
    auto watched = [&](weft_entity target) {
        const weft_entity next = remap(target);
        changed |= next.id != target.id;
        return next;
    };
    weft_value_remap_entities(
        world, type, value,
        [](weft_entity target, void *context) { return (*static_cast<decltype(watched) *>(context))(target); },
        &watched);
    return changed;
}

/// Replaces each reference in the world by `redirect(holder, target)`. A singleton's holder is null.
template <typename Redirect>
bool redirect_references(weft_world *world, Redirect redirect) {
    Entities holders(weft_entity_count(world) + 1);
    weft_list_entities(world, holders.data(), holders.size() - 1);
    weft_status status = WEFT_OK;
    for (const weft_component type : types_with_references(world)) {
        for (const weft_entity holder : holders) {
            const void *value = holder.id ? weft_get(world, holder, type) : weft_singleton_get(world, type);
            if (void *copy = value && status == WEFT_OK ? weft_value_clone(world, type, value) : nullptr) {
                if (remap_value(world, type, copy, [&](weft_entity target) { return redirect(holder, target); })) {
                    status = holder.id ? weft_set(world, holder, type, copy) : weft_singleton_set(world, type, copy);
                }
                weft_value_destroy(world, type, copy);
            }
        }
    }
    return status == WEFT_OK;
}

#endif
