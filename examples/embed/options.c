#include "options.h"

#include "battle/arguments.h"
#include "battle/game/components.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCREENSHOT_FRAMES = 480 };

static const char program[] = "weft-embed";
static const char help[] =
    "Usage: weft-embed [OPTIONS]\n"
    "\n"
    "The space battle inside the OGRE engine. It needs an X display, for which xvfb-run will do.\n"
    "\n"
    "  --frames N          take N steps of 1/60 s, and print: ships=N frames=N ms_per_frame=X hash=H\n"
    "  --screenshot FILE   draw one frame in 120, and write the last as a PNG (default: after 480 frames)\n"
    "  --config FILE       default: " BATTLE_ASSETS "/battle.json\n"
    "  --ships N           scale the fleets to N ships in all, and the arena to the same density\n"
    "  --threads N         OGRE's workers and the main thread (default: one for each processor, up to 8)\n"
    "  --seed N            default: the configuration's\n"
    "  --log FILE          write OGRE's log, which has Weft's messages too\n"
    "  --check             compare OGRE's scene graph with the world after each frame\n"
    "  --help              show this text\n"
    "\n"
    "Drag to orbit and scroll to zoom. Space pauses, . takes one step, r rewinds, and q or Esc quits.\n";

embed_options embed_options_parse(int argc, char **argv) {
    static const struct option known[] = {
        {"frames", required_argument, NULL, 'f'}, {"screenshot", required_argument, NULL, 'p'},
        {"log", required_argument, NULL, 'l'},    {"config", required_argument, NULL, 'c'},
        {"seed", required_argument, NULL, 's'},   {"threads", required_argument, NULL, 't'},
        {"ships", required_argument, NULL, 'n'},  {"check", no_argument, NULL, 'k'},
        {"help", no_argument, NULL, 'h'},         {0}};
    embed_options chosen = {.config = BATTLE_ASSETS "/battle.json", .log = "", .threads = default_thread_count()};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'f') {
            chosen.frames = argument_number(program, "frames", 1, UINT32_MAX);
        } else if (option == 'p') {
            chosen.screenshot = optarg;
        } else if (option == 'l') {
            chosen.log = optarg;
        } else if (option == 'c') {
            chosen.config = optarg;
        } else if (option == 's') {
            chosen.seed = argument_number(program, "seed", 0, UINT32_MAX);
            chosen.has_seed = true;
        } else if (option == 't') {
            chosen.threads = argument_number(program, "threads", 1, WEFT_MAX_THREADS);
        } else if (option == 'n') {
            chosen.ships = argument_number(program, "ships", 1, MAX_SHIPS);
        } else if (option == 'k') {
            chosen.check = true;
        } else if (option == 'h') {
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        } else {
            arguments_refuse(program);
        }
    }
    arguments_end(program, argc, argv);
    if (chosen.screenshot && !chosen.frames) {
        chosen.frames = SCREENSHOT_FRAMES;
    }
    return chosen;
}
