// Enums, flags, attributes and requirements in descriptions, and what is refused in them.
#include <math.h>

#include "reflect/kinds.h"

#define DESCRIBE(T) weft_component_describe(fixture.world, WEFT_COMPONENT(T))

typedef uint64_t Wide;
#define WIDE_TOP (UINT64_C(1) << 63)
WEFT_FLAGS_AS("kinds.Wide", Wide, (1, "low"), (WIDE_TOP, "top"));

typedef uint32_t Mask;
WEFT_FLAGS(Mask, (INT32_MIN, "sign"));

WORLD_TEST(kinds, the_macros_fold_to_the_handles_that_the_library_computes) {
    ASSERT_OK(WEFT_REGISTER(world, Loot, Friends, Wide, Mask));
    const weft_component handles[] = {WEFT_COMPONENT(Mode),    WEFT_COMPONENT(Layers), WEFT_COMPONENT(Items),
                                      WEFT_COMPONENT(Numbers), WEFT_COMPONENT(Words),  WEFT_COMPONENT(Grid),
                                      WEFT_COMPONENT(Friends), WEFT_COMPONENT(Ticket), WEFT_COMPONENT(Bag),
                                      WEFT_COMPONENT(Loot),    WEFT_COMPONENT(Wide),   WEFT_COMPONENT(Mask)};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        const weft_component_desc *desc = weft_component_describe(world, handles[i]);
        ASSERT_TRUE(desc != NULL);
        ASSERT_EQUAL(weft_component_register(world, desc).id, handles[i].id);
    }
}

WORLD_TEST(kinds, an_enum_has_its_names_values_and_integer_type) {
    ASSERT_OK(WEFT_REGISTER(world, Mode, Layers, Wide, Mask));
    const weft_component_desc *mode = DESCRIBE(Mode);
    ASSERT_TRUE(mode->kind == WEFT_TYPE_ENUM && mode->element_type == WEFT_TYPE_I32 && mode->enumerator_count == 5);
    cr_assert_str_eq(mode->enumerators[0].name, "MODE_BROKEN");
    cr_assert_str_eq(mode->enumerators[3].attributes->former_names[0], "sprint");
    ASSERT_TRUE(mode->enumerators[0].value == -1 && !mode->enumerators[0].attributes);
    ASSERT_TRUE(DESCRIBE(Layers)->kind == WEFT_TYPE_FLAGS && DESCRIBE(Layers)->element_type == WEFT_TYPE_U8);
    ASSERT_EQUAL((uint64_t)DESCRIBE(Wide)->enumerators[1].value, WIDE_TOP);
    ASSERT_EQUAL((uint64_t)DESCRIBE(Mask)->enumerators[0].value, 0x80000000U);
}

WORLD_TEST(kinds, enums_and_vectors_are_components_by_themselves) {
    ASSERT_OK(WEFT_REGISTER(world, Mode, Numbers));
    unsigned numbers[] = {7, 8};
    const weft_entity entity = WEFT_SPAWN(world, Mode, (Numbers, numbers, 2, 0));
    ASSERT_EQUAL(*WEFT_GET(world, entity, Mode), MODE_WALK);
    const uint64_t hash = weft_world_hash(world);
    ASSERT_OK(WEFT_SET(world, entity, Mode, MODE_RUN));
    ASSERT_TRUE(weft_world_hash(world) != hash);
    numbers[1] = 0;
    ASSERT_EQUAL(WEFT_GET(world, weft_clone(world, entity), Numbers)->items[1], 8);
}

