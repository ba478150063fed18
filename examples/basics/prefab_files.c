// A level that uses a prefab from another file, and so follows later edits of that file.
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    int current, max;
} Health;
WEFT_REFLECT(Health, current, max);

// A game would check the name, join it to its folder of assets and set `source->path`.
static bool open_asset(const char *file, weft_source *source, void *context) {
    const weft_buffer *ship_file = context;
    *source = (weft_source){.bytes = ship_file->data, .size = ship_file->size};
    return strcmp(file, "ship.json") == 0;
}

int main(void) {
    weft_buffer level_file = {0}, ship_file = {0};
    weft_world *editor = weft_world_create(NULL);
    WEFT_REGISTER(editor, Health);
    weft_entity ship = WEFT_PREFAB(editor, "Ship", (Health, 100, 100));
    weft_prefab_set_file(editor, ship, "ship.json");
    WEFT_INSTANTIATE(editor, ship, (Health, 25, 100));
    weft_save(editor, &(weft_save_desc){.to.buffer = &level_file});

    // The prefab changes after the level has been saved.
    WEFT_SET(editor, ship, Health, 300, 300);
    weft_set_name(editor, WEFT_SPAWN(editor, (weft_parent, ship)), "turret");
    weft_save(editor, &(weft_save_desc){.to.buffer = &ship_file, .only = {.roots = &ship, .root_count = 1}});
    weft_world_destroy(editor);

    weft_world *game = weft_world_create(NULL);
    WEFT_REGISTER(game, Health);
    weft_load_result result;
    weft_load(game,
              &(weft_load_desc){.from = {.bytes = level_file.data, .size = level_file.size},
                                .open = open_asset,
                                .context = &ship_file},
              &result);
    const Health *health = WEFT_GET(game, result.root, Health);
    printf("the wreck has %d of %d, and a %s\n", health->current, health->max,
           weft_get_name(game, weft_first_child(game, result.root)));
    weft_buffer_free(&level_file);
    weft_buffer_free(&ship_file);
    weft_world_destroy(game);
}

// Output:
// the wreck has 25 of 300, and a turret
