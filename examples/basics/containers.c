// A component with strings and vectors needs no hooks, and a system may grow them.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    weft_string name;
    int count;
} Item;
WEFT_REFLECT(Item, name, count);
WEFT_VECTOR(Items, Item);

typedef struct {
    weft_string owner;
    Items items;
} Inventory;
WEFT_REFLECT(Inventory, owner, (items, Items));

static void forage(const weft_step *step, Inventory *inventory) {
    WEFT_VECTOR_PUSH(step->world, Items, &inventory->items, &(Item){WEFT_STRING("berries"), 5});
}
WEFT_SYSTEM(forage, WEFT_WRITE(Inventory));

static void print_inventory(const Inventory *inventory) {
    printf("%s:", inventory->owner.text);
    for (uint32_t i = 0; i < inventory->items.count; i++) {
        printf(" %d %s", inventory->items.items[i].count, inventory->items.items[i].name.text);
    }
    putchar('\n');
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Inventory);
    WEFT_ADD_SYSTEM(world, forage);

    Item kit[] = {{WEFT_STRING("rope"), 1}, {WEFT_STRING("candles"), 3}};
    weft_entity hero = WEFT_SPAWN(world, (Inventory, WEFT_STRING("Ada"), WEFT_ITEMS(kit)));

    // A clone has contents of its own.
    weft_entity twin = weft_clone(world, hero);
    Inventory *inventory = WEFT_MODIFY(world, twin, Inventory);
    weft_string_append(world, &inventory->owner, "'s twin");
    WEFT_VECTOR_REMOVE(world, Items, &inventory->items, 0);

    weft_progress(world, 1);
    print_inventory(WEFT_GET(world, hero, Inventory));
    print_inventory(WEFT_GET(world, twin, Inventory));
    weft_world_destroy(world);
}

// Output:
// Ada: 1 rope 3 candles 5 berries
// Ada's twin: 3 candles 5 berries
