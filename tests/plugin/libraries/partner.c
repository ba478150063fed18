// A second plugin, which uses one of the game's structs.
#include "game.h"

static void climb(Position *position) {
    position->y += EDITION;
}
WEFT_SYSTEM(climb, WEFT_WRITE(Position));

static weft_status set_up_partner(weft_world *world, void *config) {
    (void)config;
    const bool ready = WEFT_REGISTER(world, Position) == WEFT_OK && WEFT_ADD_SYSTEM(world, climb).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc partner_module = {
    .name = "partner",
    .setup = set_up_partner,
    .dependencies = (const weft_module_desc *const[]){&(const weft_module_desc){.name = "game"}},
    .dependency_count = 1,
};

WEFT_PLUGIN(&partner_module);
