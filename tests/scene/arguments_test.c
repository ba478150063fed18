// Bad arguments and bad moments, for every call of the scene.
#include "stage.h"

static const weft_entity none = {0};

static weft_status status_of(weft_world *world, weft_entity made) {
    return made.id ? WEFT_OK : world ? weft_last_error(world) : WEFT_ERROR_INVALID_ARGUMENT;
}

static void assert_changes_give(weft_world *world, weft_entity e, weft_entity other, weft_status expected) {
    const weft_status statuses[] = {weft_set_name(world, e, "name"),
                                    weft_set_parent(world, e, other),
                                    weft_insert_child(world, e, other, none),
                                    weft_enable(world, e, false),
                                    WEFT_LINK(world, e, Targets, other),
                                    WEFT_UNLINK(world, e, Targets, other),
                                    WEFT_SHARE(world, e, Mesh),
                                    WEFT_OVERRIDE(world, e, Mesh),
                                    WEFT_REVERT(world, e, Mesh),
                                    weft_unpack(world, e),
                                    weft_instantiate_many(world, e, 2, NULL, 0, NULL),
                                    status_of(world, WEFT_INSTANTIATE(world, e)),
                                    status_of(world, WEFT_VARIANT(world, e, "variant"))};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_assert_eq(statuses[i], expected, "call %zu", i);
    }
}

static void assert_commands_give(weft_commands *commands, weft_entity e, weft_entity other, weft_status expected) {
    const weft_status statuses[] = {weft_defer_set_name(commands, e, "name"),
                                    weft_defer_set_parent(commands, e, other),
                                    weft_defer_insert_child(commands, e, other, none),
                                    weft_defer_enable(commands, e, false),
                                    WEFT_DEFER_LINK(commands, e, Targets, other),
                                    WEFT_DEFER_UNLINK(commands, e, Targets, other),
                                    weft_defer_override(commands, e, WEFT_COMPONENT(Mesh)),
                                    weft_defer_revert(commands, e, WEFT_COMPONENT(Mesh)),
                                    WEFT_DEFER_INSTANTIATE_MANY(commands, e, 2, NULL, Mesh)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_assert_eq(statuses[i], expected, "call %zu", i);
    }
    ASSERT_NULL_ENTITY(WEFT_DEFER_INSTANTIATE(commands, e));
}

static void assert_reads_nothing(const weft_world *world, weft_entity e, weft_entity other) {
    const weft_component targets = WEFT_COMPONENT(Targets), mesh = WEFT_COMPONENT(Mesh);
    weft_entity found[1];
    const uint64_t results[] = {weft_get_name(world, e) != NULL,
                                e.id ? weft_find_path(world, e, "gun").id : 0,
                                weft_get_parent(world, e).id,
                                weft_first_child(world, e).id,
                                weft_last_child(world, e).id,
                                weft_next_sibling(world, e).id,
                                weft_previous_sibling(world, e).id,
                                weft_child_count(world, e),
                                weft_has_ancestor(world, e, other),
                                weft_has_ancestor(world, weft_first_child(world, other), e),
                                weft_next_in_tree(world, e, other).id,
                                weft_next_in_tree(world, other, e).id,
                                WEFT_IS_LINKED(world, e, Targets, other),
                                WEFT_IS_LINKED(world, other, Targets, e),
                                weft_get_target(world, e, targets).id,
                                weft_list_targets(world, e, targets, found, 1),
                                weft_list_sources(world, e, targets, found, 1),
                                weft_get_prefab(world, e).id,
                                weft_get_instance_root(world, e).id,
                                weft_list_instances(world, e, found, 1),
                                weft_is_shared(world, e, mesh),
                                weft_is_overridden(world, e, mesh)};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        cr_assert_eq(results[i], 0, "call %zu", i);
    }
}

static void assert_stale(weft_world *world, weft_entity e, weft_entity other) {
    weft_commands *commands = weft_commands_create(world);
    char path[] = "x";
    remember_world();
    assert_changes_give(world, e, other, WEFT_ERROR_STALE_HANDLE);
    assert_commands_give(commands, e, other, WEFT_ERROR_STALE_HANDLE);
    assert_reads_nothing(world, e, other);
    ASSERT_TRUE(!weft_is_enabled(world, e) && !weft_get_path(world, e, path, sizeof path) && !path[0]);
    ASSERT_FAILS(WEFT_LINK(world, other, Targets, e), WEFT_ERROR_STALE_HANDLE);
    ASSERT_OK(WEFT_UNLINK(world, other, Targets, e));
    if (e.id) {
        ASSERT_FAILS(weft_set_parent(world, weft_first_child(world, other), e), WEFT_ERROR_STALE_HANDLE);
        ASSERT_FAILS(weft_insert_child(world, weft_first_child(world, other), other, e), WEFT_ERROR_STALE_HANDLE);
        ASSERT_REFUSED(WEFT_SPAWN(world, (weft_parent, e)).id, WEFT_ERROR_STALE_HANDLE);
        ASSERT_OK(weft_defer_set_parent(commands, other, e));
    }
    WEFT_EACH_IN_TREE (world, e, node) {
        tell("visited");
    }
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TRUE(is_as_remembered());
    ASSERT_STORY("");
}

