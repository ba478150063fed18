// Enums and flags keep their names, so tools can show and take them.
#include <stdio.h>
#include <weft/weft.h>

typedef enum { GAIT_STAND, GAIT_WALK, GAIT_RUN } Gait;
WEFT_ENUM(Gait, (GAIT_STAND, "stand"), (GAIT_WALK, "walk"), (GAIT_RUN, "run"));

typedef uint8_t Terrain;
enum { LAND = 1, WATER = 2, AIR = 4 };
WEFT_FLAGS(Terrain, LAND, WATER, AIR, WEFT_DEFAULT(LAND));

typedef struct {
    Gait gait;
    Terrain crosses;
} Legs;
WEFT_REFLECT(Legs, (gait, Gait), (crosses, Terrain));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Legs);
    weft_entity duck = WEFT_SPAWN(world, Legs);
    WEFT_MODIFY(world, duck, Legs)->crosses |= WATER;

    const weft_component_desc *terrain = weft_component_describe(world, WEFT_COMPONENT(Terrain));
    for (size_t i = 0; i < terrain->enumerator_count; i++) {
        const weft_enumerator *flag = &terrain->enumerators[i];
        printf("[%c] %s\n", WEFT_GET(world, duck, Legs)->crosses & flag->value ? 'x' : ' ', flag->name);
    }

    WEFT_PATH_WRITE(world, duck, "Legs.gait", &(weft_string)WEFT_STRING("run"));
    printf("running: %s\n", WEFT_GET(world, duck, Legs)->gait == GAIT_RUN ? "yes" : "no");
    WEFT_PATH_WRITE(world, duck, "Legs.gait", &(weft_string)WEFT_STRING("wakl"));
    puts(weft_last_error_message(world));
    weft_world_destroy(world);
}

// Output:
// [x] LAND
// [x] WATER
// [ ] AIR
// running: yes
// Legs.gait: Gait has no value named "wakl" (did you mean "walk"?)
