// Where entities are: each relative to its parent, and in the world.
#ifndef RENDER_TRANSFORM_H
#define RENDER_TRANSFORM_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Relative to the parent, or to the world if there is no parent with a Transform. Y is up and things face along -Z.
typedef struct Transform {
    float position[3];
    float rotation[4]; ///< A quaternion: x, y, z, w. It need not have length 1.
    float scale[3];
} Transform;
WEFT_REFLECT(Transform, position, rotation, scale, WEFT_DEFAULT({0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}));

/// Derived each frame, so neither hashed nor saved. The module adds it to every entity with a Transform; one that is
/// spawned with it spares the module that work.
typedef struct WorldTransform {
    float matrix[16]; ///< Column by column, so the position is in elements 12 to 14.
} WorldTransform;
WEFT_REFLECT(WorldTransform, matrix, WEFT_DEFAULT({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}),
             WEFT_OPTIONS(.transient = true));

/// Updates every WorldTransform in a phase of its own, "OnTransform", which is just before OnRender and runs in a
/// pause.
extern const weft_module_desc transform_module;

/// Runs that phase now, for a host that needs the result before the next frame.
weft_status transform_update(weft_world *world);

/// Unturned, and of scale 1.
Transform transform_at(float x, float y, float z);

/// Turns it to face along `direction`, as upright as it can be. A direction of zero changes nothing.
/// It uses only arithmetic and square roots, which give the same bits on every platform.
void transform_face(Transform *transform, const float direction[3]);

void transform_to_matrix(const Transform *transform, float matrix[16]);

/// Any shear is lost.
Transform transform_from_matrix(const float matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
