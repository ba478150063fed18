#include "stage.h"

#define ASSERT_LISTS(list, entity, T, names) (tell_list(list, entity, WEFT_COMPONENT(T)), ASSERT_STORY(names))

static void tell_list(size_t (*list)(const weft_world *, weft_entity, weft_component, weft_entity *, size_t),
                      weft_entity entity, weft_component relation) {
    weft_entity found[8];
    const size_t count = list(fixture.world, entity, relation, found, COUNT_OF(found));
    ASSERT_EQUAL(list(fixture.world, entity, relation, NULL, 0), count);
    for (size_t i = 0; i < count; i++) {
        tell("%s", weft_get_name(fixture.world, found[i]));
    }
}

SCENE_TEST(relation, a_single_link_has_data_and_replaces_the_last) {
    const weft_entity ship = grow("s a b"), a = the("a"), b = the("b");
    const weft_component docked = WEFT_COMPONENT(DockedAt);
    ASSERT_OK(WEFT_LINK(world, ship, DockedAt, a));
    ASSERT_EQUAL(WEFT_GET(world, ship, DockedAt)->bay, 7);
    ASSERT_OK(weft_link(world, ship, docked, b, &(DockedAt){a, 2}));
    ASSERT_OK(WEFT_LINK(world, ship, DockedAt, b));
    ASSERT_SAME(weft_get_target(world, ship, docked), b);
    ASSERT_EQUAL(((const DockedAt *)weft_get_link(world, ship, docked, b))->bay, 2);
    ASSERT_TRUE(!WEFT_IS_LINKED(world, ship, DockedAt, a) && !WEFT_IS_LINKED(world, b, DockedAt, ship));
    ASSERT_LISTS(weft_list_sources, a, DockedAt, "");
    ASSERT_LISTS(weft_list_sources, b, DockedAt, "s");
    ASSERT_OK(WEFT_UNLINK(world, ship, DockedAt, a));
    ASSERT_TRUE(WEFT_HAS(world, ship, DockedAt));
    ASSERT_OK(WEFT_UNLINK(world, ship, DockedAt, b));
    ASSERT_TRUE(!WEFT_HAS(world, ship, DockedAt) && !weft_get_target(world, ship, docked).id);
}

SCENE_TEST(relation, many_links_are_followed_both_ways) {
    const weft_entity s = grow("s t a b c d"), t = the("t");
    for (const char *name = "abcda"; *name; name++) {
        ASSERT_OK(WEFT_LINK(world, t, Targets, the((char[]){*name, 0})));
    }
    ASSERT_OK(WEFT_LINK(world, s, Targets, the("c")));
    ASSERT_OK(WEFT_LINK(world, s, Targets, s));
    ASSERT_OK(weft_enable(world, s, false));
    ASSERT_LISTS(weft_list_targets, t, Targets, "abcd");
    ASSERT_LISTS(weft_list_sources, the("c"), Targets, "st");
    ASSERT_OK(WEFT_UNLINK(world, t, Targets, the("a")));
    ASSERT_LISTS(weft_list_targets, t, Targets, "dbc");
    ASSERT_OK(weft_destroy(world, s));
    ASSERT_OK(weft_compact(world));
    ASSERT_LISTS(weft_list_sources, the("c"), Targets, "t");
    ASSERT_OK(WEFT_REMOVE(world, t, Targets));
    ASSERT_LISTS(weft_list_sources, the("c"), Targets, "");
}

SCENE_TEST(relation, each_of_many_links_owns_its_data) {
    const weft_entity hero = grow("hero a b"), a = the("a"), b = the("b");
    const weft_component member_of = WEFT_COMPONENT(MemberOf);
    ASSERT_OK(weft_link(world, hero, member_of, a, &(Membership){.rank = WEFT_STRING("novice")}));
    ASSERT_OK(weft_link(world, hero, member_of, b, weft_get_link(world, hero, member_of, a)));
    ASSERT_OK(weft_link(world, hero, member_of, a, &(Membership){.rank = WEFT_STRING("master")}));
    ASSERT_OK(WEFT_LINK(world, hero, MemberOf, a));
    ASSERT_TEXT(((const Membership *)weft_get_link(world, hero, member_of, a))->rank.text, "master");
    ASSERT_OK(weft_destroy(world, a));
    ASSERT_TEXT(((const Membership *)weft_get_link(world, hero, member_of, b))->rank.text, "novice");
}

