#include "reflect/kinds.h"

typedef struct NewPosition {
    weft_string place;
    double y, x;
} NewPosition;
WEFT_REFLECT_AS("Position", NewPosition, place, x, y, WEFT_DEFAULT(.place = WEFT_STRING("here")));

#define MIGRATE(...) WEFT_MIGRATE(fixture.world, NULL, __VA_ARGS__)

static weft_entity entities[700];

WORLD_TEST(migrate, converts_every_value_and_retires_the_old_handle) {
    spawn_numbered(world, entities, COUNT_OF(entities));
    for (size_t i = 300; i < COUNT_OF(entities); i += 3) {
        ASSERT_OK(weft_destroy(world, entities[i]));
    }
    ASSERT_OK(WEFT_SINGLETON_SET(world, Position, 5, 6));
    ASSERT_TRUE(WEFT_GET(world, entities[0], Position) && WEFT_MODIFY(world, entities[1], Position));
    void *loose = weft_value_create(world, WEFT_COMPONENT(Position));
    const size_t count = weft_component_count(world);
    const uint64_t digest = world_digest_in_place(world);

    ASSERT_SURVIVES_EACH_FAILURE(MIGRATE(NewPosition), (assert_sound(world), world_digest_in_place(world) == digest));
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        const NewPosition *position = WEFT_GET(world, entities[i], NewPosition);
        ASSERT_TRUE(i >= 300 && i % 3 == 0 ? !position : position->x == (double)i && position->place.length == 4);
    }
    ASSERT_EXACTLY(WEFT_SINGLETON_GET(world, NewPosition)->y, 6);
    ASSERT_TRUE(weft_component_count(world) == count && !WEFT_GET(world, entities[0], Position));
    ASSERT_FAILS(WEFT_SET(world, entities[1], Position, 1, 2), WEFT_ERROR_UNKNOWN_COMPONENT);
    assert_message_names("another layout");
    ASSERT_FAILS(WEFT_REGISTER(world, Position), WEFT_ERROR_CONFLICT);
    ASSERT_OK(weft_value_destroy(world, WEFT_COMPONENT(Position), loose));
    assert_sound(world);

    ASSERT_OK(weft_destroy(world, entities[2]));
    ASSERT_OK(weft_compact(world));
    ASSERT_OK(MIGRATE(Position));
    ASSERT_EXACTLY(WEFT_GET(world, entities[699 - 1], Position)->x, 698);
}

static void tell_new(weft_world *world, const weft_notice *notice) {
    (void)world;
    ASSERT_EQUAL(notice->component.id, WEFT_COMPONENT(NewPosition).id);
    tell("%g ", ((const NewPosition *)notice->value)->x);
}

WORLD_TEST(migrate, queries_observers_and_pending_events_go_on) {
    const weft_entity entity = WEFT_SPAWN(world, (Position, 1, 2));
    const weft_query holders = WEFT_QUERY(world, WEFT_READ(Position)), events = WEFT_QUERY(world, WEFT_EVENT(Position));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET | WEFT_ON_REMOVE, tell_new, NULL, Position));
    for (int i = 0; i < 300; i++) {
        ASSERT_OK(WEFT_EMIT(world, Position, (float)i, 0));
    }
    ASSERT_SURVIVES_EACH_FAILURE(MIGRATE(NewPosition), WEFT_HAS(world, entity, Position));
    ASSERT_STORY("");
    ASSERT_OK(WEFT_EMIT(world, NewPosition, .x = 300));
    double expected = 0;
    WEFT_EACH (world, events, it) {
        ASSERT_EXACTLY(WEFT_ITER_GET(it, NewPosition)->x, expected++);
    }
    ASSERT_EXACTLY(expected, 301);
    ASSERT_OK(WEFT_SET(world, entity, NewPosition, .x = 7));
    WEFT_EACH (world, holders, it) {
        ASSERT_TRUE(!WEFT_ITER_GET(it, Position));
        tell("x=%g ", WEFT_ITER_GET(it, NewPosition)->x);
    }
    ASSERT_STORY("7 x=7 ");
}

static void old_reader(const weft_step *step, const Position *position) {
    (void)step;
    tell("old%g ", position->x);
}
WEFT_SYSTEM(old_reader, WEFT_READ(Position));

