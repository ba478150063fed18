#include "options.h"

#include "arguments.h"
#include "game/components.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char program[] = "weft-battle";
static const char help[] =
    "Usage: weft-battle [OPTIONS]\n"
    "\n"
    "A space battle, in a window or else in the terminal. With neither, it runs a few seconds and writes a PNG.\n"
    "\n"
    "  --backend NAME      gl, sdl, term or none (default: the first that works here)\n"
    "  --config FILE       default: " BATTLE_ASSETS "/battle.json\n"
    "  --assets FOLDER     where the files that it names are (default: beside the default configuration)\n"
    "  --ships N           scale the fleets to N ships in all, and the arena to the same density\n"
    "  --threads N         default: one for each processor, up to 8\n"
    "  --seed N            default: the configuration's\n"
    "  --frames N          take N steps of 1/60 s, and end with: ships=N frames=N ms_per_frame=X hash=H\n"
    "  --screenshot FILE   draw off screen, and write the last frame as a PNG\n"
    "  --no-overlay        start with the counts and times hidden\n"
    "  --help              show this text\n"
    "\n"
    "Drag or use the arrow keys to orbit, drag with the right button to pan, and scroll or use + and - to zoom.\n"
    "Space pauses, . takes one step, r rewinds, o hides the overlay, and q or Esc quits.\n";

options options_parse(int argc, char **argv) {
    static const struct option known[] = {{"backend", required_argument, NULL, 'b'},
                                          {"config", required_argument, NULL, 'c'},
                                          {"assets", required_argument, NULL, 'a'},
                                          {"ships", required_argument, NULL, 'n'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"frames", required_argument, NULL, 'f'},
                                          {"screenshot", required_argument, NULL, 'p'},
                                          {"no-overlay", no_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options chosen = {
        .config = BATTLE_ASSETS "/battle.json", .assets = BATTLE_ASSETS, .threads = default_thread_count()};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'b':
            chosen.backend = optarg;
            break;
        case 'c':
            chosen.config = optarg;
            break;
        case 'a':
            chosen.assets = optarg;
            break;
        case 'n':
            chosen.ships = argument_number(program, "ships", 1, MAX_SHIPS);
            break;
        case 't':
            chosen.threads = argument_number(program, "threads", 1, WEFT_MAX_THREADS);
            break;
        case 's':
            chosen.seed = argument_number(program, "seed", 0, UINT32_MAX);
            chosen.has_seed = true;
            break;
        case 'f':
            chosen.frames = argument_number(program, "frames", 1, UINT32_MAX);
            break;
        case 'p':
            chosen.screenshot = optarg;
            break;
        case 'o':
            chosen.no_overlay = true;
            break;
        case 'h':
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        default:
            arguments_refuse(program);
        }
    }
    arguments_end(program, argc, argv);
    if (chosen.screenshot && chosen.backend && strcmp(chosen.backend, "none") == 0) {
        fprintf(stderr, "%s: --backend none draws nothing, so --screenshot needs another\n", program);
        arguments_refuse(program);
    }
    return chosen;
}
