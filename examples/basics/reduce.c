// Parallel systems sum with a WEFT_REDUCE term. Each batch has a partial result, and those are combined in page order,
// so even a sum of floats is the same on any number of threads.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float tonnes;
} Cargo;
typedef struct {
    int ships;
    double tonnes;
} Total;
typedef struct {
    float tonnes;
    weft_entity ship;
} Heaviest;
WEFT_REFLECT(Cargo, tonnes);
WEFT_REFLECT(Total, ships, tonnes);
WEFT_REFLECT(Heaviest, tonnes, ship);

// By default, each reflected number of the partial results is summed.
static void weigh(const Cargo *cargo, Total *total) {
    total->ships++;
    total->tonnes += cargo->tonnes;
}
WEFT_SYSTEM(weigh, WEFT_READ(Cargo), WEFT_REDUCE(Total));

// Anything else needs a function that combines two of them.
static void keep_heavier(weft_component component, void *total, const void *partial, void *context) {
    (void)component, (void)context;
    Heaviest *best = total;
    const Heaviest *other = partial;
    if (other->tonnes > best->tonnes) {
        *best = *other;
    }
}

static void find_heaviest(weft_entity ship, const Cargo *cargo, Heaviest *best) {
    keep_heavier(WEFT_COMPONENT(Heaviest), best, &(Heaviest){cargo->tonnes, ship}, NULL);
}
WEFT_SYSTEM(find_heaviest, WEFT_READ(Cargo), WEFT_REDUCE(Heaviest));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_threads_set(world, &(weft_threads_desc){.count = 4});
    WEFT_REGISTER(world, Cargo, Total, Heaviest);
    WEFT_ADD_SYSTEM(world, weigh);
    WEFT_ADD_SYSTEM(world, find_heaviest, .combine = keep_heavier);
    WEFT_SPAWN_MANY(world, 5000, NULL, (Cargo, 2));
    weft_entity tanker = WEFT_SPAWN(world, (Cargo, 90));
    WEFT_SPAWN_MANY(world, 5000, NULL, (Cargo, 3));
    weft_progress(world, 1);

    // The result is the singleton of that type.
    const Total *total = WEFT_SINGLETON_GET(world, Total);
    const Heaviest *heaviest = WEFT_SINGLETON_GET(world, Heaviest);
    printf("%d ships carry %.0f t\n", total->ships, total->tonnes);
    printf("the heaviest is %s, with %.0f t\n", heaviest->ship.id == tanker.id ? "the tanker" : "another",
           heaviest->tonnes);
    weft_world_destroy(world);
}

// Output:
// 10001 ships carry 25090 t
// the heaviest is the tanker, with 90 t
