// An inspector that has never seen the game's structs. Give it edits as pairs of a path and a text, or none for a tour:
//
//     inspector 'Merchant.cargo[0].count' 3 Merchant.mood fleeing
#include <stdio.h>
#include <weft/weft.h>

weft_world *game_create(void);

typedef struct {
    weft_world *world;
    weft_entity entity;
    weft_buffer text;
} Inspector;

// An editor would choose a widget by the category, and take its limits from the place.
static weft_walk_step show_place(const weft_place *place, void *context) {
    Inspector *inspector = context;
    if (place->category == WEFT_CATEGORY_STRUCT || place->category == WEFT_CATEGORY_SEQUENCE) {
        return WEFT_WALK_INTO;
    }
    weft_path_get_text(inspector->world, inspector->entity, place->path, &inspector->text);
    printf("%s = %s", place->path, inspector->text.data);
    if (place->attributes && place->attributes->unit) {
        printf(" %s", place->attributes->unit);
    }
    if (place->min < place->max) {
        printf(" (%g to %g)", place->min, place->max);
    }
    puts(place->read_only ? " (read-only)" : "");
    return WEFT_WALK_OVER;
}

static void show_entity(Inspector *inspector) {
    weft_component components[16];
    const size_t count = weft_list_components(inspector->world, inspector->entity, components, 16);
    for (size_t i = 0; i < count && i < 16; i++) {
        const char *name = weft_component_describe(inspector->world, components[i])->name;
        weft_path_walk(inspector->world, inspector->entity, name, show_place, inspector);
    }
}

// clang-format off
static const char *const tour[] = {
    "Merchant.awake", "false",
    "Merchant.badge", "M-2",
    "Merchant.position", "[1e3, 0.1]",
    "Merchant.heading", "180",
    "Merchant.mood", "fleeing",
    "Merchant.permits", "Market | Palace",
    "Merchant.partner", "Ben",
    "Merchant.cargo", "[{}, {name: 'silk'}]",
    "Merchant.cargo[1].count", "3",
    "Merchant.cargo[0].name", "sea salt",
    "Merchant.cargo[0].count", "100",
    "Merchant.mood", "tarding",
    "Merchant.serial", "1",
};
// clang-format on

int main(int argc, char **argv) {
    Inspector inspector = {.world = game_create()};
    inspector.entity = weft_find(inspector.world, "Ada");
    show_entity(&inspector);

    const char *const *edits = argc > 1 ? (const char *const *)argv + 1 : tour;
    const size_t count = argc > 1 ? (size_t)argc - 1 : sizeof tour / sizeof *tour;
    for (size_t i = 0; i + 1 < count; i += 2) {
        if (weft_path_set_text(inspector.world, inspector.entity, edits[i], edits[i + 1]) != WEFT_OK) {
            printf("refused: %s\n", weft_last_error_message(inspector.world));
        }
    }

    show_entity(&inspector);
    weft_buffer_free(&inspector.text);
    weft_world_destroy(inspector.world);
}

// Output:
// Merchant.awake = true
// Merchant.badge = M-1
// Merchant.serial = 7001 (read-only)
// Merchant.position[0] = 2.5 m
// Merchant.position[1] = 4 m
// Merchant.heading = 90 degrees
// Merchant.mood = Trading
// Merchant.permits = Harbour
// Merchant.partner = null
// Merchant.cargo[0].name = salt
// Merchant.cargo[0].count = 12 (0 to 99)
// weft.Name.text = Ada
// refused: Merchant.cargo[0].count: count expects a number from 0 to 99, found the number 100
// refused: Merchant.mood: mood has no value "tarding" (did you mean "Trading"?)
// refused: Merchant.serial: it is read-only, so only code may change it
// Merchant.awake = false
// Merchant.badge = M-2
// Merchant.serial = 7001 (read-only)
// Merchant.position[0] = 1000 m
// Merchant.position[1] = 0.1 m
// Merchant.heading = 180 degrees
// Merchant.mood = Fleeing
// Merchant.permits = Market | Palace
// Merchant.partner = #257
// Merchant.cargo[0].name = sea salt
// Merchant.cargo[0].count = 12 (0 to 99)
// Merchant.cargo[1].name = silk
// Merchant.cargo[1].count = 3 (0 to 99)
// weft.Name.text = Ada
