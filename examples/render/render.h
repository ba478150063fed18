// A small drawing interface with backends that are chosen at run time. It knows nothing of Weft: sprite.h joins the
// two.
//
// A frame is render_begin, any number of draws, optionally render_save_png, then render_present. The first failure is
// kept for render_error and turns the later calls into no-ops, so one check a frame is enough.
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct render_device render_device;

typedef struct render_color {
    uint8_t r, g, b, a;
} render_color;

typedef struct render_size {
    int width, height;
} render_size;

/// Rows from the top, with no padding.
typedef struct render_image {
    render_size size;
    render_color *pixels;
} render_image;

/// Zero is null. It lasts until its device is closed.
typedef struct render_texture {
    uint32_t id;
} render_texture;

typedef enum render_blend {
    RENDER_BLEND_ALPHA, ///< Covers what is behind it.
    RENDER_BLEND_ADD    ///< Adds light, so the order of drawing does not matter.
} render_blend;

typedef struct render_material {
    render_texture texture;
    render_blend blend;
} render_material;

/// A part of a texture, which runs from 0 to 1 each way.
typedef struct render_region {
    float left, top, right, bottom;
} render_region;

/// A sprite on the screen, in pixels from the top left corner.
typedef struct render_quad {
    float x, y, width, height;
    render_region region;
    render_color tint;
} render_quad;

typedef struct render_input {
    bool quit; ///< Esc, the close button or Ctrl-C.
} render_input;

typedef struct render_desc {
    const char *backend; ///< Default: the first that works here.
    const char *title;
    render_size size;
} render_desc;

/// Opens a window, or draws off screen if there is no display. Returns NULL only if memory ran out: render_error
/// reports any other failure, and the device must be closed either way.
render_device *render_open(const render_desc *desc);

/// NULL is allowed.
void render_close(render_device *device);

/// The first failure, or NULL.
const char *render_error(const render_device *device);

/// False if the device draws off screen.
bool render_is_visible(const render_device *device);

/// The size of the frame in pixels. It follows the window, and changes only in render_begin.
render_size render_frame_size(const render_device *device);

/// Copies the image.
render_texture render_create_texture(render_device *device, const render_image *image);

/// What the user has done since the last call.
render_input render_poll(render_device *device);

void render_begin(render_device *device, render_color background);

/// Draws the quads in order, as one draw call.
void render_draw_quads(render_device *device, render_material material, const render_quad *quads, size_t count);

/// Writes what has been drawn since render_begin.
void render_save_png(render_device *device, const char *path);

void render_present(render_device *device);

#endif
