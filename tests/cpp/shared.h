// Components that C and C++ both use, and the C side of a game.
#ifndef TESTS_CPP_SHARED_H
#define TESTS_CPP_SHARED_H

#include "support/components.h"

typedef enum Gait { GAIT_STAND, GAIT_RUN } Gait;
WEFT_ENUM(Gait, GAIT_STAND, GAIT_RUN);

WEFT_VECTOR(Stops, Position);

typedef struct Courier {
    weft_string label;
    Stops stops;
    Gait gait;
    Position home;
} Courier;
WEFT_REFLECT(Courier, label, (stops, Stops), (gait, Gait), (home, Position));

// Two components of one type, which C++ must put up with.
typedef struct Point {
    float x, y;
} Start, Goal;
WEFT_REFLECT(Start, x, y);
WEFT_REFLECT(Goal, x, y);

WEFT_BEGIN_DECLS_

/// Registers Courier, and adds a system named "hurry" that gives each running courier's Health.current its stops.
weft_entity c_hire_courier(weft_world *world);
weft_component c_courier_handle(void);

/// As an editor does, which has no struct: the number of texts under `path`.
size_t c_count_texts(const weft_world *world, weft_entity entity, const char *path);

WEFT_END_DECLS_

#endif
