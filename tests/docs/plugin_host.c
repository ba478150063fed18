// The page on plugins: the host of those in plugins/.
#include "guide.h"

static void one_module(weft_world *world) {
    const float dt = 1;
    int frames = 0;
#define running (frames++ < 2)
    BLOCK("guide/plugins#plugins-and-hot-reload", 2);
    assert(weft_find(world, "pilot").id);
}

static void many_modules(weft_world *world) {
    weft_plugin_load(world, &(weft_plugin_desc){.path = "build/libfleet.so"});
    assert(weft_module_count(world) == 2);
}

int main(void) {
    RUN(one_module);
    RUN(many_modules);
}
