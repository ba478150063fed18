#include "base/checksum.h"
#include "fixture.h"

#include <math.h>
#include <stdio.h>

typedef struct packet {
    unsigned char bytes[1 << 16];
    size_t size;
} packet;

static packet whole, change;

static bool fill(const void *bytes, size_t size, void *context) {
    packet *out = context;
    ASSERT_TRUE(size <= sizeof out->bytes);
    memcpy(out->bytes, bytes, out->size = size);
    return true;
}

// Writes what has changed since `*sent`, and moves that on.
static void send(weft_world *source, weft_snapshot **sent, packet *out) {
    weft_snapshot *now = weft_snapshot_create(source);
    ASSERT_OK(weft_delta_write(*sent, now, (weft_destination){.writer = {fill, out}}));
    *sent = now;
}

static weft_status receive(const packet *in) {
    return weft_delta_apply(fixture.world, in->bytes, in->size, NULL);
}

static weft_world *open_source(void) {
    weft_world *source = weft_world_create(NULL);
    ASSERT_OK(WEFT_REGISTER(source, Big, Target, Frozen, Health, Position, weft_parent));
    return source;
}

WORLD_TEST(delta, its_size_follows_what_changed) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    static weft_entity ships[2000];
    const weft_entity big = WEFT_SPAWN(source, Big);
    ASSERT_OK(WEFT_SPAWN_MANY(source, COUNT_OF(ships), ships, Position, (weft_parent, big)));
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    send(source, &sent, &change);
    const size_t least = change.size;
    ASSERT_TRUE(least < 64 && receive(&change) == WEFT_OK);

    WEFT_MODIFY(source, big, Big)->numbers[100] = 7;
    ASSERT_OK(weft_insert_child(source, ships[1500], big, ships[3]));
    ASSERT_OK(weft_compact(source));
    send(source, &sent, &change);
    ASSERT_TRUE(change.size < least + 48 && receive(&change) == WEFT_OK);
    ASSERT_EQUAL(weft_world_hash(world), weft_world_hash(source));
    weft_world_destroy(source);
}

WORLD_TEST(delta, on_the_wrong_base_it_is_refused) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    const weft_entity ship = WEFT_SPAWN(source, (Health, 1, 1));
    send(source, &sent, &whole);
    WEFT_SET(source, ship, Health, 2, 1);
    send(source, &sent, &change);

    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    ASSERT_OK(receive(&whole));
    weft_snapshot *confirmed = weft_snapshot_create(world);
    ASSERT_OK(WEFT_SET(world, ship, Health, 1, 9));
    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    assert_message_names("Health");
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    ASSERT_OK(weft_snapshot_restore(confirmed));
    ASSERT_OK(receive(&change));
    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    assert_message_names("already");
    weft_world_destroy(source);
}

WORLD_TEST(delta, a_world_in_the_same_state_needs_no_whole_one) {
    weft_world *source = open_source();
    const weft_entity ship = WEFT_SPAWN(source, (Health, 1, 1));
    WEFT_SPAWN(world, (Health, 1, 1));
    weft_snapshot *sent = weft_snapshot_create(source);
    WEFT_SPAWN(source, (Target, ship), Frozen);
    ASSERT_OK(weft_progress(source, 0.5f));
    send(source, &sent, &change);
    ASSERT_OK(receive(&change));
    ASSERT_EQUAL(weft_world_hash(world), weft_world_hash(source));
    weft_world_destroy(source);
}

static void tell_notice(weft_world *world, const weft_notice *notice) {
    const Target *target = notice->value;
    tell("%s%u:%d ", notice->change == WEFT_ON_ADD ? "add" : "remove", (unsigned)(notice->entity.id >> 32),
         weft_alive(world, target->entity));
}

