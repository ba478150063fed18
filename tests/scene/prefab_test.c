// Making prefabs and instances, and sharing values. editing_test.c has what changes a prefab afterwards.
#include "stage.h"

static weft_entity make_orc(weft_world *world) {
    const weft_entity orc = WEFT_PREFAB(world, "orc", (Mesh, 3), (Health, 5, 9), Enemy);
    ASSERT_OK(WEFT_SHARE(world, orc, Mesh));
    return orc;
}

SCENE_TEST(prefab, queries_skip_a_prefab_unless_they_name_the_tag_and_then_cannot_write) {
    const weft_entity root = grow_prefab("ship(gun)");
    ASSERT_OK(WEFT_ADD(world, root, Health));
    ASSERT_VISITS(weft_query_create(world, NULL, 0), "");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_WITH(weft_prefab)), "ship gun");
    ASSERT_NOT_MADE(WEFT_QUERY(world, WEFT_WRITE(Health), WEFT_MAYBE(weft_prefab)), WEFT_ERROR_READ_ONLY);
    ASSERT_MADE(WEFT_QUERY(world, WEFT_WRITE(Health), WEFT_WITHOUT(weft_prefab)));
    ASSERT_HARMLESS(WEFT_REMOVE(world, in(root, "gun"), weft_prefab), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(WEFT_REMOVE(world, root, weft_prefab));
    ASSERT_VISITS(weft_query_create(world, NULL, 0), "ship gun");
    ASSERT_HARMLESS(WEFT_ADD(world, the("gun"), weft_prefab), WEFT_ERROR_INVALID_ARGUMENT);
}

SCENE_TEST(prefab, an_instance_reads_shared_values_and_copies_owned_ones) {
    const weft_entity orc = make_orc(world), one = WEFT_INSTANTIATE(world, orc, (Position, 1, 2));
    const void *found = NULL;
    ASSERT_TRUE(WEFT_GET(world, one, Mesh) == WEFT_GET(world, orc, Mesh) && WEFT_HAS(world, one, Mesh));
    ASSERT_TRUE(weft_get_many(world, &one, 1, WEFT_COMPONENT(Mesh), &found) == 1 &&
                found == WEFT_GET(world, orc, Mesh));
    ASSERT_TRUE(weft_is_shared(world, one, WEFT_COMPONENT(Mesh)) && weft_is_shared(world, orc, WEFT_COMPONENT(Mesh)));
    ASSERT_TRUE(!weft_is_shared(world, one, WEFT_COMPONENT(Health)) && !WEFT_HAS(world, one, weft_prefab));
    ASSERT_EQUAL(weft_list_components(world, one, NULL, 0), 5);
    ASSERT_EQUAL(component_stats(world, WEFT_COMPONENT(Mesh)).count, 1);
    WEFT_MODIFY(world, one, Health)->current = 1;
    ASSERT_EQUAL(WEFT_GET(world, orc, Health)->current, 5);
    ASSERT_TRUE(weft_get_prefab(world, one).id == orc.id && weft_get_instance_root(world, one).id == one.id);
    ASSERT_TRUE(!weft_get_prefab(world, orc).id && !weft_get_instance_root(world, orc).id);
    ASSERT_TRUE(WEFT_GET(world, weft_clone(world, one), Mesh) == found);
    ASSERT_EQUAL(weft_list_instances(world, orc, NULL, 0), 2);
}

