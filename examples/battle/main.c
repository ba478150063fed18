// The battle's host: a device, a camera, keys and a clock. The game itself is in game/.
#include "game/battle.h"
#include "game/components.h"
#include "history.h"
#include "options.h"
#include "overlay.h"
#include "render/orbit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define FIXED_STEP (1.0F / 60)
#define LONGEST_STEP (1.0F / 15) // A slower machine gets slow motion.

// With no one watching and no --frames, it runs this long and draws only the end.
enum { UNSEEN_FRAMES = 480, UNSEEN_FRAMES_DRAWN = 3 };

typedef struct host {
    options chosen;
    weft_world *world;
    render_device *device;
    renderer *drawing;
    battle_result battle;
    orbit camera;
    overlay overlay;
    history history;
    bool quit;
    const char *picture; // Where the last frame goes, off screen.
    uint64_t frames_run;
    double seconds_run;
} host;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static weft_clock clock_of(const weft_world *world) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    return clock;
}

// In the thick of it, and near enough to make out a fighter however large the arena is.
static orbit first_view(const Arena *arena, render_info info) {
    return (orbit){.distance = info.flat ? 0.5F * info.size.height : clamp(arena->radius / 2, 60, 200),
                   .yaw = info.flat ? 0 : -0.25F,
                   .pitch = 0.3F,
                   .reach = arena->radius,
                   .from_above = info.flat};
}

static weft_status press(host *self, int key) {
    self->quit |= key == 'q' || key == RENDER_KEY_ESCAPE;
    self->chosen.no_overlay ^= key == 'o';
    return key == ' '   ? weft_clock_pause(self->world, !clock_of(self->world).paused)
           : key == '.' ? weft_clock_step(self->world)
           : key == 'r' ? history_rewind(&self->history, self->world)
                        : WEFT_OK;
}

static weft_status take_input(host *self) {
    weft_status status = history_record(&self->history, self->world);
    for (render_event event; status == WEFT_OK && render_poll(self->device, &event);) {
        orbit_steer(&self->camera, &event, render_get_info(self->device).size);
        self->quit |= event.type == RENDER_EVENT_QUIT;
        status = event.type == RENDER_EVENT_KEY ? press(self, event.key) : WEFT_OK;
    }
    return status;
}

// Like `run`, it returns what went wrong, or NULL.
static const char *play(host *self) {
    const render_info info = render_get_info(self->device);
    const uint64_t last_frame = self->chosen.frames ? self->chosen.frames : info.visible ? UINT64_MAX : UNSEEN_FRAMES;
    const weft_module drawing = weft_module_find(self->world, RENDERER_MODULE);
    double frame_seconds = FIXED_STEP;
    // The world counts the frames, so a pause or a rewind on the way does not change where they end.
    while (!self->quit && clock_of(self->world).frames < last_frame) {
        const double begin = now();
        const uint64_t left = last_frame - clock_of(self->world).frames;
        const bool draws = info.draws && (self->chosen.frames || info.visible || left <= UNSEEN_FRAMES_DRAWN);
        const float dt = last_frame == UINT64_MAX ? clamp((float)frame_seconds, 0, LONGEST_STEP) : FIXED_STEP;
        if (info.visible && take_input(self) != WEFT_OK) {
            return weft_last_error_message(self->world);
        }
        orbit_apply(&self->camera, self->drawing);
        if (weft_module_enable(self->world, drawing, draws) != WEFT_OK || weft_progress(self->world, dt) != WEFT_OK) {
            return weft_last_error_message(self->world);
        }
        if (draws && !self->chosen.no_overlay) {
            overlay_draw(&self->overlay, self->world, self->device, info.visible ? frame_seconds : now() - begin);
        }
        if (left == 1 && self->picture) {
            render_save_png(self->device, self->picture);
        }
        if (draws) {
            render_present(self->device);
        }
        if (render_error(self->device) || renderer_problem(self->drawing)) {
            return render_error(self->device) ? render_error(self->device) : renderer_problem(self->drawing);
        }
        frame_seconds = now() - begin;
        self->seconds_run += frame_seconds;
        self->frames_run++;
    }
    return self->chosen.frames && clock_of(self->world).frames < last_frame ? "stopped before the last of --frames"
                                                                            : NULL;
}

static const char *run(host *self) {
    const options *chosen = &self->chosen;
    const battle_desc desc = {.config = chosen->config,
                              .assets = chosen->assets,
                              .ships = chosen->ships,
                              .seed = chosen->has_seed ? &chosen->seed : NULL};
    if (!battle_start(self->world, &desc, &self->battle)) {
        return self->battle.error;
    }
    self->device = render_open(&(render_desc){.backend = chosen->backend,
                                              .output = chosen->screenshot ? RENDER_OFF_SCREEN : RENDER_ANYWHERE,
                                              .title = "Weft"});
    if (!self->device || render_error(self->device)) {
        return self->device ? render_error(self->device) : "out of memory";
    }
    const render_info info = render_get_info(self->device);
    self->drawing = renderer_import(self->world, self->device, chosen->assets);
    if (!self->drawing || (info.draws && !overlay_open(&self->overlay, self->world)) ||
        weft_threads_set(self->world, &(weft_threads_desc){.count = chosen->threads}) != WEFT_OK) {
        return weft_last_error_message(self->world);
    }
    if (info.draws && !info.visible) {
        self->picture = chosen->screenshot ? chosen->screenshot : DEFAULT_SCREENSHOT;
    }
    self->camera = first_view(WEFT_SINGLETON_GET(self->world, Arena), info);
    return play(self);
}

int main(int argc, char **argv) {
    host self = {.chosen = options_parse(argc, argv), .world = weft_world_create(NULL)};
    const char *error = self.world ? run(&self) : "out of memory";

    // Nothing can be printed until the terminal is back, by when the world has gone.
    char line[1200];
    if (error) {
        snprintf(line, sizeof line, "weft-battle: %s", error);
    } else {
        snprintf(line, sizeof line, "ships=%" PRIu32 " frames=%" PRIu64 " ms_per_frame=%.3f hash=%016" PRIx64,
                 self.battle.ships, clock_of(self.world).frames, 1000 * self.seconds_run / (double)self.frames_run,
                 weft_world_hash(self.world));
    }
    weft_world_destroy(self.world);
    render_close(self.device);
    if (!error && self.picture) {
        printf("Wrote %s\n", self.picture);
    }
    fprintf(error ? stderr : stdout, "%s\n", line);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
