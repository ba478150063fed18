// A device: a window, a terminal or an off-screen picture, behind a backend that is chosen at run time. It knows
// nothing of Weft; renderer.h joins the two.
//
// A frame is render_begin, any number of render_draw, then of render_print, optionally render_save_png, and
// render_present. The first failure is kept for render_error and turns the later calls into no-ops, so one check a
// frame is enough. Every call belongs on the thread that opened the device.
//
// Space is right-handed with Y up, and things face along -Z. Matrices are stored column by column. Colours are sRGB.
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What is drawn. A device keeps its own copy of each image and mesh, which it knows by address: see render_forget.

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

typedef struct render_box {
    float min[3], max[3];
} render_box;

typedef struct render_vertex {
    float position[3], normal[3];
    float uv[2]; ///< From the image's top left corner.
    render_color color;
} render_vertex;

/// Triangles, anticlockwise when seen from outside.
typedef struct render_mesh {
    render_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
    render_box bounds;
} render_mesh;

typedef enum render_blend {
    RENDER_SOLID, ///< Hides what is behind it. The texture's alpha is ignored.
    RENDER_ALPHA, ///< Covers what is behind it by its alpha.
    RENDER_ADD    ///< Adds light, and is not lit. A mesh dims towards its outline, like a glowing gas.
} render_blend;

typedef struct render_material {
    float color[4];
    float glow[3];                              ///< Light that the surface gives off.
    float shine;                                ///< The strength of highlights, from 0 to 1.
    const render_image *texture, *glow_texture; ///< They multiply `color` and `glow`. NULL is white.
    render_blend blend;
    bool unlit, two_sided;
} render_material;

typedef struct render_instance {
    float matrix[16];
    float color[4];  ///< The tint, which may exceed 1, and the opacity. At 0 the instance is not drawn.
    float region[4]; ///< The left, top, right and bottom of the part of the texture to use, from 0 to 1.
} render_instance;

typedef struct render_batch {
    const render_mesh *mesh; ///< NULL for sprites: squares of side 1 in the XY plane.
    const render_material *material;
    const render_instance *instances;
    size_t count;
} render_batch;

typedef struct render_view {
    float view[16], projection[16]; ///< From the world to the eye, and on to OpenGL's clip space.
    float light_direction[3];       ///< The way the light travels, of length 1.
    float light_color[3], ambient[3];
    float background[3];
    const render_image *sky; ///< A panorama, twice as wide as high, in place of the background; or NULL.
} render_view;

// Opening

typedef struct render_device render_device;

typedef enum render_output {
    RENDER_ANYWHERE, ///< A window, else the terminal, else off screen.
    RENDER_ON_SCREEN,
    RENDER_OFF_SCREEN,
    RENDER_HOSTED ///< For gl: the host's current OpenGL 3.3 context. The host keeps the window and its events.
} render_output;

typedef struct render_desc {
    const char *backend; ///< "gl", "sdl", "term" or "none". Default: the first that works here.
    render_output output;
    const char *title;
    render_size size; ///< Default: 1280 by 720. A terminal has its own.
    int samples;      ///< A pixel, for gl's antialiasing. Default: 4, but 1 where a software driver draws on screen.
} render_desc;

/// Returns NULL only if memory ran out: render_error reports any other failure, and the device must be closed either
/// way.
render_device *render_open(const render_desc *desc);

/// Gives the terminal back, too. NULL is allowed.
void render_close(render_device *device);

/// The first failure, or NULL.
const char *render_error(const render_device *device);

typedef struct render_info {
    const char *backend;
    render_size size; ///< In pixels. It follows the window, and changes only in render_poll and render_set_area.
    bool draws;       ///< False for "none".
    bool visible;     ///< False off screen.
    bool flat;        ///< It has no depth buffer and shows meshes as sprites, so it looks best from above.
    /// Since render_begin, for batches alone: text and the sky are not counted.
    size_t draw_calls, instances;
} render_info;

render_info render_get_info(const render_device *device);

/// For RENDER_HOSTED: the frame's size, and where render_present puts it in the framebuffer that is then bound, in
/// pixels from the bottom left corner. A frame leaves the framebuffer bindings as they were, but no other state.
void render_set_area(render_device *device, int x, int y, render_size size);

// Input

typedef enum render_event_type {
    RENDER_EVENT_QUIT = 1, ///< The close button, Ctrl-C or a signal to end.
    RENDER_EVENT_KEY,      ///< Pressed, or repeating.
    RENDER_EVENT_PRESS,    ///< Of a mouse button.
    RENDER_EVENT_DRAG,
    RENDER_EVENT_WHEEL,
    RENDER_EVENT_RESIZE
} render_event_type;

/// Any other key is the ASCII character that it types.
enum { RENDER_KEY_ESCAPE = 27, RENDER_KEY_LEFT = 256, RENDER_KEY_RIGHT, RENDER_KEY_UP, RENDER_KEY_DOWN };

typedef enum render_button { RENDER_BUTTON_LEFT, RENDER_BUTTON_MIDDLE, RENDER_BUTTON_RIGHT } render_button;

typedef struct render_event {
    render_event_type type;
    int key;
    render_button button;
    float x, y;   ///< Of a press or drag, in pixels from the top left corner.
    float dx, dy; ///< How far a drag has gone since its last event. For the wheel, `dy` is notches away from the user.
} render_event;

/// Takes the next event, or returns false. Call it until then, before each frame.
bool render_poll(render_device *device, render_event *event);

// A frame

/// The pixels of one character of text, and of one cell of a terminal.
enum { RENDER_CELL_WIDTH = 8, RENDER_CELL_HEIGHT = 16 };

void render_begin(render_device *device, const render_view *view);

/// One upload and one draw call, for those of the instances that can be seen. Draw the solid batches first.
void render_draw(render_device *device, const render_batch *batch);

/// Writes ASCII over the picture, on a dark ground, from a cell that is counted from the top left corner, or if
/// negative from the far edge. A newline goes back to that column.
void render_print(render_device *device, int column, int row, render_color color, const char *format, ...)
#ifdef __GNUC__
    __attribute__((format(printf, 5, 6)))
#endif
    ;

/// Copies what has been drawn since render_begin. `pixels` has room for the device's size.
void render_read_pixels(render_device *device, render_color *pixels);
void render_save_png(render_device *device, const char *path);

/// Shows the frame. On screen it waits for the display's next turn.
void render_present(render_device *device);

/// Drops the device's copies of images, meshes and materials. Call it when one that has been drawn is changed or freed.
void render_forget(render_device *device);

#ifdef __cplusplus
}
#endif

#endif
