// The pages on systems, the scheduler, time, modules and reacting.
#include "guide.h"

BLOCK("guide/systems#systems");
BLOCK("guide/systems#commands");

static void systems(weft_world *world) {
    weft_entity ship = new_ship(world), dead = WEFT_SPAWN(world, (Health, -5, 100));
    BLOCK("guide/systems#adding-and-removing");
    assert(!weft_alive(world, dead));
    BLOCK("guide/systems#commands", 2);
}

BLOCK("guide/scheduler#the-rules-of-a-parallel-system");

static void leaders(weft_world *world) {
    weft_entity ship = WEFT_SPAWN(world, (Velocity, 9, 9), Route);
    WEFT_ADD_SYSTEM(world, recruit);
    WEFT_ADD_SYSTEM(world, follow, .phase = WEFT_POST_UPDATE);
    BLOCK("guide/scheduler#checking-mode");
    assert(WEFT_GET(world, ship, Velocity)->x == 0);
}

static void order(weft_world *world) {
    BLOCK("guide/scheduler#order");
}

BLOCK("guide/scheduler#conditions-and-intervals");

static void conditions(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/scheduler#conditions-and-intervals", 2);
    weft_progress(world, 1);
    assert(WEFT_GET(world, ship, Position)->x == 1);
}

static void threads(weft_world *world) {
    new_ship(world);
    BLOCK("guide/scheduler#threads");
}

BLOCK("guide/scheduler#sums-lists-and-scratch-memory");

static void sums(weft_world *world) {
    BLOCK("guide/scheduler#sums-lists-and-scratch-memory", 2);
}

static void timing(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/time#fixed-steps");
    BLOCK("guide/time#scale-pause-and-single-step");
    assert(WEFT_GET(world, ship, Position)->x == 1.75f);
}

BLOCK("guide/modules#modules");

static void modules(weft_world *world) {
    BLOCK("guide/modules#modules", 2);
}

BLOCK("guide/reacting#observers");
BLOCK("guide/reacting#change-tracking");
BLOCK("guide/reacting#events");

static void observers_and_changes(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/reacting#observers", 2);
    WEFT_ADD_SYSTEM(world, heal);
    WEFT_ADD_SYSTEM(world, redraw_bar, .pinned = true);
    weft_progress(world, 1);
    assert(WEFT_GET(world, ship, Health)->points == 1);
}

static void events(weft_world *world) {
    weft_entity wreck = WEFT_SPAWN(world, (Health, 0, 100));
    WEFT_REGISTER(world, Wreck);
    WEFT_ADD_SYSTEM(world, report);
    WEFT_ADD_SYSTEM(world, salvage);
    weft_progress(world, 1);
    assert(!weft_alive(world, wreck));
}

static void unread_events(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/reacting#how-much-memory-they-take");
}

static void profiling(weft_world *world) {
    new_ship(world);
    BLOCK("guide/seeing#times-and-counts");
    assert(stats.entities == 1);
    BLOCK("guide/seeing#a-trace-and-the-schedule-as-a-graph");
}

int main(void) {
    RUN(systems);
    RUN(leaders);
    RUN(order);
    RUN(conditions);
    RUN(threads);
    RUN(sums);
    RUN(timing);
    RUN(modules);
    RUN(observers_and_changes);
    RUN(events);
    RUN(unread_events);
    RUN(profiling);
}
