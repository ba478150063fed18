#include "flat.h"

#include "../image.h"
#include "../linear.h"
#include "../shapes.h"

// The atlas has a column for each axis, and a row for its positive and its negative end.
enum { SIDE = 128, ATLAS_WIDTH = 3 * SIDE, ATLAS_HEIGHT = 2 * SIDE };

// Clipping each channel would turn every bright colour white, so this keeps the hue.
static void limit(float *rgb) {
    glm_vec3_divs(rgb, fmaxf(1, glm_vec3_max(rgb)), rgb);
    glm_vec3_clamp(rgb, 0, 1);
}

// Painting the atlas

typedef struct canvas {
    const render_mesh *mesh;
    const render_material *material;
    int axis;   // Looked along. The next two axes run across and down.
    float sign; // Of the end that is seen.
    render_color *pixels;
    float depths[SIDE][SIDE];
} canvas;

static void unpack(render_color color, vec4 result) {
    glm_vec4_divs((vec4){color.r, color.g, color.b, color.a}, 255, result);
}

static render_color shade(const canvas *side, const render_vertex *const corners[3], const vec3 weights) {
    const render_material *material = side->material;
    vec3 normal = {0};
    vec2 uv = {0};
    vec4 tint = {0};
    vec4 color;
    vec4 glow;
    for (int i = 0; i < 3; i++) {
        glm_vec3_muladds(VEC(corners[i]->normal), weights[i], normal);
        glm_vec2_muladds(VEC(corners[i]->uv), weights[i], uv);
        unpack(corners[i]->color, color);
        glm_vec4_muladds(color, weights[i], tint);
    }
    glm_vec3_normalize(normal);
    float facing = fabsf(normal[side->axis]);
    unpack(image_sample(material->texture, uv[0], uv[1]), color);
    unpack(image_sample(material->glow_texture, uv[0], uv[1]), glow);
    glm_vec4_mul(color, VEC(material->color), color);
    if (material->blend == RENDER_SOLID) {
        color[3] = 1;
    }
    if (material->blend == RENDER_ADD) {
        color[3] *= facing;
    } else if (!material->unlit) {
        glm_vec3_scale(color, 0.35F + 0.65F * facing * facing, color);
    }
    glm_vec3_muladd(glow, VEC(material->glow), color);
    glm_vec4_mul(color, tint, color);
    limit(color);
    return (render_color){(uint8_t)(255 * color[0]), (uint8_t)(255 * color[1]), (uint8_t)(255 * color[2]),
                          (uint8_t)(255 * glm_clamp_zo(color[3]))};
}

