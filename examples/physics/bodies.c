// Between components and ODE's objects.
#include "render/linear.h"
#include "step.h"

// ODE aborts on a number that is not finite, and these bounds keep its own from overflowing.
#define LARGEST 1e9F
#define SMALLEST 1e-4F

static bool are_tame(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(numbers[i]) < LARGEST)) {
            return false;
        }
    }
    return true;
}

static void leave_out(simulation *self, weft_entity entity, const char *cause) {
    size_t i = 0;
    while (i < MAX_WARNINGS && self->warned[i].id && self->warned[i].id != entity.id) {
        i++;
    }
    if (i < MAX_WARNINGS && !self->warned[i].id) {
        const char *name = weft_get_name(self->world, entity);
        WEFT_LOG(self->world, WEFT_LOG_WARNING, "physics leaves out %s (#%u): %s", name ? name : "an entity",
                 (unsigned)entity.id, cause);
        self->warned[i] = entity;
    }
}

// WorldTransform is of the last frame, and a frame may have many steps. Returns how many Transforms it took.
static size_t matrix_in_world(const weft_world *world, weft_entity entity, float matrix[16]) {
    size_t depth = 0;
    glm_mat4_identity(MAT(matrix));
    for (const Transform *local; (local = WEFT_GET(world, entity, Transform)); depth++) {
        float above[16];
        transform_to_matrix(local, above);
        glm_mul(MAT(above), MAT(matrix), MAT(matrix));
        entity = weft_get_parent(world, entity);
    }
    return depth;
}

typedef struct pose {
    Transform transform; // In the world.
    dQuaternion rotation;
    size_t depth;
} pose;

static bool find_pose(simulation *self, weft_entity entity, pose *found) {
    float matrix[16];
    found->depth = matrix_in_world(self->world, entity, matrix);
    // Most bodies are roots, which are spared the rounding.
    const Transform *at = &found->transform;
    found->transform = found->depth == 1 ? *WEFT_GET(self->world, entity, Transform) : transform_from_matrix(matrix);
    if (!are_tame(at->position, 3) || !are_tame(at->rotation, 4) || !are_tame(at->scale, 3)) {
        leave_out(self, entity, "its Transform is infinite, or nearly");
        return false;
    }
    const bool turned = glm_vec4_norm2(VEC(at->rotation)) > 0;
    memcpy(found->rotation,
           (dQuaternion){turned ? at->rotation[3] : 1, at->rotation[0], at->rotation[1], at->rotation[2]},
           sizeof found->rotation);
    dNormalize4(found->rotation);
    return true;
}

static void build_body(simulation *self, body *made) {
    const RigidBody *value = &made->value;
    pose at;
    dMassSetZero(&made->shape);
    if (!(value->mass >= SMALLEST) && !value->kinematic) {
        leave_out(self, made->entity, "its mass must be above 0");
    } else if (!are_tame((float[]){value->mass, value->friction, value->bounce, value->drag}, 4) ||
               !are_tame(value->velocity, 3) || !are_tame(value->spin, 3)) {
        leave_out(self, made->entity, "its RigidBody has a number that is infinite, or nearly");
    } else if (find_pose(self, made->entity, &at)) {
        const float *position = at.transform.position;
        made->depth = at.depth;
        made->ode = dBodyCreate(self->ode);
        dBodySetPosition(made->ode, position[0], position[1], position[2]);
        dBodySetQuaternion(made->ode, at.rotation);
        dBodySetLinearVel(made->ode, value->velocity[0], value->velocity[1], value->velocity[2]);
        dBodySetAngularVel(made->ode, value->spin[0], value->spin[1], value->spin[2]);
        dBodySetFiniteRotationMode(made->ode, 1);
    }
}

