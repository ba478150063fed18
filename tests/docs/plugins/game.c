#include <weft/weft.h>

static weft_status set_up_flight(weft_world *world, void *config) {
    return weft_set_name(world, weft_create(world), "pilot");
}

BLOCK("guide/plugins#plugins-and-hot-reload");