WORLD_TEST(delta, an_index_that_dies_and_is_used_again_is_told_as_two_entities) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    const weft_entity home = weft_create(source), first = WEFT_SPAWN(source, (Target, home));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_REMOVE, tell_notice, NULL, Target));
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    ASSERT_OK(weft_destroy(source, first));
    const weft_entity second = WEFT_SPAWN(source, (Target, home));
    ASSERT_EQUAL((uint32_t)second.id, (uint32_t)first.id);
    send(source, &sent, &change);
    ASSERT_OK(receive(&change));
    ASSERT_STORY("add1:1 remove1:1 add2:1 ");
    ASSERT_TRUE(weft_alive(world, second) && !weft_alive(world, first));
    weft_world_destroy(source);
}

WORLD_TEST(delta, an_id_that_the_replica_has_used_is_mapped_and_references_follow) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    const weft_entity own = weft_create(world), home = weft_create(source), ship = WEFT_SPAWN(source, (Target, home));
    ASSERT_EQUAL(own.id, home.id);
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    const weft_entity local = weft_delta_local(world, home);
    ASSERT_TRUE(local.id != own.id && WEFT_GET(world, weft_delta_local(world, ship), Target)->entity.id == local.id);
    ASSERT_TRUE(weft_delta_remote(world, local).id == home.id && !weft_delta_remote(world, own).id);
    ASSERT_TRUE(!weft_delta_remote(world, weft_clone(world, local)).id);
    weft_world_destroy(source);
}

