// Edits of a prefab that has instances.
#include "stage.h"

SCENE_TEST(editing, a_new_component_reaches_old_and_new_instances_and_overrides_survive) {
    const weft_entity prefab = grow_prefab("orc");
    const weft_entity old = WEFT_INSTANTIATE(world, prefab), own = WEFT_INSTANTIATE(world, prefab, (Health, 1, 1));
    ASSERT_OK(WEFT_SET(world, prefab, Health, 5, 9));
    ASSERT_OK(WEFT_ADD(world, prefab, Enemy));
    const weft_entity fresh = WEFT_INSTANTIATE(world, prefab);
    ASSERT_TRUE(WEFT_GET(world, old, Health)->max == 9 && WEFT_GET(world, fresh, Health)->max == 9);
    ASSERT_TRUE(WEFT_GET(world, own, Health)->max == 1 && WEFT_HAS(world, own, Enemy));
    ASSERT_OK(weft_clear(world, prefab));
    ASSERT_TRUE(!weft_list_components(world, old, NULL, 0) && weft_list_components(world, own, NULL, 0) == 1);
}

SCENE_TEST(editing, an_owned_value_follows_field_by_field) {
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (Label, WEFT_STRING("a"), WEFT_ITEMS((int[]){1}), 10));
    const weft_entity variant = WEFT_VARIANT(world, prefab, NULL);
    const weft_entity one = WEFT_INSTANTIATE(world, variant), loser = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(WEFT_SET(world, variant, Label, WEFT_STRING("a"), WEFT_ITEMS((int[]){1}), 20));
    Label *label = WEFT_MODIFY(world, one, Label);
    ASSERT_OK(weft_string_set(world, &label->text, "mine"));
    ASSERT_OK(WEFT_REMOVE(world, loser, Label));
    ASSERT_OK(WEFT_SET(world, prefab, Label, WEFT_STRING("b"), WEFT_ITEMS((int[]){2, 3}), 11));
    ASSERT_TRUE(label == WEFT_GET(world, one, Label) && label->size == 20 && label->numbers.items[1] == 3);
    ASSERT_TEXT(label->text.text, "mine");
    ASSERT_TRUE(!WEFT_HAS(world, loser, Label));
}

Test(editing, an_edit_that_lacks_the_memory_to_keep_an_override_fails) {
    bool refused = true;
    for (size_t successes = 0; refused; successes++) {
        weft_world *world = stage_open();
        const weft_entity prefab = WEFT_PREFAB(world, NULL, (Health, 100, 100));
        const weft_entity one = WEFT_INSTANTIATE(world, prefab, (Health, 100, 150));
        heap_fail(&fixture.heap, successes, 1);
        const weft_status status = WEFT_SET(world, prefab, Health, 100, 150);
        refused = fixture.heap.refusals > 0;
        heap_recover(&fixture.heap);
        ASSERT_TRUE(status == WEFT_OK || (refused && status == WEFT_ERROR_OUT_OF_MEMORY));
        ASSERT_EQUAL(WEFT_GET(world, prefab, Health)->max, status == WEFT_OK ? 150 : 100);
        ASSERT_OK(WEFT_SET(world, prefab, Health, 100, 7));
        ASSERT_EQUAL(WEFT_GET(world, one, Health)->max, 150);
        fixture_close();
    }
}

SCENE_TEST(editing, an_override_survives_a_slider_that_passes_its_value_until_it_is_reverted) {
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (Health, 100, 100));
    const weft_entity one = WEFT_INSTANTIATE(world, prefab, (Health, 100, 150));
    const weft_entity variant = WEFT_VARIANT(world, prefab, NULL, (Health, 100, 120));
    for (int max = 100; max <= 150; max++) {
        ASSERT_OK(WEFT_SET(world, prefab, Health, max, max));
    }
    const weft_entity twin = weft_clone(world, one), heir = WEFT_INSTANTIATE(world, variant);
    ASSERT_TRUE(weft_is_overridden(world, one, WEFT_COMPONENT(Health)));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    ASSERT_OK(weft_prefab_share(world, prefab, WEFT_COMPONENT(Health), false));
    ASSERT_OK(WEFT_REVERT(world, twin, Health));
    ASSERT_OK(WEFT_SET(world, prefab, Health, 7, 7));
    ASSERT_TRUE(WEFT_GET(world, one, Health)->current == 7 && WEFT_GET(world, one, Health)->max == 150);
    ASSERT_TRUE(WEFT_GET(world, twin, Health)->max == 7 && WEFT_GET(world, heir, Health)->max == 120);
    ASSERT_OK(WEFT_SET(world, variant, Health, 7, 130));
    ASSERT_EQUAL(WEFT_GET(world, heir, Health)->max, 130);
    ASSERT_OK(weft_destroy(world, one));
}

