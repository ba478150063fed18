#include "assets.h"

#include "image.h"
#include "linear.h"
#include "shapes.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#define BUILTIN "builtin:"

typedef enum asset_kind { TEXTURE, MODEL } asset_kind;

typedef struct asset {
    char *path;
    asset_kind kind;
    render_image image;
    render_material plain; // The image as a material.
    model model;           // A built-in shape has only its `whole`.
} asset;

void assets_report(const assets *self, bool fatal, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    self->report(self->context, fatal, message);
}

bool has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    for (; own && *own && tolower((unsigned char)*own) == *extension; own++) {
        extension++;
    }
    return own && !*own && !*extension;
}

bool assets_locate(const assets *self, const char *path, char full[ASSET_PATH_SIZE]) {
    bool absolute = path[0] == '/' || (path[0] && path[1] == ':');
    if (snprintf(full, ASSET_PATH_SIZE, "%s%s%s", absolute ? "" : self->project, absolute ? "" : "/", path) >=
        ASSET_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return false;
    }
    FILE *file = fopen(full, "rb");
    if (!file) {
        return false;
    }
    // A folder opens, and fails only now.
    int error = fgetc(file) == EOF && ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return !error;
}

static void free_asset(asset *entry) {
    model *parts = &entry->model;
    for (size_t i = 0; i < parts->parts.count; i++) {
        mesh_free(&parts->parts.items[i].mesh);
    }
    for (size_t i = 0; i < parts->materials.count; i++) {
        free(parts->materials.items[i].name);
    }
    for (size_t i = 0; i < parts->nodes.count; i++) {
        free(parts->nodes.items[i].name);
    }
    for (size_t i = 0; i < parts->embedded.count; i++) {
        free(parts->embedded.items[i].pixels);
    }
    free(parts->parts.items);
    free(parts->materials.items);
    free(parts->nodes.items);
    free(parts->embedded.items);
    mesh_free(&parts->whole);
    free(entry->image.pixels);
    free(entry->path);
    free(entry);
}

void assets_clear(assets *self) {
    for (size_t i = 0; i < self->loaded.count; i++) {
        free_asset(self->loaded.items[i]);
    }
    free(self->loaded.items);
    memset(&self->loaded, 0, sizeof self->loaded);
}

static const char *read_texture(const assets *self, asset *entry) {
    char full[ASSET_PATH_SIZE];
    size_t size;
    uint8_t *bytes = assets_locate(self, entry->path, full) ? read_file(full, &size) : NULL;
    const char *problem = bytes ? image_decode(bytes, size, &entry->image) : strerror(errno);
    free(bytes);
    entry->plain = (render_material){{1, 1, 1, 1}, .texture = &entry->image};
    return problem;
}

// The path is the first `length` bytes of `path`. Returns NULL, or what is wrong.
static const char *load(assets *self, asset_kind kind, const char *path, size_t length, asset **result) {
    for (size_t i = 0; i < self->loaded.count; i++) {
        *result = self->loaded.items[i];
        if ((*result)->kind == kind && strncmp((*result)->path, path, length) == 0 && !(*result)->path[length]) {
            return NULL;
        }
    }
    asset *entry = *result = calloc(1, sizeof *entry);
    if (!entry) {
        return "out of memory";
    }
    entry->kind = kind;
    entry->path = copy_text(path, length);
    const char *problem = "out of memory";
    if (entry->path && kind == TEXTURE) {
        problem = read_texture(self, entry);
    } else if (entry->path && strncmp(entry->path, BUILTIN, strlen(BUILTIN)) == 0) {
        problem = shape_create(entry->path + strlen(BUILTIN), &entry->model.whole);
    } else if (entry->path) {
        problem = import_model(self, entry->path, &entry->model);
    }
    if (!problem && !LIST_PUSH(self->loaded, entry)) {
        problem = "out of memory";
    }
    if (problem) {
        free_asset(entry);
        *result = NULL;
    }
    return problem;
}

static asset *load_or_report(assets *self, asset_kind kind, const char *path, size_t length) {
    asset *entry;
    const char *problem = load(self, kind, path, length, &entry);
    if (problem) {
        assets_report(self, true, "cannot read %.*s: %s", (int)length, path, problem);
    }
    return entry;
}

const char *assets_try_texture(assets *self, const char *path, const render_image **image) {
    asset *entry;
    const char *problem = load(self, TEXTURE, path, strlen(path), &entry);
    *image = entry ? &entry->image : NULL;
    return problem;
}

