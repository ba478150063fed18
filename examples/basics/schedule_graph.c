// The schedule as a graph, with the reason for each edge: schedule_graph | dot -Tsvg -o schedule.svg
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x;
} Position;
typedef struct {
    float x;
} Velocity;
typedef struct {
    weft_entity target;
    float x;
} Camera;
WEFT_REFLECT(Position, x);
WEFT_REFLECT(Velocity, x);
WEFT_REFLECT(Camera, target, x);

static void brake(Velocity *v) {
    v->x /= 2;
}
WEFT_SYSTEM(brake, WEFT_WRITE(Velocity));

// It needs only its own entity's Velocity, so it can follow `brake` page by page.
static void move(const weft_step *step, Position *p, const Velocity *v) {
    p->x += v->x * step->dt;
}
WEFT_SYSTEM(move, WEFT_WRITE(Position), WEFT_READ(Velocity));

// It may read any entity's Position, so it waits for the whole of `move`.
static void follow(const weft_step *step, Camera *camera) {
    const Position *p = WEFT_GET(step->world, camera->target, Position);
    camera->x = p ? p->x : camera->x;
}
WEFT_SYSTEM(follow, WEFT_WRITE(Camera), WEFT_LOOKUP(Position));

static bool write_file(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Velocity, Camera);
    WEFT_ADD_SYSTEM(world, brake);
    WEFT_ADD_SYSTEM(world, move);
    WEFT_ADD_SYSTEM(world, follow);
    weft_status status = weft_schedule_write_dot(world, (weft_destination){.writer = {write_file, stdout}});
    weft_world_destroy(world);
    return status != WEFT_OK;
}

// Output:
// digraph schedule {
//   compound=true;
//   subgraph cluster_4 {
//     label="OnUpdate";
//     "brake" [shape=box];
//     "move" [shape=box];
//     "brake" -> "move" [label="write to Velocity", style=dashed];
//     "follow" [shape=box];
//     "move" -> "follow" [label="look-up of Position"];
//   }
// }
