// Reading models and libraries of materials through Assimp.
#include "assets.h"

#include "image.h"
#include "linear.h"
#include "shapes.h"

#include <assimp/GltfMaterial.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>

typedef struct import {
    assets *assets;
    const char *path;
    const struct aiScene *scene;
    model *result;
} import;

// Textures

static const char *file_name(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}

// A material names one as "*2", or by the file that it once was.
static int find_embedded(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(file_name(name), file_name(scene->mTextures[i]->mFilename.data)) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static const char *decode_embedded(const struct aiTexture *texture, render_image *image) {
    if (texture->mHeight == 0) {
        return image_decode((const uint8_t *)texture->pcData, texture->mWidth, image);
    }
    *image = image_create((render_size){(int)texture->mWidth, (int)texture->mHeight});
    for (size_t i = 0; image->pixels && i < (size_t)texture->mWidth * texture->mHeight; i++) {
        struct aiTexel texel = texture->pcData[i];
        image->pixels[i] = (render_color){texel.r, texel.g, texel.b, texel.a};
    }
    return image->pixels ? NULL : "it is too large";
}

// Backslashes become slashes, and a URI's "%20" a space.
static void tidy_path(char *path) {
    for (const char *from = path; *from; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *path++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        } else {
            *path++ = *from == '\\' ? '/' : *from;
        }
    }
    *path = '\0';
}

// Models often name a file as it was on their maker's machine, so each tail of the name is tried near the model.
static const char *search_texture(const import *job, char *name, const render_image **image) {
    static const char *const folders[] = {"", "textures/", "../"};
    tidy_path(name);
    for (const char *tail = name; tail; tail = strchr(tail, '/')) {
        tail += *tail == '/';
        for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
            char path[ASSET_PATH_SIZE];
            char full[ASSET_PATH_SIZE];
            snprintf(path, sizeof path, "%.*s%s%s", (int)(file_name(job->path) - job->path), job->path, folders[i],
                     tail);
            if (assets_locate(job->assets, path, full)) {
                return assets_try_texture(job->assets, path, image);
            }
        }
    }
    return "it is neither beside the model, in textures/ nor in the folder above";
}

static const render_image *read_texture(const import *job, const struct aiMaterial *material, enum aiTextureType type) {
    struct aiString name;
    if (aiGetMaterialTexture(material, type, 0, &name, NULL, NULL, NULL, NULL, NULL, NULL) != aiReturn_SUCCESS) {
        return NULL;
    }
    const render_image *image = NULL;
    const char *problem;
    int index = find_embedded(job->scene, name.data);
    if (index >= 0) {
        render_image *embedded = &job->result->embedded.items[index];
        problem = embedded->pixels ? NULL : decode_embedded(job->scene->mTextures[index], embedded);
        image = embedded;
    } else {
        problem = search_texture(job, name.data, &image);
    }
    if (problem) {
        assets_report(job->assets, false, "%s does without its texture %s: %s", job->path, name.data, problem);
    }
    return problem ? NULL : image;
}

// Materials

static void read_color(const struct aiMaterial *material, const char *key, unsigned type, unsigned index, bool linear,
                       float *rgb) {
    struct aiColor4D color;
    if (aiGetMaterialColor(material, key, type, index, &color) == aiReturn_SUCCESS) {
        glm_vec3_copy((vec3){color.r, color.g, color.b}, rgb);
        for (int i = 0; linear && i < 3; i++) {
            rgb[i] = powf(rgb[i], 1 / 2.2F);
        }
    }
}

static float read_number(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                         float otherwise) {
    ai_real number;
    return aiGetMaterialFloatArray(material, key, type, index, &number, NULL) == aiReturn_SUCCESS ? number : otherwise;
}

// glTF says plainly what it means, and its colours are linear.
static void finish_gltf(const struct aiMaterial *material, const char *alpha_mode, render_material *look) {
    look->blend = strcmp(alpha_mode, "OPAQUE") == 0 ? RENDER_SOLID : RENDER_ALPHA;
    look->shine = 0.1F + 0.6F * (1 - read_number(material, AI_MATKEY_ROUGHNESS_FACTOR, 1));
}

