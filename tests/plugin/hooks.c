// Values that need a plugin's code, in every place where the world holds values.
#include "random_types.h"
#include "rig.h"

#include <stdio.h>

typedef struct holders {
    weft_entity ship, prefab, instance;
    weft_snapshot *snapshot;
    weft_query readers;
} holders;

static bool put_cargo(plugin_rig *rig, weft_entity entity, int number) {
    char manifest[128], route[64], angle[16];
    snprintf(manifest, sizeof manifest, "{\"labels\": [\"a\", \"%d\"], \"crate\": {\"weight\": %d}, \"heading\": %d}",
             number, number, number);
    snprintf(route, sizeof route, "[{}, {\"y\": %d}]", number);
    snprintf(angle, sizeof angle, "%d", number);
    return rig_put(rig, entity, "Manifest", manifest) && rig_put(rig, entity, "Route", route) &&
           rig_put(rig, entity, "Angle", angle);
}

static bool has_cargo(plugin_rig *rig, weft_entity entity, int number) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    return rig_reads(rig, entity, "Manifest.labels[1]", digits) && rig_reads(rig, entity, "Route[1].y", digits) &&
           rig_reads(rig, entity, "Manifest.crate.weight", digits) &&
           rig_reads(rig, entity, "Manifest.heading", digits) && rig_reads(rig, entity, "Angle", digits);
}

// The ship has 1 in the snapshot and in the undo history, 2 now, and 3 in what can be redone.
static bool fill_holders(plugin_rig *rig, holders *all) {
    weft_world *world = rig->world;
    all->prefab = weft_prefab_create(world, "Barge", NULL, 0);
    REQUIRE(put_cargo(rig, all->prefab, 7) && put_cargo(rig, WEFT_NULL_ENTITY, 8));
    REQUIRE_OK(weft_prefab_share(world, all->prefab, rig_type(rig, "Route"), true));
    all->instance = weft_instantiate(world, all->prefab, NULL, 0);
    // The ship's row comes after a dead one.
    const weft_entity wreck = weft_create(world);
    all->ship = weft_create(world);
    REQUIRE(put_cargo(rig, wreck, 0) && put_cargo(rig, all->ship, 1) && weft_destroy(world, wreck) == WEFT_OK);
    all->readers =
        weft_query_create(world, &(weft_term){.component = rig_type(rig, "Label"), .match = WEFT_MATCH_EVENT}, 1);
    REQUIRE(rig_emit(rig, "Label", "ahoy") && (all->snapshot = weft_snapshot_create(world)));
    for (int number = 2; number <= 3; number++) {
        REQUIRE_OK(weft_transaction_begin(world, NULL));
        REQUIRE(put_cargo(rig, all->ship, number));
        REQUIRE_OK(weft_transaction_commit(world));
    }
    REQUIRE_OK(weft_undo(world));
    return true;
}

static bool hears_the_event(plugin_rig *rig, const holders *all) {
    const weft_component label = rig_type(rig, "Label");
    int heard = 0;
    WEFT_EACH (rig->world, all->readers, it) {
        weft_buffer text = {0};
        weft_value_get_text(rig->world, label, weft_batch_value(it.batch, 0, it.row), "", &text);
        heard += text.data && strcmp(text.data, "ahoy") == 0 ? 1 : 2;
        weft_buffer_free(&text);
    }
    return heard == 1;
}

static bool check_holders(plugin_rig *rig, const holders *all) {
    REQUIRE(rig_is_sound(rig) && has_cargo(rig, all->ship, 2) && hears_the_event(rig, all));
    REQUIRE(weft_redo(rig->world) == WEFT_OK && has_cargo(rig, all->ship, 3));
    REQUIRE(weft_undo(rig->world) == WEFT_OK && weft_undo(rig->world) == WEFT_OK && has_cargo(rig, all->ship, 1));
    for (int restored = 0; restored < 2; restored++) {
        REQUIRE(has_cargo(rig, all->prefab, 7) && has_cargo(rig, all->instance, 7));
        REQUIRE(has_cargo(rig, WEFT_NULL_ENTITY, 8) && put_cargo(rig, all->ship, 4));
        REQUIRE_OK(weft_snapshot_restore(all->snapshot));
        REQUIRE(has_cargo(rig, all->ship, 1) && hears_the_event(rig, all));
    }
    return true;
}

