// Observers, change tracking and hooks, where they meet the scene.
#include "stage.h"

static void tell_mesh(weft_world *world, const weft_notice *notice) {
    if (!WEFT_HAS(world, notice->entity, weft_prefab)) {
        tell("%c%d ", "+=-><"[weft_lowest_bit_(notice->change)],
             notice -> value ? ((const Mesh *)notice->value) -> id : 0);
    }
}

static weft_query readers[3];

static void tell_readers(weft_status status) {
    ASSERT_OK(status);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        WEFT_EACH (fixture.world, readers[i], it) {
            tell("%s", WEFT_HAS(fixture.world, it.entity, weft_prefab) ? "" : i == 0 ? "A" : i == 1 ? "C" : "R");
        }
    }
    tell("| ");
}

static void assert_life_of_a_mesh(weft_world *world, bool shared) {
    const weft_entity base = WEFT_PREFAB(world, NULL, (Mesh, 1)), prefab = WEFT_VARIANT(world, base, NULL);
    ASSERT_OK(weft_prefab_share(world, base, WEFT_COMPONENT(Mesh), shared));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, tell_mesh, NULL, Mesh));
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, tell_mesh, NULL, WEFT_WITH(Mesh)));
    readers[0] = WEFT_QUERY(world, WEFT_ADDED(Mesh));
    readers[1] = WEFT_QUERY(world, WEFT_CHANGED(Mesh));
    readers[2] = WEFT_QUERY(world, WEFT_REMOVED(Mesh));
    const weft_entity one = WEFT_INSTANTIATE(world, prefab);
    tell_readers(WEFT_OK);
    tell_readers(WEFT_SET(world, base, Mesh, 2));
    tell_readers(WEFT_SET(world, one, Mesh, 3));
    tell_readers(WEFT_SET(world, base, Mesh, 4));
    tell_readers(WEFT_REVERT(world, one, Mesh));
    ASSERT_STORY("+1 =1 >0 AC| =2 C| =3 C| | =4 C| ");
    tell_readers(WEFT_REMOVE(world, one, Mesh));
    tell_readers(WEFT_REVERT(world, one, Mesh));
    tell_readers(weft_clear(world, one));
    tell_readers(WEFT_REVERT(world, one, Mesh));
    ASSERT_STORY("<4 -4 R| +4 =4 >4 AC| <0 -4 R| +4 =4 >4 AC| ");
    const weft_entity twin = weft_clone(world, one);
    tell_readers(WEFT_OK);
    tell_readers(weft_destroy(world, twin));
    tell_readers(WEFT_REMOVE(world, base, Mesh));
    ASSERT_STORY("+4 =4 >0 AC| <0 -4 R| <4 -4 R| ");
}

SCENE_TEST(reacting, watchers_follow_an_owned_value_through_its_life) {
    assert_life_of_a_mesh(world, false);
}

SCENE_TEST(reacting, watchers_are_told_the_same_of_a_shared_value) {
    assert_life_of_a_mesh(world, true);
}

SCENE_TEST(reacting, late_watchers_catch_up_with_shared_values_and_see_them_written_in_place) {
    const weft_entity prefab = WEFT_PREFAB(world, "orc", (Mesh, 1));
    ASSERT_OK(WEFT_SHARE(world, prefab, Mesh));
    ASSERT_MADE(WEFT_INSTANTIATE(world, WEFT_VARIANT(world, prefab, NULL)));
    const weft_observer_desc desc = {
        .on = WEFT_ON_ADD | WEFT_ON_REMOVE, .component = WEFT_COMPONENT(Mesh), .callback = tell_mesh, .catch_up = true};
    ASSERT_MADE(weft_observer_add(world, &desc));
    ASSERT_STORY("+1 ");
    const weft_query changed = WEFT_QUERY(world, WEFT_CHANGED(Mesh)), removed = WEFT_QUERY(world, WEFT_REMOVED(Mesh));
    ASSERT_VISITS(changed, "orc");
    ASSERT_VISITS(changed, "");
    WEFT_MODIFY(world, prefab, Mesh)->id = 2;
    ASSERT_VISITS(changed, "orc");
    ASSERT_OK(weft_destroy(world, the("orc")));
    ASSERT_STORY("-2 ");
    ASSERT_EQUAL(weft_query_count(world, removed), 1);
}

