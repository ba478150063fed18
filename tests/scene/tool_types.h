// A field of each kind that a key or a comparison can name.
#ifndef TESTS_TOOL_TYPES_H
#define TESTS_TOOL_TYPES_H

#include "fixture.h"

#include <stdio.h>

typedef enum Stance { Fleeing = -1, Idle, Charging = 5 } Stance;
WEFT_ENUM(Stance, Fleeing, Idle, Charging);

typedef enum Traits { Flying = 1, Armed = 2, Cloaked = 8 } Traits;
WEFT_FLAGS(Traits, Flying, Armed, Cloaked);

typedef struct Unit {
    Stance stance;
    Traits traits;
    bool awake;
    int8_t level;
    uint64_t serial;
    int64_t debt;
    double mass;
    char code[8];
    weft_string title;
    Position corners[2];
} Unit;
WEFT_REFLECT(Unit, (stance, Stance), (traits, Traits), awake, level, serial, debt, mass, code, title,
             (corners, Position));

WEFT_VECTOR(Waypoints, Position);

typedef struct Route {
    Waypoints points;
} Route;
WEFT_REFLECT(Route, (points, Waypoints));

typedef struct Mesh {
    uint16_t id;
} Mesh;
WEFT_REFLECT(Mesh, id);

WEFT_VECTOR(Targets, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

static inline void register_tool_types(weft_world *world) {
    ASSERT_OK(WEFT_REGISTER(world, Unit, Route, Mesh, Targets));
}

static inline void set_title(weft_world *world, weft_entity entity, const char *title) {
    ASSERT_OK(weft_string_set(world, &WEFT_MODIFY(world, entity, Unit)->title, title));
}

static inline void set_route(weft_world *world, weft_entity entity, const Position *points, size_t count) {
    const Route route = {{.items = (Position *)points, .count = (uint32_t)count}};
    ASSERT_OK(weft_set(world, entity, WEFT_COMPONENT(Route), &route));
}

/// Gives the entity a Position whose x is its number, by which the tests' stories name it.
static inline weft_entity numbered(weft_world *world, int number, weft_entity entity) {
    ASSERT_OK(WEFT_SET(world, entity, Position, (float)number, 0));
    return entity;
}

#endif
