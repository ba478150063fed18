// What a load, reload and unload keep and change.
#include "rig.h"

#include <stdio.h>

typedef struct {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

typedef struct {
    int hp;
    float armour;
} Health;
WEFT_REFLECT(Health, hp, armour);

static void count_call(weft_world *world, weft_entity entity, void *context) {
    (void)world, (void)entity;
    ++*(int *)context;
}

bool host_and_plugin_agree_on_types_in_any_order(plugin_rig *rig) {
    REQUIRE_OK(WEFT_REGISTER(rig->world, Health, Position));
    const weft_entity ship = WEFT_SPAWN(rig->world, (Position, 1, 2), (Health, 10, 0));
    const Position *position = WEFT_GET(rig->world, ship, Position);
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE_OK(weft_progress(rig->world, 1));
    REQUIRE(position->x == 2 && position->y == 2 && rig->ledger.arrivals == 1);

    // They are the host's, so a plugin cannot change them under its code.
    REQUIRE(rig_reload(rig, "game2") == WEFT_ERROR_CONFLICT);
    REQUIRE(rig_take_log(rig, "Position is already registered") > 0);
    REQUIRE_OK(weft_progress(rig->world, 1));
    REQUIRE(WEFT_GET(rig->world, ship, Position) == position && position->x == 3);
    return true;
}

bool an_unloaded_plugin_leaves_nothing_behind(plugin_rig *rig) {
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE_OK(WEFT_REGISTER(rig->world, Position, Health));
    const weft_entity ship = WEFT_SPAWN(rig->world, (Position, 1, 2));
    REQUIRE(rig_put(rig, ship, "Label", "hold") && rig_put(rig, ship, "Crate", "{\"weight\": 4}"));
    REQUIRE_OK(weft_plugin_unload(rig->world, rig->plugin));
    REQUIRE(strstr(rig->log, "no setup registers Crate now"));
    REQUIRE(rig->ledger.unmapped == 1 && rig->ledger.teardowns == 1 && rig_take_log(rig, "info: unloaded") == 1);
    REQUIRE(rig->ledger.made[1] == rig->ledger.destroyed[1] && weft_module_count(rig->world) == 1);
    REQUIRE(weft_plugin_reload(rig->world, rig->plugin) == WEFT_ERROR_STALE_HANDLE);

    REQUIRE_OK(WEFT_SET(rig->world, ship, Health, 5, 0));
    REQUIRE_OK(weft_progress(rig->world, 10));
    const weft_entity twin = weft_clone(rig->world, ship);
    REQUIRE_OK(weft_destroy(rig->world, ship));
    REQUIRE_OK(weft_compact(rig->world));
    REQUIRE(rig_reads(rig, twin, "Label", "hold") && rig_reads(rig, twin, "Crate.weight", "4"));
    REQUIRE(WEFT_GET(rig->world, twin, Position)->x == 1 && rig->ledger.observed == 0 && rig->ledger.ticks == 0);
    REQUIRE(weft_system_restore(rig->world, weft_system_find(rig->world, "move")) == WEFT_ERROR_NOT_FOUND);
    REQUIRE(!rig_system(rig, "move").context);
    return true;
}

bool a_reload_keeps_the_world_and_migrates_it(plugin_rig *rig) {
    weft_world *world = rig->world;
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_entity prefab = WEFT_PREFAB(world, "Scout", (Health, 30, 2), (Position, 5, 6));
    REQUIRE_OK(WEFT_SHARE(world, prefab, Health));
    const weft_entity scout = WEFT_INSTANTIATE(world, prefab), ship = WEFT_SPAWN(world, (Position, 1, 2));
    REQUIRE(rig_put(rig, ship, "Fuel", "{\"litres\": 8}"));
    REQUIRE(rig_put(rig, ship, "Ship", "{\"name\": \"Tern\", \"home\": {\"x\": 3, \"y\": 4}}"));
    REQUIRE_OK(WEFT_SINGLETON_SET(world, Health, 99, 1));
    const weft_snapshot *snapshot = weft_snapshot_create(world);
    REQUIRE_OK(weft_transaction_begin(world, "move"));
    REQUIRE_OK(WEFT_SET(world, ship, Position, 10, 20));
    REQUIRE_OK(weft_transaction_commit(world));

    REQUIRE_OK(rig_reload(rig, "game2"));
    const char *note = strstr(rig->log, "info: Position.z is new");
    REQUIRE(note && !strstr(note + 1, "info: Position.z is new"));
    REQUIRE(strstr(rig->log, "warning: Health.armour is gone") && rig_take_log(rig, "info: reloaded") == 1);
    REQUIRE(rig_is_sound(rig) && rig->ledger.unmapped == 1 && rig_info(rig).reloads == 1);
    REQUIRE(rig_reads(rig, ship, "Position", "{\"z\": 9, \"y\": 20, \"x\": 10}"));
    REQUIRE(rig_reads(rig, ship, "Ship", "{\"name\": \"Tern\", \"home\": {\"z\": 9, \"y\": 4, \"x\": 3}}"));
    REQUIRE(rig_reads(rig, prefab, "Health", "{\"regen\": 3, \"hp\": 30}") && rig_reads(rig, scout, "Health.hp", "30"));
    REQUIRE(weft_is_shared(world, scout, rig_type(rig, "Health")));
    REQUIRE(rig_reads(rig, WEFT_NULL_ENTITY, "Health.hp", "99") && !WEFT_GET(world, ship, Position));
    REQUIRE_OK(weft_undo(world));
    REQUIRE(rig_reads(rig, ship, "Position", "{\"z\": 9, \"y\": 2, \"x\": 1}"));

    REQUIRE_OK(weft_progress(world, 1));
    REQUIRE(rig_reads(rig, ship, "Position.x", "3") && rig_reads(rig, ship, "Fuel.litres", "8"));
    REQUIRE(rig_system(rig, "burn").removed);
    REQUIRE_OK(weft_snapshot_restore(snapshot));
    REQUIRE(rig_reads(rig, ship, "Position.x", "1"));

    REQUIRE_OK(rig_reload(rig, "game1"));
    REQUIRE_OK(weft_progress(world, 1));
    REQUIRE(WEFT_GET(world, ship, Position)->x == 2 && rig_reads(rig, ship, "Fuel.litres", "7"));
    return true;
}

static void note_x(weft_world *world, weft_entity entity, void *context) {
    plugin_rig *rig = context;
    (void)world, (void)entity;
    rig_reads(rig, rig->ledger.victim, "Position.x", "");
}

bool systems_carry_on_after_a_reload(plugin_rig *rig) {
    weft_world *world = rig->world;
    const ledger *counts = &rig->ledger;
    const weft_system watcher =
        weft_system_add(world, &(weft_system_desc){.name = "a", .each = note_x, .context = rig});
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_system move = weft_system_find(world, "move");
    REQUIRE_OK(weft_system_order(world, move, watcher));
    const weft_entity ship = rig->ledger.victim = WEFT_SPAWN(world, (Position, 0, 0), (Health, 1, 0));
    REQUIRE(rig_emit(rig, "Hit", "{\"amount\": 100}"));
    REQUIRE_OK(weft_progress(world, 2));
    REQUIRE(rig_emit(rig, "Hit", "{\"amount\": 5}") && WEFT_SPAWN(world, (Health, 2, 0)).id);

    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE_OK(weft_progress(world, 1));
    REQUIRE(strcmp(rig->text, "3") == 0 && weft_system_find(world, "move").id == move.id);
    REQUIRE(counts->starts == 1 && counts->ticks == 1 && counts->arrivals == 2 && counts->damage == 105);
    REQUIRE(counts->observed == 2 && rig_put(rig, weft_create(world), "Health", "{}") && counts->observed == 4);

    REQUIRE_OK(weft_system_enable(world, move, false));
    REQUIRE_OK(weft_system_remove(world, weft_system_find(world, "tick")));
    REQUIRE_OK(rig_reload(rig, "game3"));
    REQUIRE_OK(weft_progress(world, 10));
    REQUIRE(rig_reads(rig, ship, "Position.x", "3") && counts->ticks == 1);
    REQUIRE_OK(weft_system_restore(world, weft_system_find(world, "tick")));
    REQUIRE_OK(weft_progress(world, 10));
    REQUIRE(counts->ticks == 2);
    return true;
}

bool modules_keep_their_handles_and_configuration(plugin_rig *rig) {
    weft_world *world = rig->world;
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_module game = weft_module_find(world, "game");
    REQUIRE(rig_info(rig).module_count == 3 && rig_info(rig).modules[0].id == game.id);
    REQUIRE_OK(weft_module_enable(world, game, false));
    REQUIRE_OK(rig_reload(rig, "game3"));
    REQUIRE_OK(weft_progress(world, 10));
    weft_module_info info;
    REQUIRE_OK(weft_module_get_info(world, game, &info));
    REQUIRE(!info.enabled && rig->ledger.ticks == 0 && rig_info(rig).module_count == 2);
    REQUIRE(weft_component_module(world, rig_type(rig, "Position")).id == game.id);

    // It had not been changed, so it has followed the code. Now it is changed, but its text is still the code's.
    REQUIRE(rig->ledger.speed == 2 && strcmp(rig->ledger.motto, "later") == 0);
    ((game_config *)info.config)->speed = 40;
    REQUIRE_OK(rig_reload(rig, "game1"));
    REQUIRE(rig->ledger.speed == 40 && strcmp(rig->ledger.motto, "first") == 0);

    REQUIRE_OK(weft_plugin_unload(world, rig->plugin));
    const game_config config = {"the host's", 5};
    weft_plugin_desc desc = {.path = rig->path, .config = &config, .config_size = sizeof config - 1};
    REQUIRE(!weft_plugin_load(world, &desc).id && rig_take_log(rig, "takes a configuration of") == 1);
    desc.config_size++;
    rig->plugin = weft_plugin_load(world, &desc);
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(rig->ledger.speed == 5 && rig->ledger.motto == config.motto);
    return true;
}

static weft_status set_up_tools(weft_world *world, void *config) {
    const weft_system_desc desc = {.name = "tool", .each = count_call, .context = config, .after = "move"};
    return weft_system_add(world, &desc).id ? WEFT_OK : weft_last_error(world);
}

bool a_module_that_did_not_start_again_returns_with_the_next_reload(plugin_rig *rig) {
    weft_world *world = rig->world;
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_module saboteur = weft_module_find(world, "saboteur");
    REQUIRE_OK(weft_module_enable(world, saboteur, false));
    rig->ledger.sabotage[1] = rig->ledger.sabotage[2] = SABOTAGE_SETUP;
    for (int attempt = 0; attempt < 2; attempt++) {
        REQUIRE(rig_reload(rig, "game2") == WEFT_ERROR_IO && !weft_module_find(world, "saboteur").id);
    }
    rig->ledger.sabotage[2] = SABOTAGE_NONE;
    REQUIRE_OK(rig_reload(rig, "game2"));
    weft_module_info info;
    REQUIRE(weft_module_get_info(world, saboteur, &info) == WEFT_OK && !info.enabled);
    // The world ends with it stranded.
    rig->ledger.sabotage[2] = SABOTAGE_SETUP;
    REQUIRE(rig_reload(rig, "game1") == WEFT_ERROR_IO);
    return true;
}

bool the_hosts_modules_stay_the_hosts(plugin_rig *rig) {
    weft_world *world = rig->world;
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_module_desc cargo = {.name = "cargo"}, *const needed[] = {&cargo};
    const weft_module_desc tools = {.name = "tools",
                                    .setup = set_up_tools,
                                    .config_size = sizeof(int),
                                    .dependencies = needed,
                                    .dependency_count = 1};
    const weft_module module = weft_module_import(world, &tools, NULL);
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(rig_reload(rig, "game3") == WEFT_ERROR_BUSY && rig_take_log(rig, "cargo is gone from it, and tools") > 0);
    REQUIRE(weft_plugin_unload(world, rig->plugin) == WEFT_ERROR_BUSY);
    REQUIRE(weft_module_remove(world, weft_module_find(world, "engine")) == WEFT_ERROR_BUSY);
    REQUIRE_OK(weft_progress(world, 1));
    REQUIRE(*(int *)rig_system(rig, "tool").context == 1);
    REQUIRE_OK(weft_module_remove(world, module));
    REQUIRE_OK(weft_plugin_unload(world, rig->plugin));
    REQUIRE(rig->engine_setups == 1 && weft_module_count(world) == 1);
    REQUIRE(weft_component_module(world, WEFT_COMPONENT(Score)).id == weft_module_find(world, "engine").id);

    REQUIRE_OK(weft_module_remove(world, weft_module_find(world, "engine")));
    REQUIRE(rig_load(rig, "game1") != WEFT_OK && rig_take_log(rig, "engine has no setup function, and has not") > 0);
    return true;
}

bool two_plugins_share_a_struct_that_changes(plugin_rig *rig) {
    weft_world *world = rig->world;
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_entity ship = WEFT_SPAWN(world, (Position, 0, 0));
    plugin_rig other = {.options = rig->options, .world = world};
    snprintf(other.path, sizeof other.path, "%.1000s.partner", rig->path);
    REQUIRE_OK(rig_load(&other, "partner1"));
    // The partner's build is done first, and has to wait for the plugin whose type it is.
    REQUIRE(rig_install(&other, "partner2") && !weft_plugin_poll(world, other.plugin));
    REQUIRE(rig_take_log(rig, "cannot reload") == 1 && !weft_plugin_poll(world, other.plugin) && !rig->log[0]);
    REQUIRE(weft_progress(world, 0) == WEFT_OK && rig_reads(rig, ship, "Position.y", "1"));
    REQUIRE(rig_reload(rig, "game2") == WEFT_OK && rig_system(rig, "climb").removed);
    REQUIRE(weft_plugin_poll(world, other.plugin) && remove(other.path) == 0);
    REQUIRE(weft_progress(world, 0) == WEFT_OK && rig_reads(rig, ship, "Position.y", "3"));
    REQUIRE(weft_plugin_unload(world, rig->plugin) == WEFT_ERROR_BUSY);
    return true;
}

bool what_was_added_outside_a_setup_goes_too(plugin_rig *rig) {
    rig->ledger.strays = true;
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE_OK(weft_progress(rig->world, 0));
    REQUIRE_OK(weft_sorted_update(rig->world, rig->ledger.view));
    REQUIRE(WEFT_SPAWN(rig->world, (Score, 1)).id && rig->ledger.observed == 1 && rig->ledger.ticks == 1);
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(rig->ledger.unmapped == 1 && rig_take_log(rig, "has gone with the plugin's old code") == 2);
    REQUIRE_OK(weft_progress(rig->world, 0));
    REQUIRE(WEFT_SPAWN(rig->world, (Score, 1)).id && rig->ledger.observed == 1 && rig->ledger.ticks == 1);
    REQUIRE(weft_sorted_update(rig->world, rig->ledger.view) == WEFT_ERROR_STALE_HANDLE);
    return true;
}

bool a_build_stays_while_a_value_points_into_it(plugin_rig *rig) {
    rig->ledger.callbacks = true;
    REQUIRE_OK(rig_load(rig, "game1"));
    REQUIRE_OK(weft_progress(rig->world, 0));
    REQUIRE_OK(rig_reload(rig, "game2"));
    REQUIRE(rig->ledger.unmapped == 0 && rig_take_log(rig, "a value of Button points into it") == 1);
    REQUIRE(WEFT_SINGLETON_GET(rig->world, Button)->press() == 1);

    weft_snapshot *snapshot = weft_snapshot_create(rig->world);
    REQUIRE_OK(WEFT_SINGLETON_REMOVE(rig->world, Button));
    REQUIRE_OK(rig_reload(rig, "game3"));
    REQUIRE(rig->ledger.unmapped == 1 && rig_take_log(rig, "points into it") == 0);
    REQUIRE_OK(weft_snapshot_destroy(snapshot));
    REQUIRE_OK(rig_reload(rig, "game1"));
    REQUIRE(rig->ledger.unmapped == 3);
    return true;
}

bool pending_commands_delay_a_migration(plugin_rig *rig) {
    REQUIRE_OK(rig_load(rig, "game1"));
    const weft_entity ship = weft_create(rig->world);
    weft_commands *commands = weft_commands_create(rig->world);
    REQUIRE_OK(WEFT_DEFER_SET(commands, ship, Position, 3, 4));
    REQUIRE_OK(rig_reload(rig, "game1"));
    REQUIRE(rig_install(rig, "game2"));
    REQUIRE(!weft_plugin_poll(rig->world, rig->plugin) && rig_take_log(rig, "flush the buffers first") > 0);
    REQUIRE(!weft_plugin_poll(rig->world, rig->plugin) && !rig->log[0]);
    REQUIRE_OK(weft_commands_flush(commands));
    REQUIRE(weft_plugin_poll(rig->world, rig->plugin) && rig_reads(rig, ship, "Position.y", "4"));
    return true;
}
