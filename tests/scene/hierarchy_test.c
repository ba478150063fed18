#include "stage.h"

static const weft_entity none = {0};

SCENE_TEST(hierarchy, children_keep_their_order) {
    const weft_entity root = grow("root(a(x y) b c)");
    ASSERT_TREE(root, "root(a(x y) b c)");
    ASSERT_EQUAL(weft_child_count(world, root), 3);
    ASSERT_SAME(weft_last_child(world, root), the("c"));
    ASSERT_SAME(weft_previous_sibling(world, the("c")), the("b"));
    ASSERT_TRUE(!weft_previous_sibling(world, the("a")).id && !weft_next_sibling(world, the("c")).id);
    ASSERT_TRUE(!weft_get_parent(world, root).id && !weft_next_sibling(world, root).id);
    ASSERT_TRUE(weft_has_ancestor(world, the("y"), root) && !weft_has_ancestor(world, the("y"), the("b")));
    ASSERT_TRUE(!weft_has_ancestor(world, root, root) && !weft_has_ancestor(world, root, the("a")));
    WEFT_EACH_IN_TREE (world, the("a"), node) {
        tell("%s", weft_get_name(world, node));
    }
    ASSERT_STORY("axy");
}

SCENE_TEST(hierarchy, a_child_is_reordered_reparented_and_detached) {
    const weft_entity root = grow("root(a b c) other(d)"), other = the("other");
    ASSERT_OK(weft_set_parent(world, the("a"), root));
    ASSERT_OK(weft_insert_child(world, the("b"), root, the("b")));
    ASSERT_TREE(root, "root(a b c)");
    ASSERT_OK(weft_insert_child(world, the("a"), root, none));
    ASSERT_TREE(root, "root(b c a)");
    ASSERT_OK(weft_insert_child(world, the("c"), root, the("b")));
    ASSERT_OK(weft_insert_child(world, the("d"), root, the("a")));
    ASSERT_TREE(root, "root(c b d a)");
    ASSERT_OK(weft_set_parent(world, the("b"), other));
    ASSERT_OK(weft_set_parent(world, the("c"), other));
    ASSERT_OK(weft_set_parent(world, the("a"), none));
    ASSERT_OK(weft_set_parent(world, other, the("d")));
    ASSERT_TREE(root, "root(d(other(b c)))");
    ASSERT_HARMLESS(weft_insert_child(world, the("a"), root, the("b")), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_HARMLESS(weft_insert_child(world, the("b"), none, root), WEFT_ERROR_INVALID_ARGUMENT);
}

SCENE_TEST(hierarchy, the_parent_is_a_component) {
    const weft_entity root = grow("root(a) b"), b = the("b");
    weft_entity many[2];
    ASSERT_OK(WEFT_SET(world, b, weft_parent, root));
    ASSERT_OK(WEFT_SPAWN_MANY(world, 2, many, (weft_parent, b), Position));
    ASSERT_TREE(root, "root(a b(? ?))");
    ASSERT_SAME(WEFT_GET(world, many[1], weft_parent)->entity, b);
    ASSERT_VISITS(WEFT_QUERY(world, WEFT_WITHOUT(weft_parent)), "root");
    ASSERT_REFUSED(WEFT_MODIFY(world, b, weft_parent), WEFT_ERROR_READ_ONLY);
    ASSERT_NOT_MADE(WEFT_QUERY(world, WEFT_WRITE(weft_parent)), WEFT_ERROR_READ_ONLY);
    ASSERT_HARMLESS(WEFT_ADD(world, root, weft_parent), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(weft_clear(world, b));
    ASSERT_TREE(root, "root(a ?(? ?))");
    ASSERT_OK(WEFT_REMOVE(world, b, weft_parent));
    ASSERT_TREE(root, "root(a)");
}

SCENE_TEST(hierarchy, a_tree_that_is_taken_apart_leaves_the_hash_as_it_was) {
    const weft_entity a = weft_create(world), b = weft_create(world);
    const uint64_t apart = weft_world_hash(world);
    ASSERT_OK(weft_set_parent(world, b, a));
    ASSERT_OK(weft_enable(world, a, false));
    ASSERT_OK(WEFT_LINK(world, a, Targets, b));
    ASSERT_TRUE(weft_world_hash(world) != apart);
    ASSERT_OK(WEFT_UNLINK(world, a, Targets, b));
    ASSERT_OK(weft_set_parent(world, b, none));
    ASSERT_OK(weft_enable(world, a, true));
    ASSERT_EQUAL(weft_world_hash(world), apart);
    const weft_entity root = grow("root(x y)");
    const uint64_t ordered = weft_world_hash(world);
    ASSERT_OK(weft_insert_child(world, the("x"), root, none));
    ASSERT_TRUE(weft_world_hash(world) != ordered);
}

SCENE_TEST(hierarchy, a_node_cannot_become_its_own_ancestor) {
    const weft_entity root = grow("top(root(arm(hand(finger)) leg))");
    ASSERT_HARMLESS(weft_set_parent(world, root, root), WEFT_ERROR_CYCLE);
    ASSERT_HARMLESS(WEFT_SET(world, root, weft_parent, the("leg")), WEFT_ERROR_CYCLE);
    ASSERT_HARMLESS(weft_set_parent(world, the("arm"), the("hand")), WEFT_ERROR_CYCLE);
    assert_message_names("\"arm\"");
    assert_message_names("\"hand\"");
}

SCENE_TEST(hierarchy, the_second_of_two_queued_reparents_that_make_a_cycle_is_refused) {
    const weft_entity hen = grow("hen egg"), egg = the("egg");
    weft_commands *commands = weft_commands_create(world);
    ASSERT_OK(weft_defer_set_parent(commands, egg, hen));
    ASSERT_OK(weft_defer_set_parent(commands, hen, egg));
    ASSERT_FAILS(weft_commands_flush(commands), WEFT_ERROR_CYCLE);
    assert_message_names("\"hen\"");
    assert_message_names("\"egg\"");
    ASSERT_TREE(hen, "hen(egg)");
    ASSERT_EQUAL(weft_commands_dropped(world), 1);
}

static void doom_frozen(const weft_step *step, weft_entity entity) {
    weft_defer_destroy(step->commands, entity);
}
WEFT_SYSTEM(doom_frozen, WEFT_WITH(Frozen));

static void adopt(const weft_step *step, weft_entity entity, const Target *target) {
    weft_defer_set_parent(step->commands, target->entity, entity);
    weft_defer_set_parent(step->commands, entity, target->entity);
    weft_defer_insert_child(step->commands, entity, weft_get_parent(step->world, target->entity), target->entity);
}
WEFT_SYSTEM(adopt, WEFT_READ(Target));

SCENE_TEST(hierarchy, a_queued_reparent_that_names_a_destroyed_entity_is_dropped_and_counted) {
    const weft_entity root = grow("root(victim) adopter"), adopter = the("adopter");
    ASSERT_OK(WEFT_ADD(world, the("victim"), Frozen));
    ASSERT_OK(WEFT_SET(world, adopter, Target, the("victim")));
    ADD_SYSTEM(doom_frozen);
    ADD_SYSTEM(adopt);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(weft_commands_dropped(world), 3);
    ASSERT_TREE(root, "root");
    ASSERT_TREE(adopter, "adopter");
}

SCENE_TEST(hierarchy, commands_build_a_tree_of_provisional_ids) {
    weft_commands *commands = weft_commands_create(world);
    const weft_entity root = WEFT_DEFER_SPAWN(commands, (weft_name, WEFT_STRING("root")));
    const weft_entity last = WEFT_DEFER_SPAWN(commands, (weft_name, WEFT_STRING("last")), (weft_parent, root));
    ASSERT_OK(weft_defer_insert_child(commands, grow("first"), root, last));
    ASSERT_OK(weft_defer_enable(commands, last, false));
    ASSERT_OK(weft_commands_flush(commands));
    ASSERT_TREE(the("root"), "root(first last-)");
}

SCENE_TEST(hierarchy, destroying_takes_the_subtree_children_first_and_needs_no_memory) {
    const weft_entity root = grow("root(a(x y) b) other");
    WEFT_EACH_IN_TREE (world, root, node) {
        give_owned(world, node, WEFT_COMPONENT(Owned), 1);
    }
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_notice, NULL, Owned));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_OK(weft_destroy(world, root));
    ASSERT_STORY("-x -y -a -b -root ");
    ASSERT_TRUE(weft_entity_count(world) == 1 && fixture.ledger.live == 0 && fixture.heap.refusals == 0);
}

