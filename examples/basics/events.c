// Events are typed queues between systems. Each reader sees each event once, in the order of sending.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int seconds, damage;
} Fuse;
typedef struct {
    int damage;
} Explosion;
WEFT_REFLECT(Fuse, seconds, damage);
WEFT_REFLECT(Explosion, damage);

static void burn(const weft_step *step, weft_entity entity, Fuse *fuse) {
    if (--fuse->seconds == 0) {
        WEFT_DEFER_EMIT(step->commands, Explosion, fuse->damage);
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(burn, WEFT_WRITE(Fuse));

static void hear(const weft_step *step, const Explosion *explosion) {
    printf(" %s %d;", (const char *)step->context, explosion->damage);
}
WEFT_SYSTEM(hear, WEFT_EVENT(Explosion));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Fuse, Explosion);
    // A reader that runs before the sender loses nothing: it gets the events in the next frame.
    WEFT_ADD_SYSTEM(world, hear, .name = "early", .context = "early", .pinned = true);
    WEFT_ADD_SYSTEM(world, burn);
    WEFT_ADD_SYSTEM(world, hear, .name = "late", .context = "late", .pinned = true);

    WEFT_SPAWN(world, (Fuse, 2, 20));
    WEFT_SPAWN(world, (Fuse, 2, 30));
    WEFT_EMIT(world, Explosion, 5);
    for (int frame = 1; frame <= 4; frame++) {
        printf("frame %d:", frame);
        weft_progress(world, 1);
        printf("\n");
    }
    weft_world_destroy(world);
}

// Output:
// frame 1: early 5; late 5;
// frame 2: late 20; late 30;
// frame 3: early 20; early 30;
// frame 4:
