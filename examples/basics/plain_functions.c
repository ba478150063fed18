// hello.c through exported functions and plain structs alone, as a binding for another language would do it.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Vector;

static weft_component register_vector(weft_world *world, const char *name) {
    const weft_field_desc fields[] = {
        {.name = "x", .type = WEFT_TYPE_F32, .offset = offsetof(Vector, x)},
        {.name = "y", .type = WEFT_TYPE_F32, .offset = offsetof(Vector, y)},
    };
    const weft_component_desc desc = {
        .name = name, .size = sizeof(Vector), .alignment = _Alignof(Vector), .fields = fields, .field_count = 2};
    return weft_component_register(world, &desc);
}

// The columns are in the order of the terms. A row that does not match gives NULL.
static void move(const weft_step *step, const weft_batch *batch) {
    for (size_t row = 0; row < WEFT_PAGE_ROWS; row++) {
        Vector *p = weft_batch_value(batch, 0, row);
        const Vector *v = weft_batch_value(batch, 1, row);
        if (p && v) {
            p->x += v->x * step->dt;
            p->y += v->y * step->dt;
        }
    }
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_component position = register_vector(world, "Position");
    weft_component velocity = register_vector(world, "Velocity");

    const weft_term terms[] = {
        {.component = position, .access = WEFT_ACCESS_WRITE},
        {.component = velocity, .access = WEFT_ACCESS_READ},
    };
    weft_system_add(world, &(weft_system_desc){.name = "move", .terms = terms, .term_count = 2, .batch = move});

    const weft_value values[] = {{.component = position}, {.component = velocity, .data = &(Vector){1, 2}}};
    weft_entity ship = weft_spawn(world, values, 2);
    weft_progress(world, 1.0f / 60);

    const Vector *p = weft_get(world, ship, position);
    printf("The ship is at (%.4f, %.4f)\n", p->x, p->y);
    weft_world_destroy(world);
}

// Output:
// The ship is at (0.0167, 0.0333)
