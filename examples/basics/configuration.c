// Reading one struct from JSON, with defaults for what is left out and limits on what is given.
#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    float volume;
    int size[2];
    bool fullscreen;
} Settings;
WEFT_REFLECT(Settings, WEFT_FIELD(volume, WEFT_RANGE(0, 1)), size, fullscreen, WEFT_DEFAULT(0.8f, {1280, 720}, false));

static void read_settings(weft_world *world, Settings *settings, const char *text) {
    const weft_load_desc desc = {.from = {.bytes = text, .size = strlen(text), .name = "settings.json"},
                                 .strict = true};
    if (weft_load_value(world, WEFT_COMPONENT(Settings), settings, &desc) != WEFT_OK) {
        puts(weft_last_error_message(world));
    }
    printf("volume %g, %d by %d\n", settings->volume, settings->size[0], settings->size[1]);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Settings);
    Settings settings = {0};
    read_settings(world, &settings, "{\"size\": [1920, 1080]}");
    read_settings(world, &settings, "{\n  \"size\": [640, 480],\n  \"volume\": 11\n}");
    weft_world_destroy(world);
}

// Output:
// volume 0.8, 1920 by 1080
// settings.json:3:13: Settings.volume expects a number from 0 to 1, found the number 11
// volume 0.8, 1920 by 1080
