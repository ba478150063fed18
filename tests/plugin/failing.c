// Files and setups that fail, polling, and misuse.
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

// Runs a frame, in which each edition moves the ship by its own number.
static bool runs_edition(plugin_rig *rig, weft_entity ship, int edition) {
    int before = 0, after = 0;
    return WEFT_PATH_READ(rig->world, ship, "Position.x", &before) == WEFT_OK &&
           weft_progress(rig->world, 0) == WEFT_OK &&
           WEFT_PATH_READ(rig->world, ship, "Position.x", &after) == WEFT_OK && after - before == edition;
}

static weft_entity load_with_ship(plugin_rig *rig) {
    const weft_entity ship = weft_create(rig->world);
    return rig_load(rig, "game1") == WEFT_OK && rig_put(rig, ship, "Position", "{}") ? ship : WEFT_NULL_ENTITY;
}

bool a_bad_file_leaves_the_old_code_running(plugin_rig *rig) {
    const weft_entity ship = load_with_ship(rig);
    REQUIRE(rig_reload(rig, "no_entry") == WEFT_ERROR_NOT_FOUND && rig_take_log(rig, "no entry point") == 1);
    REQUIRE(rig_reload(rig, "other_version") == WEFT_ERROR_VERSION && rig_take_log(rig, "built for Weft 1.99.") == 1);
    REQUIRE(rig_reload(rig, "other_major") == WEFT_ERROR_VERSION && rig_take_log(rig, "built for Weft 0.") == 1);
    REQUIRE(rig_reload(rig, "own_copy") == WEFT_ERROR_CONFLICT && rig_take_log(rig, "another copy of Weft") == 1);
    REQUIRE(write_file(rig->path, "int main(void) { return 0; }", 28));
    REQUIRE(weft_plugin_reload(rig->world, rig->plugin) == WEFT_ERROR_SYNTAX);
    REQUIRE(rig_take_log(rig, "not a shared library") == 1 && remove(rig->path) == 0);
    REQUIRE(weft_plugin_reload(rig->world, rig->plugin) == WEFT_ERROR_NOT_FOUND &&
            rig_take_log(rig, "no such file") == 1);
    REQUIRE(runs_edition(rig, ship, 1) && rig->ledger.teardowns == 0);
    REQUIRE(rig_info(rig).failures == 6 && rig_info(rig).reloads == 0);

    REQUIRE_OK(rig_reload(rig, "other_patch"));
    REQUIRE_OK(rig_reload(rig, "empty"));
    REQUIRE(runs_edition(rig, ship, 0) && rig_info(rig).module_count == 0);
    for (int edition = 1; edition <= 2; edition++) {
        REQUIRE(rig_reload(rig, edition == 1 ? "game1" : "game2") == WEFT_OK && runs_edition(rig, ship, edition));
    }
    return true;
}

bool no_part_of_a_file_is_taken_for_the_whole(plugin_rig *rig) {
    const weft_entity ship = load_with_ship(rig);
    size_t size = 0, accepted = 0;
    char *bytes = rig_read_library(rig, "game2", &size);
    REQUIRE(bytes);
    // The last part of a DLL may be symbols, which it can do without.
    const bool elf = bytes[0] == 0x7f;
    for (size_t length = 0; length < (elf ? size : size / 2); length += 1 + length / 16) {
        accepted +=
            !write_file(rig->path, bytes, length) || weft_plugin_reload(rig->world, rig->plugin) != WEFT_ERROR_SYNTAX;
    }
    for (size_t kept = size - 100; elf && kept > 0; kept /= 2) {
        memset(bytes + kept, 0, size - kept);
        accepted +=
            !write_file(rig->path, bytes, size) || weft_plugin_reload(rig->world, rig->plugin) != WEFT_ERROR_SYNTAX;
    }
    free(bytes);
    REQUIRE(accepted == 0 && rig_take_log(rig, "half written") > 0 && runs_edition(rig, ship, 1));
    return true;
}

