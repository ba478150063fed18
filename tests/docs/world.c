// The pages on entities, queries and the world, and what a host decides.
#include "guide.h"

static void entities(weft_world *world) {
    BLOCK("guide/entities#creating-and-destroying");
    BLOCK("guide/entities#creating-and-destroying", 2);
    BLOCK("guide/entities#values");
    BLOCK("guide/entities#tags-and-disabled-entities");
    BLOCK("guide/entities#singletons");
}

static void queries(weft_world *world) {
    weft_entity ship = new_ship(world), frozen = WEFT_SPAWN(world, (Velocity, 5, 5), Frozen);
    BLOCK("guide/queries#queries");
    BLOCK("guide/queries#queries", 2);
    assert(WEFT_GET(world, ship, Position)->x == 2 && WEFT_GET(world, frozen, Velocity)->x == 0);

    weft_query query = WEFT_QUERY(world, WEFT_READ(Position));
    BLOCK("guide/queries#batches");
    BLOCK("guide/queries#changing-the-world-in-a-loop");
    assert(sum == 2 && !weft_alive(world, ship) && weft_query_count(world, query) == 1);
}

static void errors(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/world#errors");
    weft_clear_error(world);
}

BLOCK("guide/world#the-log");

static void log_and_memory(weft_world *world) {
    BLOCK("guide/world#the-log", 2);
    BLOCK("guide/world#compact-and-trim");
}

static void *engine_allocate(size_t size, size_t alignment, void *blocks) {
    ++*(int *)blocks;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void engine_deallocate(void *block, size_t size, size_t alignment, void *blocks) {
    --*(int *)blocks;
    free(block);
}

static void engine_log(weft_log_level level, const char *file, int line, const char *message, void *context) {
    puts(message);
}

static void *engine_submit(weft_job_fn job, void *data, uint32_t jobs, void *context) {
    for (uint32_t i = 0; i < jobs; i++) {
        job(data, i);
    }
    return NULL;
}

static void engine_wait(void *ticket, void *context) {
}

static void host(void) {
    int blocks = 0, *engine = &blocks;
    BLOCK("embedding#what-the-host-decides");
    assert(blocks > 0 && weft_threads_count(world) == 8);
    end_world(world, __func__);
    assert(blocks == 0);
}

int main(void) {
    RUN(entities);
    RUN(queries);
    RUN(errors);
    RUN(log_and_memory);
    host();
}
