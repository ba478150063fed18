// Slow motion, pause and single step. During a pause OnRender goes on, so an editor still draws.
#include <stdio.h>
#include <weft/weft.h>

static void simulate(weft_world *world) {
    printf(" simulate %.2f s,", weft_current_step(world)->dt);
}
WEFT_WORLD_SYSTEM(simulate);

static void draw(weft_world *world) {
    printf(" draw at %.2f s\n", weft_current_step(world)->time);
}
WEFT_WORLD_SYSTEM(draw);

static void frame(weft_world *world, const char *title) {
    printf("%s:", title);
    weft_progress(world, 1);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_clock_set_fixed(world, 0.25f, 8);
    WEFT_ADD_SYSTEM(world, simulate);
    WEFT_ADD_SYSTEM(world, draw, .phase = WEFT_ON_RENDER);
    frame(world, "normal");

    weft_clock_set_scale(world, 0.5f);
    frame(world, "slow");

    weft_clock_pause(world, true);
    frame(world, "paused");

    weft_clock_step(world);
    frame(world, "one step");
    frame(world, "paused again");

    weft_clock_pause(world, false);
    frame(world, "resumed");
    weft_world_destroy(world);
}

// Output:
// normal: simulate 1.00 s, draw at 1.00 s
// slow: simulate 0.50 s, draw at 1.50 s
// paused: draw at 1.50 s
// one step: simulate 0.25 s, draw at 1.75 s
// paused again: draw at 1.75 s
// resumed: simulate 0.50 s, draw at 2.25 s
