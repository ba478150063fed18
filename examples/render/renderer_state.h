// What renderer.c shares with pick.c and prefab.c.
#ifndef RENDER_RENDERER_STATE_H
#define RENDER_RENDERER_STATE_H

#include "batches.h"
#include "renderer.h"

/// The configuration of the module, so the world holds it.
struct renderer {
    weft_world *world;
    render_device *device;
    assets files;
    batches batches;
    weft_query cameras, lights, skies;

    bool has_own_camera; ///< From renderer_look.
    Camera camera;
    float eye[16];    ///< The camera's place in the world, without scale.
    render_view view; ///< Of the last frame.
    render_size size;
    char *sky_path; ///< What `view.sky` was read from.
    char problem[1024];
};

batch_key mesh_key(const Mesh *mesh, const Material *material);

/// Where a sprite's square is in the world.
void sprite_matrix(const renderer *self, const Sprite *sprite, const float *entity_matrix, float matrix[16]);

#endif
