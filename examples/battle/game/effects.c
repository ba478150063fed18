// Flashes and explosions, and the ageing of all that is short-lived. Combat knows nothing of them: it only sends
// events.
#include "modules.h"

enum { EMBERS = 7 };

static void add_effect(const weft_step *step, weft_entity prefab, Vec3 position, Vec3 velocity, float size,
                       dice *luck) {
    if (!weft_alive(step->world, prefab)) {
        return;
    }
    Transform transform = {.scale = {size / 4, size / 4, size / 4}, .rotation = {0, 0, 0, 1}};
    Vec3 facing = vec_step(roll_point(luck), (Vec3){0, 1, 0}, 1.5F); // A shock wave is roughly level.
    vec_store(transform.position, position);
    transform_face(&transform, (float[]){facing.x, facing.y, facing.z});
    WEFT_DEFER_INSTANTIATE(step->commands, prefab, WEFT_FROM(Transform, &transform), (Velocity, velocity),
                           (Swell, size));
}

static void flash(const weft_step *step, const Hit *hit, const Effects *effects) {
    const Transform *transform = WEFT_GET(step->world, hit->ship, Transform);
    const Velocity *velocity = WEFT_GET(step->world, hit->ship, Velocity);
    if (transform && velocity) {
        dice luck = dice_for(step, hit->ship, 'h');
        add_effect(step, effects->flash, vec_load(transform->position), velocity->value, roll(&luck, 1, 1.5F), &luck);
    }
}
WEFT_SYSTEM(flash, WEFT_EVENT(Hit), WEFT_READ_SINGLETON(Effects), WEFT_LOOKUP(Transform), WEFT_LOOKUP(Velocity));

static void explode(const weft_step *step, const Wreck *wreck, const Effects *effects) {
    dice luck = dice_for(step, wreck->ship, 'e');
    Vec3 drift = vec_scale(wreck->velocity, 0.3F);
    float size = wreck->radius * roll(&luck, 0.8F, 1.2F);
    add_effect(step, effects->fireball, wreck->position, drift, size, &luck);
    add_effect(step, effects->shock_wave, wreck->position, drift, size, &luck);
    for (int i = 0; i < EMBERS; i++) {
        add_effect(step, effects->ember, wreck->position, vec_step(drift, roll_point(&luck), 8 * size), size, &luck);
    }
}
WEFT_SYSTEM(explode, WEFT_EVENT(Wreck), WEFT_READ_SINGLETON(Effects));

static void age(const weft_step *step, weft_entity entity, Life *life, Tint *tint) {
    life->age += step->dt;
    float spent = clamp(life->age / life->span, 0, 1);
    tint->fade = spent * spent;
    if (spent == 1) {
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(age, WEFT_WRITE(Life), WEFT_WRITE(Tint));

// Fast at first, from a quarter of its size.
static void swell(Transform *transform, const Swell *to, const Life *life) {
    float left = 1 - clamp(life->age / life->span, 0, 1);
    float size = to->size * (1 - 0.75F * left * left * left);
    vec_store(transform->scale, (Vec3){size, size, size});
}
WEFT_SYSTEM(swell, WEFT_WRITE(Transform), WEFT_READ(Swell), WEFT_READ(Life));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Swell, Effects) == WEFT_OK &&
                 WEFT_ADD_SYSTEM(world, age, .phase = WEFT_POST_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, swell, .phase = WEFT_POST_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, flash, .phase = WEFT_POST_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, explode, .phase = WEFT_POST_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc effects_module = {.name = "battle.effects", .setup = set_up, WEFT_DEPENDS_ON(&combat_module)};
