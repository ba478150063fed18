// Fires instances of a prefab. It counts fixed steps' time, so every play is the same at any frame rate.
#include "project/game.h"

typedef struct Cannon {
    weft_entity shot; ///< A prefab with a RigidBody.
    float speed, interval;
    float wait; ///< Until the next shot.
    uint32_t shots_left;
} Cannon;
WEFT_REFLECT(Cannon, shot, WEFT_FIELD(speed, WEFT_RANGE(0, 50), WEFT_UNIT("m/s")),
             WEFT_FIELD(interval, WEFT_RANGE(0.1, 10), WEFT_UNIT("s")), WEFT_FIELD(wait, WEFT_UNIT("s")), shots_left,
             WEFT_DEFAULT(.speed = 14, .interval = 2, .wait = 1, .shots_left = 5), WEFT_REQUIRES(Transform));

static void fire(weft_world *world, Cannon *cannon, const WorldTransform *place) {
    cannon->wait -= weft_current_step(world)->dt;
    if (cannon->wait > 0 || cannon->shots_left == 0 || !WEFT_HAS(world, cannon->shot, RigidBody)) {
        return;
    }
    Transform start = *WEFT_GET(world, cannon->shot, Transform);
    RigidBody body = *WEFT_GET(world, cannon->shot, RigidBody);
    const Transform muzzle = transform_from_matrix(place->matrix);
    for (int axis = 0; axis < 3; axis++) {
        const float forward = -place->matrix[8 + axis] / muzzle.scale[2];
        start.position[axis] = muzzle.position[axis] + forward;
        body.velocity[axis] = cannon->speed * forward;
    }
    WEFT_INSTANTIATE(world, cannon->shot, WEFT_FROM(Transform, &start), WEFT_FROM(RigidBody, &body));
    cannon->wait = cannon->interval;
    cannon->shots_left--;
    WEFT_LOG(world, WEFT_LOG_INFO, "Fired, with %u left", (unsigned)cannon->shots_left);
}
WEFT_WORLD_SYSTEM(fire, WEFT_WRITE(Cannon), WEFT_READ(WorldTransform));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready =
        WEFT_REGISTER(world, Cannon) == WEFT_OK && WEFT_ADD_SYSTEM(world, fire, .phase = WEFT_ON_FIXED_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc module = {.name = "Cannon", .setup = set_up};
GAME_MODULE(module);
