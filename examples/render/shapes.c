#include "shapes.h"

#include "linear.h"

#include <stdlib.h>
#include <string.h>

render_box box_empty(void) {
    return (render_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void box_add(render_box *box, const float point[3]) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = fminf(box->min[i], point[i]);
        box->max[i] = fmaxf(box->max[i], point[i]);
    }
}

void box_measure(const render_box *box, float centre[3], float half[3]) {
    for (int i = 0; i < 3; i++) {
        centre[i] = (box->max[i] + box->min[i]) / 2;
        half[i] = (box->max[i] - box->min[i]) / 2;
    }
}

bool mesh_reserve(render_mesh *mesh, size_t more_vertices, size_t more_indices) {
    size_t vertex_count = mesh->vertex_count + more_vertices;
    size_t index_count = mesh->index_count + more_indices;
    if (vertex_count > INT32_MAX / sizeof(render_vertex) || index_count > INT32_MAX / sizeof(uint32_t)) {
        return false;
    }
    render_vertex *vertices = realloc(mesh->vertices, vertex_count * sizeof *vertices);
    mesh->vertices = vertices ? vertices : mesh->vertices;
    uint32_t *indices = realloc(mesh->indices, index_count * sizeof *indices);
    mesh->indices = indices ? indices : mesh->indices;
    return vertices && indices;
}

void mesh_finish(render_mesh *mesh) {
    mesh->bounds = mesh->vertex_count ? box_empty() : (render_box){0};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        box_add(&mesh->bounds, mesh->vertices[i].position);
    }
}

void mesh_free(render_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
}

// A shape is made of sheets, each a grid over its texture. These give a vertex its position and normal from its `uv`.

static void on_cube(render_vertex *vertex, int sheet) {
    static const vec3 normals[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    vec3 up = {0, sheet < 4, -normals[sheet][1]};
    vec3 right;
    glm_vec3_copy(VEC(normals[sheet]), vertex->normal);
    glm_vec3_cross(up, vertex->normal, right);
    glm_vec3_scale(vertex->normal, 0.5F, vertex->position);
    glm_vec3_muladds(right, vertex->uv[0] - 0.5F, vertex->position);
    glm_vec3_muladds(up, 0.5F - vertex->uv[1], vertex->position);
}

static void on_quad(render_vertex *vertex, int sheet) {
    on_cube(vertex, sheet);
    vertex->position[2] = 0;
}

static void on_sphere(render_vertex *vertex, int sheet) {
    (void)sheet;
    float around = 2 * GLM_PIf * vertex->uv[0];
    float down = GLM_PIf * vertex->uv[1];
    glm_vec3_copy((vec3){sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around)}, vertex->normal);
    glm_vec3_scale(vertex->normal, 0.5F, vertex->position);
}

// The side, then the two ends.
static void on_cylinder(render_vertex *vertex, int sheet) {
    float x = cosf(2 * GLM_PIf * vertex->uv[0]);
    float y = sinf(2 * GLM_PIf * vertex->uv[0]);
    float v = vertex->uv[1];
    float radius = sheet == 0 ? 0.5F : sheet == 1 ? v / 2 : (1 - v) / 2;
    float end = sheet == 1 ? 1 : -1;
    glm_vec3_copy((vec3){radius * x, radius * y, sheet == 0 ? 0.5F - v : end / 2}, vertex->position);
    glm_vec3_copy(sheet == 0 ? (vec3){x, y, 0} : (vec3){0, 0, end}, vertex->normal);
}

static const struct shape {
    const char *name;
    void (*place)(render_vertex *vertex, int sheet);
    int sheets;
    uint32_t columns, rows;
} shapes[] = {
    {"cube", on_cube, 6, 1, 1},
    {"quad", on_quad, 1, 1, 1},
    {"sphere", on_sphere, 1, 24, 12},
    {"cylinder", on_cylinder, 3, 12, 1},
};

// Where a row of the grid shrinks to a point, one triangle of each cell has no area.
static void add_triangle(render_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    if (glm_vec3_distance(mesh->vertices[a].position, mesh->vertices[b].position) > 1e-5F) {
        memcpy(&mesh->indices[mesh->index_count], (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
        mesh->index_count += 3;
    }
}

static bool add_sheet(render_mesh *mesh, const struct shape *shape, int sheet) {
    uint32_t stride = shape->columns + 1;
    if (!mesh_reserve(mesh, stride * (shape->rows + 1), 6 * shape->columns * shape->rows)) {
        return false;
    }
    for (uint32_t row = 0; row <= shape->rows; row++) {
        for (uint32_t column = 0; column <= shape->columns; column++) {
            uint32_t i = mesh->vertex_count++;
            mesh->vertices[i] = (render_vertex){.uv = {(float)column / shape->columns, (float)row / shape->rows},
                                                .color = {255, 255, 255, 255}};
            shape->place(&mesh->vertices[i], sheet);
            if (row > 0 && column > 0) {
                add_triangle(mesh, i - stride, i - stride - 1, i - 1);
                add_triangle(mesh, i - 1, i, i - stride);
            }
        }
    }
    return true;
}

const char *shape_create(const char *name, render_mesh *mesh) {
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        if (strcmp(name, shapes[i].name) == 0) {
            for (int sheet = 0; sheet < shapes[i].sheets; sheet++) {
                if (!add_sheet(mesh, &shapes[i], sheet)) {
                    return "out of memory";
                }
            }
            mesh_finish(mesh);
            return NULL;
        }
    }
    return "there is no such shape (choose cube, sphere, cylinder or quad)";
}

const render_mesh *shape_or_square(const render_mesh *mesh) {
    static render_vertex corners[] = {{{-0.5F, 0.5F, 0}, {0, 0, 1}, {0, 0}, {255, 255, 255, 255}},
                                      {{-0.5F, -0.5F, 0}, {0, 0, 1}, {0, 1}, {255, 255, 255, 255}},
                                      {{0.5F, -0.5F, 0}, {0, 0, 1}, {1, 1}, {255, 255, 255, 255}},
                                      {{0.5F, 0.5F, 0}, {0, 0, 1}, {1, 0}, {255, 255, 255, 255}}};
    static uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const render_mesh square = {corners, indices, 4, 6, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}};
    return mesh ? mesh : &square;
}
