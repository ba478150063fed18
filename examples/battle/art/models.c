// Each model is a few tubes, lofted through ribs along Z. It is about 1 long and faces -Z.
#include "art.h"

#include <cglm/cglm.h>
#include <stdio.h>

typedef struct rib {
    float z, x, y;       // Its centre.
    float width, height; // Half of each. With both at 0 the tube comes to a point.
    tile skin;           // From here to the next rib.
} rib;

typedef struct tube {
    int sides; // 0 ends a model.
    bool mirrored;
    float tilt; // How far it rises for each unit that it is off centre.
    int rib_count;
    rib ribs[8];
} tube;

typedef struct model {
    const char *file;
    tube tubes[10];
} model;

#define RIBS(...)                                                                                                      \
    sizeof((rib[]){__VA_ARGS__}) / sizeof(rib), {                                                                      \
        __VA_ARGS__                                                                                                    \
    }

// clang-format off
static const model models[] = {
    {"dart.obj", {
        {4, false, 0, RIBS({-.55, 0, -.01, 0, 0, PAINT}, {-.15, 0, 0, .075, .06, GLASS}, {.02, 0, .01, .1, .085, PLATE},
                           {.4, 0, 0, .09, .06, FLAME}, {.85, 0, 0, 0, 0, 0})},
        {4, true, -.2, RIBS({-.15, .06, 0, 0, 0, PLATE}, {.3, .22, 0, .17, .025, PAINT}, {.55, .46, 0, 0, 0, 0})},
        {4, false, 0, RIBS({.05, 0, .06, 0, 0, PAINT}, {.36, 0, .12, .015, .09, PAINT}, {.52, 0, .27, 0, 0, 0})}}},
    {"lance.obj", {
        {6, false, 0, RIBS({-.55, 0, 0, 0, 0, FLAME}, {-.46, 0, 0, .022, .022, DARK}, {-.25, 0, 0, .035, .035, PAINT},
                           {-.05, 0, 0, .085, .06, PORTS}, {.3, 0, 0, .1, .075, PLATE}, {.45, 0, 0, .06, .045, FLAME},
                           {.75, 0, 0, 0, 0, 0})},
        {4, true, 0, RIBS({-.3, .19, -.02, 0, 0, PAINT}, {.15, .19, -.02, .05, .05, PLATE},
                          {.42, .19, -.02, .04, .04, FLAME}, {.62, .19, -.02, 0, 0, 0})},
        {4, false, 0, RIBS({0, 0, -.01, 0, 0, PLATE}, {.3, 0, -.01, .33, .025, PAINT}, {.38, 0, -.01, 0, 0, 0})},
        {4, false, 0, RIBS({.05, 0, .06, 0, 0, GLASS}, {.27, 0, .09, .04, .06, PLATE}, {.42, 0, .17, 0, 0, 0})}}},
    {"citadel.obj", {
        {6, false, 0, RIBS({-.52, 0, 0, 0, 0, PLATE}, {-.46, 0, 0, .035, .02, PAINT}, {-.28, 0, 0, .075, .04, PORTS},
                           {-.08, 0, 0, .095, .05, PLATE}, {.1, 0, 0, .13, .055, PORTS}, {.3, 0, 0, .14, .06, DARK},
                           {.45, 0, 0, .07, .04, FLAME}, {.66, 0, 0, 0, 0, 0})},
        {6, true, 0, RIBS({-.2, .17, -.02, 0, 0, PLATE}, {-.1, .17, -.02, .03, .025, PAINT},
                          {.1, .18, -.02, .045, .035, PORTS}, {.3, .18, -.02, .045, .035, DARK},
                          {.42, .18, -.02, .03, .025, FLAME}, {.58, .18, -.02, 0, 0, 0})},
        {6, false, 0, RIBS({-.2, 0, .04, 0, 0, PLATE}, {-.05, 0, .05, .04, .02, PAINT}, {.14, 0, .06, .055, .035, PORTS},
                           {.33, 0, .06, .06, .04, DARK}, {.4, 0, .05, 0, 0, 0})},
        {4, false, 0, RIBS({.14, 0, .08, 0, 0, PLATE}, {.28, 0, .11, .02, .06, DARK}, {.36, 0, .22, 0, 0, 0})},
        {6, false, 0, RIBS({.2, 0, .135, 0, 0, GLASS}, {.24, 0, .135, .06, .013, PLATE}, {.33, 0, .135, 0, 0, 0})},
        {4, true, -.3, RIBS({.05, .2, .04, 0, 0, PLATE}, {.3, .26, .04, .07, .01, PAINT}, {.46, .36, .04, 0, 0, 0})}}},
    {"talon.obj", {
        {4, false, 0, RIBS({-.35, 0, 0, 0, 0, GLASS}, {-.08, 0, 0, .1, .08, PAINT}, {.36, 0, 0, .11, .07, FLAME},
                           {.85, 0, 0, 0, 0, 0})},
        {4, true, -.25, RIBS({-.55, .27, 0, 0, 0, PAINT}, {-.05, .36, 0, .06, .035, PLATE},
                             {.22, .22, 0, .17, .035, PAINT}, {.45, .08, 0, 0, 0, 0})}}},
    {"fang.obj", {
        {6, false, 0, RIBS({-.25, 0, 0, 0, 0, FLAME}, {-.13, 0, 0, .05, .04, PAINT}, {.05, 0, 0, .11, .08, PORTS},
                           {.3, 0, 0, .12, .08, DARK}, {.45, 0, 0, .07, .05, FLAME}, {.78, 0, 0, 0, 0, 0})},
        {4, true, 0, RIBS({-.58, .07, 0, 0, 0, PAINT}, {-.2, .13, 0, .05, .04, PLATE}, {.12, .17, 0, .08, .05, PAINT},
                          {.42, .12, 0, 0, 0, 0})},
        {4, true, .9, RIBS({.05, .06, 0, 0, 0, PLATE}, {.3, .14, 0, .08, .02, PAINT}, {.56, .27, 0, 0, 0, 0})}}},
    {"leviathan.obj", {
        {6, false, 0, RIBS({-.4, 0, 0, 0, 0, FLAME}, {-.34, 0, 0, .04, .03, PAINT}, {-.2, 0, 0, .085, .055, PORTS},
                           {-.02, 0, 0, .07, .05, PLATE}, {.14, 0, 0, .12, .07, PORTS}, {.32, 0, 0, .12, .07, DARK},
                           {.45, 0, 0, .065, .045, FLAME}, {.68, 0, 0, 0, 0, 0})},
        {4, true, 0, RIBS({-.58, .06, 0, 0, 0, PAINT}, {-.36, .115, 0, .035, .03, PLATE},
                          {-.2, .11, 0, .05, .035, PAINT}, {-.02, .06, 0, 0, 0, 0})},
        {4, true, -.25, RIBS({-.12, .33, 0, 0, 0, PAINT}, {.12, .29, 0, .05, .02, PLATE},
                             {.28, .19, 0, .12, .025, PAINT}, {.42, .08, 0, 0, 0, 0})},
        {6, true, 0, RIBS({.06, .13, .03, 0, 0, PAINT}, {.18, .13, .03, .035, .03, PORTS},
                          {.42, .13, .03, .03, .025, FLAME}, {.58, .13, .03, 0, 0, 0})},
        {4, false, 0, RIBS({-.05, 0, .05, 0, 0, PLATE}, {.14, 0, .08, .04, .04, GLASS}, {.18, 0, .09, .04, .05, PAINT},
                           {.3, 0, .12, .02, .06, PLATE}, {.48, 0, .23, 0, 0, 0})},
        {4, false, 0, RIBS({0, 0, -.04, 0, 0, PLATE}, {.25, 0, -.09, .02, .06, PAINT}, {.4, 0, -.2, 0, 0, 0})}}},
    {"bolt.obj", {{4, false, 0, RIBS({-.5, 0, 0, 0, 0, 0}, {-.3, 0, 0, .5, .5, 0}, {.5, 0, 0, 0, 0, 0})}}},
};
// clang-format on

