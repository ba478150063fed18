// cglm, for the plain arrays of floats that components and instances hold.
#ifndef RENDER_LINEAR_H
#define RENDER_LINEAR_H

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

// cglm's inputs are not const.
#define VEC(floats) ((float *)(floats))
#define MAT(floats) ((vec4 *)(floats))

/// Whether a matrix turns a mesh inside out.
static inline bool is_mirror(const float *matrix) {
    vec3 normal;
    glm_vec3_cross(VEC(matrix), VEC(matrix + 4), normal);
    return glm_vec3_dot(normal, VEC(matrix + 8)) < 0;
}

#endif
