// Shows a spark where two bodies meet hard.
#include "project/game.h"

#define LEAST_SPEED 3

typedef struct Spark {
    float seconds;
} Spark;
WEFT_REFLECT(Spark, WEFT_FIELD(seconds, WEFT_RANGE(0.01, 10)), WEFT_DEFAULT(0.4F), WEFT_REQUIRES(Tint));

static void strike_sparks(weft_world *world, const ContactBegan *contact) {
    const weft_entity prefab = weft_find_prefab(world, "Spark");
    if (prefab.id && contact->speed > LEAST_SPEED) {
        const Transform place = transform_at(contact->point[0], contact->point[1], contact->point[2]);
        WEFT_INSTANTIATE(world, prefab, WEFT_FROM(Transform, &place));
    }
}
WEFT_WORLD_SYSTEM(strike_sparks, WEFT_EVENT(ContactBegan));

static void fade_sparks(const weft_step *step, weft_entity entity, const Spark *spark, Tint *tint) {
    tint->fade += step->dt / spark->seconds;
    if (tint->fade >= 1) {
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(fade_sparks, WEFT_READ(Spark), WEFT_WRITE(Tint));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Spark) == WEFT_OK &&
                 WEFT_ADD_SYSTEM(world, strike_sparks, .phase = WEFT_ON_FIXED_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, fade_sparks, .phase = WEFT_ON_FIXED_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc module = {.name = "Spark", .setup = set_up};
GAME_MODULE(module);
