// Two machines that play the same game can compare one number to see whether they still agree.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int gold;
} Purse;
typedef struct {
    uint32_t texture;
} Picture;
WEFT_REFLECT(Purse, gold);
// A renderer's handle differs from machine to machine, and is no part of the game.
WEFT_REFLECT(Picture, texture, WEFT_OPTIONS(.transient = true));

static void compare(const weft_world *a, const weft_world *b, const char *title) {
    printf("%s: %s\n", title, weft_world_hash(a) == weft_world_hash(b) ? "in step" : "out of step");
}

int main(void) {
    weft_world *server = weft_world_create(NULL);
    weft_world *client = weft_world_create(NULL);
    WEFT_REGISTER(server, Purse);
    WEFT_REGISTER(client, Picture, Purse);

    // The same calls give the same ids.
    WEFT_SPAWN(server, (Purse, 10));
    weft_entity hero = WEFT_SPAWN(client, (Purse, 10));
    compare(server, client, "at the start");

    WEFT_SET(client, hero, Picture, 42);
    compare(server, client, "with a picture on the client");

    WEFT_MODIFY(client, hero, Purse)->gold++;
    compare(server, client, "with more gold on the client");
    weft_world_destroy(client);
    weft_world_destroy(server);
}

// Output:
// at the start: in step
// with a picture on the client: in step
// with more gold on the client: out of step
