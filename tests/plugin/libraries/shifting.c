// Types of every kind, in whichever edition the host asks for.
#include "random_types.h"
#include "shared.h"

static weft_status set_up_shifting(weft_world *world, void *config) {
    weft_component types[RANDOM_TYPE_COUNT];
    (void)config;
    return random_types_register(world, RANDOM_SEED, WEFT_SINGLETON_GET(world, Wire)->ledger->random_edition, false,
                                 types);
}

static const weft_module_desc shifting_module = {.name = "shifting", .setup = set_up_shifting};

WEFT_PLUGIN(&shifting_module);
