// One call shares declared systems among threads. The terms say what may overlap, so the result does not change.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float height, speed;
} Ball;
WEFT_REFLECT(Ball, height, speed);

static void fall(const weft_step *step, Ball *ball) {
    ball->speed -= 9.8f * step->dt;
    ball->height += ball->speed * step->dt;
    if (ball->height < 0 && ball->speed < 0) {
        ball->speed = -ball->speed;
    }
}
WEFT_SYSTEM(fall, WEFT_WRITE(Ball));

// A pinned system stays on the calling thread, so it may call a graphics API, and write to its context.
static void draw(const weft_step *step, const Ball *ball) {
    *(long *)step->context += ball->height < 1000;
}
WEFT_SYSTEM(draw, WEFT_READ(Ball));

static uint64_t simulate(uint32_t threads) {
    weft_world *world = weft_world_create(NULL);
    weft_threads_set(world, &(weft_threads_desc){.count = threads});
    long drawn = 0;
    WEFT_REGISTER(world, Ball);
    WEFT_ADD_SYSTEM(world, fall);
    WEFT_ADD_SYSTEM(world, draw, .phase = WEFT_ON_RENDER, .pinned = true, .context = &drawn);
    for (int i = 0; i < 100000; i++) {
        WEFT_SPAWN(world, (Ball, .height = (float)(i % 100)));
    }
    for (int frame = 0; frame < 10; frame++) {
        weft_progress(world, 1.0f / 60);
    }
    printf("threads: %u, drawn: %ld\n", (unsigned)weft_threads_count(world), drawn);
    uint64_t hash = weft_world_hash(world);
    weft_world_destroy(world);
    return hash;
}

int main(void) {
    uint64_t alone = simulate(1);
    printf("the worlds are %s\n", simulate(4) == alone ? "the same" : "different");
}

// Output:
// threads: 1, drawn: 1000000
// threads: 4, drawn: 1000000
// the worlds are the same