SCENE_TEST(hierarchy, a_parent_forgets_a_destroyed_child_and_spares_detached_ones) {
    const weft_entity root = grow("root(a b(x) c d)"), b = the("b"), d = the("d");
    ASSERT_OK(weft_destroy(world, the("a")));
    ASSERT_TREE(root, "root(b(x) c d)");
    WEFT_EACH_CHILD (world, root, child) {
        ASSERT_OK(child.id == b.id || child.id == d.id ? weft_set_parent(world, child, none)
                                                       : weft_destroy(world, child));
    }
    ASSERT_TREE(root, "root");
    spawn_numbered(world, NULL, 1000);
    ASSERT_OK(weft_compact(world));
    ASSERT_OK(weft_destroy(world, root));
    ASSERT_TREE(b, "b(x)");
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){b, the("x"), d}, 3));
    ASSERT_EQUAL(weft_entity_count(world), 1000);
}

SCENE_TEST(hierarchy, a_clone_is_deep_and_its_inner_references_point_into_it) {
    const weft_entity root = grow("root(ship(turret gun) port)"), ship = the("ship"), port = the("port");
    ASSERT_OK(WEFT_SET(world, in(ship, "turret"), Target, in(ship, "gun")));
    ASSERT_OK(WEFT_SET(world, in(ship, "gun"), Target, port));
    ASSERT_OK(SET_TARGETS(ship, port, ship, in(ship, "gun")));
    ASSERT_OK(WEFT_SET(world, ship, Label, WEFT_STRING("Argo"), WEFT_ITEMS((int[]){1, 2}), 0));
    ASSERT_OK(WEFT_ADD(world, in(ship, "gun"), Frozen));
    const weft_entity copy = weft_clone(world, ship);
    ASSERT_TREE(root, "root(ship(turret gun) ship(turret gun) port)");
    ASSERT_SAME(weft_next_sibling(world, ship), copy);
    ASSERT_OK(weft_destroy(world, ship));
    ASSERT_SAME(WEFT_GET(world, in(copy, "turret"), Target)->entity, in(copy, "gun"));
    ASSERT_SAME(WEFT_GET(world, in(copy, "gun"), Target)->entity, port);
    const weft_entity *targets = WEFT_GET(world, copy, Targets)->items;
    ASSERT_TRUE(targets[0].id == port.id && targets[1].id == copy.id && targets[2].id == the("gun").id);
    ASSERT_TEXT(WEFT_GET(world, copy, Label)->text.text, "Argo");
    ASSERT_TRUE(WEFT_HAS(world, the("gun"), Frozen));
}

