// The configuration file, as types. Reflection reads it, so a field that is added here is a field of the file.
#ifndef BATTLE_CONFIG_H
#define BATTLE_CONFIG_H

#include "battle.h"
#include "components.h"

enum { MAX_NAME = 60 };

typedef struct Look {
    weft_string mesh, material;
    float scale[3]; ///< A beam ignores the last, which is its length.
} Look;
WEFT_REFLECT(Look, RENDER_FILE(mesh, "mesh"), RENDER_FILE(material, "material"), BETWEEN(scale, 0.01, 1000),
             WEFT_DEFAULT(WEFT_STRING("builtin:cube"), WEFT_STRING(""), {1, 1, 1}));

typedef struct WeaponType {
    weft_string name;
    Look look;
    Weapon stats;
} WeaponType;
WEFT_REFLECT(WeaponType, name, (look, Look), (stats, Weapon));
WEFT_VECTOR(WeaponTypes, WeaponType);

typedef struct ShipType {
    weft_string name;
    weft_string weapon; ///< By name. Without one the ship is unarmed.
    Look look;
    Ship stats;
} ShipType;
WEFT_REFLECT(ShipType, name, weapon, (look, Look), (stats, Ship));
WEFT_VECTOR(ShipTypes, ShipType);

typedef struct FleetPlan {
    weft_string ship; ///< By name.
    uint32_t size, squadron;
} FleetPlan;
WEFT_REFLECT(FleetPlan, ship, BETWEEN(size, 0, MAX_SHIPS), BETWEEN(squadron, 1, 1000),
             WEFT_DEFAULT(WEFT_STRING(""), 100, 10));
WEFT_VECTOR(FleetPlans, FleetPlan);

typedef struct TeamPlan {
    weft_string name;
    float color[3], base[3];
    FleetPlans fleets;
} TeamPlan;
WEFT_REFLECT(TeamPlan, name, BETWEEN(color, 0, 1), BETWEEN(base, -1, 1), (fleets, FleetPlans),
             WEFT_DEFAULT(WEFT_STRING(""), {1, 1, 1}, {0, 0, 0}, {NULL, 0, 0}));
WEFT_VECTOR(TeamPlans, TeamPlan);

typedef struct Scenery {
    weft_string sky, glow, fireball, shock_wave;
    Light sun;
} Scenery;
WEFT_REFLECT(Scenery, RENDER_FILE(sky, "image"), RENDER_FILE(glow, "image"), RENDER_FILE(fireball, "image"),
             RENDER_FILE(shock_wave, "image"), (sun, Light));

typedef struct Battle {
    Arena arena;
    Boids boids;
    Scenery scenery;
    WeaponTypes weapons;
    ShipTypes ships;
    TeamPlans teams;
} Battle;
WEFT_REFLECT(Battle, (arena, Arena), (boids, Boids), (scenery, Scenery), (weapons, WeaponTypes), (ships, ShipTypes),
             (teams, TeamPlans));

/// Returns a checked configuration, for weft_value_destroy; or NULL, with the reason in `result`.
Battle *config_read(weft_world *world, const battle_desc *desc, battle_result *result);

/// The ships of all the fleets.
uint64_t config_count_ships(const Battle *config);

#endif
