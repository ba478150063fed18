#include "arena.h"

void check(bool condition, const char *text, const char *file, int line) {
    if (!condition) {
        cr_assert_fail("%s:%d: %s is false", file, line, text);
    }
}

void check_between(double actual, double low, double high, const char *text, const char *file, int line) {
    if (!(actual >= low && actual <= high)) {
        cr_assert_fail("%s:%d: %s is %g, not from %g to %g", file, line, text, actual, low, high);
    }
}

weft_world *open_battle(uint32_t ships) {
    weft_world *world = weft_world_create(NULL);
    battle_result result;
    bool started =
        battle_start(world, &(battle_desc){.config = CONFIG, .assets = BATTLE_ASSETS, .ships = ships}, &result);
    cr_assert(started, "%s", result.error);
    return world;
}

uint64_t advance(weft_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        if (weft_progress(world, STEP) != WEFT_OK) {
            cr_assert_fail("%s", weft_last_error_message(world));
        }
    }
    return weft_world_hash(world);
}

const weft_entity *list_with(weft_world *world, weft_component component, size_t *count) {
    static weft_entity found[8192];
    weft_query query = weft_query_create(world, &(weft_term){.component = component, .access = WEFT_ACCESS_NONE}, 1);
    CHECK(query.id && weft_query_count(world, query) <= sizeof found / sizeof found[0]);
    *count = 0;
    WEFT_EACH_CONST (world, query, it) {
        found[(*count)++] = it.entity;
    }
    weft_query_destroy(world, query);
    return found;
}

size_t count_with(weft_world *world, weft_component component) {
    size_t count;
    list_with(world, component, &count);
    return count;
}

Vec3 position_of(const weft_world *world, weft_entity entity) {
    CHECK(WEFT_HAS(world, entity, Transform));
    return vec_load(WEFT_GET(world, entity, Transform)->position);
}