SCENE_TEST(relation, it_is_spawned_and_set_like_any_component_but_not_written_in_place) {
    const weft_entity a = grow("a b"), b = the("b");
    weft_entity items[] = {b, a};
    const weft_entity ship = WEFT_SPAWN(world, (weft_name, WEFT_STRING("s")), (DockedAt, a, 1));
    ASSERT_OK(weft_set_moved(world, ship, WEFT_COMPONENT(Targets), &(Targets)WEFT_ITEMS(items)));
    items[0] = ship;
    ASSERT_LISTS(weft_list_targets, ship, Targets, "ba");
    ASSERT_LISTS(weft_list_sources, a, DockedAt, "s");
    ASSERT_REFUSED(WEFT_MODIFY(world, ship, DockedAt), WEFT_ERROR_READ_ONLY);
    ASSERT_NOT_MADE(WEFT_QUERY(world, WEFT_WRITE(Targets)), WEFT_ERROR_READ_ONLY);
    ASSERT_HARMLESS(WEFT_ADD(world, a, DockedAt), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(WEFT_SINGLETON_SET(world, DockedAt, a, 1), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(WEFT_SET(world, ship, Targets, NULL, 0, 0));
    ASSERT_OK(WEFT_SET(world, ship, DockedAt, {0}, 1));
    ASSERT_EQUAL(weft_list_components(world, ship, NULL, 0), 1);
    ASSERT_EQUAL(weft_list_components(world, a, NULL, 0), 1);
    ASSERT_EQUAL(weft_list_components(world, WEFT_SPAWN(world, Targets, DockedAt), NULL, 0), 0);
}

SCENE_TEST(relation, a_dead_or_repeated_target_is_refused) {
    const weft_entity ship = grow("s a dead"), a = the("a"), dead = the("dead");
    ASSERT_OK(weft_destroy(world, dead));
    ASSERT_OK(WEFT_LINK(world, ship, Targets, ship));
    ASSERT_HARMLESS(WEFT_LINK(world, ship, Targets, dead), WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(WEFT_LINK(world, ship, DockedAt, WEFT_NULL_ENTITY), WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(SET_TARGETS(ship, a, dead), WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(WEFT_SPAWN_MANY(world, 2, NULL, WEFT_FROM_ARRAY(OwnedBy, ((OwnedBy[]){{a}, {dead}}))),
                    WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(SET_TARGETS(ship, a, ship, a), WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("\"a\" twice");
    ASSERT_HARMLESS(WEFT_LINK(world, ship, Target, a), WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_HARMLESS(WEFT_LINK(world, ship, Stranger, a), WEFT_ERROR_UNKNOWN_COMPONENT);
    assert_message_names("Stranger");
}

typedef struct Backwards {
    int bay;
    weft_entity station;
} Backwards;
WEFT_REFLECT(Backwards, bay, station, WEFT_RELATION(WEFT_DROP_LINK));

SCENE_TEST(relation, a_link_must_begin_with_its_target) {
    ASSERT_HARMLESS(WEFT_REGISTER(world, Backwards), WEFT_ERROR_INVALID_ARGUMENT);
    assert_message_names("first member");
}

SCENE_TEST(relation, a_dead_target_is_dropped_without_memory) {
    const weft_entity s = grow("s t base(a) b"), t = the("t"), a = the("a");
    ASSERT_OK(SET_TARGETS(s, a, the("b"), the("base")));
    ASSERT_OK(WEFT_LINK(world, t, Targets, a));
    ASSERT_OK(WEFT_LINK(world, t, DockedAt, a));
    const weft_query lost = WEFT_QUERY(world, WEFT_REMOVED(Targets));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET | WEFT_ON_REMOVE, tell_notice, NULL, Targets));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_OK(weft_destroy(world, the("base")));
    heap_recover(&fixture.heap);
    ASSERT_STORY("=s -t =s ");
    ASSERT_LISTS(weft_list_targets, s, Targets, "b");
    ASSERT_EQUAL(weft_list_components(world, t, NULL, 0), 1);
    ASSERT_VISITS(lost, "t");
}

SCENE_TEST(relation, a_dead_target_can_take_its_sources_and_theirs_even_in_a_ring) {
    const weft_entity king = grow("king duke(castle) page freed other");
    const weft_entity prefab = WEFT_PREFAB(world, "Squire", (OwnedBy, king)), squire = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(WEFT_LINK(world, the("duke"), OwnedBy, king));
    ASSERT_OK(WEFT_LINK(world, the("page"), OwnedBy, the("castle")));
    ASSERT_OK(WEFT_LINK(world, king, OwnedBy, the("page")));
    ASSERT_OK(WEFT_LINK(world, the("freed"), OwnedBy, king));
    ASSERT_OK(WEFT_LINK(world, the("freed"), OwnedBy, the("other")));
    ASSERT_OK(weft_destroy(world, king));
    ASSERT_VISITS(weft_query_create(world, NULL, 0), "freed other");
    ASSERT_TRUE(weft_alive(world, prefab) && !WEFT_HAS(world, prefab, OwnedBy) && !weft_alive(world, squire));
}

static void tell_entity(const weft_step *step, weft_entity entity) {
    tell("%s", weft_get_name(step->world, entity));
}
WEFT_SYSTEM(tell_entity, WEFT_WITH(weft_name));

SCENE_TEST(relation, terms_ask_for_a_link_to_one_entity_or_to_any) {
    const weft_entity a = grow("a b s t u"), b = the("b");
    const weft_query to_a = WEFT_QUERY(world, WEFT_RELATED(Targets, a));
    ASSERT_OK(SET_TARGETS(the("s"), b, a));
    ASSERT_OK(WEFT_LINK(world, the("t"), Targets, b));
    ASSERT_OK(WEFT_LINK(world, the("u"), DockedAt, a));
    ASSERT_VISITS(to_a, "s");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_WITH(Targets)), "s t");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_UNRELATED(Targets, a)), "a b t u");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_RELATED(Targets, b), WEFT_UNRELATED(Targets, a)), "t");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_RELATED(DockedAt, a), WEFT_READ(DockedAt)), "u");
    ASSERT_NOT_MADE(WEFT_QUERY(world, WEFT_RELATED(Target, a)), WEFT_ERROR_INVALID_ARGUMENT);
    ADD_SYSTEM(tell_entity, .terms = WEFT_TERMS(WEFT_RELATED(Targets, b)));
    ASSERT_FRAME(1, "st");
    ASSERT_OK(weft_destroy(world, a));
    ASSERT_VISITS(to_a, "");
}

