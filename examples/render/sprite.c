// One system gathers the sprites of every batch into a list, and the next hands that list to the device in one call.
#include "sprite.h"

#include "backend.h"

#include <math.h>
#include <stdlib.h>

// From world units to pixels.
typedef struct projection {
    float scale, x, y;
    render_size frame;
} projection;

static projection project(const Camera *camera, render_size frame) {
    float scale = fminf((float)frame.width / camera->width, (float)frame.height / camera->height);
    return (projection){scale, (float)frame.width / 2 - camera->x * scale, (float)frame.height / 2 + camera->y * scale,
                        frame};
}

static bool reserve_batch(sprite_renderer *renderer) {
    if (renderer->drawn + WEFT_PAGE_ROWS <= renderer->capacity) {
        return true;
    }
    size_t capacity = 2 * renderer->capacity + WEFT_PAGE_ROWS;
    render_quad *quads = realloc(renderer->quads, capacity * sizeof *quads);
    if (!quads) {
        render_fail(renderer->device, "cannot list the sprites", "out of memory");
        return false;
    }
    renderer->quads = quads;
    renderer->capacity = capacity;
    return true;
}

static void add_quad(sprite_renderer *renderer, const projection *view, const Position *position,
                     const Sprite *sprite) {
    render_color tint = {sprite->tint[0], sprite->tint[1], sprite->tint[2], sprite->tint[3]};
    float size = sprite->size * view->scale;
    if (size < 1) {
        // Anything smaller would fall between the pixels, so it fades instead.
        tint.a = (uint8_t)((float)tint.a * size * size);
        size = 1;
    }
    float x = view->x + position->x * view->scale - size / 2;
    float y = view->y - position->y * view->scale - size / 2;
    bool in_view = x > -size && y > -size && x < (float)view->frame.width && y < (float)view->frame.height;
    if (in_view && sprite->cell < renderer->cell_count) {
        renderer->quads[renderer->drawn++] = (render_quad){x, y, size, size, renderer->cells[sprite->cell], tint};
    }
}

static void clear_sprites(const weft_step *step) {
    sprite_renderer *renderer = step->context;
    renderer->drawn = 0;
}
WEFT_SYSTEM(clear_sprites);

// It takes whole batches, so that the camera and the room in the list are settled once for up to 256 sprites.
static void gather_sprites(const weft_step *step, const weft_batch *batch) {
    sprite_renderer *renderer = step->context;
    const Camera *camera = WEFT_SINGLETON_GET(step->world, Camera);
    if (!camera || !reserve_batch(renderer)) {
        return;
    }
    projection view = project(camera, render_frame_size(renderer->device));
    WEFT_EACH_ROW (batch, row) {
        add_quad(renderer, &view, WEFT_ROW_GET(batch, row, Position), WEFT_ROW_GET(batch, row, Sprite));
    }
}

static void draw_sprites(const weft_step *step) {
    sprite_renderer *renderer = step->context;
    render_draw_quads(renderer->device, renderer->material, renderer->quads, renderer->drawn);
}
WEFT_SYSTEM(draw_sprites);

static weft_system add_gather_sprites(weft_world *world, sprite_renderer *renderer) {
    const weft_term terms[] = {
        {.component = WEFT_COMPONENT(Position)},
        {.component = WEFT_COMPONENT(Sprite)},
        {.component = WEFT_COMPONENT(Camera), .match = WEFT_MATCH_LOOKUP},
    };
    return weft_system_add(world, &(weft_system_desc){.name = "gather_sprites",
                                                      .phase = WEFT_ON_RENDER,
                                                      .context = renderer,
                                                      .terms = terms,
                                                      .term_count = 3,
                                                      .batch = gather_sprites,
                                                      .pinned = true});
}

// These are pinned, so they run in order and on the calling thread, as a graphics API and their shared list need.
weft_status sprite_renderer_install(sprite_renderer *renderer, weft_world *world) {
    bool installed =
        WEFT_REGISTER(world, Position, Sprite, Camera) == WEFT_OK && WEFT_SINGLETON_ADD(world, Camera) == WEFT_OK &&
        WEFT_ADD_SYSTEM(world, clear_sprites, .phase = WEFT_ON_RENDER, .context = renderer, .pinned = true).id &&
        add_gather_sprites(world, renderer).id &&
        WEFT_ADD_SYSTEM(world, draw_sprites, .phase = WEFT_ON_RENDER, .context = renderer, .pinned = true).id;
    return installed ? WEFT_OK : weft_last_error(world);
}

void sprite_renderer_free(sprite_renderer *renderer) {
    free(renderer->quads);
    *renderer = (sprite_renderer){0};
}
