// The battle's state. All of it is reflected, so it is hashed, rewound, saved and edited with no code of its own.
// The ranges hold for the configuration file and for an editor alike.
#ifndef BATTLE_COMPONENTS_H
#define BATTLE_COMPONENTS_H

#include "maths.h"
#include "render/components.h"

#define BETWEEN(field, min, max) WEFT_FIELD(field, WEFT_RANGE(min, max))

enum { MAX_TEAMS = 8, MAX_SHIPS = 10000000 };

// Singletons

/// A drum around the origin.
typedef struct Arena {
    float radius, height;
    float spawn_range; ///< How far from its team's base a squadron may arrive.
    float cell_size;   ///< Of the spatial hash. Twice the boids' sight is about the fastest.
    uint32_t seed;
} Arena;
WEFT_REFLECT(Arena, BETWEEN(radius, 10, 50000), BETWEEN(height, 10, 50000), BETWEEN(spawn_range, 0, 50000),
             BETWEEN(cell_size, 2, 1000), seed, WEFT_DEFAULT(250, 100, 150, 14, 1));

typedef struct Boids {
    float sight; ///< How far a ship looks for the rest of its flock.
    float separation, cohesion, alignment, wall, pursuit;
} Boids;
WEFT_REFLECT(Boids, BETWEEN(sight, 0, 100), BETWEEN(separation, 0, 100), BETWEEN(cohesion, 0, 100),
             BETWEEN(alignment, 0, 100), BETWEEN(wall, 0, 100), BETWEEN(pursuit, 0, 100),
             WEFT_DEFAULT(7, 2, 0.5F, 2, 3, 1));

/// The prefabs of what is seen when a ship is hit or destroyed.
typedef struct Effects {
    weft_entity flash, fireball, shock_wave, ember;
} Effects;
WEFT_REFLECT(Effects, flash, fireball, shock_wave, ember);

// Shared with a prefab, so one edit reaches every instance

typedef struct Ship {
    float speed;
    float agility; ///< The fastest turn, in radians a second.
    float hull;    ///< The damage that destroys it.
    float radius;  ///< Of the room that it keeps, and the measure of its explosion.
} Ship;
WEFT_REFLECT(Ship, BETWEEN(speed, 0.1, 1000), BETWEEN(agility, 0, 20), BETWEEN(hull, 0.1, 1e6),
             BETWEEN(radius, 0.1, 100), WEFT_DEFAULT(20, 1.5F, 10, 1.5F));

typedef enum WeaponKind { WEAPON_BOLT, WEAPON_BEAM } WeaponKind;
WEFT_ENUM(WeaponKind, (WEAPON_BOLT, "bolt"), (WEAPON_BEAM, "beam"));

/// On the prefab of a weapon's shots.
typedef struct Weapon {
    WeaponKind kind;
    float cooldown, lifetime; ///< In seconds.
    float speed;              ///< Of a bolt.
    float range, damage;
    float traverse; ///< Where it can point: from 0, dead ahead, to 1, all round.
} Weapon;
WEFT_REFLECT(Weapon, (kind, WeaponKind), BETWEEN(cooldown, 0.02, 600), BETWEEN(lifetime, 0.02, 60),
             BETWEEN(speed, 1, 1000), BETWEEN(range, 1, 300), BETWEEN(damage, 0, 1e6), BETWEEN(traverse, 0, 1),
             WEFT_DEFAULT(WEAPON_BOLT, 1, 0.5F, 100, 40, 1, 0.1F));

typedef struct Side {
    uint32_t team;
    float color[3]; ///< Of its shots.
} Side;
WEFT_REFLECT(Side, BETWEEN(team, 0, MAX_TEAMS - 1), BETWEEN(color, 0, 1), WEFT_DEFAULT(0, {1, 1, 1}));

// Owned by each entity

typedef struct Velocity {
    Vec3 value;
} Velocity;
WEFT_REFLECT(Velocity, (value, Vec3));

typedef struct Helm {
    Vec3 wish;  ///< Where the ship would like to turn. Each rule of flight adds to it.
    float bank; ///< The tangent of half its roll.
} Helm;
WEFT_REFLECT(Helm, (wish, Vec3), bank);

typedef struct Gun {
    weft_entity weapon; ///< The prefab of its shots, or null.
    weft_entity target;
    float reload, rescan; ///< Seconds until it may fire, and until it looks for a target.
} Gun;
WEFT_REFLECT(Gun, weapon, target, reload, rescan);

typedef struct Damage {
    float taken;
} Damage;
WEFT_REFLECT(Damage, taken);

typedef struct Bolt {
    uint32_t team;
} Bolt;
WEFT_REFLECT(Bolt, team);

/// Each end follows its ship for as long as that lives.
typedef struct Beam {
    weft_entity source, target;
    Vec3 from, to;
} Beam;
WEFT_REFLECT(Beam, source, target, (from, Vec3), (to, Vec3));

/// The entity fades as it ages, and is then destroyed.
typedef struct Life {
    float span, age;
} Life;
WEFT_REFLECT(Life, BETWEEN(span, 0.02, 60), BETWEEN(age, 0, 60), WEFT_DEFAULT(1, 0));

/// The scale that the entity swells to over its Life.
typedef struct Swell {
    float size;
} Swell;
WEFT_REFLECT(Swell, size, WEFT_DEFAULT(1));

/// On a ship that is still dropping out of warp.
typedef struct Arriving {
    float progress;
} Arriving;
WEFT_REFLECT(Arriving, BETWEEN(progress, 0, 1));

/// One team's ships of one type, which it keeps up to strength.
typedef struct Fleet {
    weft_entity ship; ///< The prefab.
    uint32_t size, squadron;
    float base[3]; ///< In the arena, from -1 to 1 on each axis.
    uint64_t launched;
} Fleet;
WEFT_REFLECT(Fleet, ship, BETWEEN(size, 0, MAX_SHIPS), BETWEEN(squadron, 1, 1000), BETWEEN(base, -1, 1),
             WEFT_FIELD(launched, WEFT_READ_ONLY), WEFT_DEFAULT({0}, 0, 1, {0, 0, 0}, 0));

// Events

typedef struct Hit {
    weft_entity ship;
    float damage;
} Hit;
WEFT_REFLECT(Hit, ship, damage);

/// A ship has been destroyed.
typedef struct Wreck {
    weft_entity ship;
    Vec3 position, velocity;
    float radius;
} Wreck;
WEFT_REFLECT(Wreck, ship, (position, Vec3), (velocity, Vec3), radius);

#endif