SCENE_TEST(relation, a_term_finds_few_sources_and_many) {
    weft_entity crowd[3000];
    const weft_entity few = grow("few many"), many = the("many");
    spawn_numbered(world, crowd, COUNT_OF(crowd));
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        ASSERT_OK(WEFT_LINK(world, crowd[i], DockedAt, i % 1000 == 999 ? few : many));
    }
    ASSERT_EQUAL(weft_query_count(world, WEFT_QUERY(world, WEFT_RELATED(DockedAt, few))), 3);
    ASSERT_EQUAL(weft_query_count(world, WEFT_QUERY(world, WEFT_RELATED(DockedAt, many))), 2997);
}

SCENE_TEST(relation, a_loop_skips_what_it_unlinks_and_what_it_links) {
    weft_entity crowd[600];
    const weft_entity a = grow("a b"), b = the("b");
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT_OF(crowd), crowd, (Targets, (weft_entity[]){b}, 1, 0)));
    for (size_t i = 0; i < COUNT_OF(crowd); i += 2) {
        ASSERT_OK(WEFT_LINK(world, crowd[i], Targets, a));
    }
    size_t visits = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_RELATED(Targets, a)), it) {
        for (size_t i = visits++ ? COUNT_OF(crowd) : 0; i < COUNT_OF(crowd); i++) {
            ASSERT_OK(i % 4 == 2 ? WEFT_UNLINK(world, crowd[i], Targets, a) : WEFT_LINK(world, crowd[i], Targets, a));
        }
    }
    ASSERT_EQUAL(visits, 150);
}

SCENE_TEST(relation, observers_of_terms_follow_the_target) {
    const weft_entity s = grow("s a b"), a = the("a"), b = the("b");
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, tell_notice, NULL, WEFT_RELATED(Targets, a)));
    ASSERT_OK(WEFT_LINK(world, s, Targets, b));
    ASSERT_STORY("");
    ASSERT_OK(WEFT_LINK(world, s, Targets, a));
    ASSERT_OK(WEFT_UNLINK(world, s, Targets, a));
    ASSERT_OK(SET_TARGETS(s, a, b));
    ASSERT_OK(weft_destroy(world, a));
    ASSERT_STORY(">s <s >s <s ");
}

