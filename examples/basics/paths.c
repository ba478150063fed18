// A tool edits and walks a component by path, through its vectors.
#include <stdio.h>
#include <weft/weft.h>

// The tool comes first in this file, so it cannot see the game's structs.

typedef struct {
    const weft_world *world;
    weft_entity entity;
} Selection;

static weft_walk_step print_place(const weft_place *place, void *context) {
    const Selection *selection = context;
    printf("%*s%s", 2 * (int)place->depth, "", place->path);
    double number;
    weft_string text = {0};
    if (WEFT_PATH_READ(selection->world, selection->entity, place->path, &text) == WEFT_OK) {
        printf(" = %s", text.text);
        weft_string_free(selection->world, &text);
    } else if (WEFT_PATH_READ(selection->world, selection->entity, place->path, &number) == WEFT_OK) {
        printf(" = %g", number);
    }
    putchar('\n');
    return WEFT_WALK_INTO;
}

static void edit(weft_world *world, weft_entity entity) {
    weft_path_resize(world, entity, "Inventory.items", 2);
    WEFT_PATH_WRITE(world, entity, "Inventory.items[1].name", &(weft_string)WEFT_STRING("arrows"));
    WEFT_PATH_WRITE(world, entity, "Inventory.items[1].count", &(double){20});
    weft_path_walk(world, entity, "Inventory", print_place, &(Selection){world, entity});

    weft_path_erase(world, entity, "Inventory.items", 5);
    puts(weft_last_error_message(world));
}

// The game.

typedef struct {
    weft_string name;
    uint8_t count;
} Item;
WEFT_REFLECT(Item, name, count, WEFT_DEFAULT(WEFT_STRING("stone"), 1));
WEFT_VECTOR(Items, Item);

typedef struct {
    Items items;
} Inventory;
WEFT_REFLECT(Inventory, (items, Items));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Inventory);
    edit(world, WEFT_SPAWN(world, Inventory));
    weft_world_destroy(world);
}

// Output:
// Inventory
//   Inventory.items
//     Inventory.items[0]
//       Inventory.items[0].name = stone
//       Inventory.items[0].count = 1
//     Inventory.items[1]
//       Inventory.items[1].name = arrows
//       Inventory.items[1].count = 20
// Inventory.items: the index 5 is past the end of its 2 elements