WORLD_TEST(attributes, are_copied_and_take_no_room_where_there_are_none) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    const weft_component_desc *bag = DESCRIBE(Bag);
    const weft_attributes *weights = bag->fields[7].attributes;
    cr_assert_str_eq(bag->attributes->description, "Holds things");
    cr_assert_str_eq(bag->attributes->former_names[0], "Sack");
    cr_assert_str_eq(bag->fields[0].attributes->former_names[1], "caption");
    cr_assert_str_eq(weights->unit, "kg");
    cr_assert_str_eq(weft_attribute_find(weights, "step"), "0.5");
    ASSERT_TRUE(weights->max == 2.5 && !weft_attribute_find(weights, "slider") && !weft_attribute_find(NULL, "step"));
    ASSERT_TRUE(bag->fields[8].attributes->not_saved && bag->fields[9].attributes->read_only);
    ASSERT_TRUE(!bag->fields[1].attributes && !DESCRIBE(Items)->attributes);
    ASSERT_TRUE(bag->fields[1].type == WEFT_TYPE_VECTOR && bag->fields[10].type == WEFT_TYPE_OPAQUE_PROXY);

    char unit[] = "m";
    const weft_component_desc desc = {.name = "T", .attributes = &(weft_attributes){.unit = unit, .not_saved = true}};
    const weft_component_desc *copy = weft_component_describe(world, weft_component_register(world, &desc));
    unit[0] = 'x';
    ASSERT_TRUE(copy->attributes->unit[0] == 'm' && copy->transient);
}

typedef Position Annotated;
WEFT_REFLECT_AS("Position", Annotated, WEFT_FIELD(x, WEFT_UNIT("m")), WEFT_FIELD(y, WEFT_NOT_SAVED), WEFT_READ_ONLY);

Test(attributes, do_not_change_the_handle) {
    ASSERT_EQUAL(WEFT_COMPONENT(Annotated).id, WEFT_COMPONENT(Position).id);
}

WORLD_TEST(attributes, the_hash_leaves_out_what_is_not_saved_and_what_follows_a_text) {
    const weft_entity entity = spawn_bag(world);
    const uint64_t hash = weft_world_hash(world);
    Bag *bag = WEFT_MODIFY(world, entity, Bag);
    bag->cache++;
    bag->code[6] = 'x';
    ASSERT_OK(WEFT_VECTOR_RESERVE(world, Items, &bag->items, 100));
    ASSERT_EQUAL(weft_world_hash(world), hash);
    bag->grid.items[0].items[2]++;
    ASSERT_TRUE(weft_world_hash(world) != hash);
}

WEFT_TAG(Chest, WEFT_REQUIRES(Velocity, Loot, Position));

WORLD_TEST(requirements, are_registered_first_and_followed_through_other_types) {
    ASSERT_OK(WEFT_REGISTER(world, Chest));
    ASSERT_EQUAL(DESCRIBE(Chest)->required_count, 3);
    const weft_entity entity = WEFT_SPAWN(world, Chest);
    ASSERT_TRUE(WEFT_HAS(world, entity, Bag) && WEFT_HAS(world, entity, Position) && WEFT_HAS(world, entity, Velocity));
}

Test(kinds, registering_survives_each_failed_allocation) {
    weft_world *world = fixture_open();
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_REGISTER(world, Chest), !weft_component_find(world, "Chest").id);
    ASSERT_TEXT(WEFT_GET(world, WEFT_SPAWN(world, Item), Item)->name, "stone");
    fixture_close();
}

static void refused(weft_status status, const char *cause, weft_component_desc desc) {
    const size_t count = weft_component_count(fixture.world);
    desc.name = desc.name ? desc.name : "T";
    cr_assert_eq(weft_component_register(fixture.world, &desc).id, 0, "accepted: %s", cause);
    assert_message_names(cause);
    ASSERT_STATUS(weft_last_error(fixture.world), status);
    ASSERT_EQUAL(weft_component_count(fixture.world), count);
}
#define INVALID(cause, ...) refused(WEFT_ERROR_INVALID_ARGUMENT, cause, (weft_component_desc){__VA_ARGS__})
#define FIELDS(...)                                                                                                    \
    .fields = (weft_field_desc[]){__VA_ARGS__}, .field_count = COUNT_OF(((weft_field_desc[]){__VA_ARGS__}))
#define VALUES(...)                                                                                                    \
    .enumerators = (weft_enumerator[]){__VA_ARGS__}, .enumerator_count = COUNT_OF(((weft_enumerator[]){__VA_ARGS__}))
#define ATTRIBUTES(...) (&(weft_attributes){__VA_ARGS__})
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

