// Undo and redo of any change, with no code for each sort of change.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int hits;
} Health;
typedef struct {
    weft_entity entity;
} Follows;
WEFT_REFLECT(Health, hits);
WEFT_REFLECT(Follows, entity);

static void show(const weft_world *world, weft_entity camera, const char *title) {
    const weft_entity ship = WEFT_GET(world, camera, Follows)->entity;
    if (weft_alive(world, ship)) {
        printf("%s: the camera follows %s, with %d hits and a %s\n", title, weft_get_name(world, ship),
               WEFT_GET(world, ship, Health)->hits, weft_get_name(world, weft_first_child(world, ship)));
    } else {
        printf("%s: the camera follows nothing\n", title);
    }
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health, Follows, weft_name);
    weft_entity ship = WEFT_SPAWN(world, (weft_name, WEFT_STRING("Argo")), (Health, 10));
    WEFT_SPAWN(world, (weft_name, WEFT_STRING("turret")), (weft_parent, ship));
    weft_entity camera = WEFT_SPAWN(world, (Follows, ship));

    weft_transaction_begin(world, "Damage");
    WEFT_MODIFY(world, ship, Health)->hits -= 3;
    weft_transaction_commit(world);

    weft_transaction_begin(world, "Delete");
    weft_destroy(world, ship);
    weft_transaction_commit(world);
    show(world, camera, "edited");

    while (weft_undo_count(world)) {
        weft_undo(world);
        show(world, camera, weft_redo_name(world, 0));
    }
    weft_redo(world);
    show(world, camera, "redone");
    weft_world_destroy(world);
}

// Output:
// edited: the camera follows nothing
// Delete: the camera follows Argo, with 7 hits and a turret
// Damage: the camera follows Argo, with 10 hits and a turret
// redone: the camera follows Argo, with 7 hits and a turret