SCENE_TEST(prefab, an_instance_overrides_a_shared_value_and_reverts) {
    const weft_entity orc = make_orc(world), one = WEFT_INSTANTIATE(world, orc);
    const weft_component mesh = WEFT_COMPONENT(Mesh);
    ASSERT_REFUSED(WEFT_MODIFY(world, one, Mesh), WEFT_ERROR_READ_ONLY);
    assert_message_names("weft_override");
    ASSERT_OK(WEFT_ADD(world, one, Mesh));
    ASSERT_TRUE(!weft_is_overridden(world, one, mesh));
    ASSERT_OK(WEFT_OVERRIDE(world, one, Mesh));
    ASSERT_TRUE(weft_is_overridden(world, one, mesh) && !weft_is_shared(world, one, mesh));
    WEFT_MODIFY(world, one, Mesh)->id += 1;
    ASSERT_OK(WEFT_OVERRIDE(world, one, Mesh));
    ASSERT_TRUE(WEFT_GET(world, one, Mesh)->id == 4 && WEFT_GET(world, orc, Mesh)->id == 3);
    for (int way = 0; way < 3; way++) {
        ASSERT_OK(WEFT_REVERT(world, one, Mesh));
        ASSERT_TRUE(WEFT_GET(world, one, Mesh) == WEFT_GET(world, orc, Mesh));
        ASSERT_OK(way == 0   ? WEFT_SET(world, one, Mesh, 8)
                  : way == 1 ? WEFT_REMOVE(world, one, Mesh)
                             : weft_clear(world, one));
        ASSERT_TRUE(weft_is_overridden(world, one, mesh) && WEFT_HAS(world, one, Mesh) == (way == 0));
    }
    ASSERT_HARMLESS(WEFT_OVERRIDE(world, one, Mesh), WEFT_ERROR_NOT_FOUND);
}

SCENE_TEST(prefab, reverting_makes_any_component_what_a_new_instance_has) {
    const weft_entity orc = make_orc(world), one = WEFT_INSTANTIATE(world, orc, Position, (Health, 5, 1));
    const weft_component changed[] = {WEFT_COMPONENT(Position), WEFT_COMPONENT(Health), WEFT_COMPONENT(Enemy)};
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(WEFT_REMOVE(world, one, Enemy));
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        ASSERT_TRUE(weft_is_overridden(world, one, changed[i]));
        ASSERT_OK(weft_defer_revert(commands, one, changed[i]));
        ASSERT_OK(weft_commands_flush(commands));
        ASSERT_TRUE(!weft_is_overridden(world, one, changed[i]));
    }
    ASSERT_TRUE(!WEFT_HAS(world, one, Position) && WEFT_HAS(world, one, Enemy));
    ASSERT_EQUAL(WEFT_GET(world, one, Health)->max, 9);
    ASSERT_OK(weft_enable(world, one, false));
    ASSERT_OK(WEFT_REVERT(world, one, weft_disabled));
    ASSERT_TREE(one, "orc-");
    ASSERT_HARMLESS(WEFT_REVERT(world, one, weft_parent), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(WEFT_REVERT(world, orc, Health), WEFT_ERROR_INVALID_ARGUMENT);
}

static void sum_meshes(const Mesh *mesh, const Health *health, Position *position) {
    position->x = (float)(mesh->id + (health ? health->max : 0));
}
WEFT_SYSTEM(sum_meshes, WEFT_READ(Mesh), WEFT_READ_OPTIONAL(Health), WEFT_WRITE(Position));

static void bump_mesh(Mesh *mesh) {
    mesh->id += 100;
}
WEFT_SYSTEM(bump_mesh, WEFT_WRITE(Mesh));

