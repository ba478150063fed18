// Shows a model. It is also the shortest whole host of the renderer.
#include "render/orbit.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static const char help[] = "Usage: weft-view FILE [--backend gl|sdl|term] [--screenshot FILE]\n"
                           "\n"
                           "Shows a model: FBX, glTF, OBJ or anything else that Assimp reads.\n"
                           "Drag to turn it, with the right button to move it, and scroll to zoom. The arrow keys,\n"
                           "+ and - work too. A click names a part, and Esc or q quits.\n"
                           "\n"
                           "  --backend NAME      default: gl, or where that does not work the best that does\n"
                           "  --screenshot FILE   open no window, and write a PNG\n"
                           "  --help              show this text\n"
                           "\n"
                           "With no display it writes " DEFAULT_SCREENSHOT "\n";

typedef struct options {
    const char *file, *backend, *screenshot;
} options;

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"backend", required_argument, NULL, 'b'},
                                          {"screenshot", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options chosen = {0};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'b') {
            chosen.backend = optarg;
        } else if (option == 's') {
            chosen.screenshot = optarg;
        } else {
            fputs(help, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        }
    }
    if (optind != argc - 1) {
        fprintf(stderr, "weft-view: name one model to show (--help says more)\n");
        exit(EXIT_USAGE);
    }
    chosen.file = argv[optind];
    return chosen;
}

// A picture from gl shows a model better than a terminal can.
static render_device *open_device(const options *chosen) {
    render_desc desc = {.backend = chosen->backend ? chosen->backend : "gl",
                        .output = chosen->screenshot ? RENDER_OFF_SCREEN : RENDER_ANYWHERE,
                        .title = chosen->file,
                        .samples = 4};
    render_device *device = render_open(&desc);
    if (device && render_error(device) && !chosen->backend) {
        render_close(device);
        desc.backend = NULL;
        device = render_open(&desc);
    }
    return device;
}

// Errors end the program, and are printed then.
static void print_warning(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)file, (void)line, (void)context;
    if (level == WEFT_LOG_WARNING) {
        fprintf(stderr, "weft-view: warning: %s\n", message);
    }
}

typedef struct viewer {
    weft_world *world;
    render_device *device;
    renderer *drawing;
    orbit camera;
    weft_entity picked;
} viewer;

// False when the user has had enough.
static bool take_input(viewer *self) {
    for (render_event event; render_poll(self->device, &event);) {
        orbit_steer(&self->camera, &event, render_get_info(self->device).size);
        if (event.type == RENDER_EVENT_PRESS && event.button == RENDER_BUTTON_LEFT) {
            self->picked = renderer_pick(self->drawing, renderer_ray(self->drawing, event.x, event.y), NULL);
        }
        if (event.type == RENDER_EVENT_QUIT || event.key == RENDER_KEY_ESCAPE || event.key == 'q') {
            return false;
        }
    }
    return true;
}

// Like `run`, it returns what went wrong, or NULL.
static const char *show(viewer *self, const char *screenshot) {
    while (take_input(self) && !render_error(self->device)) {
        orbit_apply(&self->camera, self->drawing);
        if (weft_progress(self->world, 0) != WEFT_OK) {
            return weft_last_error_message(self->world);
        }
        if (screenshot) {
            render_save_png(self->device, screenshot);
            if (!render_error(self->device)) {
                printf("Wrote %s\n", screenshot);
            }
            break;
        }
        const char *name = weft_get_name(self->world, self->picked);
        render_print(self->device, 1, 0, (render_color){220, 225, 235, 255}, "draw calls: %zu\n%s",
                     render_get_info(self->device).draw_calls, name ? name : "");
        render_present(self->device);
    }
    return render_error(self->device);
}

static const char *run(viewer *self, const options *chosen) {
    if (render_error(self->device)) {
        return render_error(self->device);
    }
    self->drawing = renderer_import(self->world, self->device, ".");
    if (!self->drawing) {
        return weft_last_error_message(self->world);
    }
    weft_entity prefab = renderer_load_model(self->drawing, chosen->file);
    if (!prefab.id) {
        return renderer_problem(self->drawing);
    }
    weft_entity model = WEFT_INSTANTIATE(self->world, prefab);
    if (!model.id || !WEFT_SPAWN(self->world, (Sky, .color = {0.2F, 0.22F, 0.27F})).id ||
        transform_update(self->world) != WEFT_OK) {
        return weft_last_error_message(self->world);
    }
    render_box bounds;
    if (!renderer_bounds(self->drawing, model, &bounds)) {
        return "the model has nothing to draw";
    }
    render_info info = render_get_info(self->device);
    self->camera = orbit_around(bounds);
    if (!isfinite(self->camera.reach)) {
        return "the model has a vertex at infinity";
    }
    self->camera.from_above = info.flat;
    self->camera.yaw = info.flat ? 0 : self->camera.yaw;
    return show(self, info.visible ? NULL : chosen->screenshot ? chosen->screenshot : DEFAULT_SCREENSHOT);
}

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    viewer self = {.world = weft_world_create(&(weft_world_desc){.log = print_warning}),
                   .device = open_device(&chosen)};
    const char *error = self.world && self.device ? run(&self, &chosen) : "out of memory";

    // The message is printed once the terminal is back, by when its owner has gone.
    char message[1024];
    snprintf(message, sizeof message, "%s", error ? error : "");
    weft_world_destroy(self.world);
    render_close(self.device);
    if (error) {
        fprintf(stderr, "weft-view: %s\n", message);
    }
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
