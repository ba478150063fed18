// A world system receives the world and may change anything at once.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int points;
} Health;
typedef struct {
    weft_entity target;
    float fuse;
} Bomb;
WEFT_REFLECT(Health, points);
WEFT_REFLECT(Bomb, target, fuse);

static void explode(weft_world *world, weft_entity entity, Bomb *bomb) {
    bomb->fuse -= weft_current_step(world)->dt;
    if (bomb->fuse > 0) {
        return;
    }
    // The target may be gone by now. Its handle is then stale, which is safe to use.
    Health *health = WEFT_MODIFY(world, bomb->target, Health);
    if (health) {
        health->points -= 30;
    }
    weft_destroy(world, entity);
}
WEFT_WORLD_SYSTEM(explode, WEFT_WRITE(Bomb));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health, Bomb);
    WEFT_ADD_SYSTEM(world, explode);

    weft_entity tower = WEFT_SPAWN(world, (Health, 100));
    WEFT_SPAWN(world, (Bomb, tower, 1.5f));
    WEFT_SPAWN(world, (Bomb, tower, 2.5f));

    for (int second = 1; second <= 3; second++) {
        weft_progress(world, 1);
        printf("%d s: health %d, entities %zu\n", second, WEFT_GET(world, tower, Health)->points,
               weft_entity_count(world));
    }
    weft_world_destroy(world);
}

// Output:
// 1 s: health 100, entities 3
// 2 s: health 70, entities 2
// 3 s: health 40, entities 1