SCENE_TEST(reacting, parents_names_and_switches_are_observed_and_tracked) {
    const weft_entity a = grow("a(x y) b(z)"), b = the("b"), x = the("x");
    const weft_query moved = WEFT_QUERY(world, WEFT_CHANGED(weft_parent));
    ASSERT_VISITS(moved, "x y z");
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, tell_notice, NULL, weft_parent));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_SET, tell_notice, NULL, weft_name));
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, tell_notice, NULL, WEFT_WITH(weft_name)));
    ASSERT_OK(weft_set_parent(world, x, b));
    ASSERT_OK(weft_set_parent(world, b, a));
    ASSERT_OK(weft_set_parent(world, the("y"), WEFT_NULL_ENTITY));
    ASSERT_OK(weft_set_name(world, x, "w"));
    ASSERT_STORY("=x +b =b -y =w ");
    ASSERT_VISITS(moved, "w b");
    ASSERT_OK(weft_enable(world, b, false));
    ASSERT_OK(weft_enable(world, b, true));
    ASSERT_OK(WEFT_ADD(world, a, weft_prefab));
    ASSERT_STORY("<b <z <w >b >z >w <a <b <z <w ");
}

static void tell_whole_tree(weft_world *world, const weft_notice *notice) {
    assert_sound(world);
    tell_tree(weft_get_instance_root(world, notice->entity));
    tell(" %s ", weft_get_name(world, ((const Target *)notice->value)->entity));
    ASSERT_TRUE(!WEFT_HAS(world, ((const Target *)notice->value)->entity, weft_prefab));
}

SCENE_TEST(reacting, an_instance_is_whole_before_its_first_observer_runs) {
    const weft_entity prefab = grow_prefab("ship(turret(gun))");
    ASSERT_OK(WEFT_SET(world, prefab, Target, in(prefab, "gun")));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, tell_whole_tree, NULL, Target));
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
    ASSERT_STORY("ship(turret(gun)) gun ");
}

static void destroy_the_instance(weft_world *world, const weft_notice *notice) {
    tell_notice(world, notice);
    if (notice->change == WEFT_ON_ADD) {
        ASSERT_OK(weft_destroy(world, weft_get_instance_root(world, notice->entity)));
    }
}

SCENE_TEST(reacting, nodes_that_die_before_their_turn_are_never_told_of) {
    const weft_entity prefab = grow_prefab("ship(gun)");
    ASSERT_OK(WEFT_ADD(world, prefab, Owned));
    ASSERT_OK(WEFT_ADD(world, in(prefab, "gun"), Owned));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_REMOVE, destroy_the_instance, NULL, Owned));
    ASSERT_OK(weft_instantiate_many(world, prefab, 2, NULL, 0, NULL));
    ASSERT_STORY("+ship -ship +ship -ship ");
    ASSERT_EQUAL(fixture.ledger.live, 2);
}

static void meddle(const Owned *value, weft_world *world, weft_entity entity) {
    const weft_entity parent = weft_get_parent(world, entity);
    tell("%s ", weft_get_name(world, entity));
    if (value->payload == 1) {
        ASSERT_STATUS(weft_set_parent(world, entity, the("haven")), WEFT_ERROR_BUSY);
        ASSERT_STATUS(weft_set_parent(world, the("haven"), parent), WEFT_ERROR_BUSY);
        ASSERT_STATUS(WEFT_LINK(world, the("haven"), Targets, parent), WEFT_ERROR_BUSY);
        ASSERT_TRUE(!WEFT_SPAWN(world, (weft_parent, entity)).id && !weft_clone(world, entity).id);
        ASSERT_OK(weft_set_parent(world, the("rescued"), the("haven")));
        ASSERT_OK(weft_destroy(world, the("top")));
    }
}

