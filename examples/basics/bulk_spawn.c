// Creating and destroying many entities in one call.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
typedef struct {
    int points;
} Health;
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Health, points);
WEFT_TAG(Soldier);

enum { COLUMNS = 40, ROWS = 25, COUNT = COLUMNS * ROWS };

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Health, Soldier);

    Position grid[COUNT];
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            grid[row * COLUMNS + column] = (Position){(float)column, (float)row};
        }
    }

    // Each gets its own position, the same health and the tag. On failure none is created.
    weft_entity army[COUNT];
    if (WEFT_SPAWN_MANY(world, COUNT, army, WEFT_FROM_ARRAY(Position, grid), (Health, 50), Soldier) != WEFT_OK) {
        fprintf(stderr, "%s\n", weft_last_error_message(world));
        weft_world_destroy(world);
        return 1;
    }
    const Position *last = WEFT_GET(world, army[COUNT - 1], Position);
    printf("%zu soldiers, the last at (%g, %g) with %d points\n", weft_entity_count(world), last->x, last->y,
           WEFT_GET(world, army[COUNT - 1], Health)->points);

    weft_destroy_many(world, army, COLUMNS);
    printf("%zu without the front row\n", weft_entity_count(world));
    weft_world_destroy(world);
}

// Output:
// 1000 soldiers, the last at (39, 24) with 50 points
// 960 without the front row