// The first pages hold one prefab's instances alone, the next have overrides, and the last mixes prefabs.
SCENE_TEST(prefab, a_system_reads_both_forms_alike_and_writes_only_owned_values) {
    enum { COUNT = 800 };
    weft_entity all[COUNT];
    const weft_entity orc = make_orc(world), troll = WEFT_VARIANT(world, orc, "troll", (Mesh, 4));
    ASSERT_OK(WEFT_SHARE(world, orc, Health));
    ASSERT_OK(WEFT_INSTANTIATE_MANY(world, orc, COUNT - 3, all, Position));
    all[COUNT - 3] = WEFT_INSTANTIATE(world, troll, Position);
    all[COUNT - 2] = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, orc, NULL), Position);
    all[COUNT - 1] = WEFT_SPAWN(world, Position, (Mesh, 20));
    ASSERT_OK(WEFT_SET(world, all[600], Mesh, 50));
    ASSERT_OK(WEFT_REMOVE(world, all[601], Health));
    ADD_SYSTEM(bump_mesh);
    ADD_SYSTEM(sum_meshes);
    for (int frame = 1; frame <= 2; frame++) {
        ASSERT_OK(weft_progress(world, 1));
        for (size_t i = 0; i < COUNT; i++) {
            const int shared = i == 601 ? 3 : i == COUNT - 3 ? 13 : 12;
            const int expected = i == 600 ? 59 + 100 * frame : i == COUNT - 1 ? 20 + 100 * frame : shared;
            ASSERT_EXACTLY(WEFT_GET(world, all[i], Position)->x, expected);
        }
        ASSERT_OK(weft_compact(world));
    }
    ASSERT_EQUAL(weft_query_count(world, WEFT_QUERY(world, WEFT_WITHOUT(Health))), 2);
    ASSERT_EQUAL(weft_query_count(world, WEFT_QUERY(world, WEFT_ANY_OF(Health, Frozen))), COUNT - 2);
}

SCENE_TEST(prefab, a_turret_refers_to_the_gun_of_its_own_ship) {
    const weft_entity prefab = grow_prefab("ship(turret(left right))"), port = grow("port");
    weft_entity ships[300];
    ASSERT_OK(WEFT_SET(world, in(prefab, "turret"), Target, in(prefab, "right")));
    ASSERT_OK(WEFT_SHARE(world, in(prefab, "turret"), Target));
    ASSERT_OK(SET_TARGETS(prefab, port, in(prefab, "left")));
    ASSERT_OK(weft_instantiate_many(world, prefab, COUNT_OF(ships), NULL, 0, ships));
    ASSERT_EQUAL(weft_entity_count(world), 5 + 4 * COUNT_OF(ships));
    for (size_t i = 0; i < COUNT_OF(ships); i++) {
        const weft_entity turret = in(ships[i], "turret");
        ASSERT_TREE(ships[i], "ship(turret(left right))");
        ASSERT_SAME(WEFT_GET(world, turret, Target)->entity, in(ships[i], "right"));
        ASSERT_TRUE(WEFT_IS_LINKED(world, ships[i], Targets, in(ships[i], "left")));
        ASSERT_TRUE(WEFT_IS_LINKED(world, ships[i], Targets, port));
        ASSERT_TRUE(!weft_is_overridden(world, turret, WEFT_COMPONENT(Target)));
        ASSERT_SAME(weft_get_instance_root(world, turret), ships[i]);
    }
}

SCENE_TEST(prefab, many_instances_take_their_values_and_parents_from_arrays_or_none_is_made) {
    const weft_entity orc = make_orc(world), camp = grow("camp(tent)");
    const weft_parent parents[] = {{camp}, {{0}}, {the("tent")}};
    const Mesh meshes[] = {{10}, {11}, {12}};
    weft_entity orcs[3];
    ASSERT_OK(WEFT_INSTANTIATE_MANY(world, orc, 3, orcs, WEFT_FROM_ARRAY(Mesh, meshes),
                                    WEFT_FROM_ARRAY(weft_parent, parents)));
    ASSERT_TREE(camp, "camp(tent(orc) orc)");
    ASSERT_TRUE(WEFT_GET(world, orcs[2], Mesh)->id == 12 && !WEFT_HAS(world, orcs[1], weft_parent));
    ASSERT_OK(weft_destroy(world, the("tent")));
    ASSERT_HARMLESS(WEFT_INSTANTIATE_MANY(world, orc, 3, NULL, Owned, WEFT_FROM_ARRAY(weft_parent, parents)),
                    WEFT_ERROR_STALE_HANDLE);
    ASSERT_HARMLESS(weft_instantiate_many(world, orc, SIZE_MAX, NULL, 0, NULL), WEFT_ERROR_LIMIT);
    ASSERT_OK(weft_instantiate_many(world, orc, 0, NULL, 0, NULL));
    ASSERT_EQUAL(weft_list_instances(world, orc, NULL, 0), 2);
}

