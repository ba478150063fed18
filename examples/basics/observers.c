// An observer is called as soon as a component is added, set or removed, or an entity enters or leaves a query.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int points;
} Health;
WEFT_REFLECT(Health, points);
WEFT_TAG(Shield);

static void on_health(weft_world *world, const weft_notice *notice) {
    (void)world;
    const Health *health = notice->value;
    printf("  health %s: %d\n", notice->change == WEFT_ON_SET ? "set" : "removed", health->points);
}

static void on_exposure(weft_world *world, const weft_notice *notice) {
    (void)world;
    printf("  %s\n", notice->change == WEFT_ON_ENTER ? "exposed" : "no longer exposed");
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health, Shield);
    WEFT_OBSERVE(world, WEFT_ON_SET | WEFT_ON_REMOVE, on_health, NULL, Health);
    WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, on_exposure, NULL, WEFT_WITH(Health),
                       WEFT_WITHOUT(Shield));

    printf("spawn\n");
    weft_entity ship = WEFT_SPAWN(world, (Health, 100), Shield);
    printf("lose the shield\n");
    WEFT_REMOVE(world, ship, Shield);
    printf("take a hit\n");
    WEFT_SET(world, ship, Health, 40);
    printf("destroy\n");
    weft_destroy(world, ship);
    weft_world_destroy(world);
}

// Output:
// spawn
//   health set: 100
// lose the shield
//   exposed
// take a hit
//   health set: 40
// destroy
//   no longer exposed
//   health removed: 40
