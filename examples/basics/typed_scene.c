// A scene that is typed needs no ids or descriptions, and a slip in it is pointed out.
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    int current, max;
} Health;
WEFT_REFLECT(Health, current, max, WEFT_DEFAULT(100, 100));

static const char level[] =
    "{entities: [\n"
    "  {name: 'Guard', prefab: true, components: {Health: {max: 150}}, children: [{name: 'spear'}]},\n"
    "  // He has been in a fight.\n"
    "  {name: 'Otto', instance_of: 'Guard', components: {Health: {current: 30}}},\n"
    "]}";

static void load(weft_world *world, const char *text) {
    if (weft_load(world, &(weft_load_desc){.from = {.bytes = text, .size = strlen(text), .name = "level.json"}},
                  NULL) != WEFT_OK) {
        puts(weft_last_error_message(world));
    }
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Health);
    load(world, level);
    weft_entity otto = weft_find(world, "Otto");
    const Health *health = WEFT_GET(world, otto, Health);
    printf("Otto has %d of %d, and a %s\n", health->current, health->max,
           weft_get_name(world, weft_first_child(world, otto)));

    load(world, "{entities: [{components: {Health: {curent: 30}}}]}");
    weft_world_destroy(world);
}

// Output:
// Otto has 30 of 150, and a spear
// level.json:1:36: Health has no field "curent" (did you mean "current"?)