WORLD_TEST(wrong_descriptions, of_enums) {
    const weft_field_type kind = WEFT_TYPE_ENUM;
    INVALID("1, 2, 4 or 8", .kind = kind, .size = 3);
    INVALID("size of 0", .kind = kind);
    INVALID("needs a name", .kind = kind, .size = 1, VALUES({NULL, 0, NULL}));
    INVALID("'|'", .kind = WEFT_TYPE_FLAGS, .size = 1, VALUES({"a|b", 1, NULL}));
    INVALID("T.big is 256", .kind = kind, .size = 1, VALUES({"big", 256, NULL}));
    INVALID("T.big is 128", .kind = kind, .size = 1, VALUES({"minus", -1, NULL}, {"big", 128, NULL}));
    INVALID("two enumerators named a", .kind = kind, .size = 1, VALUES({"a", 0, NULL}, {"a", 1, NULL}));
    INVALID("two enumerators named a", .kind = kind, .size = 1,
            VALUES({"b", 0, ATTRIBUTES(.former_names = LIST("a"))}, {"a", 1, NULL}));
    INVALID("no array", .kind = kind, .size = 1, .enumerator_count = 1);
    INVALID("cannot have fields", .kind = kind, .size = 4, FIELDS({.name = "a", .type = WEFT_TYPE_I32}));
    INVALID("cannot have hooks", .kind = kind, .size = 4, .hooks = owned_hooks(&fixture.ledger));
    INVALID("cannot have enumerators", .size = 4, VALUES({"a", 0, NULL}));
    INVALID("not a kind", .kind = WEFT_TYPE_F32, .size = 4);
}

WORLD_TEST(wrong_descriptions, of_containers_and_opaque_types) {
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    const weft_accessors *proxy = DESCRIBE(Ticket)->accessors;
    const weft_component owned = WEFT_COMPONENT(Owned);
    INVALID("has no type", .kind = WEFT_TYPE_VECTOR);
    INVALID("the tag Frozen", .kind = WEFT_TYPE_VECTOR, .element = WEFT_COMPONENT(Frozen));
    INVALID("weft_vector", .kind = WEFT_TYPE_VECTOR, .size = 64, .element_type = WEFT_TYPE_U8);
    INVALID("no hooks", .kind = WEFT_TYPE_VECTOR, .element = owned, .hooks = owned_hooks(&fixture.ledger));
    INVALID("elements with hooks", .kind = WEFT_TYPE_VECTOR, .element = owned,
            .default_value = &(weft_vector){&(Owned){0}, 1, 0});
    INVALID("count is wrong", .kind = WEFT_TYPE_VECTOR, .element = owned, .default_value = &(weft_vector){NULL, 1, 0});
    INVALID("cannot have an element", .size = 4, .element_type = WEFT_TYPE_U8);
    INVALID("cannot have accessors", .size = 4, .accessors = proxy);
    INVALID("get_text and set_text", .kind = WEFT_TYPE_OPAQUE_TEXT, .size = 4, .accessors = proxy);
    INVALID("count, element and resize", .kind = WEFT_TYPE_OPAQUE_SEQUENCE, .size = 4, .element_type = WEFT_TYPE_U8);
    INVALID("has hooks", .kind = WEFT_TYPE_OPAQUE_PROXY, .size = 4, .accessors = proxy, .element = owned);
    INVALID("has entities", .kind = WEFT_TYPE_OPAQUE_PROXY, .size = 4, .accessors = proxy,
            .element = WEFT_COMPONENT(Item));
    refused(WEFT_ERROR_LIMIT, "its proxy Big",
            (weft_component_desc){
                .kind = WEFT_TYPE_OPAQUE_PROXY, .size = 4, .accessors = proxy, .element = WEFT_COMPONENT(Big)});
    refused(WEFT_ERROR_UNKNOWN_COMPONENT, "register the nested type",
            (weft_component_desc){.kind = WEFT_TYPE_VECTOR, .element = WEFT_COMPONENT(Stranger)});
    INVALID("not aligned", .size = 32, FIELDS({.name = "a", .type = WEFT_TYPE_STRING, .offset = 1}));
    INVALID("the kind of Mode is enum", .size = 4,
            FIELDS({.name = "a", .type = WEFT_TYPE_FLAGS, .nested = WEFT_COMPONENT(Mode)}));
    INVALID("needs a destroy hook", .size = 32, FIELDS({.name = "a", .type = WEFT_TYPE_STRING}),
            .hooks.copy = owned_hooks(&fixture.ledger).copy);
    INVALID("length is wrong", .size = sizeof(weft_string), .alignment = _Alignof(weft_string),
            FIELDS({.name = "a", .type = WEFT_TYPE_STRING}), .default_value = &(weft_string){NULL, 3, 0});
}

