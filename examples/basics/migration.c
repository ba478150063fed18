// A new build of a struct takes over a running world.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} OldPosition;
WEFT_REFLECT_AS("Position", OldPosition, x, y);

typedef struct {
    double x, y, z;
} Position;
WEFT_REFLECT(Position, x, y, z, WEFT_DEFAULT(.z = 10));

static void drift(const weft_step *step, OldPosition *position) {
    position->x += step->dt;
}
WEFT_SYSTEM(drift, WEFT_WRITE(OldPosition));

static void print_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)level, (void)file, (void)line, (void)context;
    puts(message);
}

int main(void) {
    weft_world *world = weft_world_create(&(weft_world_desc){.log = print_message});
    WEFT_REGISTER(world, OldPosition);
    WEFT_ADD_SYSTEM(world, drift);
    weft_entity ship = WEFT_SPAWN(world, (OldPosition, 1, 2));
    weft_progress(world, 0.5f);

    WEFT_MIGRATE(world, NULL, Position);
    const Position *position = WEFT_GET(world, ship, Position);
    printf("the ship is at %g, %g, %g\n", position->x, position->y, position->z);
    printf("old code finds %s\n", WEFT_GET(world, ship, OldPosition) ? "a value" : "nothing");
    weft_world_destroy(world);
}

// Output:
// the system drift was removed, because it uses the old layout of Position (add the new build of it)
// the ship is at 1.5, 2, 10
// old code finds nothing