static float edge(const vec3 from, const vec3 to, float x, float y) {
    return (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
}

static void paint_triangle(canvas *side, const uint32_t *indices) {
    const render_box *bounds = &side->mesh->bounds;
    const render_vertex *corners[3];
    vec3 at[3]; // Across and down in pixels, then the height towards the eye.
    render_box reach = box_empty();
    for (int i = 0; i < 3; i++) {
        corners[i] = &side->mesh->vertices[indices[i]];
        for (int k = 0; k < 2; k++) {
            int axis = (side->axis + 1 + k) % 3;
            at[i][k] =
                SIDE * (corners[i]->position[axis] - bounds->min[axis]) / (bounds->max[axis] - bounds->min[axis]);
        }
        at[i][2] = side->sign * corners[i]->position[side->axis];
        box_add(&reach, at[i]);
    }
    float area = edge(at[0], at[1], at[2][0], at[2][1]);
    if (!isnormal(area)) {
        return;
    }
    for (int y = (int)reach.min[1]; y < SIDE && y <= (int)reach.max[1]; y++) {
        for (int x = (int)reach.min[0]; x < SIDE && x <= (int)reach.max[0]; x++) {
            vec3 weights;
            for (int i = 0; i < 3; i++) {
                weights[i] = edge(at[(i + 1) % 3], at[(i + 2) % 3], x + 0.5F, y + 0.5F) / area;
            }
            float height = weights[0] * at[0][2] + weights[1] * at[1][2] + weights[2] * at[2][2];
            if (glm_vec3_min(weights) >= -1e-5F && height > side->depths[y][x]) {
                side->depths[y][x] = height;
                side->pixels[y * ATLAS_WIDTH + x] = shade(side, corners, weights);
            }
        }
    }
}

static void paint_atlas(const render_batch *batch, render_color *pixels) {
    canvas side = {.mesh = batch->mesh, .material = batch->material};
    for (int i = 0; i < 6; i++) {
        side.axis = i % 3;
        side.sign = i < 3 ? 1 : -1;
        side.pixels = pixels + i / 3 * SIDE * ATLAS_WIDTH + side.axis * SIDE;
        for (int k = 0; k < SIDE * SIDE; k++) {
            side.depths[k / SIDE][k % SIDE] = -INFINITY;
        }
        for (uint32_t k = 0; k < batch->mesh->index_count; k += 3) {
            paint_triangle(&side, &batch->mesh->indices[k]);
        }
    }
}

static void release_atlas(void *atlas) {
    free(((render_image *)atlas)->pixels);
}

const render_image *flat_image(render_device *device, const render_batch *batch) {
    if (!batch->mesh) {
        return batch->material->texture;
    }
    render_image *atlas = render_copy_of(device, batch->mesh, batch->material, sizeof *atlas, release_atlas);
    if (atlas && !atlas->pixels) {
        *atlas = image_create((render_size){ATLAS_WIDTH, ATLAS_HEIGHT});
        if (!atlas->pixels) {
            render_fail(device, "cannot draw", "out of memory");
            return NULL;
        }
        paint_atlas(batch, atlas->pixels);
    }
    return atlas;
}

// Placing sprites

static void choose_side(flat_sprite *sprite, vec2 axes[3], bool mirror) {
    int best = 0;
    float areas[3];
    for (int axis = 0; axis < 3; axis++) {
        areas[axis] = glm_vec2_cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        best = fabsf(areas[axis]) > fabsf(areas[best]) ? axis : best;
    }
    glm_vec2_copy(axes[(best + 1) % 3], sprite->across);
    glm_vec2_copy(axes[(best + 2) % 3], sprite->down);
    // The screen's Y runs down, so the positive end has a negative area. Half a pixel keeps the neighbours out.
    float left = best * SIDE + 0.5F;
    float top = ((areas[best] < 0) != mirror ? 0 : SIDE) + 0.5F;
    glm_vec4_div((vec4){left, top, left + SIDE - 1, top + SIDE - 1},
                 (vec4){ATLAS_WIDTH, ATLAS_HEIGHT, ATLAS_WIDTH, ATLAS_HEIGHT}, sprite->region);
}

bool flat_project(const render_device *device, const render_batch *batch, size_t index, flat_sprite *sprite) {
    const render_instance *instance = &batch->instances[index];
    vec4 centre = {0, 0, 0, 1};
    vec3 half;
    mat4 clip;
    box_measure(&shape_or_square(batch->mesh)->bounds, centre, half);
    glm_mat4_mul(MAT(device->clip), MAT(instance->matrix), clip);
    glm_mat4_mulv(clip, centre, centre);
    if (!(centre[3] > 0 && centre[2] >= -centre[3])) {
        return false;
    }
    vec2 scale = {device->info.size.width / 2.0F, -device->info.size.height / 2.0F};
    vec2 axes[3];
    for (int k = 0; k < 2; k++) {
        float at = centre[k] / centre[3];
        sprite->centre[k] = fabsf(scale[k]) + scale[k] * at;
        for (int axis = 0; axis < 3; axis++) {
            // The slope of the projection at the centre, which is exact where there is no perspective.
            axes[axis][k] = scale[k] * half[axis] * (clip[axis][k] - at * clip[axis][3]) / centre[3];
        }
        sprite->heading[k] = -axes[2][k];
    }
    glm_vec4_copy(VEC(instance->color), sprite->color);
    if (batch->mesh) {
        choose_side(sprite, axes, is_mirror(instance->matrix));
    } else {
        glm_vec2_copy(axes[0], sprite->across);
        glm_vec2_negate_to(axes[1], sprite->down);
        glm_vec4_copy(VEC(instance->region), sprite->region);
        glm_vec4_mul(sprite->color, VEC(batch->material->color), sprite->color);
    }
    limit(sprite->color);
    sprite->color[3] = glm_clamp_zo(sprite->color[3]);
    // Rasterisers count pixels in integers, which something this large would overflow.
    return glm_vec2_norm(sprite->centre) + glm_vec2_norm(sprite->across) + glm_vec2_norm(sprite->down) < 16000;
}

void flat_sky_region(const render_device *device, float region[4]) {
    render_size sky = device->view.sky->size;
    float ratio = (float)device->info.size.width / device->info.size.height * sky.height / sky.width;
    float width = fminf(1, ratio) / 2;
    float height = fminf(1, 1 / ratio) / 2;
    glm_vec4_copy((vec4){0.5F - width, 0.5F - height, 0.5F + width, 0.5F + height}, region);
}
