// A parallel system instantiates and links through commands. The result does not depend on the threads.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    weft_entity fighter, leader;
} Hangar;
typedef struct {
    weft_entity carrier;
} LaunchedBy;
WEFT_REFLECT(Hangar, fighter, leader);
WEFT_REFLECT(LaunchedBy, carrier, WEFT_RELATION(WEFT_DESTROY_SOURCE));

static void launch(const weft_step *step, weft_entity carrier, Hangar *hangar) {
    // The ids are provisional, but they can be stored in a written component and used in further commands.
    hangar->leader = WEFT_DEFER_INSTANTIATE(step->commands, hangar->fighter, (LaunchedBy, carrier));
    WEFT_DEFER_INSTANTIATE_MANY(step->commands, hangar->fighter, 3, NULL, (weft_parent, hangar->leader));
}
WEFT_SYSTEM(launch, WEFT_WRITE(Hangar));

static uint64_t simulate(uint32_t threads) {
    weft_world *world = weft_world_create(NULL);
    weft_threads_set(world, &(weft_threads_desc){.count = threads, .eager = true});
    WEFT_REGISTER(world, Hangar, LaunchedBy);
    WEFT_ADD_SYSTEM(world, launch);
    weft_entity fighter = WEFT_PREFAB(world, "Fighter"), carriers[1000];
    WEFT_SPAWN(world, (weft_parent, fighter)); // Its engine.
    WEFT_SPAWN_MANY(world, 1000, carriers, (Hangar, .fighter = fighter));
    weft_progress(world, 1);

    weft_destroy(world, carriers[0]);
    printf("threads: %u, fighters: %zu\n", (unsigned)threads, weft_list_instances(world, fighter, NULL, 0));
    uint64_t hash = weft_world_hash(world);
    weft_world_destroy(world);
    return hash;
}

int main(void) {
    uint64_t alone = simulate(1);
    printf("the worlds are %s\n", simulate(4) == alone ? "the same" : "different");
}

// Output:
// threads: 1, fighters: 3996
// threads: 4, fighters: 3996
// the worlds are the same
