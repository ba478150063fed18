// The systems that draw. They run in order on the calling thread, as a graphics API needs: begin_frame, the two that
// give each entity its instance, and draw_batches.
#include "renderer_state.h"

#include "backend.h"
#include "linear.h"

#include <stdio.h>

static const char *text_of(weft_string string) {
    return string.text ? string.text : "";
}

// The view

// A camera's scale would only distort the picture.
static void set_eye(renderer *self, const float *matrix) {
    glm_mat4_copy(MAT(matrix), MAT(self->eye));
    for (int axis = 0; axis < 3; axis++) {
        glm_vec3_normalize(&self->eye[4 * axis]);
    }
}

void renderer_look(renderer *self, const Camera *camera, const Transform *transform) {
    self->has_own_camera = camera && transform;
    if (self->has_own_camera) {
        float matrix[16];
        transform_to_matrix(transform, matrix);
        set_eye(self, matrix);
        self->camera = *camera;
    }
}

static weft_entity first_match(const renderer *self, weft_query query) {
    weft_iter iter = weft_iter_begin_const(self->world, query);
    return weft_iter_next(&iter) ? iter.entity : WEFT_NULL_ENTITY;
}

static void find_camera(renderer *self) {
    if (!self->has_own_camera) {
        weft_entity entity = first_match(self, self->cameras);
        const WorldTransform *place = WEFT_GET(self->world, entity, WorldTransform);
        const Camera *usual = weft_component_describe(self->world, WEFT_COMPONENT(Camera))->default_value;
        self->camera = entity.id ? *WEFT_GET(self->world, entity, Camera) : *usual;
        set_eye(self, place ? place->matrix : GLM_MAT4_IDENTITY[0]);
    }
    const Camera *camera = &self->camera;
    float aspect = (float)self->size.width / (float)self->size.height;
    float top = camera->height / 2;
    if (top > 0) {
        glm_ortho(-top * aspect, top * aspect, -top, top, camera->nearest, camera->farthest,
                  MAT(self->view.projection));
    } else {
        glm_perspective(glm_rad(camera->fov), aspect, camera->nearest, camera->farthest, MAT(self->view.projection));
    }
    glm_mat4_inv(MAT(self->eye), MAT(self->view.view));
}

static void find_light(renderer *self) {
    weft_entity entity = first_match(self, self->lights);
    const WorldTransform *place = WEFT_GET(self->world, entity, WorldTransform);
    const Light *light = entity.id ? WEFT_GET(self->world, entity, Light)
                                   : &(Light){{0.45F, -0.6F, -0.65F}, {0.9F, 0.9F, 0.9F}, {0.45F, 0.45F, 0.47F}};
    const float *turn = place ? place->matrix : entity.id ? GLM_MAT4_IDENTITY[0] : self->eye;
    glm_mat4_mulv3(MAT(turn), VEC(light->direction), 0, self->view.light_direction);
    glm_vec3_normalize(self->view.light_direction);
    glm_vec3_copy(VEC(light->color), self->view.light_color);
    glm_vec3_copy(VEC(light->ambient), self->view.ambient);
}

static void find_sky(renderer *self) {
    const Sky *sky = WEFT_GET(self->world, first_match(self, self->skies), Sky);
    const char *path = sky ? text_of(sky->texture) : "";
    glm_vec3_copy(sky ? VEC(sky->color) : GLM_VEC3_ZERO, self->view.background);
    if (!self->sky_path || strcmp(path, self->sky_path) != 0) {
        free(self->sky_path);
        self->sky_path = copy_text(path, strlen(path));
        self->view.sky = path[0] ? assets_texture(&self->files, path) : NULL;
    }
}

static void begin_frame(const weft_step *step) {
    renderer *self = step->context;
    self->size = render_get_info(self->device).size;
    find_camera(self);
    find_light(self);
    find_sky(self);
    render_begin(self->device, &self->view);
}
WEFT_SYSTEM(begin_frame, WEFT_LOOKUP(Camera), WEFT_LOOKUP(Light), WEFT_LOOKUP(Sky), WEFT_LOOKUP(WorldTransform));

// Instances

static render_instance *claim(renderer *self, batch_key key, weft_entity entity, const Tint *tint) {
    render_instance *instance = batches_claim(&self->batches, &self->files, key, entity);
    if (!instance) {
        render_fail(self->device, "cannot draw", "out of memory");
    } else if (tint) {
        glm_vec4(VEC(tint->color), glm_clamp_zo(1 - tint->fade), instance->color);
    } else {
        glm_vec4_one(instance->color);
    }
    return instance;
}

batch_key mesh_key(const Mesh *mesh, const Material *material) {
    return (batch_key){.mesh = text_of(mesh->path), .look = material ? text_of(material->path) : ""};
}

static void gather_meshes(const weft_step *step, weft_entity entity, const WorldTransform *place, const Mesh *mesh,
                          const Material *material, const Tint *tint) {
    batch_key key = mesh_key(mesh, material);
    render_instance *instance = key.mesh[0] ? claim(step->context, key, entity, tint) : NULL;
    if (instance) {
        memcpy(instance->matrix, place->matrix, sizeof instance->matrix);
        glm_vec4_copy((vec4){0, 0, 1, 1}, instance->region);
    }
}
WEFT_SYSTEM(gather_meshes, WEFT_READ(WorldTransform), WEFT_READ(Mesh), WEFT_READ_OPTIONAL(Material),
            WEFT_READ_OPTIONAL(Tint));

