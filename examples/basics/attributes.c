// Attributes tell an editor how to show a field, and what it may write there.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float thrust, heat;
} Engine;
WEFT_REFLECT(Engine, WEFT_FIELD(thrust, WEFT_RANGE(0, 500), WEFT_UNIT("kN"), WEFT_PAIRS("widget", "slider")),
             WEFT_FIELD(heat, WEFT_READ_ONLY, WEFT_NOT_SAVED), WEFT_DESCRIPTION("Pushes the ship forward"));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Engine);
    weft_entity ship = WEFT_SPAWN(world, Engine);

    const weft_component_desc *engine = weft_component_describe(world, WEFT_COMPONENT(Engine));
    const weft_attributes *thrust = engine->fields[0].attributes;
    printf("%s: a %s from %g to %g %s\n", engine->attributes->description, weft_attribute_find(thrust, "widget"),
           thrust->min, thrust->max, thrust->unit);

    WEFT_PATH_WRITE(world, ship, "Engine.thrust", &(float){900});
    puts(weft_last_error_message(world));
    WEFT_PATH_WRITE(world, ship, "Engine.heat", &(float){20});
    puts(weft_last_error_message(world));

    uint64_t hash = weft_world_hash(world);
    WEFT_MODIFY(world, ship, Engine)->heat = 20;
    printf("heat %s the state hash\n", weft_world_hash(world) == hash ? "is not in" : "is in");
    weft_world_destroy(world);
}

// Output:
// Pushes the ship forward: a slider from 0 to 500 kN
// Engine.thrust: 900 is outside the range from 0 to 500
// Engine.heat: it is read-only, so only code may change it
// heat is not in the state hash
