// A game can add phases of its own, and order the systems within one by name. A cycle is refused.
#include <stdio.h>
#include <weft/weft.h>

static void announce(weft_world *world) {
    printf("%s\n", (const char *)weft_current_step(world)->context);
}
WEFT_WORLD_SYSTEM(announce);

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_phase physics = weft_phase_add(world, &(weft_phase_desc){.name = "Physics", .after = WEFT_ON_UPDATE});

    weft_system bounce = WEFT_ADD_SYSTEM(world, announce, .name = "bounce", .context = "bounce", .phase = physics);
    weft_system collide =
        WEFT_ADD_SYSTEM(world, announce, .name = "collide", .context = "collide", .phase = physics, .before = "bounce");
    WEFT_ADD_SYSTEM(world, announce, .name = "follow", .context = "follow", .phase = WEFT_POST_UPDATE);
    WEFT_ADD_SYSTEM(world, announce, .name = "steer", .context = "steer");
    weft_progress(world, 1.0f / 60);

    if (weft_system_order(world, bounce, collide) == WEFT_ERROR_CYCLE) {
        printf("%s\n", weft_last_error_message(world));
    }
    weft_world_destroy(world);
}

// Output:
// steer
// collide
// bounce
// follow
// the order of the systems would be a cycle: bounce before collide before bounce
