// Ships fly as boids. Each rule adds to the helm's wish, and `steer` then turns the ship as far as it can.
#include "grid.h"
#include "modules.h"

#define WALL_MARGIN 30.0F
#define ROWS_AHEAD 2

static float above_zero(float value) {
    return (value + fabsf(value)) / 2;
}

static void flock_ship(Helm *helm, const Transform *transform, const Ship *ship, const Side *side, const Boids *boids,
                       const Grid *grid) {
    Vec3 position = vec_load(transform->position), away = {0}, together = {0}, along = {0};
    nearby near;
    grid_search(grid, friends_of(side->team), position, boids->sight + ship->radius, &near);
    // The loop has no branch, as the processor would guess wrong half the time. The ship finds itself, with no gap.
    for (uint32_t i = 0; i < near.count; i++) {
        const Contact *other = near.contacts[i];
        Vec3 gap = vec_sub(other->position, position);
        float distance = vec_length(gap) + 1e-3F, room = ship->radius + other->radius;
        float overlap = room / distance - 1;
        away = vec_step(away, gap, -(above_zero(overlap) - above_zero(overlap - 4)) / distance);
        together = vec_step(together, gap, 1);
        along = vec_step(along, other->velocity, 1);
    }
    helm->wish = vec_step(helm->wish, away, boids->separation);
    helm->wish = vec_step(helm->wish, vec_unit(together), boids->cohesion);
    helm->wish = vec_step(helm->wish, vec_unit(along), boids->alignment);
}

// It takes a whole batch, so that it can have the memory for a later ship's search fetched during this one's.
static void flock(const weft_step *step, const weft_batch *batch) {
    (void)step;
    const Boids *boids = WEFT_ROW_GET(batch, 0, Boids);
    const Grid *grid = WEFT_ROW_GET(batch, 0, Grid);
    WEFT_EACH_ROW (batch, row) {
        const Ship *ship = WEFT_ROW_GET(batch, row, Ship);
        const Side *side = WEFT_ROW_GET(batch, row, Side);
        const Transform *later = weft_batch_value(batch, 0, row + ROWS_AHEAD);
        if (later) {
            grid_expect(grid, side->team, vec_load(later->position), boids->sight + ship->radius);
        }
        flock_ship(WEFT_ROW_MODIFY(batch, row, Helm), WEFT_ROW_GET(batch, row, Transform), ship, side, boids, grid);
    }
}

static weft_system add_flock(weft_world *world) {
    return weft_system_add(
        world, &(weft_system_desc){.name = "flock",
                                   .batch = flock,
                                   .terms = WEFT_TERMS(WEFT_READ(Transform), WEFT_WRITE(Helm), WEFT_READ(Ship),
                                                       WEFT_READ(Side), WEFT_READ_SINGLETON(Boids),
                                                       WEFT_READ_SINGLETON(Grid))});
}

static void pursue(const weft_step *step, Helm *helm, const Transform *transform, const Gun *gun, const Boids *boids) {
    const Transform *target = WEFT_GET(step->world, gun->target, Transform);
    if (target) {
        Vec3 gap = vec_sub(vec_load(target->position), vec_load(transform->position));
        helm->wish = vec_step(helm->wish, vec_unit(gap), boids->pursuit);
    }
}
WEFT_SYSTEM(pursue, WEFT_WRITE(Helm), WEFT_READ(Transform), WEFT_READ(Gun), WEFT_READ_SINGLETON(Boids),
            WEFT_LOOKUP(Transform));

// From 0 at the margin, through 1 at the wall, and on.
static float pressure(float distance, float wall) {
    return clamp((distance - wall) / WALL_MARGIN + 1, 0, 10);
}

static void avoid_walls(Helm *helm, const Transform *transform, const Arena *arena, const Boids *boids) {
    Vec3 outwards = {transform->position[0], 0, transform->position[2]};
    float y = transform->position[1];
    Vec3 push = vec_scale(vec_unit(outwards), -pressure(vec_length(outwards), arena->radius));
    push.y = pressure(-y, arena->height / 2) - pressure(y, arena->height / 2);
    helm->wish = vec_step(helm->wish, push, boids->wall);
}
WEFT_SYSTEM(avoid_walls, WEFT_WRITE(Helm), WEFT_READ(Transform), WEFT_READ_SINGLETON(Arena),
            WEFT_READ_SINGLETON(Boids));

// Turns it about its own Z axis.
static void roll_by(Transform *transform, float bank) {
    float *q = transform->rotation, x = q[0], y = q[1], z = q[2], w = q[3];
    float cosine = 1 / sqrtf(1 + bank * bank), sine = bank * cosine;
    q[0] = x * cosine + y * sine, q[1] = y * cosine - x * sine;
    q[2] = z * cosine + w * sine, q[3] = w * cosine - z * sine;
}

static void steer(const weft_step *step, Helm *helm, Velocity *velocity, Transform *transform, const Ship *ship) {
    Vec3 heading = vec_dot(velocity->value, velocity->value) > 0 ? vec_unit(velocity->value) : (Vec3){0, 0, -1};
    // Only the part of the wish that is across the heading can turn a ship.
    Vec3 turn = vec_step(helm->wish, heading, -vec_dot(helm->wish, heading));
    turn = vec_scale(turn, ship->agility / clamp(vec_length(turn), 1, INFINITY));
    heading = vec_unit(vec_step(heading, turn, step->dt));
    velocity->value = vec_scale(heading, ship->speed);

    float leftwards = turn.x * heading.z - turn.z * heading.x;
    helm->bank += (clamp(leftwards / 2, -0.7F, 0.7F) - helm->bank) * clamp(3 * step->dt, 0, 1);
    helm->wish = (Vec3){0};
    transform_face(transform, (float[]){heading.x, heading.y, heading.z});
    roll_by(transform, helm->bank);
}
WEFT_SYSTEM(steer, WEFT_WRITE(Helm), WEFT_WRITE(Velocity), WEFT_WRITE(Transform), WEFT_READ(Ship));

// Bolts and embers too.
static void move(const weft_step *step, Transform *transform, const Velocity *velocity) {
    vec_store(transform->position, vec_step(vec_load(transform->position), velocity->value, step->dt));
}
WEFT_SYSTEM(move, WEFT_WRITE(Transform), WEFT_READ(Velocity));

static weft_status set_up(weft_world *world, void *config) {
    (void)config;
    bool ready = WEFT_REGISTER(world, Helm, Gun, Boids) == WEFT_OK && WEFT_SINGLETON_ADD(world, Boids) == WEFT_OK &&
                 add_flock(world).id && WEFT_ADD_SYSTEM(world, pursue).id && WEFT_ADD_SYSTEM(world, avoid_walls).id &&
                 WEFT_ADD_SYSTEM(world, steer, .phase = WEFT_POST_UPDATE).id &&
                 WEFT_ADD_SYSTEM(world, move, .phase = WEFT_POST_UPDATE).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc flight_module = {.name = "battle.flight", .setup = set_up, WEFT_DEPENDS_ON(&grid_module)};
