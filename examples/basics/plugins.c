// Hot reload: a host that has never seen the game's structs goes on running while the game is rebuilt.
// It runs in the folder that has the two builds of plugins_game.c.
#include <stdio.h>
#include <weft/weft.h>

// Stands for the compiler, which overwrites the library while it is loaded.
static void build_game(const char *build) {
    FILE *from = fopen(build, "rb"), *to = from ? fopen("game.plugin", "wb") : NULL;
    for (int byte; to && (byte = getc(from)) != EOF;) {
        putc(byte, to);
    }
    if (from) {
        fclose(from);
    }
    if (to) {
        fclose(to);
    }
}

static void print_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)level, (void)file, (void)line, (void)context;
    puts(message);
}

int main(void) {
    weft_world *world = weft_world_create(&(weft_world_desc){.log = print_message});
    build_game("first_game.plugin");
    weft_plugin game = weft_plugin_load(world, &(weft_plugin_desc){.path = "game.plugin"});
    if (!game.id) {
        weft_world_destroy(world);
        return 1;
    }
    weft_entity rocket = weft_create(world);
    weft_add(world, rocket, weft_component_find(world, "Rocket"));

    for (int frame = 1; frame <= 4; frame++) {
        if (frame == 3) {
            build_game("second_game.plugin");
        }
        weft_plugin_poll(world, game);
        weft_progress(world, 1.0f / 60);

        double height = 0;
        WEFT_PATH_READ(world, rocket, "Rocket.height", &height);
        printf("frame %d: height %g\n", frame, height);
    }
    weft_world_destroy(world);
}

// Output:
// loaded game.plugin
// frame 1: height 1
// frame 2: height 2
// Rocket.thrust is new, and takes its default
// Rocket.height was float and is now double
// reloaded game.plugin
// frame 3: height 12
// frame 4: height 22
