// Links between entities: to one target or many, with data, followed both ways, and never dangling.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    weft_entity station;
    int bay;
} DockedAt;
WEFT_REFLECT(DockedAt, station, bay, WEFT_RELATION(WEFT_DESTROY_SOURCE));
WEFT_VECTOR(Targets, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, DockedAt, Targets);
    weft_entity station = weft_create(world), raider = weft_create(world), scout = weft_create(world);
    weft_entity freighter = WEFT_SPAWN(world, (DockedAt, station, 3));
    WEFT_SPAWN(world, (DockedAt, station, 5));
    WEFT_LINK(world, raider, Targets, freighter);
    WEFT_LINK(world, raider, Targets, scout);
    WEFT_LINK(world, scout, Targets, station);

    weft_query docked = WEFT_QUERY(world, WEFT_RELATED(DockedAt, station), WEFT_READ(DockedAt));
    WEFT_EACH (world, docked, it) {
        printf("bay %d is taken\n", WEFT_ITER_GET(it, DockedAt)->bay);
    }
    weft_query aiming = WEFT_QUERY(world, WEFT_WITH(Targets));
    printf("%zu aim at something, %zu at the freighter\n", weft_query_count(world, aiming),
           weft_list_sources(world, freighter, WEFT_COMPONENT(Targets), NULL, 0));

    // The docked ships go down with the station, and all links to the three are dropped.
    weft_destroy(world, station);
    printf("%zu live, %zu aims, and at %u\n", weft_entity_count(world), weft_query_count(world, aiming),
           (unsigned)WEFT_GET(world, raider, Targets)->count);
    weft_world_destroy(world);
}

// Output:
// bay 3 is taken
// bay 5 is taken
// 2 aim at something, 1 at the freighter
// 2 live, 1 aims, and at 1
