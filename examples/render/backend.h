// What a backend implements. To add one, fill in a render_backend and list it in render.c.
#ifndef RENDER_BACKEND_H
#define RENDER_BACKEND_H

#include "list.h"
#include "render.h"

/// The functions match those of render.h, and report failure with render_fail. After one, only `close` is called.
typedef struct render_backend {
    const char *name;
    size_t state_size;
    bool flat;
    /// Fails if it cannot give `desc->output`, which is never RENDER_ANYWHERE. It may change the device's size.
    void (*open)(render_device *device, const render_desc *desc);
    /// Also follows an `open` that failed half way.
    void (*close)(render_device *device);
    /// Keeps the device's size up to date, too.
    bool (*poll)(render_device *device, render_event *event);
    /// Paints the background or sky of the device's view.
    void (*begin)(render_device *device);
    /// Draws in order, through the device's `clip`. There is at least one instance, and all are alive and near the
    /// view.
    void (*draw)(render_device *device, const render_batch *batch);
    /// Optional: writes one line. Without it, text comes to `draw` as sprites.
    void (*print)(render_device *device, int column, int row, render_color color, const char *text, int length);
    void (*read_pixels)(render_device *device, render_color *pixels);
    void (*present)(render_device *device);
} render_backend;

typedef struct render_copy {
    const void *asset, *variant;
    void *data;
    void (*release)(void *data);
} render_copy;

struct render_device {
    const render_backend *backend;
    void *state; ///< The backend's own `state_size` bytes, zero at first.
    render_info info;
    int area_x, area_y; ///< From render_set_area.
    render_view view;
    float clip[16]; ///< From the world to clip space.

    // The rest is not for backends.
    LIST(render_copy) copies;
    LIST(render_instance) instances;
    LIST(struct depth_order) order;
    render_image font;
    char error[512];
};

/// Records "what: why", unless an earlier failure is recorded.
void render_fail(render_device *device, const char *what, const char *why);

/// Where a backend keeps its own form of an image or mesh: `size` bytes that are zero the first time, and that
/// render_forget and render_close pass to `release`. `variant` is NULL or a second key. NULL after a failure.
void *render_copy_of(render_device *device, const void *asset, const void *variant, size_t size,
                     void (*release)(void *data));

/// The printable ASCII characters in white, or NULL after a failure.
const render_image *render_font(render_device *device);
enum { FONT_COLUMNS = 16, FONT_ROWS = 6 }; ///< Its cells, which begin with the space.

extern const render_backend render_backend_gl, render_backend_sdl, render_backend_term;

#endif
