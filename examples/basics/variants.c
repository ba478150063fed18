// Prefabs built from other prefabs: a variant overrides its base, and a nested prefab is a node of another.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int damage, range;
} Weapon;
WEFT_REFLECT(Weapon, damage, range);

static void print_ship(const weft_world *world, weft_entity ship) {
    WEFT_EACH_IN_TREE (world, ship, node) {
        char path[64];
        const Weapon *weapon = WEFT_GET(world, node, Weapon);
        weft_get_path(world, node, path, sizeof path);
        if (weapon) {
            printf("%s: damage %d, range %d\n", path, weapon->damage, weapon->range);
        } else {
            puts(path);
        }
    }
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Weapon);
    weft_entity gun = WEFT_PREFAB(world, "Gun", (Weapon, 5, 100));
    weft_entity cannon = WEFT_VARIANT(world, gun, "Cannon", (Weapon, 50, 100));

    // Instantiating under a prefab nests.
    weft_entity frigate = WEFT_PREFAB(world, "Frigate");
    WEFT_INSTANTIATE(world, gun, (weft_parent, frigate));
    WEFT_INSTANTIATE(world, cannon, (weft_parent, frigate));
    weft_entity ship = WEFT_INSTANTIATE(world, frigate);
    weft_set_name(world, ship, "Argo");

    // Both edits pass through the variant and the frigate to the ship. The cannon keeps its own damage.
    WEFT_SET(world, gun, Weapon, 6, 300);
    WEFT_SPAWN(world, (weft_name, WEFT_STRING("Sight")), (weft_parent, gun));
    print_ship(world, ship);
    weft_world_destroy(world);
}

// Output:
// Argo
// Argo/Gun: damage 6, range 300
// Argo/Gun/Sight
// Argo/Cannon: damage 50, range 300
// Argo/Cannon/Sight
