// A spiral galaxy of radius 1 about the origin, seen at a slant.
#ifndef SPRITES_GALAXY_H
#define SPRITES_GALAXY_H

#include <weft/weft.h>

/// Spawns `count` sprites, the same ones on every run, frames them with the camera and adds the systems that move them.
weft_status galaxy_install(weft_world *world, size_t count);

#endif
