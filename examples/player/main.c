// Runs a project's game and scene with no editor.
#include "project/crash.h"
#include "project/project.h"
#include "project/system.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXED_STEP (1.0F / 60)

// With no one watching and no --frames, it runs this long.
enum { EXIT_USAGE = 2, UNSEEN_FRAMES = 240 };

static const char help[] =
    "Usage: weft-play PROJECT [OPTIONS]\n"
    "\n"
    "Builds the project's game and plays its scene, in a window or else in the terminal. With neither, it runs a few\n"
    "seconds and writes a PNG. Space pauses, . takes one step, r starts again, and q or Esc quits.\n"
    "\n"
    "  --scene FILE        in the project's folder (default: the one that it names)\n"
    "  --backend NAME      gl, sdl, term or none (default: the first that works here)\n"
    "  --frames N          take N steps of 1/60 s, and end with: entities=N frames=N hash=H\n"
    "  --screenshot FILE   draw off screen, and write the last frame as a PNG\n"
    "  --save FILE         write the world as it is at the end, as a JSON scene\n"
    "  --help              show this text\n";

typedef struct player {
    const char *folder, *scene, *backend, *screenshot, *save;
    uint64_t frames;
    render_device *device;
    project *game;
    bool quit;
    FILE *messages; // A file holds them back while the terminal shows the game.
} player;

static _Noreturn void refuse(const char *cause) {
    fprintf(stderr, "weft-play: %s (--help says more)\n", cause);
    exit(EXIT_USAGE);
}

static void parse_options(player *self, int argc, char **argv) {
    static const struct option known[] = {{"scene", required_argument, NULL, 'c'},
                                          {"backend", required_argument, NULL, 'b'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {"screenshot", required_argument, NULL, 'p'},
                                          {"save", required_argument, NULL, 's'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        char *end;
        switch (option) {
        case 'c':
            self->scene = optarg;
            break;
        case 'b':
            self->backend = optarg;
            break;
        case 'f':
            self->frames = (uint64_t)strtoll(optarg, &end, 10);
            if (*end || self->frames < 1 || self->frames > UINT32_MAX) {
                refuse("--frames takes a whole number above 0");
            }
            break;
        case 'p':
            self->screenshot = optarg;
            break;
        case 's':
            self->save = optarg;
            break;
        case 'h':
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        default:
            refuse("cannot start");
        }
    }
    if (optind != argc - 1) {
        refuse("name one project to play");
    }
    if (self->screenshot && self->backend && strcmp(self->backend, "none") == 0) {
        refuse("--backend none draws nothing, so --screenshot needs another");
    }
    self->folder = argv[optind];
}

static void print_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    const player *self = context;
    if (file && line) {
        fprintf(self->messages, "%s:%d: ", file, line);
    }
    fprintf(self->messages, "%s%s\n",
            level == WEFT_LOG_ERROR     ? "error: "
            : level == WEFT_LOG_WARNING ? "warning: "
                                        : "",
            message);
}

static uint64_t frames_run(const weft_world *world) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    return clock.frames;
}

static void take_input(player *self) {
    for (render_event event; render_poll(self->device, &event);) {
        const int key = event.type == RENDER_EVENT_KEY ? event.key : 0;
        self->quit |= event.type == RENDER_EVENT_QUIT || key == 'q' || key == RENDER_KEY_ESCAPE;
        if (key == ' ') {
            (project_get_info(self->game).mode == PROJECT_PAUSED ? project_play : project_pause)(self->game);
        } else if (key == '.') {
            project_step(self->game);
        } else if (key == 'r' && project_stop(self->game)) {
            project_play(self->game);
        }
    }
}

static bool play(player *self) {
    const render_info device = render_get_info(self->device);
    weft_world *world = project_get_info(self->game).world;
    const weft_module drawing = weft_module_find(world, RENDERER_MODULE);
    const uint64_t last = self->frames ? self->frames : device.visible ? UINT64_MAX : UNSEEN_FRAMES;
    double before = seconds_now();
    bool faultless = true;
    while (!self->quit && frames_run(world) < last && !render_error(self->device)) {
        const bool photographed = self->screenshot && frames_run(world) + 1 == last;
        const bool draws = device.visible || photographed;
        const double now = seconds_now();
        if (device.visible) {
            take_input(self);
        }
        weft_module_enable(world, drawing, draws);
        faultless &= project_frame(self->game, last == UINT64_MAX ? (float)(now - before) : FIXED_STEP);
        if (photographed) {
            render_save_png(self->device, self->screenshot);
        }
        if (draws) {
            render_present(self->device);
        }
        before = now;
    }
    return (!self->save || weft_save(world, &(weft_save_desc){.to.path = self->save}) == WEFT_OK) && faultless;
}

static bool run(player *self) {
    const render_info device = render_get_info(self->device);
    if (device.draws && !device.visible && !self->screenshot) {
        self->screenshot = DEFAULT_SCREENSHOT;
    }
    FILE *held = device.visible && strcmp(device.backend, "term") == 0 ? tmpfile() : NULL;
    self->messages = held ? held : stderr;
    self->game = project_open(&(project_desc){.folder = self->folder,
                                              .scene = self->scene,
                                              .device = self->device,
                                              .log = print_message,
                                              .log_context = self});
    return self->game && project_play(self->game) && play(self) &&
           !renderer_problem(project_get_info(self->game).drawing);
}

int main(int argc, char **argv) {
    player self = {.messages = stderr};
    parse_options(&self, argc, argv);
    crash_handler_install("weft-play");
    self.device = render_open(&(render_desc){.backend = self.backend,
                                             .output = self.screenshot ? RENDER_OFF_SCREEN : RENDER_ANYWHERE,
                                             .title = self.folder});
    bool played = self.device && !render_error(self.device) && run(&self);
    if (!self.device || render_error(self.device)) {
        print_message(WEFT_LOG_ERROR, NULL, 0, self.device ? render_error(self.device) : "out of memory", &self);
        played = false;
    }
    const weft_world *world = played ? project_get_info(self.game).world : NULL;
    const path summary = path_of("entities=%zu frames=%" PRIu64 " hash=%016" PRIx64, weft_entity_count(world),
                                 world ? frames_run(world) : 0, weft_world_hash(world));
    project_close(self.game);
    render_close(self.device);
    if (self.messages != stderr) {
        rewind(self.messages);
        for (int letter; (letter = fgetc(self.messages)) != EOF;) {
            fputc(letter, stderr);
        }
        fclose(self.messages);
    }
    if (played && self.screenshot) {
        printf("Wrote %s\n", self.screenshot);
    }
    if (played) {
        puts(summary.text);
    }
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
