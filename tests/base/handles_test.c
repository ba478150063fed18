// Compiled programs hold these numbers, and a later library must find their types by them. Never change one.
#include "reflect/kinds.h"

#include <inttypes.h>

// A handle depends on the order of bytes and on the size of a pointer.
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && UINTPTR_MAX == UINT64_MAX

#define SIXTY_BYTES "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX"

WEFT_TAG_AS(SIXTY_BYTES "." SIXTY_BYTES ".Tag", LongName);

typedef enum Side { SIDE_LEFT = -1, SIDE_RIGHT = 1 } Side;
WEFT_ENUM(Side, SIDE_LEFT, (SIDE_RIGHT, "right"));

typedef uint8_t Doors;
enum { DOOR_FRONT = 1, DOOR_BACK = 128 };
WEFT_FLAGS(Doors, DOOR_FRONT, DOOR_BACK);

WEFT_VECTOR(Levels, double);
WEFT_VECTOR(Sides, Side);

typedef struct Pass {
    uint32_t halves[2];
} Pass;
WEFT_REFLECT(Pass, WEFT_AS_PROXY(weft_entity, get_ticket, set_ticket));

typedef struct House {
    bool lit;
    char code[6];
    int16_t floors;
    float size[3];
    weft_entity owner;
    weft_string name;
    Side sides[2];
    Levels levels;
} House;
WEFT_REFLECT(House, lit, code, floors, size, owner, name, (sides, Side), (levels, Levels));

static void assert_handle(const weft_world *world, weft_component handle, uint64_t expected) {
    const weft_component_desc *desc = weft_component_describe(world, handle);
    cr_assert(desc && handle.id == expected, "%s is 0x%016" PRIx64, desc ? desc->name : "a type", handle.id);
}

#define ASSERT_HANDLE(T, expected)                                                                                     \
    (ASSERT_OK(WEFT_REGISTER(world, T)), assert_handle(world, WEFT_COMPONENT(T), UINT64_C(expected)))

WORLD_TEST(handles, each_kind_of_type_has_the_handle_that_it_had_in_version_1) {
    ASSERT_HANDLE(LongName, 0x97fb894f26374e5a);
    ASSERT_HANDLE(Side, 0xfdb8a53287afee2d);
    ASSERT_HANDLE(Doors, 0xecbb96b16daae071);
    ASSERT_HANDLE(Levels, 0xddc9e87c1fd14744);
    ASSERT_HANDLE(Sides, 0x877d545f42ff053e);
    ASSERT_HANDLE(Pass, 0x9727a558db012596);
    ASSERT_HANDLE(House, 0xdd2eb82d4e0154a3);
}

WORLD_TEST(handles, the_types_of_the_headers_have_the_handles_that_they_had_in_version_1) {
    ASSERT_HANDLE(weft_disabled, 0x97fb89e2b2763971);
    ASSERT_HANDLE(weft_parent, 0x852265908e0db31a);
    ASSERT_HANDLE(weft_name, 0xef2dfc0a15dce2cc);
    ASSERT_HANDLE(weft_prefab, 0x97fb890569be58b3);
}

#endif
