// The pages on saving, history and comparing worlds.
#include "guide.h"

static void saving(weft_world *world) {
    new_ship(world);
    BLOCK("guide/saving#saving-and-loading");
    BLOCK("guide/saving#saved-games");
    assert(weft_entity_count(world) == 2);

    weft_entity ship = WEFT_PREFAB(world, "Ship", Health);
    WEFT_INSTANTIATE(world, ship);
    BLOCK("guide/saving#prefabs-in-their-own-files");
}

typedef struct {
    float turns;
} Turret;
typedef struct {
    float attack;
} Stats;
WEFT_REFLECT(Turret, turns);
WEFT_REFLECT(Stats, attack);

BLOCK("guide/saving#when-the-code-has-changed");
BLOCK("guide/saving#splitting-and-merging-components");

static void save_old_game(const char *path) {
    const weft_field_desc fields[] = {{.name = "degrees", .type = WEFT_TYPE_F32},
                                      {.name = "hp", .type = WEFT_TYPE_F32},
                                      {.name = "attack", .type = WEFT_TYPE_F32, .offset = sizeof(float)}};
    const weft_component_desc turret = {.name = "Turret", .size = sizeof(float), .fields = fields, .field_count = 1};
    const weft_component_desc fighter = {
        .name = "Fighter", .size = 2 * sizeof(float), .fields = fields + 1, .field_count = 2};
    weft_world *world = new_world();
    weft_entity ship = weft_create(world);
    weft_set(world, ship, weft_component_register(world, &turret), (float[]){90});
    weft_set(world, ship, weft_component_register(world, &fighter), (float[]){30, 4});
    weft_save(world, &(weft_save_desc){.to.path = path});
    end_world(world, __func__);
}

static void old_saves(weft_world *world) {
    save_old_game("old.json");
    WEFT_REGISTER(world, Turret, Stats);
    weft_load_result result;
    weft_load(world, &(weft_load_desc){.from.path = "old.json", .migrate = migrate, .loaded = split_fighter}, &result);
    assert(WEFT_GET(world, result.root, Turret)->turns == 0.25f);
    assert(WEFT_GET(world, result.root, Health)->max == 30 && WEFT_GET(world, result.root, Stats)->attack == 4);
}

static void snapshots_and_undo(weft_world *world) {
    const float dt = 1;
    weft_entity ship = new_ship(world);
    WEFT_ADD_SYSTEM(world, move);
    BLOCK("guide/history#snapshots");
    assert(WEFT_GET(world, ship, Position)->x == 1);
    BLOCK("guide/history#undo");
    assert(!weft_alive(world, ship));
}

static void deltas(weft_world *client) {
    weft_world *server = new_world();
    weft_entity server_id = new_ship(server);
    weft_snapshot *acknowledged = NULL, *latest = weft_snapshot_create(server);
    weft_buffer packet = {0};
    BLOCK("guide/history#deltas");
    assert(weft_alive(client, ship) && weft_world_hash(client) == weft_world_hash(server));
    weft_buffer_free(&packet);
    end_world(server, __func__);
}

BLOCK("guide/seeing#the-state-hash");

static void state_hash(weft_world *world) {
    weft_entity ship = new_ship(world);
    BLOCK("guide/seeing#the-state-hash", 2);
}

static bool write_to_file(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

static void differences(weft_world *mine) {
    const weft_writer to_log = {write_to_file, stdout};
    weft_world *theirs = new_world();
    new_ship(mine);
    WEFT_MODIFY(theirs, new_ship(theirs), Health)->points = 25;
    BLOCK("guide/seeing#where-two-worlds-differ");
    assert(count == 1);
    end_world(theirs, __func__);
}

int main(void) {
    RUN(saving);
    RUN(old_saves);
    RUN(snapshots_and_undo);
    RUN(deltas);
    RUN(state_hash);
    RUN(differences);
}
