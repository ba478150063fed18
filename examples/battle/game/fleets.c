// Fleets replace their losses, a squadron at a time, so the fight goes on.
#include "modules.h"

#define SECONDS_TO_ARRIVE 0.5F

// Within the spawn range of the base, and inside the arena.
static Vec3 pick_arrival(const Fleet *fleet, const Arena *arena, dice *luck) {
    Vec3 base = {fleet->base[0] * arena->radius, 0, fleet->base[2] * arena->radius};
    Vec3 scatter = roll_point(luck);
    Vec3 at = vec_step(base, (Vec3){scatter.x, 0, scatter.z}, arena->spawn_range);
    at = vec_scale(vec_unit(at), clamp(vec_length(at), 0, arena->radius));
    at.y = clamp(fleet->base[1] + scatter.y, -1, 1) * arena->height / 2;
    return at;
}

// The squadron forms a wedge that heads away from its own side.
static void launch(weft_world *world, Fleet *fleet, const Arena *arena, uint32_t count, bool warps, dice *luck) {
    const Ship *ship = WEFT_GET(world, fleet->ship, Ship);
    const Transform *shape = WEFT_GET(world, fleet->ship, Transform);
    Vec3 leader = pick_arrival(fleet, arena, luck);
    Vec3 stray = roll_point(luck);
    stray.y /= 4;
    Vec3 heading = vec_unit(vec_step(vec_scale(vec_unit(vec_load(fleet->base)), -1), stray, 0.7F));
    Vec3 right = vec_unit((Vec3){-heading.z, 0, heading.x});
    for (uint32_t rank = 0, file = 0; ship && shape && count > 0; count--) {
        Transform transform = *shape;
        Vec3 at = vec_step(leader, heading, -2 * ship->radius * (float)rank);
        at = vec_step(at, right, ship->radius * (2 * (float)file - (float)rank));
        vec_store(transform.position, vec_step(at, roll_point(luck), ship->radius / 2));
        transform_face(&transform, (float[]){heading.x, heading.y, heading.z});
        weft_entity made = WEFT_INSTANTIATE(world, fleet->ship, WEFT_FROM(Transform, &transform),
                                            (Velocity, vec_scale(heading, ship->speed)));
        if (!made.id || (warps && WEFT_ADD(world, made, Arriving) != WEFT_OK)) {
            return;
        }
        fleet->launched++;
        file = file < rank ? file + 1 : 0;
        rank += file == 0;
    }
}

static void reinforce(weft_world *world, weft_entity entity, Fleet *fleet, const Arena *arena) {
    size_t alive = weft_list_instances(world, fleet->ship, NULL, 0);
    uint32_t missing = alive < fleet->size ? fleet->size - (uint32_t)alive : 0;
    if (fleet->squadron == 0 || (missing < fleet->squadron && alive > 0)) {
        return;
    }
    dice luck = dice_for(weft_current_step(world), entity, arena->seed);
    const bool warps = fleet->launched > 0;
    for (uint32_t count; missing > 0; missing -= count) {
        count = missing < fleet->squadron ? missing : fleet->squadron;
        launch(world, fleet, arena, count, warps, &luck);
    }
}
WEFT_WORLD_SYSTEM(reinforce, WEFT_WRITE(Fleet), WEFT_READ_SINGLETON(Arena));

// A ship begins as a streak, and shrinks to the shape of its prefab.
static void arrive(const weft_step *step, weft_entity entity, Arriving *arriving, Transform *transform) {
    const Transform *shape = WEFT_GET(step->world, weft_get_prefab(step->world, entity), Transform);
    float done = arriving->progress = clamp(arriving->progress + step->dt / SECONDS_TO_ARRIVE, 0, 1);
    if (shape) {
        float stretch = 1 + 8 * (1 - done) * (1 - done);
        vec_store(transform->scale, (Vec3){shape->scale[0] * done, shape->scale[1] * done, shape->scale[2] * stretch});
    }
    if (done == 1) {
        WEFT_DEFER_REMOVE(step->commands, entity, Arriving);
    }
}
WEFT_SYSTEM(arrive, WEFT_WRITE(Arriving), WEFT_WRITE(Transform), WEFT_LOOKUP(Transform));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Fleet, Arriving) == WEFT_OK &&
                 WEFT_ADD_SYSTEM(world, reinforce, .phase = WEFT_POST_UPDATE, .interval = 0.5F).id &&
                 WEFT_ADD_SYSTEM(world, arrive, .phase = WEFT_POST_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc fleets_module = {.name = "battle.fleets", .setup = set_up, WEFT_DEPENDS_ON(&flight_module)};
