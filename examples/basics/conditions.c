// A system can run only while a condition holds, every so many seconds, or every so many frames.
#include <stdio.h>
#include <weft/weft.h>

WEFT_TAG(Alarm);

static void announce(weft_world *world) {
    printf(" %s", (const char *)weft_current_step(world)->context);
}
WEFT_WORLD_SYSTEM(announce);

static bool alarm_is_on(const weft_world *world, void *context) {
    (void)context;
    return WEFT_SINGLETON_HAS(world, Alarm);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Alarm);
    WEFT_ADD_SYSTEM(world, announce, .name = "plan", .context = "plan", .every = 3);
    WEFT_ADD_SYSTEM(world, announce, .name = "save", .context = "save", .interval = 1);
    WEFT_ADD_SYSTEM(world, announce, .name = "siren", .context = "siren", .condition = alarm_is_on);

    for (int frame = 1; frame <= 6; frame++) {
        if (frame == 5) {
            WEFT_SINGLETON_ADD(world, Alarm);
        }
        printf("%.1f s:", frame * 0.5);
        weft_progress(world, 0.5f);
        printf("\n");
    }
    weft_world_destroy(world);
}

// Output:
// 0.5 s: plan
// 1.0 s: save
// 1.5 s:
// 2.0 s: plan save
// 2.5 s: siren
// 3.0 s: save siren
