// A server sends what has changed to a client that has entities of its own.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

int main(void) {
    weft_world *server = weft_world_create(NULL);
    weft_world *client = weft_world_create(NULL);
    WEFT_REGISTER(server, Position);
    WEFT_REGISTER(client, Position);
    WEFT_SPAWN(client, (Position, -1, -1)); // A spark that the server never hears of.

    weft_entity ships[1000];
    WEFT_SPAWN_MANY(server, 1000, ships, (Position, 0, 0));
    weft_buffer whole = {0}, change = {0};
    weft_snapshot *sent = weft_snapshot_create(server);
    weft_delta_write(NULL, sent, (weft_destination){.buffer = &whole});

    WEFT_SET(server, ships[0], Position, 5, 0);
    weft_destroy(server, ships[1]);
    weft_snapshot *now = weft_snapshot_create(server);
    weft_delta_write(sent, now, (weft_destination){.buffer = &change});
    printf("%zu bytes at first, then %zu\n", whole.size, change.size);

    printf("out of order: %s\n", weft_status_text(weft_delta_apply(client, change.data, change.size, NULL)));
    weft_delta_apply(client, whole.data, whole.size, NULL);
    weft_delta_apply(client, change.data, change.size, NULL);
    printf("the client has %zu entities, and the first ship is at %g\n", weft_entity_count(client),
           WEFT_GET(client, weft_delta_local(client, ships[0]), Position)->x);
    weft_buffer_free(&whole);
    weft_buffer_free(&change);
    weft_world_destroy(client);
    weft_world_destroy(server);
}

// Output:
// 13079 bytes at first, then 89
// out of order: delta for another state
// the client has 1000 entities, and the first ship is at 5
