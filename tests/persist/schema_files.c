// Writes the sample's schemas, its scene and one of its values into the current folder.
#include "sample.h"

#include <stdio.h>

int main(void) {
    weft_world *world = weft_world_create(NULL);
    sample_build(world, 3);
    const weft_component captain = weft_component_find(world, "Captain");
    const weft_field_desc level = {
        .name = "level", .type = WEFT_TYPE_F32, .attributes = &(weft_attributes){.max = 0.1, .unit = "\"m\""}};
    const weft_component odd = weft_component_register(
        world, &(weft_component_desc){.name = "a/b~c %é", .size = 4, .fields = &level, .field_count = 1});
    weft_set(world, weft_create(world), odd, &(float){0.1f});
    weft_prefab_set_file(world, weft_find_prefab(world, "Raider"), "raider.json");
    weft_save_schema(world, (weft_component){0}, (weft_destination){.path = "scene.schema.json"});
    weft_save_schema(world, captain, (weft_destination){.path = "value.schema.json"});
    weft_save(world, &(weft_save_desc){.to.path = "scene.json"});
    weft_save_value(world, captain, weft_get(world, weft_find(world, "station"), captain),
                    &(weft_save_desc){.to.path = "value.json"});
    const bool failed = weft_last_error(world) != WEFT_OK;
    if (failed) {
        puts(weft_last_error_message(world));
    }
    weft_world_destroy(world);
    return failed;
}
