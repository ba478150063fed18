// The demo's host: it owns the window and the frame loop. galaxy.c moves the sprites and render/sprite.c draws them.
#include "atlas.h"
#include "config.h"
#include "galaxy.h"
#include "options.h"
#include "render/sprite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FIXED_STEP (1.0F / 60)
#define LONGEST_STEP 0.1F // After a stall the galaxy carries on from where it was.
#define OFF_SCREEN_FRAMES 60

static double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Like `run`, it returns what went wrong, or NULL.
static const char *play(weft_world *world, const sprite_renderer *renderer, demo_options options) {
    render_device *device = renderer->device;
    long frames = 0;
    double busy = 0;
    float dt = FIXED_STEP;
    for (bool last = false; !last;) {
        double start = seconds_now();
        frames++;
        last = render_poll(device).quit || frames == options.frames;

        render_begin(device, (render_color){3, 4, 12, 255});
        if (weft_progress(world, dt) != WEFT_OK) {
            return weft_last_error_message(world);
        }
        if (last && options.screenshot) {
            double before = seconds_now();
            render_save_png(device, options.screenshot);
            start += seconds_now() - before;
        }
        render_present(device);
        if (render_error(device)) {
            return render_error(device);
        }

        double elapsed = fmax(0, seconds_now() - start);
        busy += elapsed;
        dt = options.frames ? FIXED_STEP : fminf((float)elapsed, LONGEST_STEP);
    }
    if (options.screenshot) {
        printf("Wrote %s\n", options.screenshot);
    }
    printf("sprites=%zu drawn=%zu frames=%ld ms_per_frame=%.2f\n", weft_entity_count(world), renderer->drawn, frames,
           1000 * busy / (double)frames);
    return NULL;
}

static const char *run(weft_world *world, render_device *device, demo_options options) {
    render_region cells[CELL_COUNT];
    sprite_renderer renderer = {.device = device,
                                .material = {atlas_create(device, cells), RENDER_BLEND_ADD},
                                .cells = cells,
                                .cell_count = CELL_COUNT};
    if (render_error(device)) {
        return render_error(device);
    }
    if (weft_threads_set(world, &(weft_threads_desc){.count = (uint32_t)options.threads}) != WEFT_OK ||
        sprite_renderer_install(&renderer, world) != WEFT_OK ||
        galaxy_install(world, (size_t)options.sprites) != WEFT_OK) {
        return weft_last_error_message(world);
    }
    if (!render_is_visible(device)) {
        options.frames = options.frames ? options.frames : OFF_SCREEN_FRAMES;
        options.screenshot = options.screenshot ? options.screenshot : DEFAULT_SCREENSHOT;
        printf("There is no display, so this draws off screen.\n");
    }
    const char *error = play(world, &renderer, options);
    sprite_renderer_free(&renderer);
    return error;
}

int main(int argc, char **argv) {
    demo_options options = options_parse(argc, argv);
    weft_world *world = weft_world_create(NULL);
    render_device *device = render_open(&(render_desc){.title = "Weft", .size = {1280, 720}});

    const char *error = world && device ? run(world, device, options) : "out of memory";
    if (error) {
        fprintf(stderr, "weft-sprites: %s\n", error);
    }
    weft_world_destroy(world);
    render_close(device);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
