// Transform propagation: a parent term visits parents first, and hands each child its parent's value.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Offset, Place;
WEFT_REFLECT(Place, x, y);
WEFT_REFLECT(Offset, x, y, WEFT_REQUIRES(Place));

static void propagate(const Offset *offset, const Place *parent, Place *place) {
    *place = parent ? (Place){parent->x + offset->x, parent->y + offset->y} : *offset;
}
WEFT_SYSTEM(propagate, WEFT_READ(Offset), WEFT_PARENT(Place), WEFT_WRITE(Place));

static void print_place(const weft_world *world, weft_entity entity) {
    const Place *place = WEFT_GET(world, entity, Place);
    printf("the moon is at %g, %g\n", place->x, place->y);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Offset);
    WEFT_ADD_SYSTEM(world, propagate);

    // The order of creation does not matter.
    weft_entity moon = WEFT_SPAWN(world, (Offset, 0, 1));
    weft_entity planet = WEFT_SPAWN(world, (Offset, 10, 0));
    weft_entity sun = WEFT_SPAWN(world, (Offset, 100, 100));
    weft_set_parent(world, moon, planet);
    weft_set_parent(world, planet, sun);
    weft_progress(world, 1);
    print_place(world, moon);

    weft_set_parent(world, moon, sun);
    weft_progress(world, 1);
    print_place(world, moon);
    weft_world_destroy(world);
}

// Output:
// the moon is at 110, 101
// the moon is at 100, 101
