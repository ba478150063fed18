// An editor's filter box: queries from text, sorted by name, with mistakes underlined.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int current, max;
} Health;
WEFT_REFLECT(Health, current, max);
WEFT_VECTOR(Targets, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_TAG(Frozen);

static weft_entity spawn_ship(weft_world *world, const char *name, int health) {
    weft_entity ship = WEFT_SPAWN(world, (Health, health, 100));
    weft_set_name(world, ship, name);
    return ship;
}

static void show_matches(weft_world *world, const char *text) {
    printf("> %s\n", text);
    weft_query_error error;
    weft_query query = weft_query_parse(world, text, &error);
    if (!query.id) {
        printf("  %*s^ %s\n", (int)error.column - 1, "", error.message);
        return;
    }
    weft_sorted by_name = weft_sorted_create(world, &(weft_sorted_desc){.query = query, .order = "weft.Name"});
    WEFT_EACH_SORTED (world, by_name, it) {
        printf("  %s\n", weft_get_name(world, it.entity));
    }
    weft_sorted_destroy(world, by_name);
    weft_query_destroy(world, query);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health, Targets, Frozen);
    weft_entity mothership = spawn_ship(world, "mothership", 100);
    WEFT_LINK(world, spawn_ship(world, "wasp", 5), Targets, mothership);
    WEFT_LINK(world, spawn_ship(world, "hornet", 60), Targets, mothership);
    WEFT_ADD(world, spawn_ship(world, "drifter", 80), Frozen);

    show_matches(world, "Targets(mothership)");
    show_matches(world, "Frozen || Health.current < 10");
    show_matches(world, "!Frozen, Health.curent < 10");
    show_matches(world, "Targets(motherhsip)");
    weft_world_destroy(world);
}

// Output:
// > Targets(mothership)
//   hornet
//   wasp
// > Frozen || Health.current < 10
//   drifter
//   wasp
// > !Frozen, Health.curent < 10
//                   ^ Health has no field "curent" (did you mean "current"?)
// > Targets(motherhsip)
//           ^ no entity is named "motherhsip" (did you mean "mothership"?)