static void breed(const weft_step *step, weft_entity entity, Target *target) {
    weft_entity litter[2];
    WEFT_DEFER_INSTANTIATE_MANY(step->commands, target->entity, 2, litter, (weft_parent, entity));
    target->entity = WEFT_DEFER_INSTANTIATE(step->commands, target->entity, (OwnedBy, litter[1]));
    weft_defer_override(step->commands, litter[0], WEFT_COMPONENT(Mesh));
}
WEFT_SYSTEM(breed, WEFT_WRITE(Target));

SCENE_TEST(prefab, a_parallel_system_instantiates_thousands) {
    weft_entity mothers[1000];
    const weft_entity orc = make_orc(world);
    ASSERT_MADE(WEFT_SPAWN(world, (weft_name, WEFT_STRING("axe")), (weft_parent, orc)));
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT_OF(mothers), mothers, (Target, orc)));
    use_threads(world, 3);
    ADD_SYSTEM(breed);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(weft_list_instances(world, orc, NULL, 0), 3 * COUNT_OF(mothers));
    for (size_t i = 0; i < COUNT_OF(mothers); i++) {
        const weft_entity third = WEFT_GET(world, mothers[i], Target)->entity;
        ASSERT_TREE(mothers[i], "?(orc(axe) orc(axe))");
        ASSERT_TRUE(WEFT_IS_LINKED(world, third, OwnedBy, weft_last_child(world, mothers[i])));
        ASSERT_TRUE(!weft_is_shared(world, weft_first_child(world, mothers[i]), WEFT_COMPONENT(Mesh)));
    }
}

SCENE_TEST(prefab, a_variant_shares_what_its_base_shares) {
    const weft_entity orc = make_orc(world), troll = WEFT_VARIANT(world, orc, "troll", (Mesh, 4), Frozen);
    const weft_entity giant = WEFT_VARIANT(world, troll, "giant", (Health, 5, 50));
    const weft_entity one = WEFT_INSTANTIATE(world, giant);
    ASSERT_TRUE(WEFT_GET(world, one, Mesh) == WEFT_GET(world, troll, Mesh) && WEFT_GET(world, one, Mesh)->id == 4);
    ASSERT_TRUE(WEFT_GET(world, one, Health)->max == 50 && WEFT_HAS(world, one, Frozen) && WEFT_HAS(world, one, Enemy));
    ASSERT_TRUE(weft_get_prefab(world, giant).id == troll.id && weft_find_prefab(world, "giant").id == giant.id);
    ASSERT_EQUAL(weft_list_instances(world, orc, NULL, 0), 1);
    ASSERT_OK(WEFT_REVERT(world, troll, Mesh));
    ASSERT_TRUE(WEFT_GET(world, one, Mesh) == WEFT_GET(world, orc, Mesh));
}

SCENE_TEST(prefab, variants_go_as_deep_as_the_limit) {
    const weft_entity orc = make_orc(world);
    weft_entity last = orc;
    for (int depth = 1; depth < WEFT_MAX_PREFAB_DEPTH; depth++) {
        last = WEFT_VARIANT(world, last, NULL);
    }
    const weft_entity one = WEFT_INSTANTIATE(world, last), too_deep = WEFT_VARIANT(world, last, NULL);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, too_deep), WEFT_ERROR_LIMIT);
    ASSERT_OK(WEFT_SET(world, orc, Health, 1, 1));
    ASSERT_TRUE(WEFT_GET(world, one, Mesh)->id == 3 && WEFT_GET(world, one, Health)->max == 1);
}

