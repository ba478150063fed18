// Building a level in a world of its own, as a loading thread would, and then moving it into the game's.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    weft_entity door;
} Lever;
WEFT_REFLECT(Lever, door);

int main(void) {
    weft_world *game = weft_world_create(NULL);
    weft_entity castle = weft_create(game);
    weft_set_name(game, castle, "castle");

    weft_world *level = weft_world_create(NULL);
    WEFT_REGISTER(level, Lever);
    weft_entity gate = weft_create(level);
    weft_set_name(level, gate, "gate");
    weft_set_name(level, WEFT_SPAWN(level, (Lever, gate)), "lever");

    weft_copy_entities(game, level, &(weft_copy_desc){.parent = castle, .move = true}, NULL);
    printf("%zu entities are left behind\n", weft_entity_count(level));
    weft_world_destroy(level);

    char path[64];
    weft_get_path(game, WEFT_GET(game, weft_find(game, "lever"), Lever)->door, path, sizeof path);
    printf("the lever opens %s\n", path);
    weft_world_destroy(game);
}

// Output:
// 0 entities are left behind
// the lever opens castle/gate
