// Instances of a prefab share some values and own others. Edits of the prefab reach them, except their overrides.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int id;
} Mesh;
typedef struct {
    int points, max;
} Health;
WEFT_REFLECT(Mesh, id);
WEFT_REFLECT(Health, points, max);

// Shared and owned values are read alike, and the prefab itself is skipped.
static void show(const Mesh *mesh, const Health *health) {
    printf("  mesh %d, health %d of %d\n", mesh->id, health->points, health->max);
}
WEFT_SYSTEM(show, WEFT_READ(Mesh), WEFT_READ(Health));

static void frame(weft_world *world, const char *title) {
    puts(title);
    weft_progress(world, 1);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Mesh, Health);
    WEFT_ADD_SYSTEM(world, show, .pinned = true);
    weft_entity orc = WEFT_PREFAB(world, "Orc", (Mesh, 1), (Health, 10, 10));
    WEFT_SHARE(world, orc, Mesh);

    weft_entity grunt = WEFT_INSTANTIATE(world, orc), chief = WEFT_INSTANTIATE(world, orc);
    WEFT_MODIFY(world, grunt, Health)->points = 4;
    WEFT_SET(world, chief, Mesh, 7);
    frame(world, "one wounded, one with a mesh of its own");

    WEFT_SET(world, orc, Mesh, 2);
    WEFT_SET(world, orc, Health, 20, 20);
    frame(world, "the prefab edited");

    WEFT_REVERT(world, grunt, Health);
    WEFT_REVERT(world, chief, Mesh);
    frame(world, "both reverted");
    weft_world_destroy(world);
}

// Output:
// one wounded, one with a mesh of its own
//   mesh 1, health 4 of 10
//   mesh 7, health 10 of 10
// the prefab edited
//   mesh 2, health 4 of 20
//   mesh 7, health 20 of 20
// both reverted
//   mesh 2, health 20 of 20
//   mesh 2, health 20 of 20
