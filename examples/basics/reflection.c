// An editor lists types and edits their fields by name, without the game's header.
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

// The editor comes first in this file, so it cannot see the game's structs.

static void print_type(const weft_component_desc *type, const weft_world *world) {
    printf("%s:\n", type->name);
    for (size_t i = 0; i < type->field_count; i++) {
        const weft_field_desc *field = &type->fields[i];
        bool nested = field->nested.id != 0;
        printf("  %s %s",
               nested ? weft_component_describe(world, field->nested)->name : weft_field_type_name(field->type),
               field->name);
        if (field->count) {
            printf("[%zu]", field->count);
        }
        printf(" at %zu\n", field->offset);
    }
}

static void list_types(const weft_world *world) {
    for (size_t i = 0; i < weft_component_count(world); i++) {
        const weft_component_desc *type = weft_component_describe(world, weft_component_at(world, i));
        if (strncmp(type->name, "weft.", 5) != 0) {
            print_type(type, world);
        }
    }
}

static void edit(weft_world *world, weft_entity entity, const char *type_name, const char *path, double number) {
    weft_component type = weft_component_find(world, type_name);
    void *value = weft_add(world, entity, type) == WEFT_OK ? weft_modify(world, entity, type) : NULL;
    weft_field field;
    double old = 0;
    if (value && weft_field_find(world, type, path, &field) == WEFT_OK &&
        WEFT_FIELD_READ(world, &field, value, &old) == WEFT_OK &&
        WEFT_FIELD_WRITE(world, &field, value, &number) == WEFT_OK) {
        printf("%s.%s: %g becomes %g\n", type_name, path, old, number);
    } else {
        printf("%s.%s: %s\n", type_name, path, weft_status_text(weft_last_error(world)));
    }
}

// The game.

typedef struct {
    float x, y;
} Point;
typedef struct {
    Point route[2];
    uint8_t laps;
} Patrol;
WEFT_REFLECT(Point, x, y);
WEFT_REFLECT(Patrol, (route, Point), laps, WEFT_DEFAULT(.laps = 3));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Patrol);
    list_types(world);

    weft_entity guard = weft_create(world);
    edit(world, guard, "Patrol", "route[1].y", 7.5);
    edit(world, guard, "Patrol", "laps", 10);
    edit(world, guard, "Patrol", "laps", 300);
    edit(world, guard, "Patrol", "speed", 1);

    const Patrol *patrol = WEFT_GET(world, guard, Patrol);
    printf("the game sees %g and %d\n", patrol->route[1].y, patrol->laps);
    weft_world_destroy(world);
}

// Output:
// Point:
//   float x at 0
//   float y at 4
// Patrol:
//   Point route[2] at 0
//   uint8_t laps at 16
// Patrol.route[1].y: 0 becomes 7.5
// Patrol.laps: 3 becomes 10
// Patrol.laps: value out of range
// Patrol.speed: not found
// the game sees 7.5 and 10
