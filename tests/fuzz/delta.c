// A delta is refused and leaves the replica as it was, or else gives a sound one that can go on.
#include "fuzz.h"

#include "base/checksum.h"
#include "base/wire.h"

#include <stdlib.h>

// The first byte of an input.
enum { HAS_BEGUN = 1, HAS_OWN_ENTITIES = 2, SKIPS_UNKNOWN = 4, RUNS_OUT_OF_MEMORY = 8 };

typedef struct recording {
    uint8_t bytes[8192];
    size_t size;
} recording;

static recording whole, step, back;

static bool record(const void *bytes, size_t size, void *context) {
    recording *into = context;
    REQUIRE(size <= sizeof into->bytes - into->size);
    memcpy(into->bytes + into->size, bytes, size);
    into->size += size;
    return true;
}

static void change_something_of_everything(weft_world *world) {
    const weft_entity station = weft_find(world, "station"), dock = weft_find(world, "dock");
    const weft_entity ship = weft_find_prefab(world, "Ship"), made = weft_instantiate(world, ship, NULL, 0);
    REQUIRE_OK(world, weft_path_set_text(world, station, "Captain.cargo[0].label", "gold"));
    REQUIRE_OK(world, weft_path_set_text(world, ship, "Hull.armour", "4"));
    REQUIRE_OK(world, weft_link(world, dock, weft_component_find(world, "Escorts"), made, NULL));
    REQUIRE_OK(world, weft_insert_child(world, made, station, dock));
    REQUIRE_OK(world, weft_remove(world, dock, weft_component_find(world, "Point")));
    REQUIRE_OK(world, weft_set_name(world, dock, "pier"));
    REQUIRE_OK(world, weft_enable(world, dock, false));
    REQUIRE_OK(world, weft_destroy(world, weft_find(world, "bridge")));
    REQUIRE_OK(world, weft_singleton_remove(world, weft_component_find(world, "Extremes")));
    REQUIRE_OK(world, weft_progress(world, 0.5f));
}

static void record_deltas(void) {
    if (whole.size) {
        return;
    }
    weft_world *world = weft_world_create(NULL);
    REQUIRE(sample_build(world, 2));
    weft_snapshot *before = weft_snapshot_create(world);
    change_something_of_everything(world);
    weft_snapshot *after = weft_snapshot_create(world);
    REQUIRE_OK(world, weft_delta_write(NULL, before, (weft_destination){.writer = {record, &whole}}));
    REQUIRE_OK(world, weft_delta_write(before, after, (weft_destination){.writer = {record, &step}}));
    REQUIRE_OK(world, weft_delta_write(after, before, (weft_destination){.writer = {record, &back}}));
    weft_world_destroy(world);
}

// Checking the replica's structure shows less than using it does.
static void use(weft_world *world) {
    weft_entity entities[32];
    const size_t count = MIN(weft_list_entities(world, entities, COUNT_OF(entities)), COUNT_OF(entities));
    for (size_t i = 0; i < count; i += 3) {
        (void)weft_get_path(world, entities[i], NULL, 0);
        (void)(i % 2 ? weft_destroy(world, entities[i]) : weft_set_name(world, entities[i], "renamed"));
    }
    fuzz_check(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 1 + sizeof(uint64_t)) {
        return 0;
    }
    const uint8_t choices = data[0];
    uint8_t *delta = fuzz_copy(data + 1, --size);
    const uint64_t checksum = weft_checksum(0, delta, size - sizeof checksum);
    copy_little(delta + size - sizeof checksum, &checksum, sizeof checksum);

    record_deltas();
    test_heap heap;
    weft_world *world = fuzz_open(&heap);
    REQUIRE(sample_register(world));
    for (int i = 0; choices & HAS_OWN_ENTITIES && i < 3; i++) {
        REQUIRE(weft_create(world).id);
    }
    if (choices & HAS_BEGUN) {
        REQUIRE_OK(world, weft_delta_apply(world, whole.bytes, whole.size, NULL));
    }
    const uint64_t before = weft_world_hash(world);
    heap_fail(&heap, choices / 16, (choices & RUNS_OUT_OF_MEMORY) != 0);
    const weft_status status =
        weft_delta_apply(world, delta, size, &(weft_delta_desc){.skip_unknown = choices & SKIPS_UNKNOWN});
    heap_recover(&heap);
    fuzz_check(world);
    if (status == WEFT_OK) {
        use(world);
    } else {
        REQUIRE(weft_last_error(world) == status && weft_world_hash(world) == before);
    }
    fuzz_close(world, &heap);
    free(delta);
    return 0;
}

void fuzz_make_seeds(void) {
    record_deltas();
    const recording *const deltas[] = {&whole, &step, &back};
    for (size_t i = 0; i < 4 * COUNT_OF(deltas); i++) {
        recording input = {.bytes = {(uint8_t)(i % 4)}, .size = 1};
        record(deltas[i / 4]->bytes, deltas[i / 4]->size, &input);
        fuzz_seed(input.bytes, input.size);
    }
}
