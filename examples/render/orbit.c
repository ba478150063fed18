#include "orbit.h"

#include "linear.h"
#include "shapes.h"

#define FOV 45.0F

// How much of the world is seen from bottom to top, at the target.
static float height_in_view(const orbit *self) {
    return 2 * self->distance * tanf(glm_rad(FOV) / 2);
}

static Transform place(const orbit *self) {
    Transform transform = transform_at(0, 0, 0);
    versor yaw;
    versor pitch;
    glm_quat(yaw, self->yaw, 0, 1, 0);
    glm_quat(pitch, self->from_above ? -GLM_PI_2f : -self->pitch, 1, 0, 0);
    glm_quat_mul(yaw, pitch, transform.rotation);
    glm_quat_rotatev(transform.rotation, (vec3){0, 0, self->distance}, transform.position);
    glm_vec3_add(transform.position, VEC(self->target), transform.position);
    return transform;
}

orbit orbit_around(render_box box) {
    orbit self = {.yaw = 0.6F, .pitch = 0.45F};
    vec3 half;
    box_measure(&box, self.target, half);
    self.reach = glm_vec3_norm(half) > 0 ? glm_vec3_norm(half) : 1;
    self.distance = self.reach / sinf(glm_rad(FOV) / 2);
    return self;
}

// The distances are in heights of the frame.
static void drag(orbit *self, bool turns, float right, float down) {
    if (turns && !self->from_above && !self->parallel) {
        self->yaw -= 3 * right;
        self->pitch = glm_clamp(self->pitch + 3 * down, -1.55F, 1.55F);
    } else {
        Transform transform = place(self);
        vec3 move;
        glm_quat_rotatev(transform.rotation, (vec3){-right, down, 0}, move);
        glm_vec3_muladds(move, height_in_view(self), self->target);
    }
}

static void zoom(orbit *self, float notches) {
    self->distance = glm_clamp(self->distance * powf(0.88F, notches), self->reach / 200, self->reach * 20);
}

void orbit_steer(orbit *self, const render_event *event, render_size size) {
    if (event->type == RENDER_EVENT_DRAG) {
        drag(self, event->button == RENDER_BUTTON_LEFT, event->dx / size.height, event->dy / size.height);
    } else if (event->type == RENDER_EVENT_WHEEL) {
        zoom(self, event->dy);
    } else if (event->type == RENDER_EVENT_KEY) {
        int key = event->key;
        drag(self, true, 0.04F * ((key == RENDER_KEY_LEFT) - (key == RENDER_KEY_RIGHT)),
             0.04F * ((key == RENDER_KEY_UP) - (key == RENDER_KEY_DOWN)));
        zoom(self, (key == '+' || key == '=') - (key == '-'));
    }
}

void orbit_apply(const orbit *self, renderer *target) {
    Transform transform = place(self);
    Camera camera = {FOV, 0, self->distance / 100, self->distance + 8 * self->reach};
    if (self->from_above || self->parallel) {
        // Without perspective, what is behind the eye can be shown too.
        camera.height = height_in_view(self);
        camera.nearest = self->distance - 8 * self->reach;
    }
    renderer_look(target, &camera, &transform);
}