// With fields that the second edition drops, and values that its setup overwrites.
static bool populate(plugin_rig *rig, weft_entity ship) {
    const weft_entity victim = rig->ledger.victim = weft_create(rig->world);
    return rig_put(rig, ship, "Health", "{\"hp\": 10, \"armour\": 2.5}") &&
           rig_put(rig, ship, "Manifest", "{\"labels\": [\"a\", \"b\"], \"crate\": {\"weight\": 3}}") &&
           rig_put(rig, victim, "Health", "{\"hp\": 20, \"armour\": 4.5}") &&
           weft_link(rig->world, ship, rig_type(rig, "Follows"), victim, NULL) == WEFT_OK &&
           rig_put(rig, ship, "Speed", "{\"knots\": 3}") && rig_put(rig, victim, "Route", "[{\"x\": 1, \"y\": 2}]") &&
           rig_put(rig, WEFT_NULL_ENTITY, "Health", "{\"hp\": 30, \"armour\": 6.5}") &&
           WEFT_SINGLETON_SET(rig->world, Score, 12) == WEFT_OK;
}

static void count_batch(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    ++*(int *)step->context;
}

bool a_failed_setup_leaves_the_old_code_and_data(plugin_rig *rig) {
    weft_world *world = rig->world;
    const weft_entity ship = load_with_ship(rig);
    REQUIRE(populate(rig, ship) && runs_edition(rig, ship, 1));
    const weft_component position = rig_type(rig, "Position");
    const weft_term hits = {.component = rig_type(rig, "Hit"), .match = WEFT_MATCH_EVENT};
    const weft_query unread = weft_query_create(world, &hits, 1);
    int batches = 0;
    const weft_system_desc reader = {
        .name = "the host's", .terms = &hits, .term_count = 1, .batch = count_batch, .context = &batches};
    REQUIRE(weft_system_add(world, &reader).id);
    const weft_status causes[] = {WEFT_OK, WEFT_ERROR_IO, WEFT_ERROR_CONFLICT, WEFT_ERROR_HOOK_FAILED};
    for (int how = SABOTAGE_SETUP; how <= SABOTAGE_COPY_HOOK; how++) {
        REQUIRE(rig_emit(rig, "Hit", "{\"amount\": 5, \"force\": 1.5}"));
        const uint64_t hash = weft_world_hash(world);
        rig->ledger.sabotage[2] = (sabotage)how;
        REQUIRE(rig_reload(rig, "game2") == causes[how] && rig_take_log(rig, "error: cannot reload") == 1);
        REQUIRE(rig_is_sound(rig) && weft_world_hash(world) == hash && rig_type(rig, "Position").id == position.id);
        REQUIRE(rig->ledger.unmapped == how && rig->ledger.made[2] == rig->ledger.destroyed[2]);
        REQUIRE(!weft_system_find(world, "doomed").id && runs_edition(rig, ship, 1));
        REQUIRE(rig->ledger.damage == 5 * how && batches == how && rig->ledger.starts == 1);
    }
    const weft_entity escort = weft_create(world);
    REQUIRE(rig_put(rig, escort, "Ship", "{}") && weft_has(world, escort, position));
    float force = 0;
    WEFT_EACH (world, unread, it) {
        float one = 0;
        weft_value_read(world, hits.component, weft_batch_value(it.batch, 0, it.row), "force", WEFT_TYPE_F32, &one);
        force += one;
    }
    REQUIRE(force == 4.5f);
    rig->ledger.sabotage[2] = SABOTAGE_NONE;
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(runs_edition(rig, ship, 2) && rig_system(rig, "the host's").removed);
    REQUIRE(rig_reads(rig, ship, "Pace.knots", "3") && !rig_type(rig, "Speed").id);
    REQUIRE(weft_destroy(world, rig->ledger.victim) == WEFT_OK && !weft_has(world, ship, rig_type(rig, "Follows")));
    return true;
}

