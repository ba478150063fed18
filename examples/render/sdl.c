// The backend on SDL's 2D renderer: in a window where there is a display, and in software on a surface where not.
#include "backend.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdlib.h>

enum { MAX_TEXTURES = 64, MAX_QUADS = 1 << 24 };

typedef struct sdl_state {
    SDL_Window *window;
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    SDL_Texture *textures[MAX_TEXTURES];
    uint32_t texture_count;
    SDL_Vertex *vertices;
    int *indices;
    size_t quad_capacity;
} sdl_state;

static bool start_display(void) {
#if defined(__linux__)
    // Left to itself SDL tries every driver, and some of them complain on stderr.
    if (!SDL_getenv("DISPLAY") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("SDL_VIDEODRIVER")) {
        return false;
    }
#endif
    SDL_SetMainReady();
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0) {
        // This also gives Ctrl-C back, which SDL turns into an event.
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return false;
    }
    return true;
}

static void sdl_open(render_device *device, const render_desc *desc) {
    sdl_state *sdl = device->state;
    device->size = desc->size;
    device->visible = start_display();
    if (device->visible) {
        sdl->window = SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, desc->size.width,
                                       desc->size.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
        sdl->renderer = sdl->window ? SDL_CreateRenderer(sdl->window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    } else {
        sdl->surface =
            SDL_CreateRGBSurfaceWithFormat(0, desc->size.width, desc->size.height, 32, SDL_PIXELFORMAT_RGB888);
        sdl->renderer = sdl->surface ? SDL_CreateSoftwareRenderer(sdl->surface) : NULL;
    }
    if (!sdl->renderer) {
        render_fail(device, device->visible ? "cannot open a window" : "cannot draw off screen", SDL_GetError());
    }
}

static void sdl_close(render_device *device) {
    sdl_state *sdl = device->state;
    if (sdl->renderer) {
        SDL_DestroyRenderer(sdl->renderer); // And its textures.
    }
    if (sdl->window) {
        SDL_DestroyWindow(sdl->window);
    }
    SDL_FreeSurface(sdl->surface);
    SDL_Quit();
    free(sdl->vertices);
    free(sdl->indices);
}

static bool is_software(SDL_Renderer *renderer) {
    SDL_RendererInfo info;
    return SDL_GetRendererInfo(renderer, &info) == 0 && (info.flags & SDL_RENDERER_SOFTWARE);
}

static render_texture sdl_create_texture(render_device *device, const render_image *image) {
    sdl_state *sdl = device->state;
    if (sdl->texture_count == MAX_TEXTURES) {
        render_fail(device, "cannot create a texture", "there are too many (raise MAX_TEXTURES)");
        return (render_texture){0};
    }
    SDL_Texture *texture = SDL_CreateTexture(sdl->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                             image->size.width, image->size.height);
    if (!texture || SDL_UpdateTexture(texture, NULL, image->pixels, image->size.width * 4) != 0) {
        render_fail(device, "cannot create a texture", SDL_GetError());
        return (render_texture){0};
    }
    // To filter, the software renderer allocates a surface for each sprite.
    SDL_SetTextureScaleMode(texture, is_software(sdl->renderer) ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    sdl->textures[sdl->texture_count++] = texture;
    return (render_texture){sdl->texture_count};
}

static render_input sdl_poll(render_device *device) {
    render_input input = {0};
    SDL_Event event;
    while (device->visible && SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
            input.quit = true;
        }
    }
    return input;
}

static void sdl_begin(render_device *device, render_color background) {
    sdl_state *sdl = device->state;
    if (SDL_GetRendererOutputSize(sdl->renderer, &device->size.width, &device->size.height) != 0 ||
        SDL_SetRenderDrawColor(sdl->renderer, background.r, background.g, background.b, background.a) != 0 ||
        SDL_RenderClear(sdl->renderer) != 0) {
        render_fail(device, "cannot begin a frame", SDL_GetError());
    }
}

static bool reserve_quads(sdl_state *sdl, size_t count) {
    if (count <= sdl->quad_capacity) {
        return true;
    }
    if (count > MAX_QUADS) {
        return false;
    }
    size_t capacity = count + count / 2;
    free(sdl->vertices);
    free(sdl->indices);
    sdl->vertices = malloc(capacity * 4 * sizeof *sdl->vertices);
    sdl->indices = malloc(capacity * 6 * sizeof *sdl->indices);
    sdl->quad_capacity = sdl->vertices && sdl->indices ? capacity : 0;

    static const int corners[6] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < sdl->quad_capacity * 6; i++) {
        sdl->indices[i] = (int)(i / 6 * 4) + corners[i % 6];
    }
    return sdl->quad_capacity > 0;
}

static void write_corners(SDL_Vertex *corners, const render_quad *quad) {
    SDL_Color tint = {quad->tint.r, quad->tint.g, quad->tint.b, quad->tint.a};
    float right = quad->x + quad->width;
    float bottom = quad->y + quad->height;
    corners[0] = (SDL_Vertex){{quad->x, quad->y}, tint, {quad->region.left, quad->region.top}};
    corners[1] = (SDL_Vertex){{right, quad->y}, tint, {quad->region.right, quad->region.top}};
    corners[2] = (SDL_Vertex){{right, bottom}, tint, {quad->region.right, quad->region.bottom}};
    corners[3] = (SDL_Vertex){{quad->x, bottom}, tint, {quad->region.left, quad->region.bottom}};
}

static void sdl_draw_quads(render_device *device, render_material material, const render_quad *quads, size_t count) {
    sdl_state *sdl = device->state;
    if (material.texture.id == 0 || material.texture.id > sdl->texture_count) {
        render_fail(device, "cannot draw", "the material has no texture");
        return;
    }
    if (!reserve_quads(sdl, count)) {
        render_fail(device, "cannot draw", "out of memory");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        write_corners(&sdl->vertices[i * 4], &quads[i]);
    }
    SDL_Texture *texture = sdl->textures[material.texture.id - 1];
    SDL_SetTextureBlendMode(texture, material.blend == RENDER_BLEND_ADD ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    if (SDL_RenderGeometry(sdl->renderer, texture, sdl->vertices, (int)count * 4, sdl->indices, (int)count * 6) != 0) {
        render_fail(device, "cannot draw", SDL_GetError());
    }
}

static void sdl_read_pixels(render_device *device, render_color *pixels) {
    sdl_state *sdl = device->state;
    SDL_Rect frame = {0, 0, device->size.width, device->size.height};
    if (SDL_RenderReadPixels(sdl->renderer, &frame, SDL_PIXELFORMAT_RGBA32, pixels, frame.w * 4) != 0) {
        render_fail(device, "cannot read the frame", SDL_GetError());
    }
}

static void sdl_present(render_device *device) {
    sdl_state *sdl = device->state;
    SDL_RenderPresent(sdl->renderer);
}

const render_backend render_backend_sdl = {
    .name = "sdl",
    .state_size = sizeof(sdl_state),
    .open = sdl_open,
    .close = sdl_close,
    .create_texture = sdl_create_texture,
    .poll = sdl_poll,
    .begin = sdl_begin,
    .draw_quads = sdl_draw_quads,
    .read_pixels = sdl_read_pixels,
    .present = sdl_present,
};
