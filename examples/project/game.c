// The entry point of every game's library. It is compiled with the project's sources, and is no part of the host.
#include "game.h"

#include <weft/plugin.h>

static game_part *first, **end = &first;

void game_add_part(game_part *part) {
    *end = part;
    end = &part->next;
}

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    for (const game_part *part = first; part; part = part->next) {
        if (!weft_module_import(world, part->module, NULL).id) {
            return weft_last_error(world);
        }
    }
    return WEFT_OK;
}

static const weft_module_desc game_module = {.name = "project.game", .setup = set_up};
WEFT_PLUGIN(&game_module);
