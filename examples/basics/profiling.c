// Times and counts for each system, zones for the host's profiler, and a trace of a frame.
// Given a file name, it writes the trace there, for ui.perfetto.dev or chrome://tracing.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float charge;
} Battery;
WEFT_REFLECT(Battery, charge);

static void drain(const weft_step *step, Battery *battery) {
    battery->charge -= step->dt;
}
WEFT_SYSTEM(drain, WEFT_WRITE(Battery));

// With threads on, these are called on several at once.
static void begin_zone(const char *name, uint32_t worker, void *context) {
    (void)worker, (void)context;
    printf("begin %s\n", name);
}

static void end_zone(const char *name, uint32_t worker, void *context) {
    (void)worker, (void)context;
    printf("end %s\n", name);
}

int main(int argc, char **argv) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Battery);
    weft_system system = WEFT_ADD_SYSTEM(world, drain);
    WEFT_SPAWN_MANY(world, 200, NULL, (Battery, 100));

    weft_profile_start(world, &(weft_profile_desc){.begin = begin_zone, .end = end_zone});
    weft_progress(world, 1.0f / 60);
    weft_system_stats stats;
    weft_system_get_stats(world, system, &stats);
    printf("drain visited %d entities in %.0f s\n", (int)stats.entities, stats.seconds);
    weft_profile_stop(world);

    weft_buffer trace = {0};
    weft_trace_begin(world);
    weft_progress(world, 1.0f / 60);
    weft_destination to = argc > 1 ? (weft_destination){.path = argv[1]} : (weft_destination){.buffer = &trace};
    bool traced = weft_trace_end(world, to) == WEFT_OK;
    weft_buffer_free(&trace);
    printf("the trace was %s\n", traced ? "written" : "not written");
    weft_world_destroy(world);
    return !traced;
}

// Output:
// begin OnUpdate
// begin drain
// end drain
// end OnUpdate
// drain visited 200 entities in 0 s
// the trace was written