SCENE_TEST(arguments, a_stale_null_or_forged_entity_does_not_reach_the_one_in_its_place) {
    const weft_entity prefab = grow_prefab("ship(gun)"), other = grow("other(a b)");
    ASSERT_OK(WEFT_SET(world, prefab, Mesh, 1));
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    const weft_entity old = WEFT_INSTANTIATE(world, prefab, (weft_parent, other));
    ASSERT_OK(weft_destroy(world, old));
    const weft_entity replacement = WEFT_INSTANTIATE(world, prefab, (weft_parent, other));
    ASSERT_EQUAL((uint32_t)replacement.id, (uint32_t)old.id);
    ASSERT_OK(WEFT_LINK(world, other, Targets, replacement));
    ASSERT_OK(WEFT_LINK(world, other, Targets, other));
    ASSERT_OK(WEFT_LINK(world, replacement, Targets, other));
    const weft_entity stale[] = {old, none, {1}, {UINT32_MAX}, {UINT64_MAX >> 1}, {prefab.id + (UINT64_C(1) << 32)}};
    for (size_t i = 0; i < 2 * COUNT_OF(stale); i++) {
        ASSERT_OK(i == COUNT_OF(stale) ? weft_compact(world) : WEFT_OK);
        assert_stale(world, stale[i % COUNT_OF(stale)], other);
    }
}

SCENE_TEST(arguments, a_null_world_buffer_or_text_is_harmless) {
    const weft_entity e = grow("ship(gun)");
    assert_changes_give(NULL, e, e, WEFT_ERROR_INVALID_ARGUMENT);
    assert_commands_give(NULL, e, e, WEFT_ERROR_INVALID_ARGUMENT);
    assert_reads_nothing(NULL, e, e);
    ASSERT_STATUS(weft_scene_register(NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_TRUE(!WEFT_PREFAB(NULL, "x").id && !weft_is_enabled(NULL, e) && !weft_get_path(NULL, e, NULL, 9));
    ASSERT_TRUE(!weft_find(NULL, "ship").id && !weft_find_prefab(NULL, "ship").id &&
                !weft_find_path(NULL, none, "x").id);
    ASSERT_TRUE(!weft_find(world, NULL).id && !weft_find_prefab(world, NULL).id && !weft_find_path(world, e, NULL).id);
    ASSERT_NOT_MADE(weft_prefab_create(world, "x", NULL, 1), WEFT_ERROR_INVALID_ARGUMENT);
}

SCENE_TEST(arguments, an_unregistered_component_is_unknown_and_a_hidden_one_is_read_only) {
    const weft_entity prefab = grow_prefab("ship(gun)"), e = WEFT_INSTANTIATE(world, prefab);
    const weft_component stranger = WEFT_COMPONENT(Stranger);
    ASSERT_HARMLESS(WEFT_UNLINK(world, e, Stranger, e), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_HARMLESS(WEFT_SHARE(world, prefab, Stranger), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_HARMLESS(WEFT_OVERRIDE(world, e, Stranger), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_HARMLESS(WEFT_REVERT(world, e, Stranger), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, prefab, Stranger), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_TRUE(!weft_is_shared(world, e, stranger) && !weft_is_overridden(world, e, stranger));
    ASSERT_TRUE(!weft_get_link(world, e, stranger, e) && !weft_list_sources(world, e, stranger, NULL, 0));
    static const char *const hidden[] = {"weft.Family", "weft.Instance", "weft.Shares.weft.Name"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++) {
        const weft_value value = {.component = weft_component_find(world, hidden[i])};
        ASSERT_HARMLESS(weft_remove(world, e, value.component), WEFT_ERROR_READ_ONLY);
        ASSERT_HARMLESS(weft_add(world, prefab, value.component), WEFT_ERROR_READ_ONLY);
        ASSERT_NOT_MADE(weft_spawn(world, &value, 1), WEFT_ERROR_READ_ONLY);
    }
}

static void trespass(const weft_step *step, weft_entity entity) {
    assert_changes_give(fixture.world, entity, weft_get_parent(step->world, entity), WEFT_ERROR_BUSY);
    tell("%s", weft_get_name(step->world, weft_get_target(step->world, entity, WEFT_COMPONENT(DockedAt))));
}
WEFT_SYSTEM(trespass, WEFT_WITH(DockedAt));

SCENE_TEST(arguments, a_declared_system_reads_the_scene_without_a_term_and_cannot_change_it) {
    const weft_entity port = grow("port(ship)");
    ASSERT_OK(WEFT_LINK(world, the("ship"), DockedAt, port));
    ADD_SYSTEM(trespass);
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FRAME(1, "port");
}

WORLD_TEST(arguments, reading_does_not_give_a_world_a_scene_and_the_first_change_does) {
    const weft_entity e = weft_create(world);
    const size_t types = weft_component_count(world);
    char path[16];
    assert_reads_nothing(world, e, e);
    ASSERT_TRUE(weft_is_enabled(world, e) && !weft_find(world, "x").id && weft_get_path(world, e, path, sizeof path));
    ASSERT_SAME(weft_find_path(world, none, path), e);
    ASSERT_EQUAL(weft_component_count(world), types);
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(weft_defer_set_name(commands, e, "x"));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_SAME(the("x"), e);
}
