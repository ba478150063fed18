// Turns an entity about the vertical. Press Play, change this file and save it: the change arrives while it plays.
#include "project/game.h"

#include <math.h>

typedef struct Spin {
    float speed;
} Spin;
WEFT_REFLECT(Spin, WEFT_FIELD(speed, WEFT_UNIT("degrees/s")), WEFT_DEFAULT(90), WEFT_REQUIRES(Transform));

static void spin(const weft_step *step, const Spin *self, Transform *transform) {
    const float half_angle = self->speed * step->dt * 3.14159265F / 360;
    const float s = sinf(half_angle), c = cosf(half_angle);
    float *q = transform->rotation;
    const float turned[4] = {c * q[0] + s * q[2], c * q[1] + s * q[3], c * q[2] - s * q[0], c * q[3] - s * q[1]};
    memcpy(q, turned, sizeof turned);
}
WEFT_SYSTEM(spin, WEFT_READ(Spin), WEFT_WRITE(Transform));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Spin) == WEFT_OK && WEFT_ADD_SYSTEM(world, spin).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

static const weft_module_desc module = {.name = "Spin", .setup = set_up};
GAME_MODULE(module);
