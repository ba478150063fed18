// The second program that size.sh measures: it makes each kind of change, and has both kinds of system.
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
typedef struct {
    float x, y;
} Velocity;
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_TAG(Frozen);

static void move(const weft_step *step, Position *p, const Velocity *v) {
    p->x += v->x * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity), WEFT_WITHOUT(Frozen));

static void leave(weft_world *world, weft_entity entity, const Position *p) {
    if (p->x > 1) {
        weft_destroy(world, entity);
    }
}
WEFT_WORLD_SYSTEM(leave, WEFT_READ(Position));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Velocity, Frozen);
    WEFT_ADD_SYSTEM(world, move);
    WEFT_ADD_SYSTEM(world, leave);

    weft_entity ship = WEFT_SPAWN(world, (Position, 0, 0), (Velocity, 2, 0));
    weft_entity rock = weft_create(world);
    WEFT_ADD(world, rock, Frozen);
    WEFT_SET(world, rock, Position, 5, 5);
    WEFT_MODIFY(world, rock, Position)->x = 0;
    WEFT_REMOVE(world, rock, Frozen);
    weft_progress(world, 1);

    const bool right = !weft_alive(world, ship) && WEFT_GET(world, rock, Position) && !WEFT_HAS(world, rock, Frozen) &&
                       weft_destroy(world, rock) == WEFT_OK;
    weft_world_destroy(world);
    return right ? 0 : 1;
}
