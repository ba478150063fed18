// The module and its one system.
#include "step.h"

#include <math.h>

// Bodies at rest sink this far into each other, so that their contact does not come and go.
#define SURFACE_DEPTH 0.002

// How fast bodies that overlap are pushed apart.
#define FASTEST_CORRECTION 3.0

static void configure(const simulation *self) {
    const Physics *chosen = WEFT_SINGLETON_GET(self->world, Physics);
    const Physics *usual = weft_component_describe(self->world, WEFT_COMPONENT(Physics))->default_value;
    const Physics *settings = chosen ? chosen : usual;
    dReal gravity[3];
    for (int i = 0; i < 3; i++) {
        gravity[i] = fabsf(settings->gravity[i]) < 1e9F ? settings->gravity[i] : 0;
    }
    dWorldSetGravity(self->ode, gravity[0], gravity[1], gravity[2]);
    dWorldSetQuickStepNumIterations(self->ode, (int)fmin(fmax(settings->iterations, 1), 1000));
    // The solver shuffles its constraints.
    dRandSetSeed(0);
}

static void step_physics(weft_world *world, weft_entity none, void *context) {
    (void)none;
    simulation *self = context;
    const float dt = weft_current_step(world)->dt;
    if (!(dt > 0)) {
        return;
    }
    self->out_of_memory = false;
    configure(self);
    bodies_build(self);
    contacts_find(self);
    if (self->out_of_memory || !dWorldQuickStep(self->ode, dt)) {
        WEFT_LOG(world, WEFT_LOG_ERROR, "there is no memory for a step of physics, so nothing moved");
    } else {
        bodies_store(self);
    }
    dJointGroupEmpty(self->joints);
    bodies_clear(self);
}

static void tear_down(weft_world *world, void *config) {
    simulation *self = config;
    (void)world;
    dJointGroupDestroy(self->joints);
    dSpaceDestroy(self->space);
    dWorldDestroy(self->ode);
    dCloseODE();
    free(self->bodies.items);
    free(self->entities.items);
    free(self->colliders.items);
    free(self->candidates.items);
    free(self->touches.items);
}

static weft_status set_up(weft_world *world, void *config) {
    simulation *self = config;
    self->world = world;
    if (WEFT_REGISTER(world, RigidBody, BoxCollider, SphereCollider, PlaneCollider, Physics, ContactBegan, ContactEnded,
                      Touches) != WEFT_OK) {
        return weft_last_error(world);
    }
    self->body_query = WEFT_QUERY(world, WEFT_READ(RigidBody), WEFT_WITH(Transform));
    self->collider_query =
        WEFT_QUERY(world, WEFT_ANY_OF(BoxCollider, SphereCollider, PlaneCollider), WEFT_WITH(Transform));
    const weft_system_desc step = {
        .name = "step_physics", .phase = WEFT_ON_FIXED_UPDATE, .each = step_physics, .context = self};
    if (!self->body_query.id || !self->collider_query.id || !weft_system_add(world, &step).id) {
        return weft_last_error(world);
    }
    if (!dInitODE2(0) || !dAllocateODEDataForThread(dAllocateMaskAll)) {
        return WEFT_ERROR_PLATFORM;
    }
    self->ode = dWorldCreate();
    self->space = dSweepAndPruneSpaceCreate(NULL, dSAP_AXES_XZY);
    self->joints = dJointGroupCreate(0);
    dWorldSetContactSurfaceLayer(self->ode, SURFACE_DEPTH);
    dWorldSetContactMaxCorrectingVel(self->ode, FASTEST_CORRECTION);
    return WEFT_OK;
}

const weft_module_desc physics_module = {.name = "physics",
                                         .setup = set_up,
                                         .teardown = tear_down,
                                         .config_size = sizeof(simulation),
                                         .dependencies = (const weft_module_desc *const[]){&transform_module},
                                         .dependency_count = 1};
