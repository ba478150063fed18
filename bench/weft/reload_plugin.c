// The plugin of `reload`. Its second build has a Position with one more field, before the others.
#include <weft/weft.h>

#ifdef SECOND_BUILD
typedef struct {
    float w, x, y, z;
} Position;
WEFT_REFLECT(Position, w, x, y, z);
#else
typedef struct {
    float x, y, z;
} Position;
WEFT_REFLECT(Position, x, y, z);
#endif

typedef struct {
    float x, y, z;
} Velocity;
WEFT_REFLECT(Velocity, x, y, z);

static void move(const weft_step *step, Position *position, const Velocity *velocity) {
    position->x += velocity->x * step->dt;
    position->y += velocity->y * step->dt;
    position->z += velocity->z * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    const bool ready = WEFT_REGISTER(world, Position, Velocity) == WEFT_OK && WEFT_ADD_SYSTEM(world, move).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc movers = {.name = "movers", .setup = set_up};

WEFT_PLUGIN(&movers);
