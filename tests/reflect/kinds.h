// A type of each kind, for C and C++.
#ifndef TESTS_REFLECT_KINDS_H
#define TESTS_REFLECT_KINDS_H

#include "support/fixture.h"

typedef enum Mode { MODE_BROKEN = -1, MODE_IDLE, MODE_WALK, MODE_RUN, MODE_FIRST = MODE_IDLE } Mode;
WEFT_ENUM(Mode, MODE_BROKEN, (MODE_IDLE, "idle"), (MODE_WALK, "walk"),
          WEFT_ENUMERATOR((MODE_RUN, "run"), WEFT_FORMERLY("sprint")), MODE_FIRST, WEFT_DEFAULT(MODE_WALK));

typedef uint8_t Layers;
enum { LAYER_GROUND = 1, LAYER_WATER = 2, LAYER_AIR = 128 };
WEFT_FLAGS(Layers, LAYER_GROUND, LAYER_WATER, LAYER_AIR);

typedef struct Item {
    weft_string name;
    int16_t count;
    weft_entity maker;
} Item;
WEFT_REFLECT(Item, name, WEFT_FIELD(count, WEFT_RANGE(0, 99)), maker, WEFT_DEFAULT(WEFT_STRING("stone"), 1, {0}));

WEFT_VECTOR(Items, Item);
WEFT_VECTOR(Numbers, unsigned int);
WEFT_VECTOR(Words, weft_string);
WEFT_VECTOR(Grid, Numbers);
WEFT_VECTOR_AS("kinds.Friends", Friends, weft_entity, WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));

// Opaque plain bytes: an entity kept as two halves, the high one first.
typedef struct Ticket {
    uint32_t high, low;
} Ticket;

WEFT_INLINE_ void get_ticket(const void *value, void *proxy, void *context) {
    const Ticket *ticket = (const Ticket *)value;
    (void)context;
    ((weft_entity *)proxy)->id = (uint64_t)ticket->high << 32 | ticket->low;
}

WEFT_INLINE_ bool set_ticket(void *value, const void *proxy, void *context) {
    const uint64_t id = ((const weft_entity *)proxy)->id;
    (void)context;
    ((Ticket *)value)->high = (uint32_t)(id >> 32);
    ((Ticket *)value)->low = (uint32_t)id;
    return true;
}
WEFT_REFLECT(Ticket, WEFT_AS_PROXY(weft_entity, get_ticket, set_ticket));

typedef struct Bag {
    weft_string label;
    Items items;
    Grid grid;
    Words words;
    Mode mode;
    Layers layers;
    char code[8];
    float weights[3];
    float cache;
    uint32_t serial;
    Ticket ticket;
} Bag;
WEFT_REFLECT_AS("game.Bag", Bag, WEFT_FIELD(label, WEFT_FORMERLY("title", "caption")), (items, Items), (grid, Grid),
                (words, Words), WEFT_FIELD((mode, Mode), WEFT_DESCRIPTION("How it moves")), (layers, Layers), code,
                WEFT_FIELD(weights, WEFT_RANGE(0, 2.5), WEFT_UNIT("kg"), WEFT_PAIRS("widget", "slider", "step", "0.5")),
                WEFT_FIELD(cache, WEFT_NOT_SAVED), WEFT_FIELD(serial, WEFT_READ_ONLY), (ticket, Ticket),
                WEFT_FORMERLY("Sack"), WEFT_DESCRIPTION("Holds things"));

WEFT_TAG(Loot, WEFT_REQUIRES(Bag, Position));

/// Runs `call` with its first allocation failing, then its second, and so on until it succeeds. `unchanged` is checked
/// after each failure.
#define ASSERT_SURVIVES_EACH_FAILURE(call, unchanged)                                                                  \
    for (size_t successes_ = 0;; successes_++) {                                                                       \
        heap_fail(&fixture.heap, successes_, SIZE_MAX);                                                                \
        const weft_status status_ = (call);                                                                            \
        heap_recover(&fixture.heap);                                                                                   \
        if (status_ == WEFT_OK) {                                                                                      \
            ASSERT_TRUE(successes_ > 0);                                                                               \
            break;                                                                                                     \
        }                                                                                                              \
        ASSERT_STATUS(status_, WEFT_ERROR_OUT_OF_MEMORY);                                                              \
        ASSERT_TRUE(unchanged);                                                                                        \
    }

/// Spawns an entity whose Bag has something in each container.
WEFT_INLINE_ weft_entity spawn_bag(weft_world *world) {
    Item items[] = {{WEFT_STRING("rope"), 2, {0}}, {WEFT_STRING("lamp"), 1, {0}}, {WEFT_STRING("coin"), 30, {0}}};
    unsigned row[] = {4, 5, 6};
    Numbers rows[] = {WEFT_ITEMS(row), {NULL, 0, 0}};
    weft_string words[] = {WEFT_STRING("open"), WEFT_STRING("sesame")};
    const Bag bag = {WEFT_STRING("mine"),
                     WEFT_ITEMS(items),
                     WEFT_ITEMS(rows),
                     WEFT_ITEMS(words),
                     MODE_RUN,
                     LAYER_AIR,
                     "abc",
                     {1, 2, 0},
                     9,
                     77,
                     {0, 0}};
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    const weft_entity entity = WEFT_SPAWN(world, WEFT_FROM(Bag, &bag));
    ASSERT_MADE(entity);
    return entity;
}

#define ASSERT_TEXT(string, expected)                                                                                  \
    (ASSERT_EQUAL((string).length, strlen(expected)), ASSERT_TRUE(strcmp((string).text, expected) == 0))

#endif
