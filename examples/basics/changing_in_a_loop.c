// A loop may create and destroy entities. What is destroyed before its turn is skipped, and what is new waits for the
// next pass.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int number;
} Rock;
WEFT_REFLECT(Rock, number);

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Rock);
    weft_entity first = WEFT_SPAWN(world, (Rock, 1));
    weft_entity second = WEFT_SPAWN(world, (Rock, 2));
    WEFT_SPAWN(world, (Rock, 3));

    weft_query rocks = WEFT_QUERY(world, WEFT_READ(Rock));
    for (int pass = 1; pass <= 2; pass++) {
        printf("pass %d:", pass);
        WEFT_EACH (world, rocks, it) {
            printf(" %d", WEFT_ITER_GET(it, Rock)->number);
            if (it.entity.id == first.id) {
                weft_destroy(world, first);
                weft_destroy(world, second);
                WEFT_SPAWN(world, (Rock, 4));
            }
        }
        printf("\n");
    }
    weft_world_destroy(world);
}

// Output:
// pass 1: 1 3
// pass 2: 3 4