static void finish_classic(const import *job, const struct aiMaterial *material, render_material *look) {
    vec3 specular = {0};
    read_color(material, AI_MATKEY_COLOR_SPECULAR, false, specular);
    look->shine = glm_clamp_zo(glm_vec3_max(specular));
    if (look->texture && has_extension(job->path, ".fbx")) {
        glm_vec3_one(look->color); // There the texture replaces the colour.
    }
    if (look->glow_texture && glm_vec3_max(look->glow) == 0) {
        glm_vec3_one(look->glow);
    }
    if (look->color[3] <= 0 && glm_vec3_max(look->glow) > 0) {
        // What glows and hides nothing only adds light.
        *look = (render_material){
            {look->glow[0], look->glow[1], look->glow[2], 1}, .texture = look->glow_texture, .blend = RENDER_ADD};
    } else if (look->color[3] < 1 || aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0) {
        look->blend = RENDER_ALPHA;
    }
    // These formats do not say, and their tools show both sides. A library's materials take the quicker way.
    look->two_sided = look->two_sided || (look->blend == RENDER_SOLID && !has_extension(job->path, ".mtl"));
}

static bool add_material(const import *job, const struct aiMaterial *material) {
    struct aiString name = {0};
    struct aiString alpha_mode;
    int shading = 0;
    int two_sided = 0;
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    aiGetMaterialIntegerArray(material, AI_MATKEY_SHADING_MODEL, &shading, NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    bool is_gltf = aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &alpha_mode) == aiReturn_SUCCESS;

    render_material look = {{1, 1, 1, read_number(material, AI_MATKEY_OPACITY, 1)},
                            .texture = read_texture(job, material, aiTextureType_DIFFUSE),
                            .glow_texture = read_texture(job, material, aiTextureType_EMISSIVE),
                            .unlit = shading == aiShadingMode_NoShading,
                            .two_sided = two_sided != 0};
    read_color(material, AI_MATKEY_COLOR_DIFFUSE, is_gltf, look.color);
    read_color(material, AI_MATKEY_COLOR_EMISSIVE, is_gltf, look.glow);
    if (is_gltf) {
        finish_gltf(material, alpha_mode.data, &look);
    } else {
        finish_classic(job, material, &look);
    }
    model_material *added = &job->result->materials.items[job->result->materials.count++];
    *added = (model_material){copy_text(name.data, name.length), look};
    return added->name != NULL;
}

// Meshes and nodes

static uint8_t to_byte(float value) {
    return (uint8_t)(255 * fminf(fmaxf(value, 0), 1) + 0.5F);
}

static bool add_part(model *result, const struct aiMesh *from) {
    model_part *part = &result->parts.items[result->parts.count++];
    render_mesh *mesh = &part->mesh;
    part->material = from->mMaterialIndex;
    if (!mesh_reserve(mesh, from->mNumVertices, 3 * (size_t)from->mNumFaces)) {
        return false;
    }
    for (unsigned i = 0; i < from->mNumVertices; i++) {
        struct aiVector3D at = from->mVertices[i];
        struct aiVector3D normal = from->mNormals ? from->mNormals[i] : (struct aiVector3D){0, 1, 0};
        struct aiVector3D uv = from->mTextureCoords[0] ? from->mTextureCoords[0][i] : (struct aiVector3D){0};
        struct aiColor4D color = from->mColors[0] ? from->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        mesh->vertices[mesh->vertex_count++] =
            (render_vertex){{at.x, at.y, at.z},
                            {normal.x, normal.y, normal.z},
                            {uv.x, uv.y},
                            {to_byte(color.r), to_byte(color.g), to_byte(color.b), 255}};
    }
    for (unsigned i = 0; i < from->mNumFaces; i++) {
        for (unsigned k = 0; k < 3 && from->mFaces[i].mNumIndices == 3; k++) {
            mesh->indices[mesh->index_count++] = from->mFaces[i].mIndices[k];
        }
    }
    mesh_finish(mesh);
    return true;
}

static bool add_node(model *result, size_t parent, const struct aiString *name, int part, mat4 matrix) {
    model_node node = {copy_text(name->data, name->length), parent, part, {0}};
    memcpy(node.matrix, matrix, sizeof node.matrix);
    if (!node.name || !LIST_PUSH(result->nodes, node)) {
        free(node.name);
        return false;
    }
    return true;
}