const render_image *assets_texture(assets *self, const char *path) {
    asset *entry = load_or_report(self, TEXTURE, path, strlen(path));
    return entry ? &entry->image : NULL;
}

const model *assets_model(assets *self, const char *path) {
    asset *entry = load_or_report(self, MODEL, path, strlen(path));
    return entry ? &entry->model : NULL;
}

// Splits "file#item" and reads the file. A file may have a '#' in its own name, too.
static model *load_container(assets *self, const char *path, const char **item) {
    const char *mark = strrchr(path, '#');
    char full[ASSET_PATH_SIZE];
    if (mark && assets_locate(self, path, full)) {
        mark = NULL;
    }
    *item = mark ? mark + 1 : NULL;
    asset *entry = load_or_report(self, MODEL, path, mark ? (size_t)(mark - path) : strlen(path));
    return entry ? &entry->model : NULL;
}

// SIZE_MAX if it is not a number.
static size_t parse_index(const char *text) {
    char *end;
    unsigned long index = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end ? index : SIZE_MAX;
}

static bool append_mesh(render_mesh *whole, const render_mesh *part, mat4 matrix) {
    if (!mesh_reserve(whole, part->vertex_count, part->index_count)) {
        return false;
    }
    bool mirror = is_mirror(matrix[0]);
    for (uint32_t i = 0; i < part->index_count; i++) {
        uint32_t from = mirror ? i + 2 - 2 * (i % 3) : i;
        whole->indices[whole->index_count++] = whole->vertex_count + part->indices[from];
    }
    mat4 for_normals;
    glm_mat4_inv(matrix, for_normals);
    glm_mat4_transpose(for_normals);
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        render_vertex *vertex = &whole->vertices[whole->vertex_count++];
        *vertex = part->vertices[i];
        glm_mat4_mulv3(matrix, vertex->position, 1, vertex->position);
        glm_mat4_mulv3(for_normals, vertex->normal, 0, vertex->normal);
        glm_vec3_normalize(vertex->normal);
    }
    return true;
}

static bool merge_parts(model *source) {
    render_mesh whole = {0};
    mat4 *matrices = calloc(source->nodes.count, sizeof *matrices);
    bool merged = matrices != NULL;
    for (size_t i = 0; merged && i < source->nodes.count; i++) {
        const model_node *node = &source->nodes.items[i];
        glm_mat4_mul(i ? matrices[node->parent] : GLM_MAT4_IDENTITY, MAT(node->matrix), matrices[i]);
        merged = node->part < 0 || append_mesh(&whole, &source->parts.items[node->part].mesh, matrices[i]);
    }
    free(matrices);
    if (!merged) {
        mesh_free(&whole);
        return false;
    }
    mesh_finish(&whole);
    source->whole = whole;
    return true;
}

const render_mesh *assets_mesh(assets *self, const char *path) {
    const char *item;
    model *source = load_container(self, path, &item);
    if (!source) {
        return NULL;
    }
    if (item && parse_index(item) < source->parts.count) {
        return &source->parts.items[parse_index(item)].mesh;
    }
    if (item) {
        assets_report(self, true, "cannot find %s: the file has %zu meshes, numbered from 0", path,
                      source->parts.count);
    } else if (source->whole.vertices || (source->nodes.count > 0 && merge_parts(source) && source->whole.vertices)) {
        return &source->whole;
    } else {
        assets_report(self, true, "cannot make a mesh of %s: it has no triangles, or too many", path);
    }
    return NULL;
}

const render_material *assets_material(assets *self, const char *path) {
    if (has_extension(path, ".png") || has_extension(path, ".jpg") || has_extension(path, ".jpeg") ||
        has_extension(path, ".dds")) {
        asset *entry = load_or_report(self, TEXTURE, path, strlen(path));
        return entry ? &entry->plain : NULL;
    }
    const char *item;
    const model *source = load_container(self, path, &item);
    if (!source) {
        return NULL;
    }
    // Without an item: the material of the first mesh, or the first of a library.
    size_t index = item ? parse_index(item) : source->parts.count ? source->parts.items[0].material : 0;
    for (size_t i = 0; index == SIZE_MAX && i < source->materials.count; i++) {
        index = item && strcmp(source->materials.items[i].name, item) == 0 ? i : index;
    }
    if (index >= source->materials.count) {
        assets_report(self, true, "cannot find %s: the file has no material of that name or number", path);
        return NULL;
    }
    return &source->materials.items[index].look;
}