SCENE_TEST(prefab, nested_prefabs_keep_their_references_apart) {
    const weft_entity turret = grow_prefab("turret(gun)"), ship = grow_prefab("ship");
    ASSERT_OK(WEFT_SET(world, turret, Target, in(turret, "gun")));
    ASSERT_OK(WEFT_INSTANTIATE_MANY(world, turret, 2, NULL, (weft_parent, ship)));
    const weft_entity one = WEFT_INSTANTIATE(world, ship);
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_WITH(Target)), "turret turret");
    WEFT_EACH_CHILD (world, one, child) {
        ASSERT_SAME(WEFT_GET(world, child, Target)->entity, weft_first_child(world, child));
        ASSERT_SAME(weft_get_prefab(world, weft_get_prefab(world, child)), turret);
    }
}

SCENE_TEST(prefab, a_prefab_cannot_hold_itself) {
    const weft_entity hen = grow_prefab("hen(nest)"), egg = grow_prefab("egg");
    const weft_entity variant = WEFT_VARIANT(world, hen, "bantam"), loose = WEFT_INSTANTIATE(world, hen);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, hen, (weft_parent, in(hen, "nest"))), WEFT_ERROR_CYCLE);
    assert_message_names("\"hen\"");
    assert_message_names("\"nest\"");
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, variant, (weft_parent, hen)), WEFT_ERROR_CYCLE);
    ASSERT_HARMLESS(weft_set_parent(world, loose, hen), WEFT_ERROR_CYCLE);
    ASSERT_MADE(WEFT_INSTANTIATE(world, egg, (weft_parent, hen)));
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, hen, (weft_parent, egg)), WEFT_ERROR_CYCLE);
    assert_message_names("\"hen\"");
    assert_message_names("\"egg\"");
}