bool values_with_hooks_pass_to_the_new_code(plugin_rig *rig) {
    holders all;
    REQUIRE(rig_load(rig, "game1") == WEFT_OK && fill_holders(rig, &all) && rig_put(rig, all.ship, "Secret", "{}"));
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(rig->ledger.unmapped == 1 && rig->ledger.made[1] == rig->ledger.destroyed[1]);
    REQUIRE(weft_has(rig->world, all.ship, rig_type(rig, "Secret")));
    return check_holders(rig, &all);
}

static weft_status send_to_self(plugin_rig *rig, weft_snapshot *from, weft_snapshot *to) {
    weft_buffer delta = {0};
    weft_status status = weft_delta_write(from, to, (weft_destination){.buffer = &delta});
    status = status == WEFT_OK ? weft_delta_apply(rig->world, delta.data, delta.size, NULL) : status;
    weft_buffer_free(&delta);
    return status;
}

// The world is the replica of its own snapshots, whose values the reload converts.
bool deltas_go_on_after_a_reload(plugin_rig *rig) {
    weft_world *world = rig->world;
    const weft_entity ship = weft_create(world);
    REQUIRE(rig_load(rig, "game1") == WEFT_OK && put_cargo(rig, ship, 1));
    weft_snapshot *first = weft_snapshot_create(world);
    REQUIRE(put_cargo(rig, ship, 2));
    weft_snapshot *second = weft_snapshot_create(world);
    REQUIRE_OK(send_to_self(rig, NULL, first));
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE_OK(send_to_self(rig, first, second));
    return has_cargo(rig, weft_delta_local(world, ship), 2);
}

bool values_with_hooks_outlive_their_code(plugin_rig *rig) {
    // The types go from the code, or the code goes, and then perhaps comes back.
    for (int way = 0; way < 4; way++) {
        holders all;
        weft_snapshot *empty = weft_snapshot_create(rig->world);
        const int unmapped = rig->ledger.unmapped;
        REQUIRE(rig_load(rig, "game1") == WEFT_OK && fill_holders(rig, &all));
        REQUIRE_OK(way % 2 ? weft_plugin_unload(rig->world, rig->plugin) : rig_reload(rig, "game3"));
        REQUIRE(rig->ledger.unmapped == unmapped + 1 && rig->ledger.made[1] == rig->ledger.destroyed[1]);
        REQUIRE(way < 2 || (way % 2 ? rig_load(rig, "game2") : rig_reload(rig, "game2")) == WEFT_OK);
        REQUIRE(check_holders(rig, &all));
        REQUIRE(way == 1 || weft_plugin_unload(rig->world, rig->plugin) == WEFT_OK);
        REQUIRE_OK(weft_query_destroy(rig->world, all.readers));
        REQUIRE_OK(weft_snapshot_restore(empty));
    }
    return true;
}

bool values_that_would_be_lost_stop_an_unload(plugin_rig *rig) {
    const weft_entity ship = weft_create(rig->world);
    REQUIRE(rig_load(rig, "game1") == WEFT_OK && put_cargo(rig, ship, 5) && rig_put(rig, ship, "Secret", "{}"));
    const void *secret = weft_get(rig->world, ship, rig_type(rig, "Secret"));
    const uint64_t hash = weft_world_hash(rig->world);
    REQUIRE(weft_plugin_unload(rig->world, rig->plugin) == WEFT_ERROR_DATA_LOSS);
    REQUIRE(rig_reload(rig, "game3") == WEFT_ERROR_DATA_LOSS && rig_take_log(rig, "Secret would be lost") > 0);
    REQUIRE(weft_world_hash(rig->world) == hash);
    REQUIRE(weft_get(rig->world, ship, rig_type(rig, "Secret")) == secret);
    REQUIRE(rig_info(rig).module_count == 3 && rig->ledger.unmapped == 1);
    REQUIRE_OK(weft_remove(rig->world, ship, rig_type(rig, "Secret")));
    REQUIRE_OK(weft_plugin_unload(rig->world, rig->plugin));
    return true;
}

