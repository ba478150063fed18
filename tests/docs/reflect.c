// The pages on types, values, text and versions.
#include "guide.h"

BLOCK("guide/types#enums-and-flags");
BLOCK("guide/types#strings-and-vectors");

typedef struct {
    Gait gait;
} Legs;
typedef struct {
    float thrust, heat;
} Engine;
typedef struct {
    int frame;
} Sprite;
typedef Position Transform;
WEFT_REFLECT(Legs, (gait, Gait));
WEFT_REFLECT(Transform, x, y);
WEFT_TAG(Visible);

BLOCK("guide/types#attributes");
BLOCK("guide/types#required-components");
BLOCK("guide/types#values-that-own-something");

static void types(weft_world *world) {
    WEFT_REGISTER(world, Terrain, Sprite, Recorder);
    weft_entity ship = WEFT_SPAWN(world, Terrain, Sprite, Recorder);
    assert(WEFT_HAS(world, ship, Visible) && *WEFT_GET(world, ship, Terrain) == LAND);
    BLOCK("guide/types#without-macros");
}

BLOCK("guide/values#walking-a-value");

static void values_and_text(weft_world *world) {
    WEFT_REGISTER(world, Inventory, Legs);
    weft_entity hero = WEFT_SPAWN(world, Legs);
    BLOCK("guide/types#strings-and-vectors", 2);
    BLOCK("guide/values#paths");
    assert(count == 30 && WEFT_GET(world, hero, Legs)->gait == GAIT_RUN);
    BLOCK("guide/values#walking-a-value", 2);
    BLOCK("guide/text#values-as-text");
    assert(WEFT_GET(world, hero, Inventory)->items.items[2].count == 1);
}

static void resolved_fields(weft_world *world) {
    const weft_component type = WEFT_COMPONENT(Route);
    weft_entity guard = WEFT_SPAWN(world, Route);
    BLOCK("guide/values#resolved-fields");
    assert(WEFT_GET(world, guard, Route)->stops[2].y == 2.5f);
}

static weft_entity spawn_old_ship(weft_world *world) {
    const weft_field_desc power = {.name = "power", .type = WEFT_TYPE_I32};
    const weft_component_desc desc = {.name = "Engine", .size = sizeof(int32_t), .fields = &power, .field_count = 1};
    weft_entity ship = weft_create(world);
    weft_set(world, ship, weft_component_register(world, &desc), &(int32_t){70});
    return ship;
}

static void conversion(weft_world *world) {
    weft_world *old_world = new_world();
    weft_entity old_ship = spawn_old_ship(old_world);
    weft_component old_engine = weft_component_find(old_world, "Engine");
    WEFT_REGISTER(world, Engine);
    weft_entity ship = WEFT_SPAWN(world, Engine);
    BLOCK("guide/versions#converting-values");
    assert(WEFT_GET(world, ship, Engine)->thrust == 70);
    end_world(old_world, __func__);
}

static void log_note(const weft_conversion_note *note, void *context) {
    puts(note->message);
}

static void migration(weft_world *world) {
    weft_entity ship = spawn_old_ship(world);
    BLOCK("guide/versions#migrating-a-live-world");
    assert(WEFT_GET(world, ship, Engine)->thrust == 70);
}

int main(void) {
    RUN(types);
    RUN(values_and_text);
    RUN(resolved_fields);
    RUN(conversion);
    RUN(migration);
}
