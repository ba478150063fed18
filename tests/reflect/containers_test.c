// Strings, vectors, and the operations that are derived for values which hold them.
#include "reflect/kinds.h"

WEFT_VECTOR(Treasures, Owned);

typedef struct Deck {
    Words cards;
} Deck;
static weft_string first_cards[] = {WEFT_STRING("ace"), WEFT_STRING("king")};
WEFT_REFLECT(Deck, (cards, Words), WEFT_DEFAULT(WEFT_ITEMS(first_cards)));

WORLD_TEST(strings, a_copy_is_owned_and_terminated) {
    ASSERT_OK(WEFT_REGISTER(world, Item));
    char text[] = "abcdef";
    const weft_entity entity = WEFT_SPAWN(world, (Item, {text, 3, 0}, 0, {0}));
    text[0] = 'x';
    ASSERT_TEXT(WEFT_GET(world, entity, Item)->name, "abc");
    ASSERT_OK(WEFT_SET_FROM(world, entity, Item, WEFT_GET(world, entity, Item)));
    ASSERT_TEXT(WEFT_GET(world, entity, Item)->name, "abc");
    ASSERT_OK(WEFT_SET(world, entity, Item, .count = 1));
    ASSERT_TEXT(WEFT_GET(world, entity, Item)->name, "");
}

WORLD_TEST(strings, a_moved_one_stays_borrowed_until_it_is_changed) {
    ASSERT_OK(WEFT_REGISTER(world, Item));
    Item item = {.name = WEFT_STRING("literal")};
    const weft_entity entity = weft_create(world);
    ASSERT_OK(weft_set_moved(world, entity, WEFT_COMPONENT(Item), &item));
    weft_string *name = &WEFT_MODIFY(world, entity, Item)->name;
    ASSERT_TRUE(name->text == item.name.text && !name->capacity);
    ASSERT_OK(weft_string_append(world, name, "ly"));
    ASSERT_TEXT(*name, "literally");
}

