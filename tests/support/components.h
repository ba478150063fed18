// The components that most tests share.
#ifndef TESTS_COMPONENTS_H
#define TESTS_COMPONENTS_H

#include <weft/weft.h>

typedef struct Position {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

typedef struct Velocity {
    float x, y;
} Velocity;
WEFT_REFLECT(Velocity, x, y);

typedef struct Health {
    int current, max;
} Health;
WEFT_REFLECT(Health, current, max, WEFT_DEFAULT(80, 100));

typedef struct Target {
    weft_entity entity;
} Target;
WEFT_REFLECT(Target, entity);

typedef struct Big {
    int numbers[256];
} Big;
WEFT_REFLECT(Big, numbers);

typedef struct Rare {
    int number;
} Rare;
WEFT_REFLECT(Rare, number, WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));

WEFT_TAG(Frozen);
WEFT_TAG(Enemy);

/// No test registers it.
typedef struct Stranger {
    int number;
} Stranger;
WEFT_REFLECT(Stranger, number);

#endif
