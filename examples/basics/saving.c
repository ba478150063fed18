// Saving a world and loading it again. No component needs code of its own for that.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
typedef struct {
    weft_entity leader;
} Follows;
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Follows, leader);

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position, Follows);
    weft_entity duck = WEFT_SPAWN(world, (Position, 0.1f, 2));
    weft_set_name(world, duck, "duck");
    WEFT_SPAWN(world, (Follows, duck), (weft_parent, duck));

    // `.to.path = "pond.json"` would write a file.
    weft_buffer saved = {0};
    weft_save(world, &(weft_save_desc){.to.buffer = &saved});
    fputs(saved.data, stdout);

    // In a world that has entities, the loaded ones get new ids and their references follow.
    weft_load_result result;
    weft_load(world, &(weft_load_desc){.from = {.bytes = saved.data, .size = saved.size}}, &result);
    weft_entity leader = WEFT_GET(world, weft_first_child(world, result.root), Follows)->leader;
    printf("the new duckling follows the %s duck\n", leader.id == duck.id ? "old" : "new");
    weft_buffer_free(&saved);
    weft_world_destroy(world);
}

// Output:
// {
//   "weft": 1,
//   "types": {
//     "Follows": {"fields": {"leader": "entity"}},
//     "Position": {"fields": {"x": "f32", "y": "f32"}}
//   },
//   "entities": [
//     {
//       "id": "#256",
//       "name": "duck",
//       "components": {
//         "Position": {"x": 0.1, "y": 2}
//       }
//     },
//     {
//       "id": "#257",
//       "parent": "#256",
//       "components": {
//         "Follows": {"leader": "#256"}
//       }
//     }
//   ]
// }
// the new duckling follows the new duck
