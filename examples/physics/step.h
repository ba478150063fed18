// ODE's copy of the scene, which lasts for one fixed step.
#ifndef PHYSICS_STEP_H
#define PHYSICS_STEP_H

#include "physics.h"
#include "render/list.h"

#include <ode/ode.h>

enum { MAX_WARNINGS = 64 };

typedef struct body {
    weft_entity entity;
    RigidBody value;
    dBodyID ode;  ///< NULL if its numbers are of no use.
    dMass shape;  ///< Of its colliders, at a density of 1.
    size_t depth; ///< In the hierarchy.
} body;

typedef struct collider {
    weft_entity entity;
    dGeomID ode;
    const body *owner; ///< Or NULL.
} collider;

/// Two colliders that may touch, by their places in the list.
typedef struct candidate {
    size_t first, second;
} candidate;

typedef struct Touch {
    weft_entity a, b;
} Touch;
WEFT_REFLECT_AS("physics.Touch", Touch, a, b);

/// A singleton: who touched in the last step, in order. It is in the world so that a snapshot has it.
WEFT_VECTOR_AS("physics.Touches", Touches, Touch, WEFT_OPTIONS(.transient = true));

/// The module's configuration. Only memory is kept from one step to the next. Bodies and colliders are in order of id,
/// so that the result does not depend on where the world stores them.
typedef struct simulation {
    weft_world *world;
    weft_query body_query, collider_query;
    weft_entity warned[MAX_WARNINGS]; ///< Those that a warning has named, then nulls.
    dWorldID ode;
    dSpaceID space; ///< Of all but the planes.
    dJointGroupID joints;
    LIST(body) bodies;
    LIST(weft_entity) entities; ///< Those with colliders.
    LIST(collider) colliders;
    LIST(candidate) candidates;
    LIST(Touch) touches;
    bool out_of_memory;
} simulation;

/// Appends to one of its lists, or notes that memory ran out.
#define SIMULATION_PUSH(self, list, ...) ((self)->out_of_memory |= !LIST_PUSH((self)->list, __VA_ARGS__))

static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/// qsort does not take the NULL of an empty list.
#define LIST_SORT(list, compare)                                                                                       \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

// bodies.c

/// Makes ODE's bodies and shapes from the components.
void bodies_build(simulation *self);

/// Writes where the bodies are and how they move back to the components.
void bodies_store(simulation *self);
void bodies_clear(simulation *self);

// contacts.c

/// Joins the bodies that touch, and sends the events.
void contacts_find(simulation *self);

#endif
