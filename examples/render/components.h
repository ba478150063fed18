// The components that say how entities look. They are plain data, with files named by paths relative to the project, so
// they are hashed, saved and shared with prefabs like any other, and a game can use them with no renderer linked.
#ifndef RENDER_COMPONENTS_H
#define RENDER_COMPONENTS_H

#include "render.h"
#include "transform.h"

/// Tells an editor what kind of file a field names.
#define RENDER_FILE(field, kind) WEFT_FIELD(field, WEFT_PAIRS("file", kind))

WEFT_ENUM_AS("Blend", render_blend, (RENDER_SOLID, "solid"), (RENDER_ALPHA, "alpha"), (RENDER_ADD, "add"));

/// "ship.obj"         all of a model, as one mesh
/// "spider.fbx#3"     one of its meshes
/// "builtin:cube"     or :sphere, :cylinder (along Z) or :quad (in the XY plane); each fills a cube of side 1
typedef struct Mesh {
    weft_string path;
} Mesh;
WEFT_REFLECT(Mesh, RENDER_FILE(path, "mesh"));

/// "looks.mtl#hull"   a material of a library or model, by name or number; without the '#', its first
/// "crate.png"        an image as a plain lit material
///
/// A mesh with no Material is white.
typedef struct Material {
    weft_string path;
} Material;
WEFT_REFLECT(Material, RENDER_FILE(path, "material"));

/// An unlit picture in the entity's XY plane, or facing the camera. An entity may have a Mesh too.
typedef struct Sprite {
    weft_string texture; ///< A PNG, JPEG or DDS file. Without one the sprite is a plain rectangle.
    float size[2];       ///< Before the entity's scale.
    float color[4];
    float region[4]; ///< The left, top, right and bottom of its part of the texture, from 0 to 1.
    float offset[3]; ///< Of its centre, in the entity's own space.
    int32_t layer;   ///< Higher ones are drawn later. Meshes that are not solid are in layer 0.
    render_blend blend;
    bool billboard; ///< It faces the camera, and keeps only the entity's turn about Z.
} Sprite;
WEFT_REFLECT(Sprite, RENDER_FILE(texture, "image"), size, color, region, offset, layer, (blend, render_blend),
             billboard,
             WEFT_DEFAULT({NULL, 0, 0}, {1, 1}, {1, 1, 1, 1}, {0, 0, 1, 1}, {0, 0, 0}, 0, RENDER_ALPHA, false));

/// The default sprite with this picture and size. It borrows the path.
static inline Sprite sprite_of(const char *texture, float width, float height) {
    Sprite sprite = {
        weft_string_borrow(texture), {width, height}, {1, 1, 1, 1}, {0, 0, 1, 1}, {0, 0, 0}, 0, RENDER_ALPHA, false};
    return sprite;
}

/// An instance's own colour, which multiplies that of its mesh and its sprite.
typedef struct Tint {
    float color[3]; ///< May exceed 1.
    float fade;     ///< From 0, wholly there, to 1, gone.
} Tint;
WEFT_REFLECT(Tint, color, WEFT_FIELD(fade, WEFT_RANGE(0, 1)), WEFT_DEFAULT({1, 1, 1}, 0));

// Of each of the following, the first entity that is not disabled counts.

/// Looks along its entity's -Z.
typedef struct Camera {
    float fov;    ///< Degrees from the bottom of the picture to the top.
    float height; ///< If above 0 there is no perspective, and this much of the world is seen from bottom to top.
    float nearest, farthest;
} Camera;
WEFT_REFLECT(Camera, WEFT_FIELD(fov, WEFT_RANGE(0, 179), WEFT_UNIT("degrees")), height, nearest, farthest,
             WEFT_DEFAULT(50, 0, 0.1F, 1000));

/// A sun. Without one, the scene is lit from over the camera's shoulder.
typedef struct Light {
    float direction[3]; ///< The way the light travels, turned by the entity's Transform if it has one.
    float color[3];
    float ambient[3];
} Light;
WEFT_REFLECT(Light, direction, color, ambient, WEFT_DEFAULT({-0.4F, -0.8F, -0.5F}, {1, 1, 1}, {0.4F, 0.4F, 0.45F}));

typedef struct Sky {
    weft_string texture; ///< A panorama, twice as wide as high, with -Z in the middle.
    float color[3];      ///< If there is no texture.
} Sky;
WEFT_REFLECT(Sky, RENDER_FILE(texture, "image"), color);

static inline weft_status render_register_components(weft_world *world) {
    return WEFT_REGISTER(world, Transform, WorldTransform, Mesh, Material, Sprite, Tint, Camera, Light, Sky);
}

#endif
