// A camera that circles a point. A drag or the arrow keys turn it, a drag with another button moves the point, and the
// wheel or + and - zoom.
#ifndef RENDER_ORBIT_H
#define RENDER_ORBIT_H

#include "renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct orbit {
    float target[3];
    float distance;
    float yaw, pitch; ///< Radians. At 0 and 0 it looks along -Z; a positive pitch looks down.
    float reach;      ///< The radius of the scene, which limits the zoom and the depth.
    bool from_above;  ///< Looks straight down with no perspective, and any drag moves the point.
    bool parallel;    ///< The same, but it looks where `yaw` and `pitch` say.
} orbit;

/// One that has the whole box in view.
orbit orbit_around(render_box box);

/// `size` is the frame's. Events that do not concern it are ignored.
void orbit_steer(orbit *self, const render_event *event, render_size size);

/// Makes it the renderer's camera. Call it again after each change.
void orbit_apply(const orbit *self, renderer *target);

#ifdef __cplusplus
}
#endif

#endif