bool values_that_cannot_be_copied_are_handed_over(plugin_rig *rig) {
    const weft_entity port = weft_create(rig->world);
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE_OK(weft_add(rig->world, port, rig_type(rig, "Dock")));
    REQUIRE_OK(weft_add(rig->world, port, rig_type(rig, "Handle")));
    REQUIRE_OK(WEFT_PATH_WRITE(rig->world, port, "Dock.handle.number", &(int){41}));
    REQUIRE_OK(WEFT_PATH_WRITE(rig->world, port, "Handle.number", &(int){42}));
    const char *const libraries[] = {"game2", "game2", "game3"};
    for (int turn = 0; turn < 3; turn++) {
        rig->ledger.sabotage[2] = turn ? SABOTAGE_NONE : SABOTAGE_SETUP;
        REQUIRE(rig_reload(rig, libraries[turn]) == (turn ? WEFT_OK : WEFT_ERROR_IO));
        REQUIRE(rig_reads(rig, port, "Dock.handle.number", "41") && rig_reads(rig, port, "Handle.number", "42"));
        REQUIRE(rig->ledger.handles == (turn < 2 ? 2 : 0) && rig->ledger.unmapped == turn + 1);
    }
    return true;
}

static bool fill_with_random_values(plugin_rig *rig, weft_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        entities[i] = weft_create(rig->world);
    }
    random_source source = {1, entities, count};
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "random.T%d", (int)(i % RANDOM_TYPE_COUNT));
        const weft_component type = rig_type(rig, name);
        REQUIRE_OK(weft_add(rig->world, entities[i], type));
        void *value =
            weft_component_describe(rig->world, type)->size ? weft_modify(rig->world, entities[i], type) : NULL;
        REQUIRE(!value || random_value_fill(rig->world, type, value, &source) == WEFT_OK);
        REQUIRE(rig_put(rig, entities[i], "Position", "{\"y\": 5}"));
    }
    return true;
}

// Two plugins take turns: the game's three builds, and one whose 24 types are laid out anew each time.
bool two_hundred_reloads_with_changing_structs(plugin_rig *rig) {
    weft_world *world = rig->world;
    char path[RIG_PATH_BYTES];
    snprintf(path, sizeof path, "%s/shifting.plugin", rig->options.folder);
    const weft_plugin shifting = weft_plugin_load(world, &(weft_plugin_desc){.path = path});
    weft_entity entities[300];
    holders all;
    REQUIRE(shifting.id && rig_load(rig, "game1") == WEFT_OK && fill_with_random_values(rig, entities, 300));
    REQUIRE(fill_holders(rig, &all));
    const uint64_t hash = weft_world_hash(world);
    size_t snapshot_bytes = 0;
    for (int round = 1; round <= 201; round++) {
        const char *const libraries[] = {"game1", "game2", "game3"};
        const int edition = round % 3 + 1;
        if (round % 10 == 0) {
            rig->ledger.sabotage[edition] = SABOTAGE_SETUP;
            rig->ledger.victim = entities[round];
            REQUIRE(rig_reload(rig, libraries[edition - 1]) == WEFT_ERROR_IO);
            rig->ledger.sabotage[edition] = SABOTAGE_NONE;
        }
        rig->ledger.random_edition = edition == 1 ? 0 : (uint64_t)round;
        REQUIRE_OK(weft_plugin_reload(world, shifting));
        REQUIRE(rig_install(rig, libraries[edition - 1]) && weft_plugin_poll(world, rig->plugin));
        REQUIRE(rig_is_sound(rig) && has_cargo(rig, all.ship, 2) && rig->ledger.unmapped == round + round / 10);
        REQUIRE(edition > 1 || weft_world_hash(world) == hash);
        snapshot_bytes = round == 3 ? weft_snapshot_bytes(all.snapshot) : snapshot_bytes;
        rig->log[0] = '\0';
    }
    REQUIRE(weft_snapshot_bytes(all.snapshot) == snapshot_bytes && check_holders(rig, &all));
    REQUIRE_OK(weft_progress(world, 1));
    REQUIRE(rig_reads(rig, entities[299], "Position", "{\"x\": 1, \"y\": 5}"));
    return true;
}