WORLD_TEST(delta, a_type_that_is_missing_different_or_undescribed_is_named) {
    weft_world *source = weft_world_create(NULL);
    weft_snapshot *sent = NULL;
    ASSERT_OK(WEFT_REGISTER(source, Stranger, Position));
    const weft_entity ship = WEFT_SPAWN(source, Stranger, (Position, 1, 2));
    send(source, &sent, &whole);
    ASSERT_FAILS(receive(&whole), WEFT_ERROR_UNKNOWN_COMPONENT);
    assert_message_names("Stranger");
    ASSERT_OK(weft_delta_apply(world, whole.bytes, whole.size, &(weft_delta_desc){.skip_unknown = true}));
    ASSERT_EXACTLY(WEFT_GET(world, ship, Position)->y, 2);

    const weft_field_desc field = {.name = "other", .type = WEFT_TYPE_I32};
    ASSERT_MADE(weft_component_register(
        world, &(weft_component_desc){.name = "Stranger", .size = 4, .fields = &field, .field_count = 1}));
    ASSERT_FAILS(receive(&whole), WEFT_ERROR_TYPE_MISMATCH);

    ASSERT_OK(weft_add(world, ship, register_numbered(world, 1, 8)));
    ASSERT_FAILS(weft_delta_write(NULL, weft_snapshot_create(world), (weft_destination){.writer = {fill, &change}}),
                 WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("no fields");
    weft_world_destroy(source);
}

typedef struct Stamp {
    uint64_t serial;
} Stamp;
WEFT_REFLECT(Stamp, serial);
WEFT_VECTOR(Stamps, Stamp);

// One type as two platforms have it. Each has a field that is wider than the other's.
#define ACCOUNT(T, Balance, Stock)                                                                                     \
    typedef struct T {                                                                                                 \
        Stock stock;                                                                                                   \
        Stamps stamps;                                                                                                 \
        weft_string owner;                                                                                             \
        Balance balances[8];                                                                                           \
    } T;                                                                                                               \
    WEFT_REFLECT_AS("Account", T, stock, (stamps, Stamps), owner, balances)
ACCOUNT(TheirAccount, int64_t, uint32_t);
ACCOUNT(OurAccount, int32_t, uint64_t);

WORLD_TEST(delta, an_integer_may_have_32_bits_on_one_side_and_64_on_the_other) {
    weft_world *source = weft_world_create(NULL);
    weft_snapshot *sent = NULL;
    ASSERT_TRUE(WEFT_REGISTER(source, TheirAccount) == WEFT_OK && WEFT_REGISTER(world, OurAccount) == WEFT_OK);
    Stamp stamps[] = {{UINT64_MAX}, {1}};
    const weft_entity first =
        WEFT_SPAWN(source, (TheirAccount, UINT32_MAX, WEFT_ITEMS(stamps), WEFT_STRING("Argo"), {-1}));
    const weft_entity second = WEFT_SPAWN(source, (TheirAccount, .stock = 3, .balances = {INT32_MIN, INT32_MAX}));
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    ASSERT_EQUAL(WEFT_GET(world, first, OurAccount)->stock, UINT32_MAX);
    ASSERT_EQUAL(weft_world_hash(world), weft_world_hash(source));

    WEFT_MODIFY(source, first, TheirAccount)->balances[7] = -7;
    ASSERT_OK(WEFT_VECTOR_PUSH(source, Stamps, &WEFT_MODIFY(source, second, TheirAccount)->stamps, &stamps[0]));
    send(source, &sent, &change);
    WEFT_MODIFY(world, second, OurAccount)->stock += UINT64_C(1) << 32;
    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    WEFT_MODIFY(world, second, OurAccount)->stock = 3;
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    for (size_t successes = 0; status == WEFT_ERROR_OUT_OF_MEMORY; successes++) {
        heap_fail(&fixture.heap, successes, 1);
        status = receive(&change);
        heap_recover(&fixture.heap);
    }
    ASSERT_OK(status);
    ASSERT_EQUAL(WEFT_GET(world, first, OurAccount)->balances[7], -7);
    const uint64_t hash = weft_world_hash(source);
    ASSERT_EQUAL(weft_world_hash(world), hash);

    WEFT_MODIFY(source, first, TheirAccount)->balances[0] = INT64_C(1) << 31;
    send(source, &sent, &change);
    ASSERT_FAILS(receive(&change), WEFT_ERROR_OUT_OF_RANGE);
    assert_message_names("Account needs 64 bits");
    ASSERT_EQUAL(weft_world_hash(world), hash);
    weft_world_destroy(source);
}

WORLD_TEST(delta, the_same_state_may_have_another_nan) {
    weft_world *source = open_source();
    const weft_entity ship = WEFT_SPAWN(source, (Position, -NAN, 1));
    WEFT_SPAWN(world, (Position, NAN, 1));
    weft_snapshot *sent = weft_snapshot_create(source);
    WEFT_MODIFY(source, ship, Position)->y = 2;
    send(source, &sent, &change);
    ASSERT_OK(receive(&change));
    ASSERT_EQUAL(weft_world_hash(world), weft_world_hash(source));
    weft_world_destroy(source);
}

static void seal(packet *delta) {
    const uint64_t checksum = weft_checksum(0, delta->bytes, delta->size - 8);
    for (size_t i = 0; i < 8; i++) {
        delta->bytes[delta->size - 8 + i] = (unsigned char)(checksum >> (8 * i));
    }
}

WORLD_TEST(delta, one_in_other_widths_is_applied_whole_or_not_at_all_whatever_its_bytes) {
    weft_world *source = weft_world_create(NULL);
    weft_snapshot *sent = NULL;
    ASSERT_TRUE(WEFT_REGISTER(source, TheirAccount) == WEFT_OK && WEFT_REGISTER(world, OurAccount) == WEFT_OK);
    Stamp stamps[] = {{2}, {1}};
    WEFT_SPAWN(source, (TheirAccount, 7, WEFT_ITEMS(stamps), WEFT_STRING("Argo"), {-1}));
    send(source, &sent, &whole);
    for (size_t attempt = 0; attempt < 8 * whole.size; attempt++) {
        const uint64_t before = weft_world_hash(world);
        change = whole;
        change.bytes[attempt / 8] ^= (unsigned char)(1U << attempt % 8);
        seal(&change);
        ASSERT_TRUE(receive(&change) == WEFT_OK || weft_world_hash(world) == before);
    }
    ASSERT_OK(receive(&whole));
    weft_world_destroy(source);
}

WORLD_TEST(delta, every_truncation_and_changed_byte_is_an_error) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    const weft_entity ship = WEFT_SPAWN(source, Health, (weft_name, WEFT_STRING("Argo")));
    WEFT_SPAWN(source, (Target, ship), (weft_parent, ship), Frozen);
    send(source, &sent, &whole);
    for (size_t at = 0; at < whole.size; at++) {
        ASSERT_TRUE(weft_delta_apply(world, whole.bytes, at, NULL) != WEFT_OK);
        change = whole;
        change.bytes[at] ^= 0x10;
        ASSERT_TRUE(receive(&change) != WEFT_OK);
        change = whole;
        change.size = at > 12 ? at : 13;
        seal(&change);
        ASSERT_TRUE(receive(&change) != WEFT_OK && weft_entity_count(world) == 0);
    }
    whole.bytes[4] = 2;
    ASSERT_FAILS(receive(&whole), WEFT_ERROR_VERSION);
    weft_world_destroy(source);
}