static void give_mass(body *made) {
    if (made->value.kinematic) {
        dBodySetKinematic(made->ode);
        return;
    }
    dMass mass = made->shape;
    if (mass.mass > 0) {
        dMassAdjust(&mass, made->value.mass);
        mass.c[0] = mass.c[1] = mass.c[2] = 0;
    }
    if (!(mass.mass > 0) || !dIsPositiveDefinite(mass.I, 3)) {
        dMassSetSphereTotal(&mass, made->value.mass, 0.5);
    }
    dBodySetMass(made->ode, &mass);
}

// An entity is the first member of both kinds of item.
static int by_id(const void *a, const void *b) {
    return compare_numbers(((const weft_entity *)a)->id, ((const weft_entity *)b)->id);
}

static body *owner_of(const simulation *self, weft_entity entity) {
    for (; self->bodies.count && WEFT_HAS(self->world, entity, Transform);
         entity = weft_get_parent(self->world, entity)) {
        body *found = bsearch(&entity, self->bodies.items, self->bodies.count, sizeof *found, by_id);
        if (found) {
            return found;
        }
    }
    return NULL;
}

static void add_collider(simulation *self, collider made) {
    if (!LIST_PUSH(self->colliders, made)) {
        self->out_of_memory = true;
        dGeomDestroy(made.ode);
    }
}

static void add_solid(simulation *self, weft_entity entity, const pose *at, body *owner, dGeomID shape, dMass *mass) {
    const float *position = at->transform.position;
    if (!owner) {
        dGeomSetPosition(shape, position[0], position[1], position[2]);
        dGeomSetQuaternion(shape, at->rotation);
    } else {
        dGeomSetBody(shape, owner->ode);
        if (owner->entity.id != entity.id) {
            dGeomSetOffsetWorldPosition(shape, position[0], position[1], position[2]);
            dGeomSetOffsetWorldQuaternion(shape, at->rotation);
            const dReal *offset = dGeomGetOffsetPosition(shape);
            dMassRotate(mass, dGeomGetOffsetRotation(shape));
            dMassTranslate(mass, offset[0], offset[1], offset[2]);
        }
        dMassAdd(&owner->shape, mass);
    }
    add_collider(self, (collider){entity, shape, owner});
}

static dReal scaled(float length, float scale) {
    return fmin(fmax(fabs((double)length * scale), SMALLEST), LARGEST);
}

static void add_plane(simulation *self, weft_entity entity, const pose *at, const float own[3], const body *owner) {
    dMatrix3 turn;
    dVector3 normal;
    dRfromQ(turn, at->rotation);
    dMultiply0_331(normal, turn, (dVector3){own[0], own[1], own[2]});
    if (!are_tame(own, 3) || !dSafeNormalize3(normal)) {
        leave_out(self, entity, "its PlaneCollider's normal has no direction");
        return;
    }
    const float *on = at->transform.position;
    const dReal distance = normal[0] * on[0] + normal[1] * on[1] + normal[2] * on[2];
    add_collider(self, (collider){entity, dCreatePlane(NULL, normal[0], normal[1], normal[2], distance), owner});
}

static void build_colliders(simulation *self, weft_entity entity) {
    const BoxCollider *box = WEFT_GET(self->world, entity, BoxCollider);
    const SphereCollider *sphere = WEFT_GET(self->world, entity, SphereCollider);
    const PlaneCollider *plane = WEFT_GET(self->world, entity, PlaneCollider);
    body *owner = owner_of(self, entity);
    pose at;
    if ((owner && !owner->ode) || !find_pose(self, entity, &at)) {
        return;
    }
    const float *scale = at.transform.scale;
    dMass mass;
    if (box) {
        const dReal x = scaled(box->size[0], scale[0]), y = scaled(box->size[1], scale[1]),
                    z = scaled(box->size[2], scale[2]);
        dMassSetBox(&mass, 1, x, y, z);
        add_solid(self, entity, &at, owner, dCreateBox(self->space, x, y, z), &mass);
    }
    if (sphere) {
        const dReal radius = scaled(sphere->radius, fmaxf(fmaxf(fabsf(scale[0]), fabsf(scale[1])), fabsf(scale[2])));
        dMassSetSphere(&mass, 1, radius);
        add_solid(self, entity, &at, owner, dCreateSphere(self->space, radius), &mass);
    }
    if (plane) {
        add_plane(self, entity, &at, plane->normal, owner && owner->value.kinematic ? owner : NULL);
    }
}