SCENE_TEST(prefab, a_root_with_instances_stays_a_prefab_and_a_root) {
    const weft_entity orc = make_orc(world), other = grow_prefab("other"), one = WEFT_INSTANTIATE(world, orc);
    weft_commands *commands = weft_commands_create(world);
    ASSERT_HARMLESS(weft_destroy(world, orc), WEFT_ERROR_BUSY);
    assert_message_names("\"orc\"");
    ASSERT_HARMLESS(weft_destroy_many(world, (weft_entity[]){other, orc}, 2), WEFT_ERROR_BUSY);
    ASSERT_HARMLESS(weft_set_parent(world, orc, other), WEFT_ERROR_BUSY);
    ASSERT_HARMLESS(WEFT_REMOVE(world, orc, weft_prefab), WEFT_ERROR_BUSY);
    ASSERT_HARMLESS(weft_set_parent(world, other, one), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(weft_defer_destroy(commands, orc));
    ASSERT_HARMLESS(weft_commands_flush(commands), WEFT_ERROR_BUSY);
    ASSERT_OK(weft_destroy(world, one));
    ASSERT_OK(weft_destroy(world, orc));
}

SCENE_TEST(prefab, only_the_root_of_a_prefab_is_instantiated_and_only_plain_values_are_shared) {
    const weft_entity root = grow_prefab("ship(gun)"), plain = WEFT_SPAWN(world, Mesh);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, plain), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_NOT_MADE(WEFT_VARIANT(world, in(root, "gun"), NULL), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, root, Mesh, Mesh), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(WEFT_SHARE(world, plain, Mesh), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(WEFT_SHARE(world, root, Mesh), WEFT_ERROR_NOT_FOUND);
    ASSERT_HARMLESS(WEFT_SHARE(world, root, Frozen), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(WEFT_SHARE(world, root, Targets), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(weft_prefab_share(world, root, WEFT_COMPONENT(weft_name), false), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(weft_unpack(world, plain), WEFT_ERROR_INVALID_ARGUMENT);
}

SCENE_TEST(prefab, an_unpacked_instance_outlives_its_prefab) {
    const weft_entity orc = make_orc(world);
    ASSERT_OK(WEFT_SHARE(world, WEFT_SPAWN(world, (weft_parent, orc), (Label, .text = WEFT_STRING("axe"))), Label));
    const weft_entity one = WEFT_INSTANTIATE(world, orc);
    ASSERT_OK(weft_unpack(world, one));
    ASSERT_OK(weft_destroy(world, orc));
    ASSERT_TRUE(the("orc").id == one.id && WEFT_MODIFY(world, one, Mesh)->id == 3 && !weft_get_prefab(world, one).id);
    ASSERT_TEXT(WEFT_GET(world, weft_first_child(world, one), Label)->text.text, "axe");
}

SCENE_TEST(prefab, a_value_that_cannot_be_copied_can_be_shared) {
    weft_hooks hooks = owned_hooks(&fixture.ledger);
    hooks.copy = NULL;
    const weft_component handle = weft_component_register(
        world, &(weft_component_desc){.name = "Handle", .size = sizeof(Owned), .alignment = 8, .hooks = hooks});
    const weft_entity prefab = grow_prefab("prefab");
    give_owned(world, prefab, handle, 6);
    ASSERT_NOT_MADE(WEFT_INSTANTIATE(world, prefab), WEFT_ERROR_NOT_COPYABLE);
    ASSERT_OK(weft_prefab_share(world, prefab, handle, true));
    const weft_entity one = WEFT_INSTANTIATE(world, prefab);
    give_owned(world, prefab, handle, 7);
    ASSERT_EQUAL(((const Owned *)weft_get(world, one, handle))->payload, 7);
    ASSERT_HARMLESS(weft_override(world, one, handle), WEFT_ERROR_NOT_COPYABLE);
    ASSERT_HARMLESS(weft_unpack(world, one), WEFT_ERROR_NOT_COPYABLE);
}

SCENE_TEST(prefab, values_are_aligned_whether_shared_copied_merged_or_recorded) {
    static _Alignas(256) char bytes[256] = {1};
    weft_commands *commands = weft_commands_create(world);
    for (size_t alignment = 32; alignment <= 256; alignment *= 8) {
        const weft_component_desc desc = {
            .name = alignment == 32 ? "A" : "B", .size = alignment, .alignment = alignment};
        const weft_value value = {.component = weft_component_register(world, &desc), .data = bytes};
        const weft_entity prefab = weft_prefab_create(world, NULL, &value, 1);
        const weft_entity copied = WEFT_INSTANTIATE(world, prefab);
        bytes[0]++;
        ASSERT_OK(weft_set(world, prefab, value.component, bytes));
        ASSERT_OK(weft_unpack(world, copied));
        ASSERT_OK(weft_prefab_share(world, prefab, value.component, true));
        ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
        ASSERT_MADE(weft_defer_instantiate(commands, prefab, &value, 1));
        ASSERT_OK(weft_commands_flush(commands));
        size_t count = 0;
        WEFT_EACH (world, weft_query_create(world, &(weft_term){.component = value.component}, 1), it) {
            const char *found = weft_batch_value(it.batch, 0, it.row);
            count += (uintptr_t)found % alignment == 0 && found[0] == bytes[0];
        }
        ASSERT_EQUAL(count, 3);
    }
}

SCENE_TEST(prefab, an_instance_is_one_of_each_prefab_that_it_derives_from) {
    const weft_entity sword = WEFT_PREFAB(world, "Sword"), orc = WEFT_PREFAB(world, "Orc");
    const weft_entity sharp = WEFT_VARIANT(world, sword, "Sharp");
    ASSERT_MADE(WEFT_INSTANTIATE(world, sharp, WEFT_FROM(weft_parent, &(weft_parent){orc})));
    const weft_entity one = WEFT_INSTANTIATE(world, orc), held = weft_first_child(world, one);
    ASSERT_TRUE(weft_is_instance_of(world, held, sharp) && weft_is_instance_of(world, held, sword));
    ASSERT_TRUE(weft_is_instance_of(world, one, orc) && !weft_is_instance_of(world, held, orc));
    ASSERT_TRUE(!weft_is_instance_of(world, sword, sword) && !weft_is_instance_of(world, one, WEFT_NULL_ENTITY));
}
