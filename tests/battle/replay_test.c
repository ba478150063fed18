// The same battle, however it is run.
#include "arena.h"
#include "battle/history.h"

// Enough for several pages of each fighter, and for ships to be destroyed and replaced.
enum { SHIPS = 1200, FRAMES = 240 };

Test(replay, the_hash_is_the_same_on_any_number_of_threads) {
    uint64_t alone = 0;
    for (uint32_t threads = 1; threads <= 7; threads += threads < 3 ? 1 : 4) {
        weft_world *world = open_battle(SHIPS);
        CHECK(weft_threads_set(world, &(weft_threads_desc){.count = threads, .eager = true}) == WEFT_OK);
        uint64_t hash = advance(world, FRAMES);
        alone = threads == 1 ? hash : alone;
        CHECK(hash == alone);
        CHECK(COUNT(world, Bolt) && COUNT(world, Beam) && COUNT(world, Swell));
        weft_world_destroy(world);
    }
}

Test(replay, the_hash_is_the_same_without_avx2_and_differs_with_the_seed) {
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++) {
        weft_world *world = weft_world_create(&(weft_world_desc){.no_avx2 = i == 1});
        battle_result result;
        CHECK(battle_start(world, &(battle_desc){.config = CONFIG, .ships = 300, .seed = &(uint32_t){7 + i / 2}},
                           &result));
        WEFT_SINGLETON_MODIFY(world, Arena)->seed = 0; // So that the hash does not differ by that alone.
        hashes[i] = advance(world, 100);
        weft_world_destroy(world);
    }
    CHECK(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
}

Test(replay, every_system_declares_what_it_touches) {
    weft_world *world = open_battle(200);
    for (int frame = 0; frame < 3000 && !(COUNT(world, Arriving) && COUNT(world, Beam)); frame++) {
        CHECK(weft_progress(world, STEP) == WEFT_OK);
    }
    CHECK(COUNT(world, Arriving) && weft_checking_enable(world, true) == WEFT_OK);
    advance(world, 40);
    weft_world_destroy(world);
}

static weft_clock clock_of(const weft_world *world) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    return clock;
}

static uint64_t record_until(history *past, weft_world *world, uint64_t frame) {
    while (clock_of(world).frames < frame) {
        CHECK(history_record(past, world) == WEFT_OK && weft_progress(world, STEP) == WEFT_OK);
    }
    return weft_world_hash(world);
}

Test(replay, a_rewind_and_a_replay_end_in_the_same_hash) {
    weft_world *untouched = open_battle(SHIPS / 2), *world = open_battle(SHIPS / 2);
    const uint64_t middle = advance(untouched, 180), end = advance(untouched, 130);
    history past = {0};
    CHECK(record_until(&past, world, 310) == end);

    CHECK(history_rewind(&past, world) == WEFT_OK && clock_of(world).frames == 240);
    CHECK(history_rewind(&past, world) == WEFT_OK && clock_of(world).frames == 180);
    CHECK(weft_world_hash(world) == middle);
    CHECK(weft_threads_set(world, &(weft_threads_desc){.count = 3, .eager = true}) == WEFT_OK);
    CHECK(record_until(&past, world, 310) == end);
    weft_world_destroy(untouched);
    weft_world_destroy(world);
}

Test(replay, a_rewind_stops_at_the_oldest_snapshot_and_keeps_a_pause) {
    weft_world *world = open_battle(40);
    history past = {0};
    CHECK(history_rewind(&past, world) == WEFT_OK);
    const uint64_t last = 60 * (HISTORY_SECONDS + 3) - 10, end = record_until(&past, world, last);
    CHECK(weft_clock_pause(world, true) == WEFT_OK);
    for (int press = 0; press < 2 * HISTORY_SECONDS; press++) {
        CHECK(history_rewind(&past, world) == WEFT_OK);
    }
    CHECK(clock_of(world).frames == 180 && clock_of(world).paused);
    CHECK(weft_clock_pause(world, false) == WEFT_OK && record_until(&past, world, last) == end);
    weft_world_destroy(world);
}
