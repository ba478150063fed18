// The module that draws a world's meshes and sprites on a device, from systems in OnRender.
//
// weft_progress begins the device's frame and draws the scene; the host then prints over it and presents it. The
// renderer only reads the world and keeps its own state outside, so the hash is the same with any backend or none, and
// the world may be restored, loaded or compacted between any two frames.
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "components.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct renderer renderer;

/// The module's name, for weft_module_find. While it is disabled, frames draw nothing.
#define RENDERER_MODULE "render"

/// Imports the module and transform_module, and registers the components. Paths are relative to the folder `project`.
/// Returns NULL on failure, with the world's error set. The renderer ends with its module; the device must outlive it.
renderer *renderer_import(weft_world *world, render_device *device, const char *project);

/// A file is read when it is first drawn. One that cannot be used is logged once as an error and drawn in magenta.
/// This is the first such message, or NULL.
const char *renderer_problem(const renderer *self);

/// Forgets every file and problem, so that the next frame reads them again.
void renderer_reload(renderer *self);

/// Looks from here in place of the world's Camera, until it is called with NULLs. A camera that the user steers belongs
/// here, where it is neither hashed nor rewound.
void renderer_look(renderer *self, const Camera *camera, const Transform *transform);

/// That of the last frame, for drawing over it.
const render_view *renderer_view(const renderer *self);

typedef struct render_ray {
    float origin[3], direction[3]; ///< The direction has length 1.
} render_ray;

/// The ray through a point of the last frame, in pixels from its top left corner.
render_ray renderer_ray(const renderer *self, float x, float y);

/// The entity whose triangles or sprite, as last drawn, the ray meets first, or null. `distance` may be NULL.
weft_entity renderer_pick(const renderer *self, render_ray ray, float *distance);

/// The box, in world space, around the meshes and sprites of an entity and its subtree, by their WorldTransform.
/// False if there are none.
bool renderer_bounds(renderer *self, weft_entity root, render_box *bounds);

/// The box around the entity's own mesh, or else its sprite, and the matrix that places that box in the world.
/// False if it has neither.
bool renderer_own_bounds(renderer *self, weft_entity entity, render_box *bounds, float matrix[16]);

/// A mesh by the path that a Mesh would hold, for its triangles and bounds; or NULL. Valid until renderer_reload.
const render_mesh *renderer_mesh(renderer *self, const char *path);

/// The same for an image.
const render_image *renderer_image(renderer *self, const char *path);

/// The names of the materials in a library or model, and NULL past the last. Valid until renderer_reload.
const char *renderer_material_name(renderer *self, const char *path, size_t index);

/// Reads a model (FBX, glTF, OBJ or whatever else Assimp knows) into a prefab named `path`, or finds the one that is
/// there. Each node has a name and a Transform, and shares any Mesh and Material with its instances. Returns null on
/// failure, with the reason in the log and in renderer_problem.
weft_entity renderer_load_model(renderer *self, const char *path);

#ifdef __cplusplus
}
#endif

#endif
