// The backend on SDL's 2D renderer: in a window, or in software on a surface.
#include "../linear.h"
#include "flat.h"
#include "window.h"

typedef struct sdl_state {
    SDL_Window *window;
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    LIST(SDL_Vertex) vertices;
} sdl_state;

static void sdl_open(render_device *device, const render_desc *desc) {
    sdl_state *sdl = device->state;
    if (desc->output == RENDER_OFF_SCREEN) {
        sdl->surface =
            SDL_CreateRGBSurfaceWithFormat(0, desc->size.width, desc->size.height, 32, SDL_PIXELFORMAT_RGB888);
        sdl->renderer = sdl->surface ? SDL_CreateSoftwareRenderer(sdl->surface) : NULL;
    } else if (window_start(device, desc)) {
        sdl->window = window_open(device, desc, 0);
        sdl->renderer = sdl->window ? SDL_CreateRenderer(sdl->window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    }
    if (!sdl->renderer) {
        render_fail(device, "cannot start SDL's renderer", SDL_GetError());
    }
}

static void sdl_close(render_device *device) {
    sdl_state *sdl = device->state;
    if (sdl->renderer) {
        SDL_DestroyRenderer(sdl->renderer);
    }
    if (sdl->window) {
        window_close(sdl->window);
    }
    SDL_FreeSurface(sdl->surface);
    free(sdl->vertices.items);
}

static bool sdl_poll(render_device *device, render_event *event) {
    return window_poll(device, ((sdl_state *)device->state)->window, event);
}

static void check(render_device *device, int result) {
    if (result != 0) {
        render_fail(device, "cannot draw", SDL_GetError());
    }
}

static void release_texture(void *data) {
    SDL_Texture **texture = data;
    if (*texture) {
        SDL_DestroyTexture(*texture);
    }
}

static SDL_Texture *texture_of(render_device *device, const render_image *image, SDL_BlendMode blend) {
    sdl_state *sdl = device->state;
    SDL_Texture **texture = image ? render_copy_of(device, image, NULL, sizeof *texture, release_texture) : NULL;
    if (!texture) {
        return NULL;
    }
    if (!*texture) {
        *texture = SDL_CreateTexture(sdl->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, image->size.width,
                                     image->size.height);
        check(device, *texture ? SDL_UpdateTexture(*texture, NULL, image->pixels, image->size.width * 4) : -1);
        // To filter, the software renderer allocates a surface for each sprite.
        SDL_RendererInfo info;
        bool software = SDL_GetRendererInfo(sdl->renderer, &info) == 0 && (info.flags & SDL_RENDERER_SOFTWARE);
        SDL_SetTextureScaleMode(*texture, software ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    }
    SDL_SetTextureBlendMode(*texture, blend);
    return *texture;
}

static Uint8 to_byte(float value) {
    return (Uint8)(255 * glm_clamp_zo(value) + 0.5F);
}

static void sdl_begin(render_device *device) {
    sdl_state *sdl = device->state;
    const float *color = device->view.background;
    check(device, SDL_SetRenderDrawColor(sdl->renderer, to_byte(color[0]), to_byte(color[1]), to_byte(color[2]), 255));
    check(device, SDL_RenderClear(sdl->renderer));
    SDL_Texture *sky = texture_of(device, device->view.sky, SDL_BLENDMODE_NONE);
    if (sky) {
        float region[4];
        flat_sky_region(device, region);
        render_size size = device->view.sky->size;
        SDL_Rect part = {(int)(region[0] * size.width), (int)(region[1] * size.height), 0, 0};
        part.w = size.width - 2 * part.x;
        part.h = size.height - 2 * part.y;
        check(device, SDL_RenderCopy(sdl->renderer, sky, &part, NULL));
    }
}

// Anything thinner than a pixel would fall between them, so it grows to that and fades instead.
static void thicken(flat_sprite *sprite, float *half) {
    const float least = 0.6F;
    float length = glm_vec2_norm(half);
    if (length < least && length > 0) {
        glm_vec2_scale(half, least / length, half);
        sprite->color[3] *= sqrtf(length / least);
    }
}

static void add_triangles(sdl_state *sdl, flat_sprite *sprite) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    thicken(sprite, sprite->across);
    thicken(sprite, sprite->down);
    const float *color = sprite->color;
    SDL_Color tint = {to_byte(color[0]), to_byte(color[1]), to_byte(color[2]), to_byte(color[3])};
    for (int i = 0; i < 6; i++) {
        int right = corners[i][0];
        int bottom = corners[i][1];
        vec2 at = {sprite->centre[0], sprite->centre[1]};
        glm_vec2_muladds(sprite->across, right ? 1 : -1, at);
        glm_vec2_muladds(sprite->down, bottom ? 1 : -1, at);
        // Sixteenths of a pixel: SDL's software renderer rounds down, and would move an edge that is a hair short.
        SDL_FPoint position = {roundf(at[0] * 16) / 16, roundf(at[1] * 16) / 16};
        // It also copies a pair of triangles that make an upright rectangle as one, and loses a quarter turn in that.
        position.x += i == 5 && fabsf(sprite->across[1]) > fabsf(sprite->across[0]) ? 0.01F : 0;
        SDL_FPoint uv = {glm_clamp_zo(sprite->region[2 * right]), glm_clamp_zo(sprite->region[1 + 2 * bottom])};
        sdl->vertices.items[sdl->vertices.count++] = (SDL_Vertex){position, tint, uv};
    }
}

static void sdl_draw(render_device *device, const render_batch *batch) {
    sdl_state *sdl = device->state;
    SDL_BlendMode blend = batch->material->blend == RENDER_ADD ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
    // Without a texture, SDL's software renderer ignores the blend mode of an upright rectangle.
    static render_color white = {255, 255, 255, 255};
    static const render_image plain = {{1, 1}, &white};
    const render_image *image = flat_image(device, batch);
    SDL_Texture *texture = texture_of(device, image ? image : &plain, blend);
    if (batch->count > INT32_MAX / 6 || !LIST_RESERVE(sdl->vertices, 6 * batch->count)) {
        render_fail(device, "cannot draw", "out of memory");
        return;
    }
    sdl->vertices.count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        flat_sprite sprite;
        if (flat_project(device, batch, i, &sprite)) {
            add_triangles(sdl, &sprite);
        }
    }
    check(device, SDL_RenderGeometry(sdl->renderer, texture, sdl->vertices.items, (int)sdl->vertices.count, NULL, 0));
}

static void sdl_read_pixels(render_device *device, render_color *pixels) {
    sdl_state *sdl = device->state;
    SDL_Rect frame = {0, 0, device->info.size.width, device->info.size.height};
    check(device, SDL_RenderReadPixels(sdl->renderer, &frame, SDL_PIXELFORMAT_RGBA32, pixels, frame.w * 4));
}

static void sdl_present(render_device *device) {
    SDL_RenderPresent(((sdl_state *)device->state)->renderer);
}

const render_backend render_backend_sdl = {
    .name = "sdl",
    .state_size = sizeof(sdl_state),
    .flat = true,
    .open = sdl_open,
    .close = sdl_close,
    .poll = sdl_poll,
    .begin = sdl_begin,
    .draw = sdl_draw,
    .read_pixels = sdl_read_pixels,
    .present = sdl_present,
};
