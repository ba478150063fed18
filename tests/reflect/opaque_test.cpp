// The standard library's containers behind accessors.
#include <string>
#include <vector>

#include "reflect/kinds.h"

namespace {

using Text = std::string;

const char *get_text(const void *value, size_t *length, void *) {
    *length = static_cast<const Text *>(value)->size();
    return static_cast<const Text *>(value)->data();
}

bool set_text(void *value, const char *text, size_t length, void *) {
    if (length < 1000) {
        static_cast<Text *>(value)->assign(text, length);
    }
    return length < 1000;
}
WEFT_REFLECT_AS("Text", Text, WEFT_AS_TEXT(get_text, set_text));

template <class V>
size_t count_of(const void *value, void *) {
    return static_cast<const V *>(value)->size();
}

template <class V>
void *element_of(void *value, size_t index, void *) {
    return &(*static_cast<V *>(value))[index];
}

template <class V>
bool resize(void *value, size_t count, void *) {
    if (count < 1000) {
        static_cast<V *>(value)->resize(count);
    }
    return count < 1000;
}

#define REFLECT_VECTOR(V, Element)                                                                                     \
    using V = std::vector<Element>;                                                                                    \
    WEFT_REFLECT_AS(#V, V, WEFT_AS_SEQUENCE(Element, count_of<V>, element_of<V>, resize<V>))

REFLECT_VECTOR(Texts, Text);
REFLECT_VECTOR(Crew, weft_entity);
REFLECT_VECTOR(Healths, Health);
REFLECT_VECTOR(Unsound, weft_string);
WEFT_VECTOR_AS("Lines", Lines, Text);

enum class Rank : int8_t { Cadet = -1, Captain = 3 };
WEFT_ENUM_AS("Rank", Rank, Rank::Cadet, WEFT_ENUMERATOR(Rank::Captain, WEFT_DESCRIPTION("In charge")),
             WEFT_DEFAULT(Rank::Cadet));

// Shown as two fields, and stored as one text.
struct Address {
    std::string joined = ":0";
};
struct AddressParts {
    weft_string street;
    uint8_t number;
};
WEFT_REFLECT_AS("AddressParts", AddressParts, street, WEFT_FIELD(number, WEFT_RANGE(0, 9)));

void split(const void *value, void *proxy, void *) {
    const std::string &joined = static_cast<const Address *>(value)->joined;
    *static_cast<AddressParts *>(proxy) = {{joined.data(), static_cast<uint32_t>(joined.size() - 2), 0},
                                           static_cast<uint8_t>(joined.back() - '0')};
}

bool join(void *value, const void *proxy, void *) {
    const AddressParts *parts = static_cast<const AddressParts *>(proxy);
    static_cast<Address *>(value)->joined =
        std::string(parts->street.text, parts->street.length) + ":" + std::to_string(parts->number);
    return true;
}
WEFT_REFLECT_AS("Address", Address, WEFT_AS_PROXY(AddressParts, split, join));

struct Ship {
    Text name;
    Texts log;
    Crew crew;
    Healths hulls;
    Rank rank;
    Address home;
};
WEFT_REFLECT_AS("Ship", Ship, (name, Text), (log, Texts), (crew, Crew), (hulls, Healths), (rank, Rank),
                (home, Address));

// The same in plain C.
WEFT_VECTOR_AS("PlainHulls", PlainHulls, Health);
struct PlainShip {
    weft_string name;
    Words log;
    Friends crew;
    PlainHulls hulls;
    Rank rank;
    AddressParts home;
};
WEFT_REFLECT_AS("PlainShip", PlainShip, name, (log, Words), (crew, Friends), (hulls, PlainHulls), (rank, Rank),
                (home, AddressParts));

weft_entity spawn_ship(weft_world *world) {
    ASSERT_OK(WEFT_REGISTER(world, Ship));
    const Ship ship = {"Argo", {"a", Text(50, 'b'), "c"}, {{1}, {2}}, {{3, 4}}, Rank::Captain, {"Quay:7"}};
    return WEFT_SPAWN(world, WEFT_FROM(Ship, &ship));
}

weft_status write_text(weft_entity entity, const char *path, const Text &text) {
    const weft_string string = weft_string_borrow(text.c_str());
    return WEFT_PATH_WRITE(fixture.world, entity, path, &string);
}

} // namespace

WORLD_TEST(opaque, the_macros_of_each_kind_agree_with_the_library_in_cpp) {
    ASSERT_OK(WEFT_REGISTER(world, Ship, Loot));
    ASSERT_EQUAL(weft_component_find(world, "Ship").id, WEFT_COMPONENT(Ship).id);
    ASSERT_EQUAL(weft_component_find(world, "game.Bag").id, WEFT_COMPONENT(Bag).id);
    cr_assert_str_eq(weft_component_describe(world, WEFT_COMPONENT(Rank))->enumerators[1].name, "Captain");
    ASSERT_FAILS(WEFT_REGISTER(world, Unsound), WEFT_ERROR_INVALID_ARGUMENT);
}

WORLD_TEST(opaque, paths_reach_into_standard_containers) {
    const weft_entity entity = spawn_ship(world);
    ASSERT_OK(write_text(entity, "Ship.name", "Nautilus"));
    ASSERT_OK(write_text(entity, "Ship.rank", "Cadet"));
    ASSERT_OK(write_text(entity, "Ship.home.street", "A street with a long name"));
    ASSERT_OK(weft_path_insert(world, entity, "Ship.log", 1));
    ASSERT_OK(weft_path_erase(world, entity, "Ship.log", 0));
    ASSERT_OK(weft_path_resize(world, entity, "Ship.hulls", 2));
    const int ten = 10;
    ASSERT_FAILS(WEFT_PATH_WRITE(world, entity, "Ship.home.number", &ten), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_FAILS(write_text(entity, "Ship.log[0]", Text(1000, 'x')), WEFT_ERROR_HOOK_FAILED);
    ASSERT_FAILS(weft_path_resize(world, entity, "Ship.crew", 1000), WEFT_ERROR_HOOK_FAILED);

    const Ship *ship = WEFT_GET(world, entity, Ship);
    ASSERT_TRUE(ship->name == "Nautilus" && ship->rank == Rank::Cadet);
    ASSERT_TRUE(ship->home.joined == "A street with a long name:7");
    ASSERT_TRUE((ship->log == Texts{"", Text(50, 'b'), "c"}));
    ASSERT_TRUE(ship->hulls.size() == 2 && ship->hulls[0].max == 4 && ship->hulls[1].max == 100);
}

WORLD_TEST(opaque, values_compare_hash_and_remap_by_their_contents) {
    const weft_component type = WEFT_COMPONENT(Ship);
    const Ship *ship = WEFT_GET(world, spawn_ship(world), Ship);
    Ship copy = *ship;
    ASSERT_TRUE(weft_value_equals(world, type, ship, &copy));
    ASSERT_EQUAL(weft_value_hash(world, type, ship), weft_value_hash(world, type, &copy));
    const auto twice = [](weft_entity entity, void *) { return weft_entity{entity.id * 2}; };
    ASSERT_OK(weft_value_remap_entities(world, type, &copy, twice, nullptr));
    ASSERT_TRUE(copy.crew[1].id == 4 && !weft_value_equals(world, type, ship, &copy));
    copy = *ship;
    copy.home.joined = "Quay:8";
    ASSERT_TRUE(!weft_value_equals(world, type, ship, &copy));
    ASSERT_TRUE(weft_value_hash(world, type, ship) != weft_value_hash(world, type, &copy));
}

WORLD_TEST(opaque, a_vector_of_standard_strings_grows) {
    ASSERT_OK(WEFT_REGISTER(world, Lines));
    Lines *lines = WEFT_MODIFY(world, WEFT_SPAWN(world, Lines), Lines);
    for (size_t i = 0; i < 40; i++) {
        const Text line(i, 'x');
        ASSERT_OK(WEFT_VECTOR_INSERT(world, Lines, lines, 0, &line));
    }
    for (size_t i = 0; i < 40; i++) {
        ASSERT_TRUE(lines->items[i] == Text(39 - i, 'x'));
    }
}

WORLD_TEST(opaque, values_convert_to_plain_c_and_back) {
    const Ship *ship = WEFT_GET(world, spawn_ship(world), Ship);
    ASSERT_OK(WEFT_REGISTER(world, PlainShip));
    const weft_component opaque = WEFT_COMPONENT(Ship), plain = WEFT_COMPONENT(PlainShip);
    weft_converter *there = weft_converter_create(world, plain, world, opaque, nullptr);
    weft_converter *back = weft_converter_create(world, opaque, world, plain, nullptr);
    PlainShip *between = WEFT_MODIFY(world, WEFT_SPAWN(world, PlainShip), PlainShip);
    Ship again = {};
    ASSERT_SURVIVES_EACH_FAILURE(weft_converter_run(there, between, ship), between->log.count == 0);
    ASSERT_TEXT(between->home.street, "Quay");
    ASSERT_TEXT(between->log.items[2], "c");
    ASSERT_OK(weft_converter_run(back, &again, between));
    ASSERT_TRUE(weft_value_equals(world, opaque, ship, &again) && again.home.joined == "Quay:7");
    weft_converter_destroy(there);
    weft_converter_destroy(back);
}
