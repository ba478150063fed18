#include "shared.h"

static void hurry(Health *health, const Courier *courier) {
    health->current = courier->gait == GAIT_RUN ? (int)courier->stops.count : -1;
}
WEFT_SYSTEM(hurry, WEFT_WRITE(Health), WEFT_READ(Courier));

weft_entity c_hire_courier(weft_world *world) {
    Position stops[] = {{1, 2}, {3, 4}};
    WEFT_REGISTER(world, Courier, Health);
    WEFT_ADD_SYSTEM(world, hurry);
    return WEFT_SPAWN(world, (Courier, WEFT_STRING("from C"), WEFT_ITEMS(stops), GAIT_STAND, {0, 0}), Health);
}

weft_component c_courier_handle(void) {
    return WEFT_COMPONENT(Courier);
}

static weft_walk_step count_text(const weft_place *place, void *count) {
    *(size_t *)count += place->category == WEFT_CATEGORY_TEXT;
    return WEFT_WALK_INTO;
}

size_t c_count_texts(const weft_world *world, weft_entity entity, const char *path) {
    size_t count = 0;
    return weft_path_walk(world, entity, path, count_text, &count) == WEFT_OK ? count : 0;
}
