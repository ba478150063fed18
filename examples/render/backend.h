// What a backend implements. To add one, fill in a render_backend and list it in render.c.
#ifndef RENDER_BACKEND_H
#define RENDER_BACKEND_H

#include "render.h"

/// The functions match those of render.h, and report failure with render_fail. After one, only `close` is called.
typedef struct render_backend {
    const char *name;
    size_t state_size;
    /// Sets the device's `size` and `visible`.
    void (*open)(render_device *device, const render_desc *desc);
    /// Also follows an `open` that failed half way.
    void (*close)(render_device *device);
    render_texture (*create_texture)(render_device *device, const render_image *image);
    render_input (*poll)(render_device *device);
    /// Brings the device's `size` up to date.
    void (*begin)(render_device *device, render_color background);
    void (*draw_quads)(render_device *device, render_material material, const render_quad *quads, size_t count);
    /// `pixels` has room for a frame of the device's `size`.
    void (*read_pixels)(render_device *device, render_color *pixels);
    void (*present)(render_device *device);
} render_backend;

struct render_device {
    const render_backend *backend;
    void *state; ///< The backend's own `state_size` bytes, zero at first.
    render_size size;
    bool visible;
    char error[512];
};

/// Records "what: why", unless an earlier failure is recorded.
void render_fail(render_device *device, const char *what, const char *why);

extern const render_backend render_backend_sdl;

#endif
