// Two components, one system and one entity.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
typedef struct {
    float x, y;
} Velocity;
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);

static void move(const weft_step *step, Position *p, const Velocity *v) {
    p->x += v->x * step->dt;
    p->y += v->y * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Velocity);
    WEFT_ADD_SYSTEM(world, move, .phase = WEFT_ON_UPDATE);

    weft_entity ship = WEFT_SPAWN(world, (Position, 0, 0), (Velocity, 1, 2));
    weft_progress(world, 1.0f / 60);

    const Position *p = WEFT_GET(world, ship, Position);
    printf("The ship is at (%.4f, %.4f)\n", p->x, p->y);
    weft_world_destroy(world);
}

// Output:
// The ship is at (0.0167, 0.0333)