// Before version 5.3, Assimp leaves an FBX file whose Z is up lying on its back.
static bool needs_standing_up(const struct aiScene *scene) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, "UpAxis") == 0 && data->mValues[i].mType == AI_INT32) {
            return *(const int32_t *)data->mValues[i].mData == 2 && scene->mRootNode->mTransformation.b2 == 1;
        }
    }
    return false;
}

// Breadth first, so that a deep tree needs no deep stack.
static bool add_nodes(const import *job) {
    typedef struct waiting {
        const struct aiNode *node;
        size_t parent;
    } waiting;
    LIST(waiting) queue = {0};
    bool added = LIST_PUSH(queue, (waiting){job->scene->mRootNode, 0});
    for (size_t next = 0; added && next < queue.count; next++) {
        const struct aiNode *node = queue.items[next].node;
        size_t index = job->result->nodes.count;
        mat4 matrix;
        memcpy(matrix, &node->mTransformation, sizeof matrix);
        glm_mat4_transpose(matrix);
        if (next == 0 && needs_standing_up(job->scene)) {
            glm_rotate_x(matrix, -GLM_PI_2f, matrix);
        }
        int part = node->mNumMeshes == 1 ? (int)node->mMeshes[0] : -1;
        added = add_node(job->result, queue.items[next].parent, &node->mName, part, matrix);
        for (unsigned i = 0; added && part < 0 && i < node->mNumMeshes; i++) {
            unsigned mesh = node->mMeshes[i];
            added = add_node(job->result, index, &job->scene->mMeshes[mesh]->mName, (int)mesh, GLM_MAT4_IDENTITY);
        }
        for (unsigned i = 0; added && i < node->mNumChildren; i++) {
            added = LIST_PUSH(queue, (waiting){node->mChildren[i], index});
        }
    }
    free(queue.items);
    return added;
}

// Files

static const struct aiScene *open_model(const char *full) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_PP_SBP_REMOVE, aiPrimitiveType_POINT | aiPrimitiveType_LINE);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyFloat(options, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 30);
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                     aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices | aiProcess_GenUVCoords |
                     aiProcess_TransformUVCoords | aiProcess_FlipUVs;
    const struct aiScene *scene = aiImportFileExWithProperties(full, steps, NULL, options);
    aiReleasePropertyStore(options);
    return scene;
}

// Assimp reads a library only for a model, so it is given one that does nothing else.
static const struct aiScene *open_library(const char *full) {
    char text[ASSET_PATH_SIZE + 64];
    int length = snprintf(text, sizeof text, "mtllib %s\nv 0 0 0\nf 1 1 1\n", full);
    return aiImportFileFromMemory(text, (unsigned)length, 0, "obj");
}

static bool convert(const import *job, bool is_library) {
    const struct aiScene *scene = job->scene;
    model *result = job->result;
    bool converted = LIST_RESERVE(result->embedded, scene->mNumTextures) &&
                     LIST_RESERVE(result->materials, scene->mNumMaterials) &&
                     LIST_RESERVE(result->parts, scene->mNumMeshes);
    result->embedded.count = converted ? scene->mNumTextures : 0;
    // A library's first is Assimp's own default.
    for (unsigned i = is_library; converted && i < scene->mNumMaterials; i++) {
        converted = add_material(job, scene->mMaterials[i]);
    }
    for (unsigned i = 0; converted && !is_library && i < scene->mNumMeshes; i++) {
        converted = add_part(result, scene->mMeshes[i]);
    }
    return converted && (is_library || add_nodes(job));
}

const char *import_model(assets *self, const char *path, model *result) {
    char full[ASSET_PATH_SIZE];
    if (!assets_locate(self, path, full)) {
        return strerror(errno);
    }
    bool is_library = has_extension(path, ".mtl");
import job = {self, path, is_library ? open_library(full) :open_model(full), result };
    if (!job.scene) {
        const char *why = aiGetErrorString();
        if (strstr(why, "No meshes remaining")) {
            return "it has only points and lines, and no triangles";
        }
        return why[0] ? why : "it is not a model that Assimp can read";
    }
    const char *problem = convert(&job, is_library) ? NULL : "out of memory";
    aiReleaseImport(job.scene);
    return problem;
}
