// Finding entities by what they have and what they lack.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int points;
} Health;
typedef struct {
    int points;
} Shield;
WEFT_REFLECT(Health, points);
WEFT_REFLECT(Shield, points);
WEFT_TAG(Burning);
WEFT_TAG(Poisoned);

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health, Shield, Burning, Poisoned);
    WEFT_SPAWN(world, (Health, 10));
    WEFT_SPAWN(world, (Health, 20), Burning);
    WEFT_SPAWN(world, (Health, 30), Poisoned);
    weft_entity knight = WEFT_SPAWN(world, (Health, 40), (Shield, 5), Burning);

    // An entity at a time.
    weft_query hurting = WEFT_QUERY(world, WEFT_WRITE(Health), WEFT_ANY_OF(Burning, Poisoned), WEFT_WITHOUT(Shield));
    WEFT_EACH (world, hurting, it) {
        WEFT_ITER_MODIFY(it, Health)->points -= 1;
    }
    printf("%zu were hurt\n", weft_query_count(world, hurting));

    // A batch at a time, with a component that only some have.
    weft_query living = WEFT_QUERY(world, WEFT_READ(Health), WEFT_READ_OPTIONAL(Shield));
    int total = 0;
    WEFT_EACH_BATCH (world, living, it) {
        WEFT_EACH_ROW (it.batch, row) {
            const Shield *shield = WEFT_ROW_GET(it.batch, row, Shield);
            total += WEFT_ROW_GET(it.batch, row, Health)->points + (shield ? shield->points : 0);
        }
    }
    printf("%zu have %d points in all\n", weft_query_count(world, living), total);

    // Only a query that names the tag sees a disabled entity.
    WEFT_ADD(world, knight, weft_disabled);
    weft_query disabled = WEFT_QUERY(world, WEFT_WITH(weft_disabled));
    printf("%zu living, %zu disabled\n", weft_query_count(world, living), weft_query_count(world, disabled));
    weft_world_destroy(world);
}

// Output:
// 2 were hurt
// 4 have 103 points in all
// 3 living, 1 disabled
