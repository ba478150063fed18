// A system can visit only what was added, changed or removed since it last ran.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int points;
} Health;
WEFT_REFLECT(Health, points);

// Write access alone changes nothing. With WEFT_WRITE, Weft compares the values to find the rows that changed; with
// WEFT_WRITE_MARKED the system says which, and that is cheaper.
static void heal(Health *health, weft_mark mark) {
    if (health->points < 100) {
        health->points += 10;
        weft_mark_changed(mark);
    }
}
WEFT_SYSTEM(heal, WEFT_WRITE_MARKED(Health));

static void make_bar(void) {
    printf(" new bar;");
}
WEFT_SYSTEM(make_bar, WEFT_ADDED(Health));

static void update_bar(const Health *health) {
    printf(" show %d;", health->points);
}
WEFT_SYSTEM(update_bar, WEFT_READ(Health), WEFT_CHANGED(Health));

static void free_bar(void) {
    printf(" free a bar;");
}
WEFT_SYSTEM(free_bar, WEFT_REMOVED(Health));

static void frame(weft_world *world, const char *title) {
    printf("%s:", title);
    weft_progress(world, 1);
    printf("\n");
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health);
    WEFT_ADD_SYSTEM(world, heal);
    WEFT_ADD_SYSTEM(world, make_bar, .pinned = true);
    WEFT_ADD_SYSTEM(world, update_bar, .pinned = true);
    WEFT_ADD_SYSTEM(world, free_bar, .pinned = true);

    weft_entity knight = WEFT_SPAWN(world, (Health, 100));
    WEFT_SPAWN(world, (Health, 80));
    frame(world, "two spawned");
    frame(world, "one heals");
    frame(world, "both well");

    WEFT_MODIFY(world, knight, Health)->points = 20;
    frame(world, "one wounded");
    weft_destroy(world, knight);
    frame(world, "and destroyed");
    weft_world_destroy(world);
}

// Output:
// two spawned: new bar; new bar; show 100; show 90;
// one heals: show 100;
// both well:
// one wounded: show 30;
// and destroyed: free a bar;
