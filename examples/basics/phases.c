// Phases order the systems of a frame. A host can also run one phase or one system, and switch systems off.
#include <stdio.h>
#include <weft/weft.h>

// With no terms, a system runs once a frame.
static void announce(weft_world *world) {
    printf(" %s", (const char *)weft_current_step(world)->context);
}
WEFT_WORLD_SYSTEM(announce);

static weft_system add(weft_world *world, char *name, weft_phase phase) {
    return WEFT_ADD_SYSTEM(world, announce, .name = name, .phase = phase, .context = name);
}

static void frame(weft_world *world, const char *title) {
    printf("%s:", title);
    weft_progress(world, 1.0f / 60);
    printf("\n");
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    add(world, "draw", WEFT_ON_RENDER);
    weft_system think = add(world, "think", WEFT_ON_UPDATE);
    weft_system move = add(world, "move", WEFT_ON_UPDATE);
    add(world, "input", WEFT_PRE_UPDATE);
    add(world, "load", WEFT_ON_START);
    frame(world, "first frame");
    frame(world, "second frame");

    weft_system_enable(world, move, false);
    weft_system_remove(world, think);
    frame(world, "without two");

    // A removed system is still known by its name.
    weft_system_restore(world, weft_system_find(world, "think"));
    frame(world, "restored");

    printf("by hand:");
    weft_run_system(world, move, 0);
    weft_run_phase(world, WEFT_ON_RENDER, 0);
    printf("\n");
    weft_world_destroy(world);
}

// Output:
// first frame: load input think move draw
// second frame: input think move draw
// without two: input draw
// restored: input think draw
// by hand: move draw