SCENE_TEST(editing, a_node_that_the_prefab_loses_takes_no_source_in_its_instances) {
    for (int detaches = 0; detaches < 2; detaches++) {
        const weft_entity prefab = grow_prefab("ship(core)"), core = in(prefab, "core");
        ASSERT_OK(WEFT_LINK(world, prefab, OwnedBy, core));
        const weft_entity one = WEFT_INSTANTIATE(world, prefab), hit = WEFT_INSTANTIATE(world, prefab);
        const weft_entity heir = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, NULL));
        const weft_entity spark = WEFT_SPAWN(world, (OwnedBy, in(one, "core")));
        ASSERT_OK(weft_destroy(world, in(hit, "core")));
        ASSERT_OK(detaches ? weft_set_parent(world, core, WEFT_NULL_ENTITY) : weft_destroy(world, core));
        ASSERT_TRUE(weft_alive(world, one) && weft_alive(world, heir));
        ASSERT_TRUE(!weft_alive(world, hit) && !weft_alive(world, spark));
    }
}

typedef struct Secretive {
    int shown, hidden;
} Secretive;
WEFT_REFLECT(Secretive, shown);

// Weft cannot tell such a member from padding, whose bytes may be anything.
SCENE_TEST(editing, a_member_that_is_not_described_follows_without_a_notice) {
    ASSERT_OK(WEFT_REGISTER(world, Secretive));
    const weft_entity prefab = WEFT_PREFAB(world, "prefab", (Secretive, 1, 1));
    const weft_entity one = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, "variant"));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET, tell_notice, NULL, Secretive));
    ASSERT_OK(WEFT_SET(world, prefab, Secretive, 1, 2));
    ASSERT_STORY("=prefab ");
    ASSERT_EQUAL(WEFT_GET(world, one, Secretive)->hidden, 2);
}

SCENE_TEST(editing, a_shared_value_is_set_or_written_in_place_and_an_owned_one_only_set) {
    weft_entity prefabs[2 * WEFT_PAGE_ROWS];
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT_OF(prefabs), prefabs, weft_prefab, (Mesh, 1), Health));
    const weft_entity prefab = prefabs[WEFT_PAGE_ROWS];
    WEFT_MODIFY(world, prefab, Health)->max = 7;
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    const weft_entity one = WEFT_INSTANTIATE(world, prefab), own = WEFT_INSTANTIATE(world, prefab, (Mesh, 1));
    ASSERT_OK(WEFT_SET(world, prefab, Mesh, 2));
    WEFT_MODIFY(world, prefab, Mesh)->id *= 10;
    ASSERT_TRUE(WEFT_GET(world, one, Mesh)->id == 20 && WEFT_GET(world, own, Mesh)->id == 1);
    ASSERT_TRUE(WEFT_GET(world, prefab, Health)->max == 7);
    ASSERT_REFUSED(WEFT_MODIFY(world, prefab, Health), WEFT_ERROR_READ_ONLY);
    ASSERT_OK(WEFT_REMOVE(world, prefab, Mesh));
    ASSERT_TRUE(!WEFT_HAS(world, one, Mesh) && WEFT_HAS(world, own, Mesh));
}

SCENE_TEST(editing, instances_follow_the_choice_to_share_and_keep_their_overrides) {
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (Mesh, 1));
    const weft_entity one = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, NULL));
    const weft_entity own = WEFT_INSTANTIATE(world, prefab, (Mesh, 2));
    for (int shared = 1; shared >= 0; shared--) {
        ASSERT_OK(weft_prefab_share(world, prefab, WEFT_COMPONENT(Mesh), shared));
        ASSERT_EQUAL(WEFT_GET(world, one, Mesh) == WEFT_GET(world, prefab, Mesh), shared);
        ASSERT_TRUE(WEFT_GET(world, one, Mesh)->id == 1 && WEFT_GET(world, own, Mesh)->id == 2);
    }
}

SCENE_TEST(editing, an_edit_that_fails_at_the_last_instance_reaches_none) {
    const weft_entity prefab = grow_prefab("prefab"), part = grow("part");
    ASSERT_OK(weft_instantiate_many(world, prefab, 3, NULL, 0, NULL));
    ASSERT_OK(WEFT_ADD(world, part, Owned));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_REMOVE, tell_notice, NULL, Owned));
    fixture.ledger.fail_in = 4;
    ASSERT_HARMLESS(WEFT_ADD(world, prefab, Owned), WEFT_ERROR_HOOK_FAILED);
    fixture.ledger.fail_in = 3;
    ASSERT_HARMLESS(weft_set_parent(world, part, prefab), WEFT_ERROR_HOOK_FAILED);
    ASSERT_STORY("");
}

