// Compiles as it stands, as C and as C++. With -DMISUSE=n, case n takes its wrong form and must not compile.
#include <weft/weft.h>

typedef struct Position {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

typedef struct Velocity {
    float x, y;
} Velocity;
WEFT_REFLECT(Velocity, x, y);

typedef struct Body {
    Position position;
    float *mass;
    struct {
        float angle;
    } spin;
} Body;

#if MISUSE == 1 // a struct that is not reflected as a field
WEFT_REFLECT(Body, spin);
#elif MISUSE == 2 // a pointer as a bare field
WEFT_REFLECT(Body, (position, Position), mass);
#elif MISUSE == 3 // a nested field of another type
WEFT_REFLECT(Body, (position, Velocity));
#elif MISUSE == 4 // a field that does not exist
WEFT_REFLECT(Body, (position, Position), weight);
#else
WEFT_REFLECT(Body, (position, Position));
#endif

void move(const weft_step *step, Position *position, const Velocity *velocity);
#if MISUSE == 5 // system parameters in another order than the terms
WEFT_SYSTEM(move, WEFT_WRITE(Velocity), WEFT_READ(Position));
#elif MISUSE == 6 // a writable parameter for a read term
WEFT_SYSTEM(move, WEFT_READ(Position), WEFT_READ(Velocity));
#elif MISUSE == 7 // a parameter with no term
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_WITH(Velocity));
#else
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity));
#endif

void grow(weft_world *world, weft_entity entity, Body *body);
#if MISUSE == 8 // a declared system that takes the world
WEFT_SYSTEM(grow, WEFT_WRITE(Body));
#else
WEFT_WORLD_SYSTEM(grow, WEFT_WRITE(Body));
#endif

void use(weft_world *world, weft_commands *commands, weft_entity entity, Position *position, const Velocity *velocity) {
#if MISUSE == 9 // setting from a pointer to another type
    WEFT_SET_FROM(world, entity, Position, velocity);
#elif MISUSE == 10 // the same for a singleton
    WEFT_SINGLETON_SET_FROM(world, Position, velocity);
#elif MISUSE == 11 // the same for a command
    WEFT_DEFER_SET_FROM(commands, entity, Position, velocity);
#elif MISUSE == 12 // the same for a spawn
    WEFT_SPAWN(world, WEFT_FROM(Position, velocity));
#elif MISUSE == 13 // writing through a pointer from get
    WEFT_GET(world, entity, Position)->x = 1;
#elif MISUSE == 14 // a component where an entity belongs
    weft_destroy(world, WEFT_COMPONENT(Position));
#else
    WEFT_SET_FROM(world, entity, Position, position);
    WEFT_SINGLETON_SET_FROM(world, Velocity, velocity);
    WEFT_DEFER_SET_FROM(commands, entity, Position, position);
    WEFT_SPAWN(world, WEFT_FROM(Velocity, velocity));
    WEFT_MODIFY(world, entity, Position)->x = 1;
    weft_destroy(world, entity);
#endif
}

typedef enum Mode { MODE_OFF, MODE_ON } Mode;
#if MISUSE == 15 // an enumerator that does not exist
WEFT_ENUM(Mode, MODE_OFF, MODE_AUTO);
#elif MISUSE == 16 // an item that is no attribute
WEFT_ENUM(Mode, MODE_OFF, WEFT_ENUMERATOR(MODE_ON, WEFT_DEFAULT(MODE_ON)));
#elif MISUSE == 17 // two lists, of which one would be lost
WEFT_ENUM(Mode, MODE_OFF, WEFT_ENUMERATOR(MODE_ON, WEFT_FORMERLY("up"), WEFT_FORMERLY("lit")));
#else
WEFT_ENUM(Mode, MODE_OFF, WEFT_ENUMERATOR(MODE_ON, WEFT_FORMERLY("up", "lit")));
#endif

typedef enum Sign { MINUS = -1, PLUS = 1 } Sign;
typedef struct Lamp {
    Mode mode, history[2];
    Sign sign;
    unsigned count, counts[2];
    int level;
} Lamp;
#if MISUSE == 20 && !defined(__cplusplus) // an enum as a bare field, which C could take for an integer
WEFT_REFLECT(Lamp, mode);
#elif MISUSE == 21 && !defined(__cplusplus)        // the same for an array
WEFT_REFLECT(Lamp, history);
#elif MISUSE >= 20 && MISUSE <= 21 || MISUSE == 22 // the same for a signed one that is not reflected
WEFT_REFLECT(Lamp, sign);
#else
WEFT_REFLECT(Lamp, (mode, Mode), (history, Mode), count, counts, level);
#endif

WEFT_VECTOR(Trail, Position);
WEFT_VECTOR(Speeds, Velocity);

void push(const weft_world *world, Trail *trail, Speeds *speeds, const Position *position, const Velocity *velocity) {
#if MISUSE == 18 // an element of another type
    WEFT_VECTOR_PUSH(world, Trail, trail, velocity);
#elif MISUSE == 19 // a vector of another type
    WEFT_VECTOR_RESIZE(world, Trail, speeds, 1);
#else
    WEFT_VECTOR_PUSH(world, Trail, trail, position);
    WEFT_VECTOR_PUSH(world, Speeds, speeds, velocity);
#endif
}