void bodies_build(simulation *self) {
    WEFT_EACH_CONST (self->world, self->body_query, it) {
        SIMULATION_PUSH(self, bodies, (body){.entity = it.entity, .value = *WEFT_ITER_GET(it, RigidBody)});
    }
    WEFT_EACH_CONST (self->world, self->collider_query, it) {
        SIMULATION_PUSH(self, entities, it.entity);
    }
    LIST_SORT(self->bodies, by_id);
    LIST_SORT(self->entities, by_id);
    for (size_t i = 0; i < self->bodies.count; i++) {
        build_body(self, &self->bodies.items[i]);
    }
    for (size_t i = 0; i < self->entities.count; i++) {
        build_colliders(self, self->entities.items[i]);
    }
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (self->bodies.items[i].ode) {
            give_mass(&self->bodies.items[i]);
        }
    }
}

// An instance may share the value with its prefab.
static void *own_value(weft_world *world, weft_entity entity, weft_component component) {
    const bool owned = !weft_is_shared(world, entity, component) || weft_override(world, entity, component) == WEFT_OK;
    return owned ? weft_modify(world, entity, component) : NULL;
}

static void make_relative(const weft_world *world, weft_entity parent, Transform *transform) {
    float above[16];
    matrix_in_world(world, parent, above);
    Transform frame = transform_from_matrix(above);
    glm_quat_inv(frame.rotation, frame.rotation);
    versor turned;
    glm_quat_mul(frame.rotation, transform->rotation, turned);
    glm_quat_copy(turned, transform->rotation);
    glm_mat4_inv(MAT(above), MAT(above));
    glm_mat4_mulv3(MAT(above), transform->position, 1, transform->position);
}

static void store_body(weft_world *world, const body *moved, float dt) {
    Transform *transform = own_value(world, moved->entity, WEFT_COMPONENT(Transform));
    RigidBody *value = transform ? own_value(world, moved->entity, WEFT_COMPONENT(RigidBody)) : NULL;
    if (!value) {
        return;
    }
    const dReal *rotation = dBodyGetQuaternion(moved->ode);
    const dReal kept = value->kinematic ? 1 : 1 / (1 + fmaxf(value->drag, 0) * dt);
    Transform now = *transform;
    for (int i = 0; i < 3; i++) {
        now.position[i] = (float)dBodyGetPosition(moved->ode)[i];
        now.rotation[i] = (float)rotation[i + 1];
        value->velocity[i] = (float)(kept * dBodyGetLinearVel(moved->ode)[i]);
        value->spin[i] = (float)(kept * dBodyGetAngularVel(moved->ode)[i]);
    }
    now.rotation[3] = (float)rotation[0];
    if (moved->depth > 1) {
        make_relative(world, weft_get_parent(world, moved->entity), &now);
    }
    // Under a parent that is scaled to nothing there is no such place.
    if (isfinite(glm_vec3_norm2(now.position))) {
        *transform = now;
    }
}

static int parents_first(const void *a, const void *b) {
    const int order = compare_numbers(((const body *)a)->depth, ((const body *)b)->depth);
    return order ? order : by_id(a, b);
}

void bodies_store(simulation *self) {
    LIST_SORT(self->bodies, parents_first);
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (self->bodies.items[i].ode) {
            store_body(self->world, &self->bodies.items[i], weft_current_step(self->world)->dt);
        }
    }
}

void bodies_clear(simulation *self) {
    while (self->colliders.count) {
        dGeomDestroy(self->colliders.items[--self->colliders.count].ode);
    }
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (self->bodies.items[i].ode) {
            dBodyDestroy(self->bodies.items[i].ode);
        }
    }
    self->bodies.count = self->entities.count = 0;
}