WORLD_TEST(wrong_descriptions, of_attributes_requirements_and_relations) {
    INVALID("min is not below", .attributes = ATTRIBUTES(.min = 1));
    INVALID("min is not below", .attributes = ATTRIBUTES(.max = NAN));
    INVALID("former name", .attributes = ATTRIBUTES(.former_names = LIST("")));
    INVALID("the key \"b\"", .attributes = ATTRIBUTES(.pairs = LIST("a", "1", "b")));
    INVALID("reserved", .attributes = ATTRIBUTES(.reserved[1] = world));
    INVALID(
        "two fields named a", .size = 2,
        FIELDS({.name = "a", .type = WEFT_TYPE_U8},
               {.name = "b", .type = WEFT_TYPE_U8, .offset = 1, .attributes = ATTRIBUTES(.former_names = LIST("a"))}));
    refused(WEFT_ERROR_UNKNOWN_COMPONENT, "required[0]",
            (weft_component_desc){.required = (weft_component[]){WEFT_COMPONENT(Stranger)}, .required_count = 1});
    INVALID("weft_relation_policy", .relation = (weft_relation_policy)9);
    INVALID("first member", .relation = WEFT_DROP_LINK);
    INVALID("first member", .relation = WEFT_DROP_LINK, .size = 16,
            FIELDS({.name = "to", .type = WEFT_TYPE_ENTITY, .offset = 8}));
    INVALID("first member", .relation = WEFT_DROP_LINK, .size = 16,
            FIELDS({.name = "to", .type = WEFT_TYPE_ENTITY, .count = 2}));
    INVALID("first member", .relation = WEFT_DROP_LINK, .kind = WEFT_TYPE_VECTOR, .element = WEFT_COMPONENT(Position));
}

WORLD_TEST(wrong_descriptions, of_a_name_that_is_known) {
    ASSERT_OK(WEFT_REGISTER(world, Layers, Numbers));
    weft_component_desc layers = *DESCRIBE(Layers), numbers = *DESCRIBE(Numbers), target = *DESCRIBE(Target);
    weft_enumerator swapped[] = {layers.enumerators[0], layers.enumerators[1], layers.enumerators[2]};
    swapped[0].value = LAYER_WATER;
    swapped[1].value = LAYER_GROUND;
    layers.enumerators = swapped;
    refused(WEFT_ERROR_CONFLICT, "LAYER_GROUND differs", layers);
    layers.kind = WEFT_TYPE_ENUM;
    refused(WEFT_ERROR_CONFLICT, "kind flags", layers);
    numbers.element_type = WEFT_TYPE_I32;
    refused(WEFT_ERROR_CONFLICT, "element", numbers);
    target.relation = WEFT_DROP_LINK;
    refused(WEFT_ERROR_CONFLICT, "not as a relation", target);
}

typedef struct Census {
    Mode mode;
    Layers layers;
    char word[4];
} Census;
WEFT_REFLECT(Census, (mode, Mode), (layers, Layers), word, WEFT_DEFAULT(MODE_IDLE, 0, ""));

static void take_census(const weft_step *step, const Position *position, Census *census) {
    (void)step;
    census->layers |= position->x < 300 ? LAYER_GROUND : LAYER_WATER;
    census->mode = position->x < 300 ? MODE_WALK : MODE_RUN;
}
WEFT_SYSTEM(take_census, WEFT_READ(Position), WEFT_REDUCE(Census));

WORLD_TEST(kinds, a_reduction_joins_flags_and_keeps_the_first_enum) {
    ASSERT_OK(WEFT_REGISTER(world, Census));
    spawn_numbered(world, NULL, 1000);
    ADD_SYSTEM(take_census);
    ASSERT_OK(weft_progress(world, 1));
    const Census *census = WEFT_SINGLETON_GET(world, Census);
    ASSERT_TRUE(census->layers == (LAYER_GROUND | LAYER_WATER) && census->mode == MODE_WALK);
}
