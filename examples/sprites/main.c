// A small 2D scene: sprites from one atlas, in layers, turning with their parents.
//
//     weft-sprites [BACKEND]
//
// With neither a display nor a terminal it writes sprites.png.
#include "render/renderer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELL_DISC, CELL_GLOW, CELL_ARROW, CELL_STAR, CELL_COUNT }; // Of atlas.png, from the left.

typedef struct Spin {
    float speed; ///< Radians a second.
} Spin;
WEFT_REFLECT(Spin, speed);

static void spin(const weft_step *step, Transform *transform, const Spin *rate) {
    double half = (step->time + 20) * rate->speed / 2;
    transform->rotation[2] = (float)sin(half);
    transform->rotation[3] = (float)cos(half);
}
WEFT_SYSTEM(spin, WEFT_WRITE(Transform), WEFT_READ(Spin));

static Sprite from_atlas(int cell, float size, int layer, render_blend blend) {
    Sprite sprite = sprite_of("atlas.png", size, size);
    sprite.region[0] = (float)cell / CELL_COUNT;
    sprite.region[2] = (float)(cell + 1) / CELL_COUNT;
    sprite.layer = layer;
    sprite.blend = blend;
    return sprite;
}

// A pivot at the parent's centre, and on it the body.
static weft_entity add_body(weft_world *world, weft_entity parent, float radius, float speed, Sprite sprite,
                            Tint tint) {
    Transform place = transform_at(radius, 0, 0);
    weft_entity pivot = WEFT_SPAWN(world, Transform, (Spin, speed), (weft_parent, parent));
    return WEFT_SPAWN(world, WEFT_FROM(Transform, &place), WEFT_FROM(Sprite, &sprite), WEFT_FROM(Tint, &tint),
                      (weft_parent, pivot));
}

static void build_scene(weft_world *world) {
    WEFT_REGISTER(world, Spin);
    WEFT_ADD_SYSTEM(world, spin);
    WEFT_SPAWN(world, (Camera, .height = 20, .nearest = -1, .farthest = 1), (Sky, .color = {0.02F, 0.02F, 0.06F}));

    weft_entity sun = WEFT_SPAWN(world, Transform);
    add_body(world, sun, 0, 0, from_atlas(CELL_GLOW, 9, 1, RENDER_ADD), (Tint){{1, 0.55F, 0.15F}, 0});
    add_body(world, sun, 0, 0, from_atlas(CELL_DISC, 2.5F, 2, RENDER_ALPHA), (Tint){{1, 0.95F, 0.7F}, 0});
    for (int i = 0; i < 4; i++) {
        Tint tint = {{1 - 0.22F * i, 0.5F + 0.08F * i, 0.3F + 0.23F * i}, 0};
        weft_entity planet =
            add_body(world, sun, 3 + 1.8F * i, 1.0F / (1 + i), from_atlas(CELL_DISC, 1, 2, RENDER_ALPHA), tint);
        add_body(world, planet, 0.9F, 2, from_atlas(CELL_ARROW, 0.5F, 3, RENDER_ALPHA), (Tint){{1, 1, 1}, 0});
    }
    for (int i = 0; i < 2000; i++) {
        Sprite star = from_atlas(CELL_STAR, i % 29 ? 0.14F : 0.6F, 0, RENDER_ADD);
        float speed = 0.03F + 0.32F * (float)(i * i % 1009) / 1009;
        add_body(world, sun, 20 * sqrtf(i / 2000.0F), speed, star, (Tint){{0.6F, 0.7F, 1}, 0.3F});
    }
}

static double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void play(weft_world *world, render_device *device) {
    bool quit = false;
    for (double last = seconds_now(); !quit && !render_error(device) && weft_last_error(world) == WEFT_OK;) {
        for (render_event event; render_poll(device, &event);) {
            quit |= event.type == RENDER_EVENT_QUIT || event.key == RENDER_KEY_ESCAPE;
        }
        double now = seconds_now();
        weft_progress(world, (float)fmax(0, now - last));
        last = now;
        if (!render_get_info(device).visible) {
            render_save_png(device, "sprites.png");
            quit = true;
        }
        render_present(device);
    }
}

int main(int argc, char **argv) {
    weft_world *world = weft_world_create(NULL);
    render_device *device = render_open(&(render_desc){.backend = argc > 1 ? argv[1] : NULL, .title = "Sprites"});
    renderer *drawing = world && device ? renderer_import(world, device, PROJECT) : NULL;
    char error[1024] = "out of memory";
    if (drawing) {
        build_scene(world);
        play(world, device);
        snprintf(error, sizeof error, "%s",
                 render_error(device)                ? render_error(device)
                 : renderer_problem(drawing)         ? renderer_problem(drawing)
                 : weft_last_error(world) != WEFT_OK ? weft_last_error_message(world)
                                                     : "");
    }
    bool wrote = !error[0] && !render_get_info(device).visible;
    weft_world_destroy(world);
    render_close(device);
    if (error[0]) {
        fprintf(stderr, "weft-sprites: %s\n", error);
    } else if (wrote) {
        printf("Wrote sprites.png\n");
    }
    return error[0] ? EXIT_FAILURE : EXIT_SUCCESS;
}
