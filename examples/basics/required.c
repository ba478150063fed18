// A component brings along those that it cannot do without.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y, scale;
} Transform;
WEFT_REFLECT(Transform, x, y, scale, WEFT_DEFAULT(.scale = 1));

typedef struct {
    int frame;
} Sprite;
WEFT_REFLECT(Sprite, frame, WEFT_REQUIRES(Transform));
WEFT_TAG(Coin, WEFT_REQUIRES(Sprite));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Coin);

    weft_entity plain = WEFT_SPAWN(world, Coin);
    weft_entity large = WEFT_SPAWN(world, Coin, (Transform, .scale = 3));
    printf("scales: %g and %g\n", WEFT_GET(world, plain, Transform)->scale, WEFT_GET(world, large, Transform)->scale);
    weft_world_destroy(world);
}

// Output:
// scales: 1 and 3
