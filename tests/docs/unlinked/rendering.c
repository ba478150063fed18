// The page on rendering.
#include "render/backends/flat.h"
#include "render/renderer.h"

void play(weft_world *world, float dt) {
    BLOCK("rendering#rendering");
}

typedef struct {
    unsigned id;
} Texture;

Texture upload(render_size size, const render_color *pixels);
void release_texture(void *texture);
void add_quad(const float *centre, const float *across, const float *down, const float *region, const float *color);
void flush_quads(const Texture *texture, render_blend blend);

BLOCK("rendering#writing-a-backend");

const render_backend canvas = {.draw = canvas_draw};