static const packet *read_fixture(const char *path) {
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    whole.size = fread(whole.bytes, 1, sizeof whole.bytes, file);
    fclose(file);
    return &whole;
}

WORLD_TEST(delta, version_1_is_applied) {
    ASSERT_OK(receive(read_fixture(FIXTURES "/whole-v1.delta")));
    const weft_entity fleet = weft_find(world, "fleet"), first = weft_first_child(world, fleet),
                      second = weft_last_child(world, fleet);
    ASSERT_TRUE(WEFT_GET(world, first, Health)->current == 5 && WEFT_HAS(world, second, Frozen));
    ASSERT_OK(receive(read_fixture(FIXTURES "/change-v1.delta")));
    ASSERT_TRUE(weft_find(world, "armada").id == fleet.id && weft_first_child(world, fleet).id == second.id);
    ASSERT_TRUE(WEFT_GET(world, first, Health)->current == 1 && weft_is_shared(world, second, WEFT_COMPONENT(Health)));
    ASSERT_TRUE(WEFT_GET(world, fleet, Big)->numbers[9] == 4 && !WEFT_HAS(world, second, Frozen));
    ASSERT_TRUE(WEFT_SINGLETON_GET(world, Position)->y == 4 && weft_entity_count(world) == 5);
}

WORLD_TEST(delta, one_that_was_cancelled_must_be_applied_again) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    WEFT_SPAWN(source, Health);
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    WEFT_SPAWN(source, Position);
    send(source, &sent, &whole);
    WEFT_SPAWN(source, Frozen);
    send(source, &sent, &change);
    ASSERT_OK(weft_transaction_begin(world, NULL));
    ASSERT_OK(receive(&whole));
    ASSERT_OK(weft_transaction_cancel(world));
    ASSERT_FAILS(receive(&change), WEFT_ERROR_WRONG_BASE);
    ASSERT_TRUE(receive(&whole) == WEFT_OK && receive(&change) == WEFT_OK);
    weft_world_destroy(source);
}

WORLD_TEST(delta, a_reference_to_a_dead_entity_does_not_come_to_life_in_the_replica) {
    weft_world *source = open_source();
    weft_snapshot *sent = NULL;
    const weft_entity ship = weft_create(source), gone = weft_create(source);
    WEFT_SET(source, ship, Target, gone);
    weft_destroy(source, gone);
    send(source, &sent, &whole);
    ASSERT_OK(receive(&whole));
    for (int i = 0; i < 600; i++) {
        i % 2 ? weft_create(world) : WEFT_SPAWN(world, Health);
    }
    ASSERT_TRUE(WEFT_GET(world, ship, Target)->entity.id == gone.id && !weft_alive(world, gone));
    weft_world_destroy(source);
}