SCENE_TEST(hierarchy, a_clone_whose_last_copy_fails_leaves_nothing) {
    const weft_entity root = grow("root(a b)");
    WEFT_EACH_IN_TREE (world, root, node) {
        give_owned(world, node, WEFT_COMPONENT(Owned), 1);
    }
    fixture.ledger.fail_in = 3;
    ASSERT_NOT_MADE(weft_clone(world, root), WEFT_ERROR_HOOK_FAILED);
}

SCENE_TEST(hierarchy, a_switch_reaches_the_subtree_but_not_past_another) {
    const weft_entity root = grow("root(a(x) b(y))");
    ASSERT_OK(weft_enable(world, the("a"), false));
    ASSERT_OK(weft_enable(world, root, false));
    ASSERT_TREE(root, "root-(a-(x-) b-(y-))");
    ASSERT_TRUE(!weft_is_enabled(world, root) && !weft_is_enabled(world, the("a")) && weft_is_enabled(world, the("b")));
    ASSERT_OK(weft_enable(world, the("b"), true));
    ASSERT_VISITS(weft_query_create(world, NULL, 0), "");
    ASSERT_OK(weft_enable(world, root, true));
    ASSERT_TREE(root, "root(a-(x-) b(y))");
    ASSERT_OK(weft_enable(world, root, false));
    ASSERT_OK(weft_enable(world, the("a"), true));
    ASSERT_TREE(root, "root-(a-(x-) b-(y-))");
    ASSERT_OK(weft_enable(world, root, true));
    ASSERT_TREE(root, "root(a(x) b(y))");
}

