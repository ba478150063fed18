// The scheduler trusts a system's terms. Checking mode finds a system that touches more than they declare.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x;
} Position;
typedef struct {
    weft_entity target;
    float x;
} Aim;
WEFT_REFLECT(Position, x);
WEFT_REFLECT(Aim, target, x);

static void aim_carelessly(const weft_step *step, Aim *aim) {
    aim->x = WEFT_GET(step->world, aim->target, Position)->x;
}
// With threads on, this could run beside a system that writes the target's Position.
WEFT_SYSTEM(aim_carelessly, WEFT_WRITE(Aim));

static void aim_properly(const weft_step *step, Aim *aim) {
    aim_carelessly(step, aim);
}
WEFT_SYSTEM(aim_properly, WEFT_WRITE(Aim), WEFT_LOOKUP(Position));

static void frame(weft_world *world) {
    printf("%s\n", weft_progress(world, 1) == WEFT_OK ? "the frame is clean" : weft_last_error_message(world));
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_checking_enable(world, true);
    WEFT_REGISTER(world, Position, Aim);
    weft_entity target = WEFT_SPAWN(world, (Position, 7));
    WEFT_SPAWN(world, (Aim, .target = target));

    weft_system careless = WEFT_ADD_SYSTEM(world, aim_carelessly);
    frame(world);

    weft_system_remove(world, careless);
    WEFT_ADD_SYSTEM(world, aim_properly);
    frame(world);
    weft_world_destroy(world);
}

// Output:
// the system aim_carelessly read Position from the world without declaring it (add WEFT_LOOKUP(Position))
// the frame is clean
