// Rigid bodies, on the Open Dynamics Engine. The components are all the state there is: the module builds ODE's world
// from them for each fixed step. So any of them may be edited, saved or rewound between two steps, and the same scene
// always moves in the same way. Lengths are in metres, and velocities in the world's space.
#ifndef PHYSICS_PHYSICS_H
#define PHYSICS_PHYSICS_H

#include "render/transform.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Moves its entity's Transform, whose origin is the centre of mass. Its shape is the entity's colliders, and those of
/// descendants that are not bodies themselves. A collider that belongs to no body stands still.
typedef struct RigidBody {
    float mass;
    float friction; ///< Two bodies rub with the geometric mean of theirs.
    float bounce;   ///< The share of its speed that it keeps in a collision. Of two, the higher counts.
    float drag;     ///< How fast it loses speed and spin, each second.
    bool kinematic; ///< It keeps its velocity and spin whatever it meets, and does not fall.
    float velocity[3];
    float spin[3]; ///< The axis, times radians a second.
} RigidBody;
WEFT_REFLECT(RigidBody, WEFT_FIELD(mass, WEFT_RANGE(0.001, 1e6), WEFT_UNIT("kg")),
             WEFT_FIELD(friction, WEFT_RANGE(0, 10)), WEFT_FIELD(bounce, WEFT_RANGE(0, 1)),
             WEFT_FIELD(drag, WEFT_RANGE(0, 10)), kinematic, WEFT_FIELD(velocity, WEFT_UNIT("m/s")),
             WEFT_FIELD(spin, WEFT_UNIT("rad/s")), WEFT_DEFAULT(1, 0.6F, 0, 0.05F, false, {0, 0, 0}, {0, 0, 0}),
             WEFT_REQUIRES(Transform));

// Colliders are scaled with their entity, and their defaults fit builtin:cube and builtin:sphere.

typedef struct BoxCollider {
    float size[3];
} BoxCollider;
WEFT_REFLECT(BoxCollider, size, WEFT_DEFAULT({1, 1, 1}), WEFT_REQUIRES(Transform));

/// It takes the largest of its entity's three scales.
typedef struct SphereCollider {
    float radius;
} SphereCollider;
WEFT_REFLECT(SphereCollider, radius, WEFT_DEFAULT(0.5F), WEFT_REQUIRES(Transform));

/// An endless plane through the entity, solid on the side away from the normal. It is never part of a body.
typedef struct PlaneCollider {
    float normal[3]; ///< In the entity's own space.
} PlaneCollider;
WEFT_REFLECT(PlaneCollider, normal, WEFT_DEFAULT({0, 1, 0}), WEFT_REQUIRES(Transform));

/// A singleton. Without it, the defaults hold.
typedef struct Physics {
    float gravity[3];
    uint32_t iterations; ///< Of the solver. A taller stack needs more.
} Physics;
WEFT_REFLECT(Physics, gravity, WEFT_FIELD(iterations, WEFT_RANGE(1, 1000)), WEFT_DEFAULT({0, -9.81F, 0}, 50));

/// An event: the colliders of two entities have begun to touch. `a` has the lower id. At least one of them is part of a
/// body that is not kinematic.
typedef struct ContactBegan {
    weft_entity a, b;
    float point[3];
    float normal[3]; ///< From `b` towards `a`.
    float speed;     ///< At which they met, along the normal.
} ContactBegan;
WEFT_REFLECT(ContactBegan, a, b, point, normal, speed);

/// An event: they touch no longer. Either may have been destroyed.
typedef struct ContactEnded {
    weft_entity a, b;
} ContactEnded;
WEFT_REFLECT(ContactEnded, a, b);

/// Registers these types, and the system "step_physics" in OnFixedUpdate. ODE has global state, so the worlds that
/// import it must all run on one thread.
extern const weft_module_desc physics_module;

#ifdef __cplusplus
}
#endif

#endif
