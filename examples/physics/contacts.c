// Finding what touches, and telling the solver and the game.
#include "step.h"

#include <math.h>

enum { MAX_POINTS = 8 };

// Slower than this nothing bounces, or it would never come to rest.
#define LEAST_BOUNCE_SPEED 0.5

static bool moves(const collider *shape) {
    return shape->owner && !shape->owner->value.kinematic;
}

static void consider(void *context, dGeomID one, dGeomID other) {
    simulation *self = context;
    const collider *a = dGeomGetData(one), *b = dGeomGetData(other);
    if ((moves(a) || moves(b)) && a->owner != b->owner) {
        const collider *all = self->colliders.items;
        SIMULATION_PUSH(self, candidates,
                        (candidate){(size_t)((a < b ? a : b) - all), (size_t)((a < b ? b : a) - all)});
    }
}

static int by_place(const void *one, const void *other) {
    const candidate *a = one, *b = other;
    return a->first != b->first ? compare_numbers(a->first, b->first) : compare_numbers(a->second, b->second);
}

static void list_candidates(simulation *self) {
    collider *all = self->colliders.items;
    self->candidates.count = 0;
    for (size_t i = 0; i < self->colliders.count; i++) {
        dGeomSetData(all[i].ode, &all[i]);
    }
    dSpaceCollide(self->space, self, consider);
    for (size_t i = 0; i < self->colliders.count; i++) {
        for (size_t k = 0; dGeomGetClass(all[i].ode) == dPlaneClass && k < self->colliders.count; k++) {
            consider(self, all[i].ode, all[k].ode);
        }
    }
    LIST_SORT(self->candidates, by_place);
}

// A collider with no body has no surface of its own, so the other's counts.
static dSurfaceParameters surface_between(const collider *one, const collider *other) {
    const RigidBody *a = &(one->owner ? one : other)->owner->value;
    const RigidBody *b = &(other->owner ? other : one)->owner->value;
    const dReal bounce = fminf(fmaxf(a->bounce, b->bounce), 1);
    return (dSurfaceParameters){.mode = dContactApprox1 | (bounce > 0 ? dContactBounce : 0),
                                .mu = sqrtf(fmaxf(a->friction, 0) * fmaxf(b->friction, 0)),
                                .bounce = bounce,
                                .bounce_vel = LEAST_BOUNCE_SPEED};
}

static int by_entities(const void *one, const void *other) {
    const Touch *a = one, *b = other;
    return a->a.id != b->a.id ? compare_numbers(a->a.id, b->a.id) : compare_numbers(a->b.id, b->b.id);
}

static bool is_among(const Touch *touch, const Touch *sorted, size_t count) {
    return count && bsearch(touch, sorted, count, sizeof *touch, by_entities);
}

static dReal speed_along(dGeomID shape, const dContactGeom *at) {
    dVector3 velocity = {0};
    if (dGeomGetBody(shape)) {
        dBodyGetPointVel(dGeomGetBody(shape), at->pos[0], at->pos[1], at->pos[2], velocity);
    }
    return dCalcVectorDot3(velocity, at->normal);
}

static void announce(const simulation *self, const collider *a, const collider *b, const dContactGeom *points,
                     int count) {
    ContactBegan event = {.a = a->entity, .b = b->entity};
    for (int i = 0; i < count; i++) {
        const dReal speed = speed_along(b->ode, &points[i]) - speed_along(a->ode, &points[i]);
        event.speed = fmaxf(event.speed, (float)speed);
        for (int axis = 0; axis < 3; axis++) {
            event.point[axis] += (float)(points[i].pos[axis] / count);
            event.normal[axis] = (float)points[0].normal[axis];
        }
    }
    weft_emit(self->world, WEFT_COMPONENT(ContactBegan), &event);
}

// An entity may have several colliders, whose candidates are near one another in the list.
static bool is_listed(const simulation *self, const Touch *touch) {
    for (size_t i = self->touches.count; i-- > 0 && self->touches.items[i].a.id == touch->a.id;) {
        if (self->touches.items[i].b.id == touch->b.id) {
            return true;
        }
    }
    return false;
}

static void collide(simulation *self, const collider *a, const collider *b, const Touches *before) {
    dContactGeom points[MAX_POINTS];
    const int count = dCollide(a->ode, b->ode, MAX_POINTS, points, sizeof points[0]);
    for (int i = 0; i < count; i++) {
        const dContact contact = {.surface = surface_between(a, b), .geom = points[i]};
        dJointAttach(dJointCreateContact(self->ode, self->joints, &contact), dGeomGetBody(a->ode),
                     dGeomGetBody(b->ode));
    }
    const Touch touch = {a->entity, b->entity};
    if (count > 0 && !is_listed(self, &touch)) {
        SIMULATION_PUSH(self, touches, touch);
        if (!is_among(&touch, before->items, before->count)) {
            announce(self, a, b, points, count);
        }
    }
}

void contacts_find(simulation *self) {
    const Touches *kept = WEFT_SINGLETON_GET(self->world, Touches);
    const Touches before = kept ? *kept : (Touches){0};
    list_candidates(self);
    self->touches.count = 0;
    for (size_t i = 0; i < self->candidates.count; i++) {
        const candidate pair = self->candidates.items[i];
        collide(self, &self->colliders.items[pair.first], &self->colliders.items[pair.second], &before);
    }
    LIST_SORT(self->touches, by_entities);
    for (uint32_t i = 0; i < before.count; i++) {
        if (!is_among(&before.items[i], self->touches.items, self->touches.count)) {
            WEFT_EMIT(self->world, ContactEnded, before.items[i].a, before.items[i].b);
        }
    }
    if (before.count || self->touches.count) {
        WEFT_SINGLETON_SET(self->world, Touches, self->touches.items, (uint32_t)self->touches.count, 0);
    }
}
