// Starting the example battle in a test, and looking at it.
#ifndef TESTS_ARENA_H
#define TESTS_ARENA_H

#include <criterion/criterion.h>

#include "battle/game/battle.h"
#include "battle/game/components.h"

#define CONFIG BATTLE_ASSETS "/battle.json"
#define STEP (1.0F / 60)

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_BETWEEN(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)

void check(bool condition, const char *text, const char *file, int line);
void check_between(double actual, double low, double high, const char *text, const char *file, int line);

/// A new world with the shipped configuration.
weft_world *open_battle(uint32_t ships);

/// Runs frames, none of which may fail, and returns the hash.
uint64_t advance(weft_world *world, int frames);

/// Lists the entities that have a component, up to a few thousand. Valid until the next call.
const weft_entity *list_with(weft_world *world, weft_component component, size_t *count);
size_t count_with(weft_world *world, weft_component component);
#define COUNT(world, T) count_with(world, WEFT_COMPONENT(T))

/// Declares `weft_entity entity` for each of them. Such loops do not nest.
#define EACH_WITH(world, T, entity)                                                                                    \
    for (size_t left_ = 1; left_; left_ = 0)                                                                           \
        for (const weft_entity *all_ = list_with(world, WEFT_COMPONENT(T), &left_); left_; left_--, all_++)            \
            for (weft_entity entity = *all_; (entity).id; (entity).id = 0)

Vec3 position_of(const weft_world *world, weft_entity entity);

#endif