SCENE_TEST(reacting, a_hook_may_rescue_a_sibling_or_destroy_an_ancestor_but_not_add_to_the_dying) {
    const weft_entity top = grow("top(root(meddler rescued(kid) last) aunt) haven");
    WEFT_EACH_IN_TREE (world, top, node) {
        give_owned(world, node, WEFT_COMPONENT(Owned), node.id == the("meddler").id);
    }
    fixture.ledger.on_release = meddle;
    ASSERT_OK(weft_destroy(world, the("root")));
    ASSERT_STORY("meddler last root aunt top ");
    ASSERT_TREE(the("haven"), "haven(rescued(kid))");
    ASSERT_EQUAL(weft_entity_count(world), 3);
}

static void relink(weft_world *world, const weft_notice *notice) {
    const weft_entity lost = ((const OwnedBy *)notice->value)->owner;
    if (weft_find(world, "heir").id) {
        tell("%s lost %s ", weft_get_name(world, notice->entity), weft_get_name(world, lost));
        ASSERT_OK(weft_destroy(world, the("heir")));
    }
}

SCENE_TEST(reacting, an_observer_of_a_dropped_link_can_read_the_target_and_destroy_more) {
    const weft_entity king = grow("king heir a b c");
    ASSERT_OK(WEFT_LINK(world, the("a"), OwnedBy, king));
    ASSERT_OK(WEFT_LINK(world, the("heir"), OwnedBy, king));
    ASSERT_OK(WEFT_LINK(world, the("b"), DockedAt, the("a")));
    ASSERT_OK(WEFT_LINK(world, the("c"), OwnedBy, the("heir")));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, relink, NULL, OwnedBy));
    ASSERT_OK(weft_destroy(world, king));
    ASSERT_STORY("heir lost king c lost heir ");
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_WITHOUT(DockedAt)), "b");
}

static void strip_prefab(weft_world *world, const weft_notice *notice) {
    const weft_entity prefab = weft_get_prefab(world, notice->entity);
    if (prefab.id) {
        const weft_string text = ((const Label *)notice->value)->text;
        tell("(%s)", text.length ? text.text : "");
        ASSERT_OK(WEFT_REMOVE(world, prefab, Label));
    }
}

SCENE_TEST(reacting, a_removed_shared_value_is_never_a_dangling_pointer) {
    const weft_entity prefab = grow_prefab("orc"), one = WEFT_INSTANTIATE(world, prefab);
    for (int i = 0; i < 2; i++) {
        ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, strip_prefab, NULL, Label));
    }
    for (int destroys = 0; destroys < 2; destroys++) {
        ASSERT_OK(WEFT_SET(world, prefab, Label, .text = WEFT_STRING("grr")));
        ASSERT_OK(WEFT_SHARE(world, prefab, Label));
        ASSERT_OK(destroys ? weft_destroy(world, one) : WEFT_REMOVE(world, one, Label));
        ASSERT_STORY("(grr)()");
    }
}

static void tell_last_words(const Owned *value, weft_world *world, weft_entity entity) {
    const Mesh *mesh = WEFT_GET(world, entity, Mesh);
    (void)value;
    tell("%s%s%d ", WEFT_HAS(world, entity, weft_prefab) ? "*" : "", weft_get_name(world, entity), mesh ? mesh->id : 0);
    ASSERT_TRUE(!WEFT_INSTANTIATE(world, weft_find_prefab(world, "ship")).id);
}

SCENE_TEST(reacting, at_shutdown_children_go_before_parents_and_instances_before_prefabs) {
    const weft_entity prefab = grow_prefab("ship(gun)");
    WEFT_EACH_IN_TREE (world, prefab, node) {
        ASSERT_OK(WEFT_ADD(world, node, Owned));
        ASSERT_OK(WEFT_SET(world, node, Mesh, 4));
        ASSERT_OK(WEFT_SHARE(world, node, Mesh));
    }
    weft_commands *pending = weft_commands_create(world);
    ASSERT_OK(WEFT_LINK(world, WEFT_INSTANTIATE(world, prefab), OwnedBy, prefab));
    ASSERT_MADE(WEFT_DEFER_INSTANTIATE(pending, prefab, (Label, .text = WEFT_STRING("never"))));
    ASSERT_OK(weft_defer_link(pending, prefab, WEFT_COMPONENT(MemberOf), prefab, &(Membership){{0}, WEFT_STRING("x")}));
    fixture.ledger.on_release = tell_last_words;
    fixture_close();
    ASSERT_STORY("gun4 *gun4 ship4 *ship4 ");
}
