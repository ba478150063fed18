// A program outside the checkout. It runs a frame, then tries each feature that a build can leave out, and prints those
// that work. One that does not must be announced by its macro, and refused with a message that names that macro.
#include <stdio.h>
#include <string.h>

#ifdef TWO_FILES
#include "weft.h"
#else
#include <weft/weft.h>
#endif

typedef struct {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

static void drift(const weft_step *step, Position *position) {
    position->x += step->dt;
}
WEFT_SYSTEM(drift, WEFT_WRITE(Position));

static const char left_out[] = ""
#ifdef WEFT_NO_THREADS
                               "WEFT_NO_THREADS "
#endif
#ifdef WEFT_NO_FILES
                               "WEFT_NO_FILES "
#endif
#if defined(WEFT_NO_LOADER) || defined(WEFT_NO_FILES)
                               "WEFT_NO_LOADER "
#endif
    ;

static bool check_feature(weft_world *world, const char *feature, const char *macro, bool worked) {
    const bool refused = weft_last_error(world) == WEFT_ERROR_PLATFORM && strstr(weft_last_error_message(world), macro);
    const bool right = strstr(left_out, macro) ? refused && !worked : worked;
    if (!right) {
        (void)fprintf(stderr, "%s: '%s', with these defined: %s\n", feature, weft_last_error_message(world), left_out);
    } else if (worked) {
        (void)printf(" %s", feature);
    }
    weft_clear_error(world);
    return right;
}

static bool try_threads(weft_world *world) {
    weft_threads_desc threads;
    memset(&threads, 0, sizeof threads);
    threads.count = 2;
    return check_feature(world, "threads", "WEFT_NO_THREADS", weft_threads_set(world, &threads) == WEFT_OK);
}

static bool try_files(weft_world *world) {
    weft_save_desc save;
    memset(&save, 0, sizeof save);
    save.to.path = "game.json";
    return check_feature(world, "files", "WEFT_NO_FILES", weft_save(world, &save) == WEFT_OK);
}

// A loader shows itself by looking for the file.
static bool try_loader(weft_world *world) {
    weft_plugin_desc plugin;
    memset(&plugin, 0, sizeof plugin);
    plugin.path = "absent-plugin";
    const bool looked = !weft_plugin_load(world, &plugin).id && weft_last_error(world) == WEFT_ERROR_NOT_FOUND;
    return check_feature(world, "loader", "WEFT_NO_LOADER", looked);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Position);
    WEFT_ADD_SYSTEM(world, drift);
    const weft_entity ship = WEFT_SPAWN(world, (Position, 1, 2));

    (void)printf("Weft %s with:", weft_version_text());
    bool right = try_threads(world) && try_files(world) && try_loader(world);
    (void)printf("\n");

    weft_progress(world, 0.25F);
    right = right && WEFT_GET(world, ship, Position)->x == 1.25F;
    weft_world_destroy(world);
    return !right;
}
