// A singleton is a value that belongs to the world, such as a setting or a score.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float acceleration;
} Gravity;
typedef struct {
    float speed;
} Falling;
WEFT_REFLECT(Gravity, acceleration, WEFT_DEFAULT(9.8f));
WEFT_REFLECT(Falling, speed);

static void fall(const weft_step *step, Falling *falling, const Gravity *gravity) {
    falling->speed += gravity->acceleration * step->dt;
}
// A singleton term passes the same value for every entity. While the world has none, the system matches nothing.
WEFT_SYSTEM(fall, WEFT_WRITE(Falling), WEFT_READ_SINGLETON(Gravity));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Gravity, Falling);
    WEFT_ADD_SYSTEM(world, fall);
    WEFT_SINGLETON_ADD(world, Gravity);
    weft_entity apple = WEFT_SPAWN(world, Falling);

    weft_progress(world, 1);
    printf("after a second on Earth: %.1f m/s\n", WEFT_GET(world, apple, Falling)->speed);

    WEFT_SINGLETON_MODIFY(world, Gravity)->acceleration = 1.6f;
    weft_progress(world, 1);
    printf("and one on the Moon: %.1f m/s\n", WEFT_GET(world, apple, Falling)->speed);
    weft_world_destroy(world);
}

// Output:
// after a second on Earth: 9.8 m/s
// and one on the Moon: 11.4 m/s
