// Parallel systems may spawn, destroy and log. The ids and the order of the messages do not depend on the threads.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int number;
    weft_entity egg;
} Hen;
typedef struct {
    weft_entity mother;
} Egg;
WEFT_REFLECT(Hen, number, egg);
WEFT_REFLECT(Egg, mother);
WEFT_TAG(Golden);

static void lay(const weft_step *step, weft_entity entity, Hen *hen) {
    // The id is provisional, but it can be stored in a written component and aimed at straight away.
    hen->egg = WEFT_DEFER_SPAWN(step->commands, (Egg, entity));
    if (hen->number % 5000 == 0) {
        WEFT_DEFER_ADD(step->commands, hen->egg, Golden);
        WEFT_DEFER_LOG(step->commands, WEFT_LOG_INFO, "hen %d laid a golden egg", hen->number);
    }
}
WEFT_SYSTEM(lay, WEFT_WRITE(Hen));

static void print_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)level, (void)file, (void)line, (void)context;
    printf("  %s\n", message);
}

static weft_entity last_egg(uint32_t threads) {
    printf("threads: %u\n", (unsigned)threads);
    weft_world *world = weft_world_create(&(weft_world_desc){.log = print_message});
    weft_threads_set(world, &(weft_threads_desc){.count = threads, .eager = true});
    WEFT_REGISTER(world, Hen, Egg, Golden);
    WEFT_ADD_SYSTEM(world, lay);
    weft_entity hen = WEFT_NULL_ENTITY;
    for (int number = 1; number <= 10000; number++) {
        hen = WEFT_SPAWN(world, (Hen, .number = number));
    }
    weft_progress(world, 1);

    weft_entity egg = WEFT_GET(world, hen, Hen)->egg;
    printf("  %zu entities; the last egg is %s\n", weft_entity_count(world),
           WEFT_HAS(world, egg, Golden) ? "golden" : "plain");
    weft_world_destroy(world);
    return egg;
}

int main(void) {
    weft_entity alone = last_egg(1);
    printf("its id is %s\n", last_egg(8).id == alone.id ? "the same" : "different");
}

// Output:
// threads: 1
//   hen 5000 laid a golden egg
//   hen 10000 laid a golden egg
//   20000 entities; the last egg is golden
// threads: 8
//   hen 5000 laid a golden egg
//   hen 10000 laid a golden egg
//   20000 entities; the last egg is golden
// its id is the same
