// A file is refused and leaves the world as it was, or else gives a sound world that survives both formats.
#include "scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWS_TYPES = 1,
    POPULATED = 2,
    UNDER_A_PARENT = 4,
    MIGRATES = 8,
    DROPS_UNKNOWN = 16,
    KEEPS_IDS = 32,
    ONE_VALUE = 64,
    RUNS_OUT_OF_MEMORY = 128
};

// Far below the default, so that a file which takes all that it may does not slow the fuzzer down.
#define MOST_MEMORY ((size_t)2 << 20)

static void ignore_note(const weft_note *note, void *context) {
    (void)context;
    REQUIRE(strlen(note->message) > 0);
}

static bool read_old_value(const weft_migration *migration, void *context) {
    double number;
    weft_buffer text = {0};
    (void)context;
    (void)weft_migration_read(migration, "corners[1].x", WEFT_TYPE_F64, &number);
    (void)weft_migration_get_text(migration, "", &text);
    weft_buffer_free(&text);
    return true;
}

static weft_buffer ships;

static bool open_ships(const char *file, weft_source *source, void *context) {
    (void)context;
    *source = (weft_source){.bytes = ships.data, .size = ships.size};
    return strcmp(file, "ships") == 0;
}

static void save(weft_world *world, weft_save_desc desc, weft_buffer *into) {
    desc.to.buffer = into;
    desc.report = ignore_note;
    REQUIRE_OK(world, weft_save(world, &desc));
}

static void prepare_ships(void) {
    if (!ships.size) {
        weft_world *world = weft_world_create(NULL);
        REQUIRE(sample_build(world, 0));
        const weft_entity ship = weft_find_prefab(world, "Ship");
        save(world, (weft_save_desc){.format = WEFT_FORMAT_BINARY, .only = {&ship, 1, {0}}}, &ships);
        weft_world_destroy(world);
    }
}

static void load_again(weft_world *world, weft_format format, uint8_t choices) {
    test_heap heap;
    weft_buffer saved = {0};
    weft_world *again = fuzz_open(&heap);
    REQUIRE(!(choices & (KNOWS_TYPES | POPULATED)) || sample_register(again));
    save(world, (weft_save_desc){.format = format}, &saved);
    const weft_load_desc desc = {
        .from = {.bytes = saved.data, .size = saved.size}, .open = open_ships, .report = ignore_note};
    REQUIRE_OK(again, weft_load(again, &desc, NULL));
    fuzz_check(again);
    REQUIRE_OK(world, weft_world_diff(world, again, &(weft_diff_desc){.limit = 8}, NULL));
    weft_buffer_free(&saved);
    fuzz_close(again, &heap);
}

static weft_status load_value(weft_world *world, const weft_load_desc *desc, test_heap *heap, size_t successes) {
    const weft_component captain = weft_component_find(world, "Captain");
    void *value = weft_value_create(world, captain);
    heap_fail(heap, successes, successes != 0);
    const weft_status status = weft_load_value(world, captain, value, desc);
    heap_recover(heap);
    REQUIRE_OK(world, weft_value_destroy(world, captain, value));
    return status;
}

