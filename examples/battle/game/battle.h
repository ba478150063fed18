// The game, for any host. It draws nothing and reads no input: ships and shots have the components of
// render/components.h, for whatever shows them.
//
//     battle_start(world, &(battle_desc){.config = "battle.json"}, &result);
//
// The configuration becomes singletons (Arena, Boids), prefabs (Ship, Weapon) and entities (Fleet). The systems keep no
// copy of it, so any of those may be edited between two frames.
#ifndef BATTLE_BATTLE_H
#define BATTLE_BATTLE_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The types and systems, with no entities: enough to run a battle that has been saved as a scene.
extern const weft_module_desc battle_module;

typedef struct battle_desc {
    const char *config; ///< The path of the JSON file.
    const char *assets; ///< The folder of the meshes, materials and images. If given, each that is named must be there.
    uint32_t ships;     ///< If not 0, the fleets and the arena's floor are scaled to this many in all.
    const uint32_t *seed; ///< If given, it replaces the file's.
    bool no_launch;       ///< Leave the ships to arrive in the first second of play.
} battle_desc;

typedef struct battle_result {
    uint32_t ships;
    char error[1024]; ///< For a fault in the file, it begins with the name, line and column.
} battle_result;

/// Imports battle_module, reads the configuration and launches the fleets. Call it once for a world. A fault in the
/// file is found before any entity is made.
bool battle_start(weft_world *world, const battle_desc *desc, battle_result *result);

#ifdef __cplusplus
}
#endif

#endif
