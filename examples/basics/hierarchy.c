// Parents and ordered children. Cloning, disabling and destroying take the whole subtree.
#include <stdio.h>
#include <weft/weft.h>

static void print_tree(const weft_world *world, const char *title, weft_entity root) {
    printf("%s:", title);
    WEFT_EACH_IN_TREE (world, root, node) {
        printf(" %s%s", weft_get_name(world, node), WEFT_HAS(world, node, weft_disabled) ? " (off)" : "");
    }
    printf("\n");
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, weft_name, weft_parent);
    weft_entity ship = WEFT_SPAWN(world, (weft_name, WEFT_STRING("ship")));
    weft_entity turret = WEFT_SPAWN(world, (weft_name, WEFT_STRING("turret")), (weft_parent, ship));
    weft_entity gun = WEFT_SPAWN(world, (weft_name, WEFT_STRING("gun")), (weft_parent, turret));
    weft_entity engine = WEFT_SPAWN(world, (weft_name, WEFT_STRING("engine")), (weft_parent, ship));
    print_tree(world, "built", ship);

    weft_insert_child(world, engine, ship, turret);
    print_tree(world, "reordered", ship);

    weft_clone(world, turret);
    weft_enable(world, turret, false);
    print_tree(world, "cloned", ship);

    if (weft_set_parent(world, ship, gun) != WEFT_OK) {
        puts(weft_last_error_message(world));
    }

    weft_set_parent(world, gun, WEFT_NULL_ENTITY);
    weft_destroy(world, ship);
    print_tree(world, "salvaged", gun);
    printf("%zu left\n", weft_entity_count(world));
    weft_world_destroy(world);
}

// Output:
// built: ship turret gun engine
// reordered: ship engine turret gun
// cloned: ship engine turret (off) gun (off) turret gun
// weft_set_parent: "ship" cannot be a child of "gun", because it would be its own ancestor
// salvaged: gun
// 1 left
