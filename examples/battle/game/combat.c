// Aiming, firing and taking damage. A parallel system may not write to another entity, so a shot that lands is an
// event.
#include "grid.h"
#include "modules.h"

#define SECONDS_BETWEEN_SCANS 0.5F
#define BOLT_RADIUS 1.5F

static void aim(const weft_step *step, weft_entity entity, Gun *gun, const Transform *transform,
                const Velocity *velocity, const Side *side, const Grid *grid) {
    gun->rescan -= step->dt;
    const Weapon *weapon = gun->rescan <= 0 ? WEFT_GET(step->world, gun->weapon, Weapon) : NULL;
    if (!weapon) {
        return;
    }
    // It searches a ball that reaches from the ship to the weapon's range, in one of the ways that the weapon can
    // point.
    dice luck = dice_for(step, entity, 'a');
    Vec3 way = vec_unit(vec_step(vec_unit(velocity->value), roll_point(&luck), 3 * weapon->traverse));
    Vec3 centre = vec_step(vec_load(transform->position), way, weapon->range / 2);
    nearby near;
    grid_search(grid, enemies_of(side->team), centre, weapon->range / 2, &near);
    gun->target = near.count ? near.contacts[roll_bits(&luck) % near.count]->ship : WEFT_NULL_ENTITY;
    gun->rescan = SECONDS_BETWEEN_SCANS * roll(&luck, 0.5F, 1.5F);
}
WEFT_SYSTEM(aim, WEFT_WRITE(Gun), WEFT_READ(Transform), WEFT_READ(Velocity), WEFT_READ(Side), WEFT_READ_SINGLETON(Grid),
            WEFT_LOOKUP(Weapon));

static void fire(const weft_step *step, weft_entity entity, Gun *gun, const Transform *transform,
                 const Velocity *velocity, const Side *side) {
    gun->reload = clamp(gun->reload - step->dt, 0, INFINITY);
    if (gun->reload > 0 || !gun->target.id) {
        return;
    }
    const Weapon *weapon = WEFT_GET(step->world, gun->weapon, Weapon);
    const Transform *shape = WEFT_GET(step->world, gun->weapon, Transform);
    const Transform *target = WEFT_GET(step->world, gun->target, Transform);
    const Velocity *flight = WEFT_GET(step->world, gun->target, Velocity);
    if (!weapon || !shape || !target || !flight) {
        gun->target = WEFT_NULL_ENTITY;
        return;
    }
    Vec3 from = vec_load(transform->position), to = vec_load(target->position);
    float distance = vec_length(vec_sub(to, from));
    float lead = weapon->kind == WEAPON_BOLT ? distance / weapon->speed : 0;
    Vec3 way = vec_unit(vec_sub(vec_step(to, flight->value, lead), from));
    if (distance > weapon->range || vec_dot(way, vec_unit(velocity->value)) < 1 - 2 * weapon->traverse) {
        return;
    }

    dice luck = dice_for(step, entity, 'f');
    gun->reload = weapon->cooldown * roll(&luck, 0.8F, 1.2F);
    Tint tint = {{side->color[0], side->color[1], side->color[2]}, 0};
    if (weapon->kind == WEAPON_BEAM) {
        WEFT_DEFER_INSTANTIATE(step->commands, gun->weapon, (Beam, entity, gun->target, from, to),
                               (Life, weapon->lifetime, 0), WEFT_FROM(Tint, &tint));
        WEFT_DEFER_EMIT(step->commands, Hit, gun->target, weapon->damage);
    } else {
        Transform bolt = *shape;
        vec_store(bolt.position, vec_step(from, way, bolt.scale[2] / 2));
        transform_face(&bolt, (float[]){way.x, way.y, way.z});
        WEFT_DEFER_INSTANTIATE(step->commands, gun->weapon, (Bolt, side->team), WEFT_FROM(Transform, &bolt),
                               (Velocity, vec_scale(way, weapon->speed)), (Life, weapon->lifetime, 0),
                               WEFT_FROM(Tint, &tint));
    }
}
WEFT_SYSTEM(fire, WEFT_WRITE(Gun), WEFT_READ(Transform), WEFT_READ(Velocity), WEFT_READ(Side), WEFT_LOOKUP(Weapon),
            WEFT_LOOKUP(Transform), WEFT_LOOKUP(Velocity));

// A bolt hits whichever enemy's centre is in its way, so it may pass through the hull of a large ship.
static void strike(const weft_step *step, weft_entity entity, const Bolt *bolt, const Transform *transform,
                   const Weapon *weapon, const Grid *grid) {
    // It must not jump over a ship between one frame and the next.
    float radius = clamp(weapon->speed * step->dt / 2, BOLT_RADIUS, weapon->range);
    nearby near;
    grid_search(grid, enemies_of(bolt->team), vec_load(transform->position), radius, &near);
    if (near.count) {
        WEFT_DEFER_EMIT(step->commands, Hit, near.contacts[0]->ship, weapon->damage);
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(strike, WEFT_READ(Bolt), WEFT_READ(Transform), WEFT_READ(Weapon), WEFT_READ_SINGLETON(Grid));

static Vec3 follow(const weft_world *world, weft_entity ship, Vec3 last_seen) {
    const Transform *transform = WEFT_GET(world, ship, Transform);
    return transform ? vec_load(transform->position) : last_seen;
}

static void stretch_beams(const weft_step *step, Beam *beam, Transform *transform) {
    beam->from = follow(step->world, beam->source, beam->from);
    beam->to = follow(step->world, beam->target, beam->to);
    Vec3 span = vec_sub(beam->to, beam->from);
    vec_store(transform->position, vec_step(beam->from, span, 0.5F));
    transform_face(transform, (float[]){span.x, span.y, span.z});
    transform->scale[2] = vec_length(span);
}
WEFT_SYSTEM(stretch_beams, WEFT_WRITE(Beam), WEFT_WRITE(Transform), WEFT_LOOKUP(Transform));

// A world system, because it writes to whichever entity the event names.
static void take_hits(weft_world *world, const Hit *hit) {
    if (WEFT_HAS(world, hit->ship, Damage)) {
        WEFT_MODIFY(world, hit->ship, Damage)->taken += hit->damage;
    }
}
WEFT_WORLD_SYSTEM(take_hits, WEFT_EVENT(Hit));

static void break_up(const weft_step *step, weft_entity entity, const Damage *damage, const Ship *ship,
                     const Transform *transform, const Velocity *velocity) {
    if (damage->taken >= ship->hull) {
        WEFT_DEFER_EMIT(step->commands, Wreck, entity, vec_load(transform->position), velocity->value, ship->radius);
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(break_up, WEFT_READ(Damage), WEFT_READ(Ship), WEFT_READ(Transform), WEFT_READ(Velocity));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Weapon, Damage, Bolt, Beam, Life, Tint, Hit, Wreck) == WEFT_OK &&
                 WEFT_ADD_SYSTEM(world, aim).id && WEFT_ADD_SYSTEM(world, fire).id &&
                 WEFT_ADD_SYSTEM(world, strike).id && WEFT_ADD_SYSTEM(world, take_hits).id &&
                 WEFT_ADD_SYSTEM(world, break_up, .phase = WEFT_POST_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, stretch_beams, .phase = WEFT_POST_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc combat_module = {.name = "battle.combat", .setup = set_up, WEFT_DEPENDS_ON(&flight_module)};