SCENE_TEST(hierarchy, what_enters_or_leaves_a_disabled_subtree_follows) {
    const weft_entity root = grow("root(on(a(x)) off(b(y) c))"), off = the("off");
    ASSERT_OK(weft_enable(world, off, false));
    ASSERT_OK(weft_enable(world, the("y"), false));
    ASSERT_OK(weft_set_parent(world, the("a"), off));
    ASSERT_OK(weft_set_parent(world, the("b"), the("on")));
    ASSERT_MADE(WEFT_SPAWN(world, (weft_parent, the("c"))));
    ASSERT_MADE(weft_clone(world, the("a")));
    ASSERT_OK(weft_clear(world, the("c")));
    ASSERT_TREE(root, "root(on(b(y-)) off-(?-(?-) a-(x-) a-(x-)))");
    ASSERT_OK(weft_enable(world, off, true));
    ASSERT_TREE(off, "off(?(?) a(x) a(x))");
}

SCENE_TEST(hierarchy, the_tag_by_hand_disables_one_entity_until_it_is_switched_on) {
    const weft_entity root = grow("root(a)");
    ASSERT_OK(WEFT_ADD(world, root, weft_disabled));
    ASSERT_TREE(root, "root-(a)");
    ASSERT_TRUE(!weft_is_enabled(world, root));
    ASSERT_OK(weft_enable(world, root, true));
    ASSERT_TREE(root, "root(a)");
}

SCENE_TEST(hierarchy, a_loop_skips_the_subtrees_that_it_destroys_or_disables_and_what_it_brings_in) {
    grow("first dying(a b) sleeping(c) waking(d) kept");
    ASSERT_OK(weft_enable(world, the("waking"), false));
    WEFT_EACH (world, WEFT_QUERY(world, WEFT_READ(weft_name)), it) {
        tell("%s ", WEFT_ITER_GET(it, weft_name)->text.text);
        if (it.entity.id == the("first").id) {
            ASSERT_OK(weft_destroy(world, the("dying")));
            ASSERT_OK(weft_enable(world, the("sleeping"), false));
            ASSERT_OK(weft_enable(world, the("waking"), true));
            ASSERT_MADE(weft_clone(world, the("waking")));
            ASSERT_OK(weft_set_parent(world, the("kept"), it.entity));
        }
    }
    ASSERT_STORY("first kept ");
}

SCENE_TEST(hierarchy, a_loop_over_children_goes_on_when_the_next_is_destroyed) {
    const weft_entity root = grow("r(a b c d e)");
    WEFT_EACH_CHILD (world, root, child) {
        tell("%s", weft_get_name(world, child));
        const weft_entity next = weft_next_sibling(world, child);
        ASSERT_OK(weft_destroy(world, next.id ? next : child));
    }
    ASSERT_STORY("ace");
    ASSERT_TREE(root, "r(a c)");
}