SCENE_TEST(editing, nodes_are_added_moved_and_lost_in_variants_and_their_instances) {
    const weft_entity prefab = grow_prefab("ship(a b)");
    const weft_entity one = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, "yacht"));
    ASSERT_OK(weft_insert_child(world, grow("new(x)"), prefab, in(prefab, "b")));
    ASSERT_TREE(one, "yacht(a new(x) b)");
    ASSERT_SAME(weft_get_instance_root(world, in(one, "x")), one);
    ASSERT_OK(weft_insert_child(world, in(prefab, "b"), prefab, in(prefab, "a")));
    ASSERT_OK(weft_set_parent(world, in(prefab, "x"), in(prefab, "a")));
    ASSERT_MADE(weft_clone(world, in(prefab, "a")));
    ASSERT_TREE(one, "yacht(b a(x) a(x) new)");
    const weft_entity detached = in(prefab, "a");
    ASSERT_OK(weft_set_parent(world, detached, WEFT_NULL_ENTITY));
    ASSERT_OK(weft_destroy(world, in(prefab, "b")));
    ASSERT_TREE(one, "yacht(a(x) new)");
    ASSERT_TREE(WEFT_INSTANTIATE(world, detached), "a(x)");
}

static void hide_under_old_instance(weft_world *world, const weft_notice *notice) {
    weft_entity old = {0};
    if (weft_list_instances(world, notice->entity, &old, 1) && weft_get_parent(world, notice->entity).id != old.id) {
        ASSERT_OK(weft_set_parent(world, notice->entity, old));
    }
}

SCENE_TEST(editing, a_node_moves_from_a_base_to_its_variant_but_not_under_its_own_instance) {
    const weft_entity base = grow_prefab("base(a b)"), variant = WEFT_VARIANT(world, base, "variant");
    ASSERT_HARMLESS(weft_set_parent(world, in(base, "a"), in(variant, "a")), WEFT_ERROR_CYCLE);
    ASSERT_OK(weft_set_parent(world, in(base, "a"), variant));
    ASSERT_TREE(variant, "variant(b a)");
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET, hide_under_old_instance, NULL, weft_parent));
    ASSERT_OK(weft_set_parent(world, in(base, "b"), variant));
    ASSERT_TREE(variant, "variant(a)");
}

SCENE_TEST(editing, nodes_that_an_instance_has_lost_moved_or_gained_stay_so) {
    const weft_entity prefab = grow_prefab("ship(lost moved(x) kept)"), one = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(weft_destroy(world, in(one, "lost")));
    ASSERT_OK(weft_set_parent(world, in(one, "x"), one));
    ASSERT_OK(weft_set_parent(world, grow("gained"), one));
    ASSERT_OK(weft_set_parent(world, grow("child"), in(prefab, "lost")));
    ASSERT_OK(weft_set_parent(world, in(prefab, "x"), in(prefab, "kept")));
    ASSERT_OK(weft_insert_child(world, grow("first"), prefab, in(prefab, "lost")));
    ASSERT_TREE(one, "ship(first moved kept x gained)");
}

SCENE_TEST(editing, an_edit_of_a_nested_prefab_reaches_the_instances_of_its_holder) {
    const weft_entity turret = grow_prefab("turret"), ship = grow_prefab("ship");
    ASSERT_MADE(WEFT_INSTANTIATE(world, turret, (weft_parent, ship)));
    ASSERT_MADE(WEFT_INSTANTIATE(world, turret, (weft_parent, ship), (Mesh, 9)));
    const weft_entity one = WEFT_INSTANTIATE(world, ship);
    ASSERT_OK(WEFT_SET(world, turret, Mesh, 1));
    ASSERT_OK(weft_set_parent(world, grow("gun"), turret));
    ASSERT_OK(WEFT_LINK(world, turret, Targets, in(turret, "gun")));
    ASSERT_TREE(one, "ship(turret(gun) turret(gun))");
    WEFT_EACH_CHILD (world, one, child) {
        ASSERT_EQUAL(WEFT_GET(world, child, Mesh)->id, weft_next_sibling(world, child).id ? 1 : 9);
        ASSERT_TRUE(WEFT_IS_LINKED(world, child, Targets, weft_first_child(world, child)));
    }
}

