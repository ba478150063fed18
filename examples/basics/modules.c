// A module is a named group of types, systems and observers, with a configuration and dependencies.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, speed;
} Body;
WEFT_REFLECT(Body, x, speed);

static void move(const weft_step *step, Body *body) {
    body->x += body->speed * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Body));

static weft_status set_up_motion(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Body) == WEFT_OK && WEFT_ADD_SYSTEM(world, move).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc motion_module = {.name = "motion", .setup = set_up_motion};

typedef struct {
    float strength;
} wind_config;

static void blow(const weft_step *step, Body *body) {
    const wind_config *config = step->context;
    body->speed += config->strength * step->dt;
}
WEFT_SYSTEM(blow, WEFT_WRITE(Body));

// The world's copy of the configuration lasts as long as the module, so it can be a context.
static weft_status set_up_wind(weft_world *world, void *config) {
    return WEFT_ADD_SYSTEM(world, blow, .before = "move", .context = config).id ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc wind_module = {
    .name = "wind",
    .setup = set_up_wind,
    .config_size = sizeof(wind_config),
    .default_config = &(const wind_config){.strength = 1},
    .dependencies = (const weft_module_desc *const[]){&motion_module},
    .dependency_count = 1,
};

static void frame(weft_world *world, weft_entity leaf, const char *title) {
    weft_progress(world, 1);
    const Body *body = WEFT_GET(world, leaf, Body);
    printf("%s: at %.0f, speed %.0f, modules: %zu\n", title, body->x, body->speed, weft_module_count(world));
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_module wind = weft_module_import(world, &wind_module, &(wind_config){.strength = 3});
    weft_module motion = weft_module_find(world, "motion");
    weft_entity leaf = WEFT_SPAWN(world, Body);
    frame(world, leaf, "windy");

    weft_module_enable(world, wind, false);
    frame(world, leaf, "wind disabled");

    printf("motion %s while wind needs it\n", weft_module_remove(world, motion) == WEFT_OK ? "goes" : "stays");
    weft_module_remove(world, wind);
    weft_module_remove(world, motion);
    frame(world, leaf, "both removed"); // The data stays.
    weft_world_destroy(world);
}

// Output:
// windy: at 3, speed 3, modules: 2
// wind disabled: at 6, speed 3, modules: 2
// motion stays while wind needs it
// both removed: at 6, speed 3, modules: 0
