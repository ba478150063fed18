// A model as a prefab.
#include "renderer_state.h"

#include <stdio.h>

static bool add_looks(weft_world *world, weft_entity entity, const char *path, const model *source, int part) {
    char mesh[ASSET_PATH_SIZE + 16];
    char material[ASSET_PATH_SIZE + 16];
    snprintf(mesh, sizeof mesh, "%s#%d", path, part);
    snprintf(material, sizeof material, "%s#%u", path, source->parts.items[part].material);
    return WEFT_SET(world, entity, Mesh, weft_string_borrow(mesh)) == WEFT_OK &&
           WEFT_SHARE(world, entity, Mesh) == WEFT_OK &&
           WEFT_SET(world, entity, Material, weft_string_borrow(material)) == WEFT_OK &&
           WEFT_SHARE(world, entity, Material) == WEFT_OK;
}

// Instances are placed by their root's Transform, so the model's own root can serve only if it has none to lose.
static bool can_be_root(const model_node *node) {
    for (int i = 0; i < 16; i++) {
        if (node->matrix[i] != (float)(i % 5 == 0)) {
            return false;
        }
    }
    return true;
}

static bool add_nodes(weft_world *world, weft_entity root, const char *path, const model *source, weft_entity *made) {
    for (size_t i = 0; i < source->nodes.count; i++) {
        const model_node *node = &source->nodes.items[i];
        if (i == 0 && can_be_root(node)) {
            made[i] = root;
        } else {
            Transform transform = transform_from_matrix(node->matrix);
            made[i] = WEFT_SPAWN(world, WEFT_FROM(Transform, &transform), WorldTransform,
                                 (weft_parent, i ? made[node->parent] : root));
            if (!made[i].id || weft_set_name(world, made[i], node->name) != WEFT_OK) {
                return false;
            }
        }
        if (node->part >= 0 && !add_looks(world, made[i], path, source, node->part)) {
            return false;
        }
    }
    return true;
}

weft_entity renderer_load_model(renderer *self, const char *path) {
    weft_entity root = weft_find_prefab(self->world, path);
    const model *source = root.id ? NULL : assets_model(&self->files, path);
    if (!source) {
        return root;
    }
    if (source->parts.count == 0) {
        assets_report(&self->files, true, "cannot make a prefab of %s: it holds no meshes", path);
        return root;
    }
    weft_entity *made = calloc(source->nodes.count, sizeof *made);
    root = made ? WEFT_PREFAB(self->world, path, Transform, WorldTransform) : root;
    if (!root.id || !add_nodes(self->world, root, path, source, made)) {
        assets_report(&self->files, true, "cannot make a prefab of %s: %s", path,
                      made ? weft_last_error_message(self->world) : "out of memory");
        if (root.id) {
            weft_destroy(self->world, root);
        }
        root = WEFT_NULL_ENTITY;
    }
    free(made);
    return root;
}