SCENE_TEST(relation, commands_link_to_provisional_ids_and_drop_links_to_the_dead) {
    const weft_entity hero = grow("hero old dying"), old = the("old"), dying = the("dying");
    weft_commands *commands = weft_commands_create(world);
    const weft_entity guild = WEFT_DEFER_SPAWN(commands, (weft_name, WEFT_STRING("guild")));
    const Membership link = {.rank = WEFT_STRING("novice")};
    ASSERT_OK(WEFT_DEFER_LINK(commands, hero, MemberOf, old));
    ASSERT_OK(weft_defer_link(commands, hero, WEFT_COMPONENT(MemberOf), guild, &link));
    ASSERT_OK(WEFT_DEFER_UNLINK(commands, hero, MemberOf, old));
    ASSERT_OK(WEFT_DEFER_SET(commands, hero, DockedAt, guild, 3));
    ASSERT_OK(weft_defer_destroy(commands, dying));
    ASSERT_OK(weft_defer_link(commands, hero, WEFT_COMPONENT(MemberOf), dying, &link));
    ASSERT_OK(WEFT_DEFER_SET(commands, hero, Targets, (weft_entity[]){old, dying}, 2, 0));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_EQUAL(weft_commands_dropped(world), 2);
    ASSERT_LISTS(weft_list_targets, hero, MemberOf, "guild");
    ASSERT_LISTS(weft_list_targets, hero, DockedAt, "guild");
    ASSERT_TEXT(WEFT_GET(world, hero, MemberOf)->items[0].rank.text, "novice");
}

SCENE_TEST(relation, distinct_targets_leave_the_sources_in_whole_pages) {
    enum { COUNT = 40 * WEFT_PAGE_ROWS };
    static weft_entity targets[COUNT];
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, targets, Health));
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_MADE(WEFT_SPAWN(world, Position, (DockedAt, targets[i], 0)));
    }
    const weft_component_stats stats = component_stats(world, WEFT_COMPONENT(Position));
    ASSERT_TRUE(stats.pages <= 41 && stats.pooled_pages <= 1);
    ASSERT_EQUAL(component_stats(world, WEFT_COMPONENT(Health)).pages, 40);
}

SCENE_TEST(relation, a_typed_link_brings_its_target_and_data) {
    const weft_entity ship = grow("s a"), a = the("a");
    ASSERT_OK(WEFT_LINK_WITH(world, ship, DockedAt, DockedAt, a, 3));
    ASSERT_SAME(WEFT_GET_TARGET(world, ship, DockedAt), a);
    ASSERT_EQUAL(WEFT_GET(world, ship, DockedAt)->bay, 3);
    ASSERT_OK(WEFT_LINK_WITH(world, ship, MemberOf, Membership, .guild = a, .rank = WEFT_STRING("cook")));
    ASSERT_TEXT(WEFT_GET(world, ship, MemberOf)->items[0].rank.text, "cook");
    ASSERT_HARMLESS(WEFT_LINK_WITH(world, ship, MemberOf, DockedAt, a, 3), WEFT_ERROR_TYPE_MISMATCH);
    ASSERT_HARMLESS(WEFT_LINK_WITH(world, ship, Targets, DockedAt, a, 3), WEFT_ERROR_TYPE_MISMATCH);
}

SCENE_TEST(relation, a_loop_with_its_own_query_visits_the_sources_and_keeps_nothing) {
    const weft_entity hub = grow("hub a b c");
    ASSERT_OK(WEFT_LINK(world, the("a"), DockedAt, hub));
    ASSERT_OK(WEFT_LINK(world, the("b"), DockedAt, the("a")));
    ASSERT_OK(WEFT_LINK(world, the("c"), DockedAt, hub));
    weft_world_stats stats[2];
    for (int turn = 0; turn < 100; turn++) {
        WEFT_EACH_OF (world, it, WEFT_RELATED(DockedAt, hub)) {
            tell("%s", weft_get_name(world, it.entity));
            if (turn % 2) {
                break;
            }
        }
        ASSERT_STORY(turn % 2 ? "a" : "ac");
        ASSERT_OK(weft_world_get_stats(world, &stats[turn > 0]));
    }
    ASSERT_EQUAL(stats[1].bytes, stats[0].bytes);
    WEFT_EACH_OF (world, it, WEFT_RELATED(Mesh, hub)) {
        tell("visited");
    }
    ASSERT_STORY("");
    ASSERT_TRUE(weft_last_error(world) != WEFT_OK);
}
