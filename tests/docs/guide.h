// What the guide's pages take for granted. tools/check_docs.py puts a block of the manual in the place of each BLOCK.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define main first_program
BLOCK("guide#guide");
#undef main
BLOCK("guide/types#describing-a-struct");

static inline weft_world *new_world(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Velocity, weft_name, weft_parent);
    BLOCK("guide/types#describing-a-struct", 2);
    return world;
}

// The manual seldom looks at what a call returns, so this is where a call that failed shows.
static inline void end_world(weft_world *world, const char *example) {
    if (weft_last_error(world) != WEFT_OK) {
        fprintf(stderr, "%s: %s\n", example, weft_last_error_message(world));
        exit(EXIT_FAILURE);
    }
    weft_world_destroy(world);
}

static inline weft_entity new_ship(weft_world *world) {
    return WEFT_SPAWN(world, (Position, 1, -2), (Velocity, 1, 0), Health);
}

#define RUN(example)                                                                                                   \
    do {                                                                                                               \
        weft_world *world = new_world();                                                                               \
        example(world);                                                                                                \
        end_world(world, #example);                                                                                    \
    } while (0)
