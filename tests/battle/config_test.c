// Faults in the configuration, each made by one edit of the shipped file.
#include "arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/weft-battle-XXXXXX";

static bool start_from(weft_world *world, const char *text, battle_result *result) {
    memset(path + sizeof path - 7, 'X', 6);
    FILE *file = fdopen(mkstemp(path), "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
    bool started = battle_start(world, &(battle_desc){.config = path, .assets = BATTLE_ASSETS}, result);
    unlink(path);
    return started;
}

static void expect_refusal(const char *text, int line, const char *words) {
    weft_world *world = weft_world_create(NULL);
    battle_result result;
    CHECK(!start_from(world, text, &result) && weft_entity_count(world) == 0);
    char place[64];
    snprintf(place, sizeof place, "%s:%d:", path, line);
    cr_expect(strncmp(result.error, place, strlen(place)) == 0 && strstr(result.error, words), "%s lacks %s or %s",
              result.error, place, words);
    weft_world_destroy(world);
}

// Replaces the first `good` by `bad`.
static void expect_fault(const char *good, const char *bad, const char *words) {
    char shipped[8192] = "", edited[8192];
    FILE *file = fopen(CONFIG, "r");
    CHECK(file && fread(shipped, 1, sizeof shipped - 1, file) > 0 && fclose(file) == 0);
    const char *at = strstr(shipped, good);
    cr_assert_not_null(at, "the configuration has no %s", good);
    int line = 1;
    for (const char *c = shipped; c < at; c++) {
        line += *c == '\n';
    }
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - shipped), shipped, bad, at + strlen(good));
    expect_refusal(edited, line, words);
}

Test(config, a_bad_value_is_named_with_its_line) {
    expect_fault("\"cooldown\": 3", "\"cooldown\": -3", "cooldown");
    expect_fault("\"speed\": 22", "\"speed\": \"fast\"", "speed");
    expect_fault("\"cell_size\": ", "\"cell_size\": 0.0", "cell_size");
    expect_fault("\"size\": 100", "\"size\": 10.5", "size");
    expect_fault("\"kind\": \"beam\"", "\"kind\": \"ray\"", "ray");
    expect_fault("\"color\": [1, ", "\"color\": [255, ", "color");
}

Test(config, a_misspelt_field_or_broken_syntax_is_named_with_its_line) {
    expect_fault("\"cohesion\"", "\"cohesoin\"", "cohesion");
    expect_fault("\"agility\"", "\"shields\"", "shields");
    expect_fault("\"hull\": 40,", "\"hull\": 40", "");
}

Test(config, a_name_that_leads_nowhere_or_is_taken_is_named_with_its_line) {
    expect_fault("\"weapon\": \"laser\"", "\"weapon\": \"lazer\"",
                 "ships[1].weapon is \"lazer\", but there is no such weapon (there are: blaster, laser, ion cannon)");
    expect_fault("\"ship\": \"fang\"", "\"ship\": \"laser\"", "teams[1].fleets[1].ship is \"laser\"");
    expect_fault("\"name\": \"talon\"", "\"name\": \"dart\"", "ships[3].name is \"dart\", which is taken");
    expect_fault("\"name\": \"talon\"", "\"name\": \"laser\"", "which is taken");
    expect_fault("\"name\": \"red\"", "\"name\": \"\"", "teams[1].name is missing");
    expect_fault("fang.obj", "fangs.obj", "ships[4].look.mesh is \"fangs.obj\", but there is no such file");
    expect_fault("sky.jpg", "sky.png", "scenery.sky");
    expect_fault("looks.mtl#bolt", "looks.mtl#blot", "no such material");
    expect_fault("builtin:cylinder", "builtin:cone", "weapons[1].look.mesh");
    expect_fault("dart.obj", "", "name a model");
}

Test(config, a_battle_needs_some_ships_and_few_teams) {
    expect_refusal("{\n\"teams\": []}", 2, "0 ships");
    expect_refusal("{\"teams\": [{\"name\": \"a\"}, {\"name\": \"b\"}, {\"name\": \"c\"}, {\"name\": \"d\"},\n"
                   "{\"name\": \"e\"}, {\"name\": \"f\"}, {\"name\": \"g\"}, {\"name\": \"h\"},\n{\"name\": \"i\"}]}",
                   3, "up to 8 teams");
}

Test(config, what_is_left_out_takes_its_default_and_three_teams_fight) {
    weft_world *world = weft_world_create(NULL);
    battle_result result;
    bool started = start_from(world,
                              "{\"arena\": {\"radius\": 40}, \"weapons\": [{\"name\": \"gun\"}],"
                              " \"ships\": [{\"name\": \"box\", \"weapon\": \"gun\"}], \"teams\": ["
                              "{\"name\": \"a\", \"fleets\": [{\"ship\": \"box\"}]},"
                              "{\"name\": \"b\", \"fleets\": [{\"ship\": \"box\"}]},"
                              "{\"name\": \"c\", \"fleets\": [{\"ship\": \"box\", \"size\": 50}]}]}",
                              &result);
    cr_assert(started, "%s", result.error);
    CHECK(result.ships == 250 && WEFT_SINGLETON_GET(world, Boids)->sight > 0);
    advance(world, 300);
    unsigned hurt = 0;
    EACH_WITH (world, Ship, ship) {
        hurt |= (unsigned)(WEFT_GET(world, ship, Damage)->taken > 0) << WEFT_GET(world, ship, Side)->team;
    }
    CHECK(hurt == 7);
    weft_world_destroy(world);
}

Test(config, a_type_is_a_prefab_with_shared_and_owned_components) {
    weft_world *world = open_battle(50);
    weft_entity dart;
    CHECK(weft_list_instances(world, weft_find_prefab(world, "blue dart"), &dart, 1) > 0);
    CHECK(WEFT_GET(world, dart, Ship) == WEFT_GET(world, weft_find_prefab(world, "dart"), Ship));
    CHECK(weft_is_shared(world, dart, WEFT_COMPONENT(Mesh)) && weft_is_shared(world, dart, WEFT_COMPONENT(Side)));
    CHECK(!weft_is_shared(world, dart, WEFT_COMPONENT(Gun)));
    CHECK(WEFT_GET(world, dart, Gun)->weapon.id == weft_find_prefab(world, "blaster").id);
    weft_world_destroy(world);
}
