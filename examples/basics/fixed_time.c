// Physics advances in steps of one length, however long the frames are. Rendering interpolates between the last two.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, previous_x;
} Body;
WEFT_REFLECT(Body, x, previous_x);

static void advance(const weft_step *step, Body *body) {
    body->previous_x = body->x;
    body->x += 8 * step->dt;
}
WEFT_SYSTEM(advance, WEFT_WRITE(Body));

static void draw(const weft_step *step, const Body *body) {
    printf("drawn at %.1f", body->previous_x + (body->x - body->previous_x) * step->alpha);
}
WEFT_SYSTEM(draw, WEFT_READ(Body));

static void frame(weft_world *world, float seconds) {
    printf("a frame of %.3f s: ", seconds);
    weft_progress(world, seconds);
    weft_clock clock;
    weft_clock_get(world, &clock);
    printf(", steps: %u, dropped: %.0f s\n", (unsigned)clock.last_steps, clock.dropped_time);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_clock_set_fixed(world, 0.25f, 4);
    WEFT_REGISTER(world, Body);
    WEFT_ADD_SYSTEM(world, advance, .phase = WEFT_ON_FIXED_UPDATE);
    WEFT_ADD_SYSTEM(world, draw, .phase = WEFT_ON_RENDER, .pinned = true);
    WEFT_SPAWN(world, Body);

    frame(world, 0.25f);
    frame(world, 0.125f);
    frame(world, 0.625f);
    frame(world, 9); // After a stall the world takes four steps at most, and gives up the rest of the time.
    weft_world_destroy(world);
}

// Output:
// a frame of 0.250 s: drawn at 0.0, steps: 1, dropped: 0 s
// a frame of 0.125 s: drawn at 1.0, steps: 0, dropped: 0 s
// a frame of 0.625 s: drawn at 6.0, steps: 3, dropped: 0 s
// a frame of 9.000 s: drawn at 14.0, steps: 4, dropped: 8 s