void fuzz_load(uint8_t choices, const uint8_t *file, size_t size) {
    prepare_ships();
    test_heap heap;
    weft_world *world = fuzz_open(&heap);
    choices |= choices & ONE_VALUE ? KNOWS_TYPES : 0;
    REQUIRE(choices & POPULATED ? sample_build(world, 2) : !(choices & KNOWS_TYPES) || sample_register(world));
    const weft_load_desc desc = {.from = {.bytes = file, .size = size},
                                 .ids = choices & KEEPS_IDS ? WEFT_IDS_KEEP : WEFT_IDS_AUTO,
                                 .parent = choices & UNDER_A_PARENT ? weft_create(world) : WEFT_NULL_ENTITY,
                                 .drop_unknown = choices & DROPS_UNKNOWN,
                                 .open = open_ships,
                                 .migrate = choices & MIGRATES ? read_old_value : NULL,
                                 .version = 1,
                                 .limits.max_memory = MOST_MEMORY,
                                 .report = ignore_note};
    const uint64_t before = weft_world_hash(world);
    const size_t successes = choices & RUNS_OUT_OF_MEMORY ? size % 251 + 1 : 0;
    weft_status status;
    if (choices & ONE_VALUE) {
        status = load_value(world, &desc, &heap, successes);
    } else {
        heap_fail(&heap, successes, successes != 0);
        status = weft_load(world, &desc, NULL);
        heap_recover(&heap);
    }
    fuzz_check(world);
    if (status != WEFT_OK) {
        REQUIRE(weft_last_error(world) == status && weft_last_error_message(world)[0]);
        REQUIRE(weft_world_hash(world) == before);
    } else if (!(choices & ONE_VALUE)) {
        load_again(world, size % 2 ? WEFT_FORMAT_JSON : WEFT_FORMAT_BINARY, choices);
    }
    fuzz_close(world, &heap);
}

void fuzz_seed_file(const void *file, size_t size) {
    static const uint8_t choices[] = {0, KNOWS_TYPES, POPULATED | UNDER_A_PARENT | MIGRATES, ONE_VALUE};
    uint8_t *input = malloc(size + 1);
    REQUIRE(input);
    memcpy(input + 1, file, size);
    for (size_t i = 0; i < sizeof choices; i++) {
        input[0] = choices[i];
        fuzz_seed(input, size + 1);
    }
    free(input);
}

static void seed_save(weft_world *world, weft_save_desc desc) {
    weft_buffer saved = {0};
    save(world, desc, &saved);
    fuzz_seed_file(saved.data, saved.size);
    weft_buffer_free(&saved);
}

typedef struct Slider {
    int stops[3];
} Slider;
WEFT_REFLECT(Slider, stops);

// An override that has come to equal its prefab's value.
static void seed_pins(weft_format format) {
    weft_world *world = weft_world_create(NULL);
    REQUIRE_OK(world, WEFT_REGISTER(world, Slider));
    const weft_entity prefab = WEFT_PREFAB(world, "Panel", Slider);
    REQUIRE(WEFT_INSTANTIATE(world, prefab, (Slider, {0, 5, 0})).id);
    REQUIRE_OK(world, WEFT_SET(world, prefab, Slider, {0, 5, 0}));
    seed_save(world, (weft_save_desc){.format = format});
    weft_world_destroy(world);
}

void fuzz_seed_scenes(weft_format format) {
    seed_pins(format);
    weft_world *world = weft_world_create(NULL);
    REQUIRE(sample_build(world, format == WEFT_FORMAT_BINARY ? 18 : 2));
    const weft_entity ship = weft_find_prefab(world, "Ship"), station = weft_find(world, "station");
    const weft_entity bridge = weft_find(world, "bridge");
    seed_save(world, (weft_save_desc){.format = format});
    seed_save(world, (weft_save_desc){.format = format, .only = {&ship, 1, {0}}});
    seed_save(world, (weft_save_desc){.format = format, .only = {&bridge, 1, {0}}});
    seed_save(world, (weft_save_desc){.format = format, .only = {&station, 1, {0}}, .prefabs_by_name = true});
    REQUIRE_OK(world, weft_prefab_set_file(world, ship, "ships"));
    seed_save(world, (weft_save_desc){.format = format, .no_singletons = true});

    weft_buffer saved = {0};
    const weft_component captain = weft_component_find(world, "Captain");
    REQUIRE_OK(world, weft_save_value(world, captain, weft_get(world, station, captain),
                                      &(weft_save_desc){.to.buffer = &saved, .format = format}));
    fuzz_seed_file(saved.data, saved.size);
    weft_buffer_free(&saved);
    weft_world_destroy(world);
}
