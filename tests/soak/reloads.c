// Reloads of the plugin, and reloads that fail. None changes anything that the reference knows.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include <stdio.h>
#include <unistd.h>

#include "soak.h"

// There is no edition 0, so that leaves the plugin's path leading nowhere.
static void install(soak *s, int edition) {
    char library[PATH_BYTES];
    (void)snprintf(library, sizeof library, "%s/guest%d.plugin", s->folder, edition);
    (void)remove(s->plugin_path);
    EXPECT(s, symlink(library, s->plugin_path) == 0);
}

void note_edition(soak *s, int edition) {
    s->edition = edition;
    s->model.now.indivisible[KIND_NEEDY] = edition == EDITION_WITH_HOOKS;
}

weft_plugin load_guest(soak *s, weft_world *world) {
    const guest_orders *orders = &s->orders;
    install(s, s->edition);
    return weft_plugin_load(world, &(weft_plugin_desc){.path = s->plugin_path,
                                                       .config = (const void *)&orders,
                                                       .config_size = sizeof(guest_orders *)});
}

static weft_status try_reload(soak *s, void *argument) {
    (void)argument;
    return weft_plugin_reload(s->model.world, s->plugin);
}

static int install_any(soak *s) {
    const int edition = 1 + (int)roll(&s->model, EDITIONS);
    install(s, edition);
    return edition;
}

// A recorded command holds a value of the old layout.
static void expect_refusal_for_command(soak *s) {
    scene_model *m = &s->model;
    weft_commands *commands = weft_commands_create(m->world);
    const weft_value needy = {.component = m->components[KIND_NEEDY]};
    EXPECT(s, weft_defer_spawn(commands, &needy, 1).id != 0);
    EXPECT(s, try_reload(s, NULL) == WEFT_ERROR_BUSY);
    EXPECT(s, weft_commands_destroy(commands) == WEFT_OK);
}

static void unload_and_load(soak *s, int edition) {
    EXPECT(s, weft_plugin_unload(s->model.world, s->plugin) == WEFT_OK);
    find_guests(&s->model);
    verify_soundness(&s->model);
    EXPECT(s, digest_of_state(s) == s->still.digest);
    note_edition(s, edition);
    s->plugin = load_guest(s, s->model.world);
    EXPECT(s, s->plugin.id != 0);
    note(s, EVENT_UNLOAD);
}

// With no memory at all the old code may not start again, but the values stay, and the next reload mends the rest.
static void reload_after_starving(soak *s) {
    scene_model *m = &s->model;
    const size_t refusals = m->heap.refusals;
    heap_fail(&m->heap, roll(m, 1 + roll(m, 80)), SIZE_MAX);
    const weft_status status = try_reload(s, NULL);
    const bool failed = relent(s, refusals);
    EXPECT(s, status == WEFT_OK || (failed && status == WEFT_ERROR_OUT_OF_MEMORY));
    s->tally->events[EVENT_STARVED_RELOAD].starved += status != WEFT_OK;
    find_guests(m);
    verify_soundness(m);
    EXPECT(s, digest_of_state(s) == s->still.digest && try_reload(s, NULL) == WEFT_OK);
    note(s, EVENT_STARVED_RELOAD);
}

void reload(soak *s) {
    scene_model *m = &s->model;
    remember(s, &s->still);
    const int old = s->edition, edition = install_any(s);
    if (edition != old && roll(m, 6) == 0) {
        expect_refusal_for_command(s);
    }
    const size_t ticket = roll(m, 5);
    if (ticket == 0) {
        unload_and_load(s, edition);
    } else if (ticket == 1) {
        reload_after_starving(s);
    } else {
        EXPECT(s, persist(s, (attempt){.event = EVENT_RELOAD, .make = try_reload, .reloads = true}) == WEFT_OK);
    }
    EXPECT(s, weft_plugin_reload(s->replica, s->replica_plugin) == WEFT_OK);
    if (edition != old && s->done.count + s->undone.count) {
        note(s, EVENT_RELOAD_WITH_HISTORY);
    }
    note_edition(s, edition);
    find_guests(m);
    recall(s, &s->still);
}

static void reload_with_bad_setup(soak *s) {
    scene_model *m = &s->model;
    install_any(s);
    s->orders.sabotage = true;
    for (size_t i = 0; i < COUNT_OF(s->orders.victims); i++) {
        s->orders.victims[i] = entity_of(m, pick_node(m, roll(m, 2) ? NEED_PREFAB : NEED_ANY));
    }
    EXPECT(s, try_reload(s, NULL) == WEFT_ERROR_IO && !s->orders.sabotage);
    note(s, EVENT_BAD_SETUP);
}

static void reload_bad_file(soak *s) {
    const bool missing = roll(&s->model, 2);
    install(s, 0);
    if (!missing) {
        FILE *file = remove(s->plugin_path) == 0 ? fopen(s->plugin_path, "wb") : NULL;
        EXPECT(s, file && fputs("not a library", file) >= 0);
        EXPECT(s, file && fclose(file) == 0);
    }
    EXPECT(s, try_reload(s, NULL) == (missing ? WEFT_ERROR_NOT_FOUND : WEFT_ERROR_SYNTAX));
    note(s, EVENT_BAD_FILE);
}

void reload_badly(soak *s) {
    remember(s, &s->still);
    if (roll(&s->model, 4)) {
        reload_with_bad_setup(s);
    } else {
        reload_bad_file(s);
    }
    recall(s, &s->still);
}
