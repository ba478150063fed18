// Writes the scene that the editor and the player open: the configuration as singletons, prefabs and fleets.
#include "game/battle.h"
#include "render/components.h"

#include <stdio.h>
#include <stdlib.h>

static bool add_camera(weft_world *world) {
    Transform eye = transform_at(-30, 40, 125);
    transform_face(&eye, (float[]){30, -40, -125});
    return WEFT_SPAWN(world, (weft_name, WEFT_STRING("camera")), WEFT_FROM(Transform, &eye), (Camera, 45, 0, 1, 2000))
        .id;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "Usage: weft-battle-scene FILE\n");
        return EXIT_FAILURE;
    }
    weft_world *world = weft_world_create(NULL);
    battle_result result;
    const bool written =
        battle_start(world, &(battle_desc){.config = BATTLE_ASSETS "/battle.json", .no_launch = true}, &result) &&
        add_camera(world) &&
        weft_save(world, &(weft_save_desc){.to.path = argv[1], .no_systems = true, .no_clock = true}) == WEFT_OK;
    if (!written) {
        fprintf(stderr, "weft-battle-scene: %s\n", result.error[0] ? result.error : weft_last_error_message(world));
    }
    weft_world_destroy(world);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
