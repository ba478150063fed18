// The demo's pictures, painted into one texture. They are white, so that a tint gives them any colour.
#ifndef SPRITES_ATLAS_H
#define SPRITES_ATLAS_H

#include "render/render.h"

typedef enum atlas_cell { CELL_STAR, CELL_GLOW, CELL_FLARE, CELL_COUNT } atlas_cell;

/// Fills in where each cell lies in the texture.
render_texture atlas_create(render_device *device, render_region cells[CELL_COUNT]);

#endif