static void new_reader(const weft_step *step, const NewPosition *position) {
    (void)step;
    tell("new%g ", position->x);
}
WEFT_SYSTEM(new_reader, WEFT_READ(NewPosition));

static void counter(const weft_step *step) {
    (void)step;
    tell("counted ");
}
WEFT_SYSTEM(counter, WEFT_WITH(Position));

WORLD_TEST(migrate, takes_out_the_systems_that_would_see_new_bytes) {
    ASSERT_MADE(WEFT_SPAWN(world, (Position, 3, 0)));
    const weft_system reader = WEFT_ADD_SYSTEM(world, old_reader, .name = "reader");
    ADD_SYSTEM(counter);
    ASSERT_OK(MIGRATE(Position));
    ASSERT_FRAME(1, "old3 counted ");
    ASSERT_OK(MIGRATE(NewPosition));
    ASSERT_EQUAL(fixture.warnings, 1);
    ASSERT_FRAME(1, "counted ");
    ASSERT_FAILS(weft_system_restore(world, reader), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_EQUAL(WEFT_ADD_SYSTEM(world, new_reader, .name = "reader").id, reader.id);
    ASSERT_FRAME(1, "new3 counted ");
}

typedef struct Body {
    Position at;
} Body;
WEFT_REFLECT(Body, (at, Position), WEFT_REQUIRES(Health));

typedef struct NewBody {
    NewPosition at, goal;
} NewBody;
WEFT_REFLECT_AS("Body", NewBody, (at, NewPosition), (goal, NewPosition), WEFT_REQUIRES(Velocity));

WORLD_TEST(migrate, a_type_keeps_the_layout_that_it_nests_until_its_own_turn) {
    ASSERT_OK(WEFT_REGISTER(world, Body));
    const weft_entity entity = WEFT_SPAWN(world, (Body, {1, 2}));
    ASSERT_OK(MIGRATE(NewPosition));
    float y = 0;
    weft_field field;
    ASSERT_OK(WEFT_PATH_READ(world, entity, "Body.at.y", &y));
    ASSERT_OK(weft_field_find(world, WEFT_COMPONENT(Body), "at", &field));
    ASSERT_TRUE(y == 2 && weft_component_describe(world, field.nested)->size == sizeof(Position));
    ASSERT_OK(MIGRATE(NewBody));
    ASSERT_EXACTLY(WEFT_GET(world, entity, NewBody)->at.y, 2);
    ASSERT_TEXT(WEFT_GET(world, entity, NewBody)->goal.place, "here");
}

WEFT_TAG(Actor, WEFT_REQUIRES(Body));
WEFT_TAG(Hero, WEFT_REQUIRES(Actor));

static bool hero_brings_health(weft_world *world) {
    const weft_entity hero = WEFT_SPAWN(world, Hero);
    return WEFT_HAS(world, hero, Health) && weft_destroy(world, hero) == WEFT_OK;
}

WORLD_TEST(migrate, requirements_follow_and_cannot_form_a_cycle) {
    ASSERT_OK(WEFT_REGISTER(world, Hero));
    ASSERT_SURVIVES_EACH_FAILURE(MIGRATE(NewBody), hero_brings_health(world));
    const weft_entity hero = WEFT_SPAWN(world, Hero);
    ASSERT_TRUE(WEFT_HAS(world, hero, NewBody) && WEFT_HAS(world, hero, Velocity) && !WEFT_HAS(world, hero, Health));
    ASSERT_EQUAL(weft_component_describe(world, WEFT_COMPONENT(Actor))->required[0].id, WEFT_COMPONENT(NewBody).id);

    weft_component_desc velocity = *weft_component_describe(world, WEFT_COMPONENT(Velocity));
    velocity.required = (weft_component[]){WEFT_COMPONENT(Hero)};
    velocity.required_count = 1;
    ASSERT_REFUSED(weft_component_migrate(world, &velocity, NULL).id, WEFT_ERROR_CYCLE);
}

typedef Health Tougher;
WEFT_REFLECT_AS("Health", Tougher, current, max, WEFT_DEFAULT(200, 200));

typedef struct Life {
    double current;
} Life;
WEFT_REFLECT(Life, current, WEFT_FORMERLY("Health"));

WORLD_TEST(migrate, replaces_a_default_in_place_and_follows_a_former_name) {
    const weft_entity entity = WEFT_SPAWN(world, Health);
    const Health *health = WEFT_GET(world, entity, Health);
    ASSERT_OK(MIGRATE(Tougher, Stranger));
    ASSERT_TRUE(WEFT_GET(world, entity, Health) == health && weft_component_find(world, "Stranger").id);
    ASSERT_EQUAL(WEFT_GET(world, WEFT_SPAWN(world, Health), Health)->max, 200);
    ASSERT_OK(MIGRATE(Life));
    ASSERT_TRUE(WEFT_GET(world, entity, Life)->current == 80 && !weft_component_find(world, "Health").id);
    ASSERT_EQUAL(weft_component_find(world, "Life").id, WEFT_COMPONENT(Life).id);
}

WORLD_TEST(migrate, reaches_prefabs_and_the_instances_that_share_their_values) {
    const weft_entity prefab = WEFT_PREFAB(world, "Rock", (Position, 4, 5));
    ASSERT_OK(WEFT_SHARE(world, prefab, Position));
    const weft_entity instance = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(MIGRATE(NewPosition));
    ASSERT_EXACTLY(WEFT_GET(world, instance, NewPosition)->y, 5);
    ASSERT_TRUE(weft_is_shared(world, instance, WEFT_COMPONENT(NewPosition)));
}

WEFT_VECTOR(Follows, Target, WEFT_RELATION(WEFT_DROP_LINK));
typedef struct Bond {
    weft_entity entity;
    float strength;
} Bond;
WEFT_REFLECT(Bond, entity, strength);
WEFT_VECTOR_AS("Follows", NewFollows, Bond, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_VECTOR_AS("Follows", Unrelated, Bond);
typedef struct Stray {
    weft_entity other;
} Stray;
WEFT_REFLECT(Stray, other);
WEFT_VECTOR_AS("Follows", Strays, Stray, WEFT_RELATION(WEFT_DROP_LINK));

WORLD_TEST(migrate, a_relation_keeps_its_links_or_is_refused) {
    ASSERT_OK(WEFT_REGISTER(world, Follows));
    const weft_entity source = weft_create(world), first = weft_create(world), second = weft_create(world);
    ASSERT_OK(WEFT_LINK(world, source, Follows, first));
    ASSERT_OK(WEFT_LINK(world, source, Follows, second));
    ASSERT_FAILS(MIGRATE(Unrelated), WEFT_ERROR_CONFLICT);
    ASSERT_FAILS(MIGRATE(Strays), WEFT_ERROR_CONFLICT);
    assert_message_names("lose their targets");
    ASSERT_OK(MIGRATE(NewFollows));
    ASSERT_OK(weft_destroy(world, first));
    ASSERT_TRUE(WEFT_GET(world, source, NewFollows)->count == 1 && WEFT_IS_LINKED(world, source, NewFollows, second));
}

static void close_socket(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)world, (void)entity, (void)context;
    if (*(int *)value) {
        tell("closed%d ", *(int *)value);
    }
}
typedef Rare Socket;
WEFT_REFLECT(Socket, WEFT_OPTIONS(.hooks.destroy = close_socket));
typedef Health WideSocket;
WEFT_REFLECT_AS("Socket", WideSocket, WEFT_OPTIONS(.hooks.destroy = close_socket));

typedef struct Server {
    Socket sockets[2];
} Server;
WEFT_REFLECT(Server, (sockets, Socket));
WEFT_VECTOR(Sockets, Socket);
typedef struct NewServer {
    int port;
    Sockets sockets;
} NewServer;
WEFT_REFLECT_AS("Server", NewServer, port, (sockets, Sockets));

WORLD_TEST(migrate, moves_the_parts_that_cannot_be_copied) {
    ASSERT_OK(WEFT_REGISTER(world, Server));
    const weft_entity entity = WEFT_SPAWN(world, Server);
    *WEFT_MODIFY(world, entity, Server) = (Server){{{1}, {2}}};
    ASSERT_SURVIVES_EACH_FAILURE(MIGRATE(NewServer), WEFT_GET(world, entity, Server)->sockets[1].number == 2);
    ASSERT_STORY("");
    ASSERT_OK(weft_destroy(world, entity));
    ASSERT_STORY("closed1 closed2 ");

    ASSERT_MADE(WEFT_SPAWN(world, Socket));
    ASSERT_FAILS(MIGRATE(WideSocket), WEFT_ERROR_NOT_COPYABLE);
}

static bool refuse_the_last(void *to, const void *from, void *context) {
    (void)to, (void)context;
    return ((const Position *)from)->x < 699;
}

WORLD_TEST(migrate, is_refused_whole_while_the_type_is_in_use_or_a_value_fails) {
    spawn_numbered(world, entities, COUNT_OF(entities));
    const uint64_t digest = world_digest_in_place(world);
    ASSERT_FAILS(WEFT_MIGRATE(world, &(weft_conversion_desc){.finish = refuse_the_last}, NewPosition),
                 WEFT_ERROR_HOOK_FAILED);
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_WITH(Position)), it) {
        ASSERT_FAILS(MIGRATE(NewPosition), WEFT_ERROR_BUSY);
        break;
    }
    weft_commands *commands = weft_commands_create(world);
    ASSERT_MADE(WEFT_DEFER_SPAWN(commands, Velocity, Position));
    ASSERT_FAILS(MIGRATE(NewPosition), WEFT_ERROR_BUSY);
    ASSERT_REFUSED(weft_component_migrate(world, &(weft_component_desc){.name = "Position"}, NULL).id,
                   WEFT_ERROR_CONFLICT);
    ASSERT_REFUSED(weft_component_migrate(world, weft_component_describe(world, weft_component_at(world, 0)), NULL).id,
                   WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_REFUSED(weft_component_migrate(world, NULL, NULL).id, WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_EQUAL(world_digest_in_place(world), digest);

    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_OK(WEFT_DEFER_SET(commands, entities[0], Velocity, 1, 1));
    ASSERT_OK(MIGRATE(NewPosition));
}

static weft_status set_up_new_build(weft_world *world, void *config) {
    (void)config;
    return WEFT_MIGRATE(world, NULL, NewPosition);
}

WORLD_TEST(migrate, is_allowed_in_the_setup_of_a_module) {
    const weft_entity entity = WEFT_SPAWN(world, (Position, 1, 2));
    ASSERT_MADE(weft_module_import(world, &(weft_module_desc){.name = "game", .setup = set_up_new_build}, NULL));
    ASSERT_EXACTLY(WEFT_GET(world, entity, NewPosition)->y, 2);
}

WORLD_TEST(migrate, registering_takes_over_a_type_that_a_file_described) {
    weft_world *game = weft_world_create(NULL);
    const weft_entity entity = spawn_bag(game);
    weft_buffer file = {0};
    ASSERT_OK(weft_save(game, &(weft_save_desc){.to.buffer = &file}));
    ASSERT_OK(weft_load(world, &(weft_load_desc){.from = {.bytes = file.data, .size = file.size}}, NULL));
    ASSERT_OK(WEFT_REGISTER(world, Bag));
    ASSERT_EQUAL(weft_value_hash(world, WEFT_COMPONENT(Bag), WEFT_GET(world, entity, Bag)),
                 weft_value_hash(game, WEFT_COMPONENT(Bag), WEFT_GET(game, entity, Bag)));
    ASSERT_TEXT(WEFT_GET(world, entity, Bag)->items.items[2].name, "coin");
    ASSERT_FAILS(WEFT_PATH_WRITE(world, entity, "game.Bag.serial", &(int){1}), WEFT_ERROR_READ_ONLY);
    ASSERT_FAILS(WEFT_REGISTER(world, NewPosition), WEFT_ERROR_CONFLICT);
    weft_buffer_free(&file);
    ASSERT_OK(weft_world_destroy(game));
}

WORLD_TEST(migrate, a_snapshot_from_before_it_restores_in_the_new_layout) {
    spawn_numbered(world, entities, 300);
    weft_snapshot *snapshot = weft_snapshot_create(world);
    ASSERT_OK(MIGRATE(NewPosition));
    ASSERT_OK(WEFT_SET(world, entities[299], NewPosition, .x = -1));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_EXACTLY(WEFT_GET(world, entities[299], NewPosition)->x, 299);
    ASSERT_TEXT(WEFT_GET(world, entities[299], NewPosition)->place, "here");
    ASSERT_OK(weft_snapshot_destroy(snapshot));
}