void sprite_matrix(const renderer *self, const Sprite *sprite, const float *entity_matrix, float matrix[16]) {
    vec4 *axes = MAT(matrix);
    glm_mat4_copy(MAT(entity_matrix), axes);
    glm_translate(axes, VEC(sprite->offset));
    glm_scale(axes, (vec3){sprite->size[0], sprite->size[1], 1});
    if (sprite->billboard) {
        float width = glm_vec3_norm(axes[0]);
        float height = glm_vec3_norm(axes[1]);
        float length = glm_vec2_norm(axes[0]);
        float cosine = length > 0 ? axes[0][0] / length : 1;
        float sine = length > 0 ? axes[0][1] / length : 0;
        glm_mat4_mulv3(MAT(self->eye), (vec3){cosine * width, sine * width, 0}, 0, axes[0]);
        glm_mat4_mulv3(MAT(self->eye), (vec3){-sine * height, cosine * height, 0}, 0, axes[1]);
        glm_vec3_copy(VEC(&self->eye[8]), axes[2]);
    }
}

static void gather_sprites(const weft_step *step, weft_entity entity, const WorldTransform *place, const Sprite *sprite,
                           const Tint *tint) {
    batch_key key = {NULL, text_of(sprite->texture), sprite->layer, sprite->blend};
    render_instance *instance = claim(step->context, key, entity, tint);
    if (instance) {
        sprite_matrix(step->context, sprite, place->matrix, instance->matrix);
        glm_vec4_mul(instance->color, VEC(sprite->color), instance->color);
        glm_vec4_copy(VEC(sprite->region), instance->region);
    }
}
WEFT_SYSTEM(gather_sprites, WEFT_READ(WorldTransform), WEFT_READ(Sprite), WEFT_READ_OPTIONAL(Tint));

static void draw_batches(const weft_step *step) {
    renderer *self = step->context;
    batches_sweep(&self->batches);
    for (size_t i = 0; i < self->batches.all.count; i++) {
        const batch *each = self->batches.all.items[i];
        render_draw(self->device,
                    &(render_batch){each->mesh, &each->material, each->instances.items, each->instances.count});
    }
}
WEFT_SYSTEM(draw_batches);

// The module

static void report(void *context, bool fatal, const char *message) {
    renderer *self = context;
    weft_log(self->world, fatal ? WEFT_LOG_ERROR : WEFT_LOG_WARNING, __FILE__, __LINE__, "%s", message);
    if (fatal && !self->problem[0]) {
        snprintf(self->problem, sizeof self->problem, "%s", message);
    }
}

const char *renderer_problem(const renderer *self) {
    return self->problem[0] ? self->problem : NULL;
}

void renderer_reload(renderer *self) {
    render_forget(self->device);
    batches_clear(&self->batches);
    assets_clear(&self->files);
    free(self->sky_path);
    self->sky_path = NULL;
    self->problem[0] = '\0';
}

static void teardown(weft_world *world, void *config) {
    renderer *self = config;
    (void)world;
    renderer_reload(self);
    free(self->files.project);
}

#define ADD_DRAWING_SYSTEM(function)                                                                                   \
    WEFT_ADD_SYSTEM(world, function, .phase = WEFT_ON_RENDER, .context = self, .pinned = true).id

static bool add_systems(weft_world *world, renderer *self) {
    self->cameras = WEFT_QUERY(world, WEFT_WITH(Camera));
    self->lights = WEFT_QUERY(world, WEFT_WITH(Light));
    self->skies = WEFT_QUERY(world, WEFT_WITH(Sky));
    return self->cameras.id && self->lights.id && self->skies.id && ADD_DRAWING_SYSTEM(begin_frame) &&
           ADD_DRAWING_SYSTEM(gather_meshes) && ADD_DRAWING_SYSTEM(gather_sprites) && ADD_DRAWING_SYSTEM(draw_batches);
}

static weft_status setup(weft_world *world, void *config) {
    renderer *self = config;
    self->files = (assets){copy_text(self->files.project, strlen(self->files.project)), report, self, {0}};
    if (!self->files.project) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    if (render_register_components(world) != WEFT_OK ||
        (render_get_info(self->device).draws && !add_systems(world, self))) {
        weft_status status = weft_last_error(world);
        teardown(world, self);
        return status;
    }
    find_camera(self); // So that there are rays and billboards before the first frame.
    return WEFT_OK;
}

renderer *renderer_import(weft_world *world, render_device *device, const char *project) {
    const weft_module_desc desc = {.name = RENDERER_MODULE,
                                   .setup = setup,
                                   .teardown = teardown,
                                   .config_size = sizeof(renderer),
                                   .dependencies = (const weft_module_desc *[]){&transform_module},
                                   .dependency_count = 1};
    renderer config = {world, device, .files.project = (char *)(project && project[0] ? project : "."), .size = {1, 1}};
    weft_module module = weft_module_import(world, &desc, &config);
    weft_module_info info;
    return module.id && weft_module_get_info(world, module, &info) == WEFT_OK ? info.config : NULL;
}
