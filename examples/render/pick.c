// Rays and bounds, for editors and for framing a camera.
#include "renderer_state.h"

#include "linear.h"
#include "shapes.h"

const render_view *renderer_view(const renderer *self) {
    return &self->view;
}

render_ray renderer_ray(const renderer *self, float x, float y) {
    const float *projection = self->view.projection;
    float right = (2 * x / (float)self->size.width - 1) / projection[0];
    float up = (1 - 2 * y / (float)self->size.height) / projection[5];
    bool parallel = self->camera.height > 0;
    render_ray ray;
    glm_mat4_mulv3(MAT(self->eye), parallel ? (vec3){right, up, -self->camera.nearest} : GLM_VEC3_ZERO, 1, ray.origin);
    glm_mat4_mulv3(MAT(self->eye), parallel ? (vec3){0, 0, -1} : (vec3){right, up, -1}, 0, ray.direction);
    glm_vec3_normalize(ray.direction);
    return ray;
}

// Whether the ray passes through the ball around an instance, which most do not.
static bool comes_near(render_ray *ray, const render_mesh *mesh, const float *matrix) {
    vec3 centre;
    vec3 half;
    box_measure(&mesh->bounds, centre, half);
    glm_mat4_mulv3(MAT(matrix), centre, 1, centre);
    glm_vec3_sub(centre, ray->origin, centre);
    glm_vec3_cross(centre, ray->direction, centre);
    float radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        radius += half[axis] * glm_vec3_norm(VEC(matrix + 4 * axis));
    }
    return glm_vec3_norm(centre) <= radius;
}

// INFINITY for a miss. cglm's test has a fixed tolerance, and would miss the small triangles of a model in metres.
static float hit_triangle(render_ray *ray, vec3 corners[3]) {
    vec3 normal;
    vec3 edges[3];
    float sides[3];
    for (int i = 0; i < 3; i++) {
        vec3 to_corner;
        glm_vec3_sub(corners[i], ray->origin, to_corner);
        glm_vec3_sub(corners[(i + 1) % 3], corners[i], edges[i]);
        glm_vec3_cross(to_corner, edges[i], normal);
        sides[i] = glm_vec3_dot(normal, ray->direction);
    }
    glm_vec3_cross(edges[0], edges[1], normal);
    float distance =
        (glm_vec3_dot(normal, corners[0]) - glm_vec3_dot(normal, ray->origin)) / glm_vec3_dot(normal, ray->direction);
    bool inside = glm_vec3_min(sides) >= 0 || glm_vec3_max(sides) <= 0;
    return inside && distance >= 0 ? distance : INFINITY;
}

static float hit_mesh(render_ray *ray, const render_mesh *mesh, const float *matrix) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            glm_mat4_mulv3(MAT(matrix), mesh->vertices[mesh->indices[i + k]].position, 1, corners[k]);
        }
        nearest = fminf(nearest, hit_triangle(ray, corners));
    }
    return nearest;
}

weft_entity renderer_pick(const renderer *self, render_ray ray, float *distance) {
    weft_entity picked = WEFT_NULL_ENTITY;
    float nearest = INFINITY;
    for (size_t i = 0; i < self->batches.all.count; i++) {
        const batch *each = self->batches.all.items[i];
        const render_mesh *mesh = shape_or_square(each->mesh);
        for (size_t at = 0; at < each->instances.count; at++) {
            const render_instance *instance = &each->instances.items[at];
            bool near_ray = instance->color[3] > 0 && comes_near(&ray, mesh, instance->matrix);
            float hit = near_ray ? hit_mesh(&ray, mesh, instance->matrix) : INFINITY;
            // Of sprites in one plane, the one that was drawn last is on top.
            if (hit < INFINITY && hit <= nearest * 1.00001F && weft_alive(self->world, each->places.items[at].owner)) {
                nearest = hit;
                picked = each->places.items[at].owner;
            }
        }
    }
    if (distance) {
        *distance = nearest;
    }
    return picked;
}

static void add_instance(render_box *bounds, const render_mesh *mesh, const float *matrix) {
    vec3 placed[2];
    glm_aabb_transform((vec3[]){{mesh->bounds.min[0], mesh->bounds.min[1], mesh->bounds.min[2]},
                                {mesh->bounds.max[0], mesh->bounds.max[1], mesh->bounds.max[2]}},
                       MAT(matrix), placed);
    box_add(bounds, placed[0]);
    box_add(bounds, placed[1]);
}

// NULL if the entity has no mesh.
static const render_mesh *mesh_of(renderer *self, weft_entity entity) {
    const Mesh *mesh = WEFT_GET(self->world, entity, Mesh);
    batch_key key = mesh ? mesh_key(mesh, WEFT_GET(self->world, entity, Material)) : (batch_key){.mesh = ""};
    const batch *found = key.mesh[0] ? batches_find(&self->batches, &self->files, key) : NULL;
    return found ? found->mesh : NULL;
}

bool renderer_bounds(renderer *self, weft_entity root, render_box *bounds) {
    *bounds = box_empty();
    WEFT_EACH_IN_TREE (self->world, root, node) {
        const WorldTransform *place = WEFT_GET(self->world, node, WorldTransform);
        const render_mesh *mesh = place ? mesh_of(self, node) : NULL;
        const Sprite *sprite = WEFT_GET(self->world, node, Sprite);
        if (mesh) {
            add_instance(bounds, mesh, place->matrix);
        }
        if (place && sprite) {
            float matrix[16];
            sprite_matrix(self, sprite, place->matrix, matrix);
            add_instance(bounds, shape_or_square(NULL), matrix);
        }
    }
    return bounds->min[0] <= bounds->max[0];
}

bool renderer_own_bounds(renderer *self, weft_entity entity, render_box *bounds, float matrix[16]) {
    const WorldTransform *place = WEFT_GET(self->world, entity, WorldTransform);
    const render_mesh *mesh = place ? mesh_of(self, entity) : NULL;
    const Sprite *sprite = place ? WEFT_GET(self->world, entity, Sprite) : NULL;
    if (mesh) {
        memcpy(matrix, place->matrix, sizeof place->matrix);
    } else if (sprite) {
        sprite_matrix(self, sprite, place->matrix, matrix);
    }
    *bounds = shape_or_square(mesh)->bounds;
    return mesh || sprite;
}

const render_mesh *renderer_mesh(renderer *self, const char *path) {
    return assets_mesh(&self->files, path);
}

const render_image *renderer_image(renderer *self, const char *path) {
    return assets_texture(&self->files, path);
}

const char *renderer_material_name(renderer *self, const char *path, size_t index) {
    const model *source = assets_model(&self->files, path);
    return source && index < source->materials.count ? source->materials.items[index].name : NULL;
}
