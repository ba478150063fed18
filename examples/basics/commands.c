// A declared system records its structural changes as commands, which are applied at the end of the phase.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int rounds;
    weft_entity last_shot;
} Gun;
typedef struct {
    int number;
} Bullet;
WEFT_REFLECT(Gun, rounds, last_shot);
WEFT_REFLECT(Bullet, number);
WEFT_TAG(Empty);

static void fire(const weft_step *step, weft_entity entity, Gun *gun) {
    // The id is provisional. Because `last_shot` is a reflected field of a written column, the real one replaces it.
    gun->last_shot = WEFT_DEFER_SPAWN(step->commands, (Bullet, gun->rounds));
    if (--gun->rounds == 0) {
        WEFT_DEFER_ADD(step->commands, entity, Empty);
    }
}
WEFT_SYSTEM(fire, WEFT_WRITE(Gun), WEFT_WITHOUT(Empty));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Gun, Bullet, Empty);
    WEFT_ADD_SYSTEM(world, fire);
    weft_entity gun = WEFT_SPAWN(world, (Gun, .rounds = 2));

    for (int frame = 1; frame <= 3; frame++) {
        weft_progress(world, 1);
        const Bullet *bullet = WEFT_GET(world, WEFT_GET(world, gun, Gun)->last_shot, Bullet);
        printf("frame %d: last bullet %d, %s\n", frame, bullet->number,
               WEFT_HAS(world, gun, Empty) ? "empty" : "loaded");
    }

    // Any code can keep a buffer of its own. A command whose entity has died is dropped.
    weft_commands *later = weft_commands_create(world);
    weft_defer_destroy(later, gun);
    WEFT_DEFER_REMOVE(later, gun, Empty);
    printf("before the flush: %zu entities\n", weft_entity_count(world));
    weft_commands_flush(later);
    printf("after: %zu entities, %d command dropped\n", weft_entity_count(world), (int)weft_commands_dropped(world));
    weft_world_destroy(world);
}

// Output:
// frame 1: last bullet 2, loaded
// frame 2: last bullet 1, empty
// frame 3: last bullet 1, empty
// before the flush: 3 entities
// after: 2 entities, 1 command dropped