SCENE_TEST(editing, a_reference_to_a_node_that_was_destroyed_is_no_override) {
    const weft_entity prefab = grow_prefab("turret(old lost new)");
    ASSERT_OK(WEFT_SET(world, prefab, Target, in(prefab, "old")));
    ASSERT_OK(WEFT_LINK(world, prefab, DockedAt, in(prefab, "lost")));
    ASSERT_OK(SET_TARGETS(prefab, in(prefab, "lost"), prefab));
    const weft_entity one = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(weft_destroy(world, in(prefab, "old")));
    ASSERT_OK(weft_destroy(world, in(one, "lost")));
    ASSERT_TRUE(!weft_is_overridden(world, one, WEFT_COMPONENT(Target)));
    ASSERT_OK(WEFT_SET(world, prefab, Target, in(prefab, "new")));
    ASSERT_OK(WEFT_LINK(world, prefab, DockedAt, in(prefab, "new")));
    ASSERT_OK(WEFT_LINK(world, prefab, Targets, in(prefab, "new")));
    ASSERT_SAME(WEFT_GET(world, one, Target)->entity, in(one, "new"));
    ASSERT_TRUE(WEFT_IS_LINKED(world, one, DockedAt, in(one, "new")));
    ASSERT_TRUE(WEFT_IS_LINKED(world, one, Targets, in(one, "new")));
}

SCENE_TEST(editing, a_reference_to_what_joins_the_prefab_moves_into_each_instance) {
    const weft_entity gun = grow("gun"), prefab = WEFT_PREFAB(world, "turret", (Target, gun), (OwnedBy, gun));
    ASSERT_OK(WEFT_SHARE(world, prefab, Target));
    const weft_entity one = WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, NULL));
    ASSERT_OK(weft_set_parent(world, gun, prefab));
    ASSERT_SAME(WEFT_GET(world, one, Target)->entity, in(one, "gun"));
    ASSERT_TRUE(WEFT_IS_LINKED(world, one, OwnedBy, in(one, "gun")));
}

SCENE_TEST(editing, links_to_a_node_and_to_its_instance_become_one_in_that_instance) {
    const weft_entity prefab = grow_prefab("ship"), one = WEFT_INSTANTIATE(world, prefab);
    ASSERT_OK(SET_TARGETS(prefab, prefab, one));
    ASSERT_EQUAL(weft_list_targets(world, one, WEFT_COMPONENT(Targets), NULL, 0), 1);
}

SCENE_TEST(editing, a_switch_reaches_the_instances_and_an_old_parent_has_no_say) {
    const weft_entity prefab = grow_prefab("ship(lamp(bulb))"), one = WEFT_INSTANTIATE(world, prefab);
    const weft_entity drawer = grow("drawer(spare)");
    ASSERT_OK(weft_enable(world, in(prefab, "lamp"), false));
    ASSERT_OK(weft_enable(world, drawer, false));
    ASSERT_OK(weft_set_parent(world, the("spare"), prefab));
    const weft_entity two = WEFT_INSTANTIATE(world, prefab);
    ASSERT_TREE(one, "ship(lamp-(bulb-) spare)");
    ASSERT_OK(weft_enable(world, in(two, "lamp"), true));
    ASSERT_OK(weft_enable(world, one, false));
    ASSERT_OK(weft_enable(world, in(prefab, "lamp"), true));
    ASSERT_TREE(one, "ship-(lamp-(bulb-) spare-)");
    ASSERT_TREE(two, "ship(lamp(bulb) spare)");
}

SCENE_TEST(editing, a_loop_sees_edits_at_once_and_leaves_what_begins_to_match_for_later) {
    weft_entity all[600];
    const weft_entity prefab = WEFT_PREFAB(world, NULL, (Mesh, 1)), other = grow_prefab("other");
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    ASSERT_OK(weft_instantiate_many(world, prefab, COUNT_OF(all), NULL, 0, all));
    ASSERT_OK(weft_instantiate_many(world, other, 300, NULL, 0, NULL));
    int sum = 0;
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(Mesh)), it) {
        if (!sum) {
            ASSERT_OK(WEFT_SET(world, prefab, Mesh, 2));
            ASSERT_OK(WEFT_SET(world, other, Mesh, 1000));
            ASSERT_OK(WEFT_SET(world, all[1], Mesh, 50));
            ASSERT_OK(WEFT_REMOVE(world, all[599], Mesh));
            ASSERT_OK(weft_instantiate_many(world, prefab, 10, NULL, 0, NULL));
        }
        sum += WEFT_ITER_GET(it, Mesh)->id;
    }
    ASSERT_EQUAL(sum, 598 * 2 + 50);
}
