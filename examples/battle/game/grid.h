// The spatial hash that flocking, aiming and bolts share. It is a singleton, rebuilt at the start of each frame.
#ifndef BATTLE_GRID_H
#define BATTLE_GRID_H

#include "components.h"

/// A copy of what others need to know of a ship.
typedef struct Contact {
    Vec3 position, velocity;
    float radius;
    uint32_t row; ///< Its team, and its cell's Y and Z.
    weft_entity ship;
} Contact;
WEFT_REFLECT(Contact, (position, Vec3), (velocity, Vec3), radius, row, ship);
WEFT_VECTOR(Contacts, Contact);
WEFT_VECTOR(Offsets, uint32_t);

/// The part of a contact that a search reads. Only these are sorted: the smaller they are, the more stay in the cache.
typedef struct Spot {
    Vec3 position;
    uint32_t row, contact;
} Spot;
WEFT_REFLECT(Spot, (position, Vec3), row, contact);
WEFT_VECTOR(Spots, Spot);

typedef struct Grid {
    Contacts contacts;
    Spots sorted;
    Offsets starts; ///< Where each bucket begins in `sorted`.
    uint32_t mask;  ///< The number of buckets, less one.
    uint32_t teams; ///< A bit for each team that has ships.
    float cells_per_unit;
} Grid;
WEFT_REFLECT(Grid, (contacts, Contacts), (sorted, Spots), (starts, Offsets), mask, teams, cells_per_unit,
             WEFT_OPTIONS(.transient = true));

/// A search stops at this many, which bounds the cost of a crowd.
enum { MAX_NEARBY = 32 };

typedef struct nearby {
    uint32_t count;
    const Contact *contacts[MAX_NEARBY];
} nearby;

static inline uint32_t friends_of(uint32_t team) {
    return 1U << team % MAX_TEAMS;
}

static inline uint32_t enemies_of(uint32_t team) {
    return ~friends_of(team);
}

/// Finds ships within `radius` of a point. `teams` has a bit for each team that counts.
void grid_search(const Grid *grid, uint32_t teams, Vec3 centre, float radius, nearby *found);

/// A hint that a search of one team's ships is coming. It changes no result.
void grid_expect(const Grid *grid, uint32_t team, Vec3 centre, float radius);

#endif