bool a_failed_first_load_leaves_the_data(plugin_rig *rig) {
    rig->ledger.sabotage[2] = SABOTAGE_SETUP;
    REQUIRE(rig_load(rig, "game2") == WEFT_ERROR_IO && rig->ledger.unmapped == 1);
    const weft_entity ship = load_with_ship(rig);
    REQUIRE(populate(rig, ship));
    REQUIRE_OK(weft_plugin_unload(rig->world, rig->plugin));
    const uint64_t hash = weft_world_hash(rig->world);
    REQUIRE(rig_load(rig, "game2") == WEFT_ERROR_IO && rig_take_log(rig, "error: cannot load") == 2);
    REQUIRE(weft_world_hash(rig->world) == hash && weft_module_count(rig->world) == 1 && rig->ledger.unmapped == 3);
    return true;
}

bool any_allocation_of_a_reload_may_fail(plugin_rig *rig) {
    const weft_entity ship = load_with_ship(rig);
    REQUIRE(populate(rig, ship) && rig_emit(rig, "Hit", "{\"amount\": 5}") && weft_snapshot_create(rig->world));
    REQUIRE_OK(weft_transaction_begin(rig->world, NULL));
    REQUIRE(rig_put(rig, ship, "Manifest", "{\"labels\": [\"c\"]}"));
    REQUIRE_OK(weft_transaction_commit(rig->world));
    for (size_t successes = 0, refusals = 0;; successes++) {
        const uint64_t hash = weft_world_hash(rig->world);
        heap_fail(&rig->heap, successes, 1);
        const weft_status status = rig_reload(rig, "game3");
        heap_recover(&rig->heap);
        REQUIRE(rig_is_sound(rig) && (status == WEFT_OK || weft_world_hash(rig->world) == hash));
        REQUIRE(runs_edition(rig, ship, status == WEFT_OK ? 6 : 1));
        if (rig->heap.refusals == refusals) {
            REQUIRE(status == WEFT_OK && successes > 50);
            break;
        }
        refusals = rig->heap.refusals;
        REQUIRE(status != WEFT_OK || rig_reload(rig, "game1") == WEFT_OK);
    }
    REQUIRE_OK(weft_undo(rig->world));
    REQUIRE(rig_reads(rig, ship, "Manifest.labels", "[\"a\", \"b\"]") && rig->ledger.damage == 5);
    return true;
}

bool polling_reloads_each_new_file_once(plugin_rig *rig) {
    weft_world *world = rig->world;
    const weft_entity ship = load_with_ship(rig);
    REQUIRE(rig_take_log(rig, "info: loaded") == 1 && !weft_plugin_poll(world, rig->plugin));
    REQUIRE(remove(rig->path) == 0 && !weft_plugin_poll(world, rig->plugin));
    REQUIRE(write_file(rig->path, "\177ELF", 4) && !weft_plugin_poll(world, rig->plugin) && !rig->log[0]);
    REQUIRE(!weft_plugin_poll(world, rig->plugin) && !weft_plugin_poll(world, rig->plugin));
    REQUIRE(rig_take_log(rig, "half written") == 1 && rig_install(rig, "no_entry"));
    REQUIRE(!weft_plugin_poll(world, rig->plugin) && !weft_plugin_poll(world, rig->plugin));
    REQUIRE(rig_take_log(rig, "no entry point") == 1 && rig_install(rig, "game2"));
    REQUIRE_OK(weft_transaction_begin(world, "drag"));
    REQUIRE(!weft_plugin_poll(world, rig->plugin) && !rig->log[0]);
    REQUIRE_OK(weft_transaction_commit(world));
    REQUIRE(weft_plugin_poll(world, rig->plugin) && !weft_plugin_poll(world, rig->plugin));
    REQUIRE(runs_edition(rig, ship, 2) && rig_info(rig).reloads == 1 && rig_info(rig).failures == 2);
    return true;
}

