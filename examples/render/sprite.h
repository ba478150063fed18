// Draws every entity that has a Position and a Sprite, from systems in the OnRender phase.
#ifndef RENDER_SPRITE_H
#define RENDER_SPRITE_H

#include "render.h"

#include <weft/weft.h>

/// In world units, with y pointing up.
typedef struct Position {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

typedef struct Sprite {
    float size;      ///< The width and height, in world units.
    uint8_t tint[4]; ///< Red, green, blue and alpha.
    uint32_t cell;   ///< Which region of the atlas.
} Sprite;
WEFT_REFLECT(Sprite, size, tint, cell);

/// A singleton: the centre and size of a rectangle of the world that stays in view, whatever the window's shape.
typedef struct Camera {
    float x, y, width, height;
} Camera;
WEFT_REFLECT(Camera, x, y, width, height, WEFT_DEFAULT(0, 0, 2, 2));

/// Fill in the first four members and zero the rest. It must outlive the world's last frame.
typedef struct sprite_renderer {
    render_device *device;
    render_material material;
    const render_region *cells;
    size_t cell_count;

    size_t drawn; ///< The sprites that were in view in the last frame.
    render_quad *quads;
    size_t capacity;
} sprite_renderer;

/// Registers the components, and adds a default Camera and the systems. The host calls render_begin before each
/// weft_progress, and render_present after it.
weft_status sprite_renderer_install(sprite_renderer *renderer, weft_world *world);

void sprite_renderer_free(sprite_renderer *renderer);

#endif
