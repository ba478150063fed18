// The game of plugins.c, as a shared library. Its second build changes the struct and the system.
#include <weft/weft.h>

#ifndef SECOND_BUILD

typedef struct {
    float height;
} Rocket;
WEFT_REFLECT(Rocket, height);

static void fly(Rocket *rocket) {
    rocket->height += 1;
}

#else

typedef struct {
    float thrust;
    double height;
} Rocket;
WEFT_REFLECT(Rocket, thrust, height, WEFT_DEFAULT(.thrust = 10));

static void fly(Rocket *rocket) {
    rocket->height += rocket->thrust;
}

#endif

WEFT_SYSTEM(fly, WEFT_WRITE(Rocket));

static weft_status set_up_flight(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Rocket) == WEFT_OK && WEFT_ADD_SYSTEM(world, fly).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc flight_module = {.name = "flight", .setup = set_up_flight};

WEFT_PLUGIN(&flight_module);
