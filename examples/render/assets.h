// Textures, meshes, materials and models, each read once and found again by its path. It needs no device and no world.
#ifndef RENDER_ASSETS_H
#define RENDER_ASSETS_H

#include "list.h"
#include "render.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ASSET_PATH_SIZE = 4096 };

typedef struct model_part {
    render_mesh mesh;
    unsigned material;
} model_part;

typedef struct model_material {
    char *name;
    render_material look;
} model_material;

/// A node of the file that has several meshes gets a child for each.
typedef struct model_node {
    char *name;
    size_t parent; ///< An earlier node. The root, which is the first, has none.
    int part;      ///< -1 for none.
    float matrix[16];
} model_node;

typedef struct model {
    LIST(model_part) parts;
    LIST(model_material) materials;
    LIST(model_node) nodes;
    LIST(render_image) embedded;
    render_mesh whole; ///< Every node's mesh in its place. Made when it is first asked for.
} model;

/// Fill in the first three members and zero the rest.
typedef struct assets {
    char *project;
    /// Told of each failure, and with `fatal` false of what a model has to do without.
    void (*report)(void *context, bool fatal, const char *message);
    void *context;
    LIST(struct asset *) loaded;
} assets;

/// Each takes a path as components.h describes it, and returns NULL after a report. The result lasts until
/// assets_clear.
const render_image *assets_texture(assets *self, const char *path);
const render_mesh *assets_mesh(assets *self, const char *path);
const render_material *assets_material(assets *self, const char *path);
const model *assets_model(assets *self, const char *path);

void assets_clear(assets *self);

// For import.c, which has all that concerns Assimp.

void assets_report(const assets *self, bool fatal, const char *format, ...);

/// Makes the path that the system knows the file by, and returns whether it can be read. If not, errno says why.
bool assets_locate(const assets *self, const char *path, char full[ASSET_PATH_SIZE]);

/// Like assets_texture, but returns what is wrong, or NULL, and reports nothing.
const char *assets_try_texture(assets *self, const char *path, const render_image **image);

/// Fills in a zeroed model. Returns NULL, or what is wrong.
const char *import_model(assets *self, const char *path, model *result);

/// Ignores case.
bool has_extension(const char *path, const char *extension);

#ifdef __cplusplus
}
#endif

#endif
