#include "transform.h"

#include "linear.h"

Transform transform_at(float x, float y, float z) {
    return (Transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
}

void transform_face(Transform *transform, const float direction[3]) {
    float x = -direction[0];
    float y = direction[1];
    float z = -direction[2];
    float level = sqrtf(x * x + z * z);
    float length = sqrtf(x * x + y * y + z * z);
    if (!(length > 0)) {
        return;
    }
    // A turn about Y, then one about X. The tangent of half an angle is sin / (1 + cos), and also (1 - cos) / sin.
    float yaw_sin = level == 0 ? 0 : z >= 0 ? x : level - z;
    float yaw_cos = level == 0 ? 1 : z >= 0 ? level + z : x;
    float pitch_sin = y / length;
    float pitch_cos = 1 + level / length;
    float scale = 1 / sqrtf((yaw_sin * yaw_sin + yaw_cos * yaw_cos) * (pitch_sin * pitch_sin + pitch_cos * pitch_cos));
    transform->rotation[0] = scale * yaw_cos * pitch_sin;
    transform->rotation[1] = scale * yaw_sin * pitch_cos;
    transform->rotation[2] = scale * -yaw_sin * pitch_sin;
    transform->rotation[3] = scale * yaw_cos * pitch_cos;
}

// Not cglm's, which is right only for a quaternion of length 1.
void transform_to_matrix(const Transform *transform, float matrix[16]) {
    const float *scale = transform->scale;
    const float *at = transform->position;
    float x = transform->rotation[0];
    float y = transform->rotation[1];
    float z = transform->rotation[2];
    float w = transform->rotation[3];
    float square = x * x + y * y + z * z + w * w;
    float s = square > 0 ? 2 / square : 0;
    glm_vec4_scale((vec4){1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y), 0}, scale[0], matrix);
    glm_vec4_scale((vec4){s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x), 0}, scale[1], matrix + 4);
    glm_vec4_scale((vec4){s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y), 0}, scale[2], matrix + 8);
    glm_vec4(VEC(at), 1, matrix + 12);
}

Transform transform_from_matrix(const float matrix[16]) {
    Transform transform = transform_at(matrix[12], matrix[13], matrix[14]);
    mat3 turn = GLM_MAT3_IDENTITY_INIT;
    for (int axis = 0; axis < 3; axis++) {
        float scale = glm_vec3_norm(VEC(matrix + 4 * axis));
        transform.scale[axis] = axis == 0 && is_mirror(matrix) ? -scale : scale;
        if (scale > 0) {
            glm_vec3_divs(VEC(matrix + 4 * axis), transform.scale[axis], turn[axis]);
        }
    }
    glm_mat3_quat(turn, transform.rotation);
    return transform;
}

static void add_world_transforms(const weft_step *step, weft_entity entity) {
    WEFT_DEFER_ADD(step->commands, entity, WorldTransform);
}
WEFT_SYSTEM(add_world_transforms, WEFT_WITH(Transform), WEFT_WITHOUT(WorldTransform));

// Otherwise an entity that has lost its Transform would be drawn where it last was.
static void drop_world_transforms(const weft_step *step, weft_entity entity) {
    WEFT_DEFER_REMOVE(step->commands, entity, WorldTransform);
}
WEFT_SYSTEM(drop_world_transforms, WEFT_WITH(WorldTransform), WEFT_WITHOUT(Transform));

// Roots have a system of their own because they need no order, and most entities are roots.
static void place_roots(const Transform *local, WorldTransform *world) {
    transform_to_matrix(local, world->matrix);
}
WEFT_SYSTEM(place_roots, WEFT_READ(Transform), WEFT_WRITE(WorldTransform), WEFT_WITHOUT(weft_parent));

static void place_children(const Transform *local, WorldTransform *world, const WorldTransform *parent) {
    float matrix[16];
    transform_to_matrix(local, matrix);
    glm_mul(parent ? MAT(parent->matrix) : GLM_MAT4_IDENTITY, MAT(matrix), MAT(world->matrix));
}
WEFT_SYSTEM(place_children, WEFT_READ(Transform), WEFT_WRITE(WorldTransform), WEFT_PARENT(WorldTransform),
            WEFT_WITH(weft_parent));

static weft_status setup(weft_world *world, void *config) {
    (void)config;
    if (WEFT_REGISTER(world, Transform, WorldTransform, weft_parent) != WEFT_OK) {
        return weft_last_error(world);
    }
    weft_phase phase =
        weft_phase_add(world, &(weft_phase_desc){.name = "OnTransform", .before = WEFT_ON_RENDER, .runs_paused = true});
    bool added = phase.id && WEFT_ADD_SYSTEM(world, add_world_transforms, .phase = phase).id &&
                 WEFT_ADD_SYSTEM(world, drop_world_transforms, .phase = phase).id &&
                 WEFT_ADD_SYSTEM(world, place_roots, .phase = phase, .sees_commands = true).id &&
                 WEFT_ADD_SYSTEM(world, place_children, .phase = phase).id;
    return added ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc transform_module = {.name = "transform", .setup = setup};

weft_status transform_update(weft_world *world) {
    return weft_run_phase(world, weft_phase_find(world, "OnTransform"), 0);
}
