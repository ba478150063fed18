// Plays a game and writes its saves, or checks that those of any platform give the game that this one plays.
// Usage: exchange write FOLDER    prints the last hash
//        exchange read FOLDER...  prints "read FOLDER" for each that agrees
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

static const char *const saves[] = {[WEFT_FORMAT_JSON] = "world.json", [WEFT_FORMAT_BINARY] = "world.weft"};
static const char *const deltas[] = {"whole.delta", "change.delta"};

// The saves and the whole delta hold the game after one round. The other delta leads from there to the second.
enum { ROUNDS = 2 };

static const char *path_of(const char *folder, const char *name) {
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void require(bool holds, const char *what, const weft_world *world) {
    if (!holds) {
        (void)fprintf(stderr, "%s failed. %s\n", what, world ? weft_last_error_message(world) : "");
        exit(EXIT_FAILURE);
    }
}

static weft_world *played(uint32_t threads, int rounds) {
    weft_world *world = game_open(threads);
    require(world && (!rounds || game_populate(world)), "Starting the game", world);
    for (int round = 0; round < rounds; round++) {
        require(game_play(world), "Playing", world);
    }
    return world;
}

static bool write_to(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

static void write_delta(weft_world *world, weft_snapshot *from, weft_snapshot *to, const char *path) {
    FILE *file = fopen(path, "wb");
    require(file && weft_delta_write(from, to, (weft_destination){.writer = {write_to, file}}) == WEFT_OK &&
                fclose(file) == 0,
            path, world);
}

static void write_all(const char *folder) {
    weft_world *world = played(4, 1);
    for (weft_format format = WEFT_FORMAT_JSON; format <= WEFT_FORMAT_BINARY; format++) {
        const weft_save_desc desc = {.to.path = path_of(folder, saves[format]), .format = format, .strict = true};
        require(weft_save(world, &desc) == WEFT_OK, desc.to.path, world);
    }
    weft_snapshot *first = weft_snapshot_create(world);
    require(game_play(world), "Playing", world);
    write_delta(world, NULL, first, path_of(folder, deltas[0]));
    write_delta(world, first, weft_snapshot_create(world), path_of(folder, deltas[1]));
    printf("%016" PRIx64 "\n", weft_world_hash(world));
    weft_world_destroy(world);
}

static void apply_delta(weft_world *world, const char *path) {
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    require(file, path, NULL);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    require(fclose(file) == 0 && weft_delta_apply(world, bytes, size, NULL) == WEFT_OK, path, world);
}

static void require_same(weft_world *read, weft_world *own, const char *path) {
    size_t differences = 0;
    const weft_diff_desc desc = {.writer = {write_to, stderr}, .a_name = path, .b_name = "this platform", .limit = 5};
    require(weft_world_diff(read, own, &desc, &differences) == WEFT_OK && !differences &&
                weft_world_hash(read) == weft_world_hash(own),
            "Comparing", read);
}

static void read_all(const char *folder, weft_world *const *own) {
    for (weft_format format = WEFT_FORMAT_JSON; format <= WEFT_FORMAT_BINARY; format++) {
        weft_world *world = played(1, 0);
        const weft_load_desc desc = {.from.path = path_of(folder, saves[format]), .strict = true};
        require(weft_load(world, &desc, NULL) == WEFT_OK, desc.from.path, world);
        require_same(world, own[0], desc.from.path);
        apply_delta(world, path_of(folder, deltas[1]));
        require_same(world, own[1], path_of(folder, deltas[1]));
        weft_world_destroy(world);
    }
    weft_world *replica = played(1, 0);
    for (int round = 0; round < ROUNDS; round++) {
        apply_delta(replica, path_of(folder, deltas[round]));
        require_same(replica, own[round], path_of(folder, deltas[round]));
    }
    weft_world_destroy(replica);
    printf("read %s\n", folder);
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "write") == 0) {
        write_all(argv[2]);
        return EXIT_SUCCESS;
    }
    if (argc < 3 || strcmp(argv[1], "read") != 0) {
        (void)fputs("Usage: exchange write FOLDER | read FOLDER...\n", stderr);
        return EXIT_FAILURE;
    }
    weft_world *own[ROUNDS] = {played(1, 1), played(1, 2)};
    for (int i = 2; i < argc; i++) {
        read_all(argv[i], own);
    }
    weft_world_destroy(own[0]);
    weft_world_destroy(own[1]);
    return EXIT_SUCCESS;
}
