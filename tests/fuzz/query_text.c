// Any text gives a query that can be run, or an error that points into the text.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void run(weft_world *world, weft_query query) {
    const size_t expected = weft_query_count(world, query);
    size_t count = 0;
    WEFT_EACH (world, query, it) {
        REQUIRE(weft_alive(world, it.entity));
        count++;
    }
    REQUIRE(count == expected);
    REQUIRE_OK(world, weft_query_destroy(world, query));
}

// Building the world costs far more than a query, so one serves many inputs. None of them may change it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static test_heap heap;
    static weft_world *world;
    static uint64_t hash;
    static unsigned uses;
    if (!world) {
        world = fuzz_open(&heap);
        REQUIRE(sample_build(world, 4));
        hash = weft_world_hash(world);
    }
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    memcpy(text, size ? data : (const uint8_t *)"", size);

    weft_query_error error;
    const weft_query query = weft_query_parse(world, text, &error);
    REQUIRE((query.id != 0) == (error.status == WEFT_OK));
    if (query.id) {
        run(world, query);
    } else {
        REQUIRE(error.message[0] && error.offset + error.length <= strlen(text) && error.column <= error.offset + 1);
    }
    free(text);

    if (++uses % 64 == 0) {
        fuzz_check(world);
        REQUIRE(weft_world_hash(world) == hash);
        fuzz_close(world, &heap);
        world = NULL;
    }
    return 0;
}

void fuzz_make_seeds(void) {
    static const char *const seeds[] = {
        "Point, !Hostile, ?Hull, Docked(station), Hull.armour < 10",
        "write Point, Hostile || !Aim, ?weft.Disabled, ?weft.Prefab",
        "changed Escorts(*), !Escorts('station/dock'), Docked(#256) || Docked(/station)",
        "Hull.mass >= 4.0e1, Hull.armour has 0x1, !Hull.leaking, Hull.leaking == false",
        "Captain.order == Retreat, Captain.powers has Fire | Storm, Captain.fuel > .5",
        "Captain.code == \"k\\t-9\", Captain.cargo[*].label contains OR, Captain.cargo[0].owner == station/dock",
        "Captain.corners[1].x != nan, Captain.trail[*].y > -inf, Aim == null, weft.Parent == station",
        "Extremes.signed_[0] <= -9223372036854775808, weft.Name.text > h",
    };
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        fuzz_seed(seeds[i], strlen(seeds[i]));
    }
}