typedef struct writer {
    FILE *file;
    int vertices, normals;
} writer;

static void corner(const tube *part, const rib *at, int side, float mirror, vec3 point) {
    float angle = 2 * GLM_PIf * (float)side / (float)part->sides;
    float x = at->x + at->width * cosf(angle);
    glm_vec3_copy((vec3){mirror * x, at->y + at->height * sinf(angle) + part->tilt * x, at->z}, point);
}

// The flat face between two ribs: a quad, or a triangle where one of them is a point.
static void write_face(writer *out, const tube *part, const rib *front, int side, float mirror) {
    const rib *ribs[] = {front, front, front + 1, front + 1};
    const int sides[] = {side, side + 1, side + 1, side};
    vec3 points[4], across, along, normal;
    for (int i = 0; i < 4; i++) {
        corner(part, ribs[i], sides[i], mirror, points[i]);
    }
    glm_vec3_sub(points[2], points[0], across);
    glm_vec3_sub(points[3], points[1], along);
    glm_vec3_crossn(across, along, normal);
    fprintf(out->file, "vn %.2f %.2f %.2f\nf", mirror * normal[0], mirror * normal[1], mirror * normal[2]);
    out->normals++;
    for (int k = 0; k < 4; k++) {
        int i = mirror > 0 ? k : 3 - k;
        if (i % 2 == 0 || ribs[i]->width > 0) {
            int vertex = out->vertices + (int)(ribs[i] - part->ribs) * part->sides + sides[i] % part->sides;
            fprintf(out->file, " %d/%d/%d", vertex + 1, 4 * (int)front->skin + i + 1, out->normals);
        }
    }
    fputc('\n', out->file);
}

static void write_tube(writer *out, const tube *part, float mirror) {
    for (int i = 0; i < part->rib_count * part->sides; i++) {
        vec3 point;
        corner(part, &part->ribs[i / part->sides], i % part->sides, mirror, point);
        fprintf(out->file, "v %.3f %.3f %.3f\n", point[0], point[1], point[2]);
    }
    for (int i = 0; i < (part->rib_count - 1) * part->sides; i++) {
        write_face(out, part, &part->ribs[i / part->sides], i % part->sides, mirror);
    }
    out->vertices += part->rib_count * part->sides;
}

static bool write_model(const model *ship) {
    writer out = {.file = fopen(ship->file, "w")};
    if (!out.file) {
        return false;
    }
    fprintf(out.file, "# Made by art/models.c\n");
    // The corners of each tile, with a margin that keeps its neighbours out.
    for (int i = 0; i < 4 * TILE_COUNT; i++) {
        int number = i / 4, at = i % 4;
        fprintf(out.file, "vt %.3f %.2f\n", (number + (at == 1 || at == 2 ? 0.94 : 0.06)) / TILE_COUNT,
                at < 2 ? 0.97 : 0.03);
    }
    for (const tube *part = ship->tubes; part->sides; part++) {
        write_tube(&out, part, 1);
        if (part->mirrored) {
            write_tube(&out, part, -1);
        }
    }
    return fclose(out.file) == 0;
}

bool write_models(void) {
    bool written = true;
    for (size_t i = 0; written && i < sizeof models / sizeof models[0]; i++) {
        written = write_model(&models[i]);
    }
    return written;
}