WORLD_TEST(strings, take_parts_of_themselves_and_reuse_their_memory) {
    weft_string string = {0};
    ASSERT_SURVIVES_EACH_FAILURE(weft_string_set(world, &string, "abc"), string.length == 0);
    ASSERT_SURVIVES_EACH_FAILURE(weft_string_append(world, &string, string.text), string.length == 3);
    ASSERT_TEXT(string, "abcabc");
    const size_t allocations = fixture.heap.allocations;
    ASSERT_OK(weft_string_set(world, &string, string.text + 2));
    ASSERT_TEXT(string, "cabc");
    ASSERT_OK(weft_string_set_bytes(world, &string, "a\0b", 3));
    ASSERT_TRUE(string.length == 3 && string.text[2] == 'b' && fixture.heap.allocations == allocations);
    for (int i = 0; i < 1000; i++) {
        ASSERT_OK(weft_string_append(world, &string, "x"));
    }
    ASSERT_TRUE(fixture.heap.allocations - allocations < 12);
    ASSERT_STATUS(weft_string_set_bytes(world, &string, "", (size_t)WEFT_MAX_LENGTH + 1), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(weft_string_set(world, &string, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_STATUS(weft_string_append(NULL, &string, ""), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(weft_string_free(world, &string));
    ASSERT_TEXT(string, "");
}

WORLD_TEST(vectors, a_default_is_copied_at_registration_and_for_each_value) {
    ASSERT_OK(WEFT_REGISTER(world, Deck));
    first_cards[0] = weft_string_borrow("joker");
    Deck *deck = WEFT_MODIFY(world, WEFT_SPAWN(world, Deck), Deck);
    ASSERT_TEXT(deck->cards.items[0], "ace");
    ASSERT_OK(weft_string_set(world, &deck->cards.items[1], "two"));
    ASSERT_TEXT(WEFT_GET(world, WEFT_SPAWN(world, Deck), Deck)->cards.items[1], "king");
}

static void assert_payloads(const Treasures *vector, const char *digits) {
    ASSERT_EQUAL(vector->count, strlen(digits));
    for (uint32_t i = 0; i < vector->count; i++) {
        ASSERT_TRUE(owned_is_live(&fixture.ledger, &vector->items[i]));
        ASSERT_EQUAL(vector->items[i].payload % 10, (uint64_t)(digits[i] - '0'));
    }
}

WORLD_TEST(vectors, move_their_elements_through_the_hooks) {
    ASSERT_OK(WEFT_REGISTER(world, Treasures));
    Treasures vector = {0};
    for (uint64_t i = 0; i < 4; i++) {
        ASSERT_OK(weft_vector_push(world, WEFT_COMPONENT(Treasures), &vector, NULL));
        vector.items[i].payload = i;
    }
    ASSERT_OK(WEFT_VECTOR_INSERT(world, Treasures, &vector, 1, &vector.items[3]));
    ASSERT_OK(WEFT_VECTOR_INSERT(world, Treasures, &vector, 2, &vector.items[2]));
    ASSERT_OK(WEFT_VECTOR_PUSH(world, Treasures, &vector, &vector.items[0]));
    assert_payloads(&vector, "0311230");
    ASSERT_OK(WEFT_VECTOR_REMOVE(world, Treasures, &vector, 0));
    ASSERT_OK(WEFT_VECTOR_RESIZE(world, Treasures, &vector, 4));
    ASSERT_OK(WEFT_VECTOR_RESIZE(world, Treasures, &vector, 5));
    assert_payloads(&vector, "31127");

    fixture.ledger.fail_in = 1;
    ASSERT_STATUS(WEFT_VECTOR_INSERT(world, Treasures, &vector, 0, &vector.items[1]), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 3;
    ASSERT_STATUS(WEFT_VECTOR_RESIZE(world, Treasures, &vector, 40), WEFT_ERROR_HOOK_FAILED);
    assert_payloads(&vector, "31127");
    ASSERT_EQUAL(fixture.ledger.live, 5);
    ASSERT_OK(WEFT_VECTOR_FREE(world, Treasures, &vector));
    ASSERT_TRUE(!vector.items && !fixture.ledger.live);
}

WORLD_TEST(vectors, copy_what_they_borrow_before_they_change_it) {
    ASSERT_OK(WEFT_REGISTER(world, Words));
    Words words = WEFT_ITEMS(first_cards);
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_VECTOR_REMOVE(world, Words, &words, 0), words.items == first_cards);
    ASSERT_TEXT(words.items[0], "king");
    ASSERT_TEXT(first_cards[0], "ace");
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_VECTOR_PUSH(world, Words, &words, &words.items[0]), words.count == 1);
    ASSERT_TEXT(words.items[1], "king");
    ASSERT_OK(WEFT_VECTOR_FREE(world, Words, &words));
}

WORLD_TEST(vectors, refuse_wrong_arguments) {
    Numbers numbers = {0};
    ASSERT_STATUS(WEFT_VECTOR_RESIZE(world, Numbers, &numbers, 1), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_OK(WEFT_REGISTER(world, Numbers));
    ASSERT_STATUS(WEFT_VECTOR_REMOVE(world, Numbers, &numbers, 0), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_STATUS(WEFT_VECTOR_INSERT(world, Numbers, &numbers, 1, &(unsigned){1}), WEFT_ERROR_OUT_OF_RANGE);
    ASSERT_STATUS(WEFT_VECTOR_RESIZE(world, Numbers, &numbers, SIZE_MAX), WEFT_ERROR_LIMIT);
    ASSERT_STATUS(weft_vector_resize(world, WEFT_COMPONENT(Position), &numbers, 1), WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_STATUS(weft_vector_free(world, WEFT_COMPONENT(Numbers), NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_STATUS(WEFT_VECTOR_RESERVE(NULL, Numbers, &numbers, 1), WEFT_ERROR_INVALID_ARGUMENT);
}

static void write_diary(const weft_step *step, const Position *position, Words *words) {
    if (WEFT_VECTOR_PUSH(step->world, Words, words, &first_cards[(int)position->x % 2]) == WEFT_OK) {
        (void)weft_string_append(step->world, &words->items[0], "!");
    }
}
WEFT_SYSTEM(write_diary, WEFT_READ(Position), WEFT_WRITE(Words));

WORLD_TEST(vectors, grow_in_a_parallel_system) {
    static weft_entity entities[2000];
    ASSERT_OK(WEFT_REGISTER(world, Words));
    spawn_numbered(world, entities, COUNT_OF(entities));
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        ASSERT_OK(WEFT_ADD(world, entities[i], Words));
    }
    use_threads(world, 4);
    ADD_SYSTEM(write_diary);
    for (int frame = 0; frame < 3; frame++) {
        ASSERT_OK(weft_progress(world, 1));
    }
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        ASSERT_EQUAL(WEFT_GET(world, entities[i], Words)->count, 3);
        ASSERT_TEXT(WEFT_GET(world, entities[i], Words)->items[0], i % 2 ? "king!!!" : "ace!!!");
    }
}

WORLD_TEST(derived, set_clone_and_commands_survive_each_failed_allocation) {
    const weft_entity original = spawn_bag(world), other = WEFT_SPAWN(world, Bag);
    const Bag *bag = WEFT_GET(world, original, Bag);
    weft_commands *commands = weft_commands_create(world);
    uint64_t digest = world_digest(world);
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_SET_FROM(world, other, Bag, bag), world_digest(world) == digest);
    digest = world_digest(world);
    ASSERT_SURVIVES_EACH_FAILURE(status_of_handle(weft_clone(world, other).id), world_digest(world) == digest);
    const weft_entity third = weft_create(world);
    ASSERT_SURVIVES_EACH_FAILURE(WEFT_DEFER_SET_FROM(commands, third, Bag, bag), true);
    (void)weft_commands_flush(commands);
    ASSERT_OK(weft_compact(world));
    ASSERT_TRUE(
        weft_value_equals(world, WEFT_COMPONENT(Bag), WEFT_GET(world, other, Bag), WEFT_GET(world, third, Bag)));
    ASSERT_TEXT(WEFT_GET(world, third, Bag)->items.items[2].name, "coin");
}

WORLD_TEST(derived, loose_values_copy_compare_and_hash_by_their_contents) {
    const weft_component type = WEFT_COMPONENT(Bag);
    const Bag *bag = WEFT_GET(world, spawn_bag(world), Bag);
    Bag *copy = weft_value_clone(world, type, bag);
    const uint64_t digest = weft_value_hash(world, type, bag);
    ASSERT_TRUE(weft_value_equals(world, type, bag, copy) && weft_value_hash(world, type, copy) == digest);
    ASSERT_OK(weft_string_set(world, &copy->items.items[1].name, "lamb"));
    ASSERT_TRUE(!weft_value_equals(world, type, bag, copy) && weft_value_hash(world, type, copy) != digest);
    ASSERT_SURVIVES_EACH_FAILURE(weft_value_assign(world, type, copy, bag), copy->items.items[1].name.text[3] == 'b');
    ASSERT_TRUE(weft_value_equals(world, type, bag, copy));
    ASSERT_OK(weft_value_assign(world, type, copy, NULL));
    ASSERT_TRUE(copy->items.count == 0 && copy->mode == MODE_WALK);
    ASSERT_OK(weft_value_destroy(world, type, copy));

    ASSERT_REFUSED(weft_value_clone(world, type, NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_FAILS(weft_value_assign(world, type, NULL, bag), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_TRUE(!weft_value_equals(world, type, bag, NULL) && !weft_value_hash(NULL, type, bag));
}

WORLD_TEST(derived, a_copy_in_another_world_outlives_the_first) {
    weft_world *other = weft_world_create(NULL);
    const Bag *bag = WEFT_GET(other, spawn_bag(other), Bag);
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    const weft_entity entity = WEFT_SPAWN(world, WEFT_FROM(Bag, bag));
    ASSERT_OK(weft_world_destroy(other));
    ASSERT_TEXT(WEFT_GET(world, entity, Bag)->words.items[1], "sesame");
}

static weft_entity add_five(weft_entity entity, void *calls) {
    ++*(int *)calls;
    return (weft_entity){entity.id + 5};
}

WORLD_TEST(derived, remapping_reaches_into_vectors_and_proxies) {
    Bag *bag = WEFT_MODIFY(world, spawn_bag(world), Bag);
    int calls = 0;
    bag->ticket.high = 1;
    ASSERT_OK(weft_value_remap_entities(world, WEFT_COMPONENT(Bag), bag, add_five, &calls));
    ASSERT_TRUE(calls == 4 && bag->items.items[2].maker.id == 5 && bag->ticket.high == 1 && bag->ticket.low == 5);
    ASSERT_STATUS(weft_value_remap_entities(world, WEFT_COMPONENT(Stranger), bag, add_five, &calls),
                  WEFT_ERROR_UNKNOWN_COMPONENT);
}

static void befriend(const weft_step *step, Friends *friends) {
    const weft_entity made = WEFT_DEFER_SPAWN(step->commands, Enemy);
    (void)WEFT_VECTOR_PUSH(step->world, Friends, friends, &made);
}
WEFT_SYSTEM(befriend, WEFT_WRITE(Friends));

WORLD_TEST(derived, a_provisional_id_in_a_vector_becomes_real) {
    ASSERT_OK(WEFT_REGISTER(world, Friends));
    const weft_entity entity = WEFT_SPAWN(world, Friends);
    ADD_SYSTEM(befriend);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(WEFT_HAS(world, WEFT_GET(world, entity, Friends)->items[0], Enemy));
}
