// For backends that draw only 2D: turns each instance into a sprite on the screen.
//
// A mesh is painted once, with its material, from each of six sides into one atlas. An instance is then the picture of
// the side that shows most, stretched over that side of its box. So no model needs a sprite made for it.
#ifndef RENDER_FLAT_H
#define RENDER_FLAT_H

#include "../backend.h"

/// A parallelogram, in pixels from the top left corner.
typedef struct flat_sprite {
    float centre[2];
    float across[2], down[2]; ///< From the centre to the middles of the region's right and bottom edges.
    float heading[2];         ///< The way the instance faces.
    float region[4];
    float color[4]; ///< From 0 to 1.
} flat_sprite;

/// The image that the batch's regions refer to. NULL is plain white.
const render_image *flat_image(render_device *device, const render_batch *batch);

/// False if the instance is behind the eye.
bool flat_project(const render_device *device, const render_batch *batch, size_t index, flat_sprite *sprite);

/// The part of the sky that stands in for all of it: the largest in its middle with the frame's shape.
void flat_sky_region(const render_device *device, float region[4]);

#endif
