// Counts and the time of each system, printed over the picture.
#ifndef BATTLE_OVERLAY_H
#define BATTLE_OVERLAY_H

#include "render/render.h"

#include <weft/weft.h>

typedef struct overlay {
    weft_query fleets, bolts, beams;
} overlay;

/// Starts the world's profiling too. False leaves the reason in the world.
bool overlay_open(overlay *self, weft_world *world);

void overlay_draw(const overlay *self, const weft_world *world, render_device *device, double frame_seconds);

#endif
