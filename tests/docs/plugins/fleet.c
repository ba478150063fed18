#include <weft/weft.h>

BLOCK("guide/plugins#building-a-plugin");

static weft_status set_up(weft_world *world, void *config) {
    return WEFT_OK;
}

const weft_module_desc ships_module = {.name = "ships", .setup = set_up};
const weft_module_desc weapons_module = {.name = "weapons", .setup = set_up};
