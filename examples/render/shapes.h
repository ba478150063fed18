// Boxes, and making meshes.
#ifndef RENDER_SHAPES_H
#define RENDER_SHAPES_H

#include "render.h"

render_box box_empty(void);
void box_add(render_box *box, const float point[3]);
void box_measure(const render_box *box, float centre[3], float half[3]);

/// Lengthens the arrays, for the caller to fill in and count. False if memory ran out.
bool mesh_reserve(render_mesh *mesh, size_t more_vertices, size_t more_indices);

/// Sets the bounds.
void mesh_finish(render_mesh *mesh);
void mesh_free(render_mesh *mesh);

/// Makes a "cube", "sphere", "cylinder" or "quad" in a zeroed mesh. Returns NULL, or what is wrong.
const char *shape_create(const char *name, render_mesh *mesh);

/// The mesh of a batch: for NULL, the square of a sprite.
const render_mesh *shape_or_square(const render_mesh *mesh);

#endif