bool copies_are_private_and_cleaned_up(plugin_rig *rig) {
    char abandoned[RIG_PATH_BYTES + 32], first[RIG_PATH_BYTES + 32];
    snprintf(abandoned, sizeof abandoned, "%s.3.loaded", rig->path);
    REQUIRE(write_file(abandoned, "left by a crash", 15));
    const weft_entity ship = load_with_ship(rig);
    snprintf(first, sizeof first, "%s", rig_info(rig).loaded_path);
    REQUIRE(!file_exists(abandoned) && rig_install(rig, "empty") && runs_edition(rig, ship, 1));

    // Another world takes another copy, and leaves this one alone.
    weft_world *other = weft_world_create(NULL);
    const weft_plugin_desc desc = {.path = rig->path, .copy_directory = rig->options.folder};
    const bool loaded = weft_plugin_load(other, &desc).id;
    weft_world_destroy(other);
    REQUIRE(loaded && file_exists(first));
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(!file_exists(first) && file_exists(rig_info(rig).loaded_path));

    REQUIRE(!weft_plugin_load(rig->world, &(weft_plugin_desc){.path = rig->path, .copy_directory = abandoned}).id);
    REQUIRE(weft_last_error(rig->world) == WEFT_ERROR_IO && rig_take_log(rig, "give a copy_directory") == 1);

    // The folder's name is so long that the copy's has no room.
    static char folder[4096];
    for (size_t i = 0; i < sizeof folder - 20; i++) {
        folder[i] = i % 100 == 99 ? '/' : 'x';
    }
    memcpy(folder, rig->options.folder, strlen(rig->options.folder));
    REQUIRE(!weft_plugin_load(rig->world, &(weft_plugin_desc){.path = rig->path, .copy_directory = folder}).id);
    REQUIRE(weft_last_error(rig->world) == WEFT_ERROR_IO && rig_take_log(rig, "under 4096 bytes") == 1);
    return true;
}

static void reload_from_system(weft_world *world, weft_entity entity, void *context) {
    plugin_rig *rig = context;
    (void)entity;
    weft_plugin_reload(world, rig->plugin);
    weft_plugin_poll(world, rig->plugin);
    weft_plugin_unload(world, rig->plugin);
    weft_plugin_load(world, &(weft_plugin_desc){.path = rig->path});
}

bool misuse_is_refused(plugin_rig *rig) {
    weft_world *world = rig->world;
    const weft_plugin none = {0};
    weft_plugin_info info;
    REQUIRE(!weft_plugin_load(NULL, NULL).id && !weft_plugin_poll(NULL, none));
    REQUIRE(weft_plugin_unload(NULL, none) == WEFT_ERROR_INVALID_ARGUMENT);
    REQUIRE(weft_plugin_reload(world, none) == WEFT_ERROR_STALE_HANDLE);
    REQUIRE(weft_plugin_get_info(world, none, &info) == WEFT_ERROR_STALE_HANDLE);
    const weft_plugin_desc wrong[] = {
        {.path = NULL}, {.path = ""}, {.path = rig->path, .config = rig}, {.path = rig->path, .reserved = {rig}}};
    for (size_t i = 0; i <= sizeof wrong / sizeof *wrong; i++) {
        weft_clear_error(world);
        REQUIRE(!weft_plugin_load(world, i ? &wrong[i - 1] : NULL).id);
        REQUIRE(weft_last_error(world) == WEFT_ERROR_INVALID_ARGUMENT);
    }
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE(!weft_plugin_load(world, &(weft_plugin_desc){.path = rig->path}).id);
    REQUIRE(rig_take_log(rig, "game has come with another plugin") == 1);
    REQUIRE(weft_system_add(world, &(weft_system_desc){.name = "a", .each = reload_from_system, .context = rig}).id);
    weft_progress(world, 0);
    REQUIRE(rig_take_log(rig, "not allowed inside a system") == 4);
    REQUIRE_OK(weft_transaction_begin(world, NULL));
    REQUIRE(weft_plugin_reload(world, rig->plugin) == WEFT_ERROR_BUSY && rig->ledger.teardowns == 0);
    REQUIRE_OK(weft_transaction_commit(world));
    return true;
}
