#include "fixture.h"

WEFT_VECTOR(Escorts, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));

#define TRANSACT(name, ...)                                                                                            \
    do {                                                                                                               \
        ASSERT_OK(weft_transaction_begin(world, name));                                                                \
        __VA_ARGS__;                                                                                                   \
        ASSERT_OK(weft_transaction_commit(world));                                                                     \
    } while (0)

static weft_history_info history(const weft_world *world) {
    weft_history_info info;
    ASSERT_OK(weft_history_get_info(world, &info));
    return info;
}

WORLD_TEST(undo, a_destroyed_entity_returns_with_its_id_place_subtree_and_links) {
    ASSERT_OK(WEFT_REGISTER(world, Escorts));
    const weft_entity fleet = weft_create(world), first = WEFT_SPAWN(world, (weft_parent, fleet));
    const weft_entity ship = WEFT_SPAWN(world, (weft_parent, fleet), (Health, 1, 2), (weft_name, WEFT_STRING("Argo")));
    const weft_entity last = WEFT_SPAWN(world, (weft_parent, fleet)), gun = WEFT_SPAWN(world, (weft_parent, ship));
    ASSERT_OK(WEFT_LINK(world, first, Escorts, ship));
    TRANSACT("Delete", weft_destroy(world, ship));
    for (int i = 0; i < 600; i++) {
        ASSERT_TRUE((uint32_t)weft_create(world).id != (uint32_t)ship.id);
    }
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_find(world, "Argo").id == ship.id && WEFT_GET(world, ship, Health)->max == 2);
    ASSERT_TRUE(weft_next_sibling(world, ship).id == last.id && weft_first_child(world, ship).id == gun.id);
    ASSERT_TRUE(WEFT_IS_LINKED(world, first, Escorts, ship));
    ASSERT_OK(weft_redo(world));
    ASSERT_TRUE(!weft_alive(world, gun) && !WEFT_HAS(world, first, Escorts));
}

WORLD_TEST(undo, the_id_of_an_undone_entity_is_never_issued_to_another) {
    weft_entity made;
    TRANSACT(NULL, made = weft_create(world));
    ASSERT_OK(weft_undo(world));
    ASSERT_OK(weft_history_clear(world));
    bool reused = false;
    for (int i = 0; i < 600; i++) {
        reused |= (uint32_t)weft_create(world).id == (uint32_t)made.id;
    }
    ASSERT_TRUE(reused && !weft_alive(world, made));
}

WORLD_TEST(undo, transactions_have_names_and_a_new_one_drops_what_could_be_redone) {
    const weft_entity ship = WEFT_SPAWN(world, Health);
    const uint64_t start = history(world).position;
    TRANSACT("one", WEFT_SET(world, ship, Health, 1, 1));
    const uint64_t saved = history(world).position;
    TRANSACT("two", TRANSACT("inner", WEFT_MODIFY(world, ship, Health)->max = 2); WEFT_ADD(world, ship, Frozen));
    ASSERT_TRUE(weft_undo_count(world) == 2 && !strcmp(weft_undo_name(world, 1), "one") && !weft_undo_name(world, 2));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(history(world).position == saved && saved != start && !strcmp(weft_redo_name(world, 0), "two"));
    ASSERT_TRUE(WEFT_GET(world, ship, Health)->max == 1 && !WEFT_HAS(world, ship, Frozen));
    TRANSACT("nothing", WEFT_SET(world, ship, Health, 1, 1); weft_destroy(world, weft_create(world)));
    ASSERT_TRUE(weft_undo_count(world) == 1 && weft_redo_count(world) == 1);
    TRANSACT("three", WEFT_SINGLETON_ADD(world, Position));
    ASSERT_FAILS(weft_redo(world), WEFT_ERROR_NOT_FOUND);
    ASSERT_FAILS(weft_transaction_commit(world), WEFT_ERROR_NOT_FOUND);
}

WORLD_TEST(undo, cancelling_takes_back_the_innermost_transaction_alone) {
    ASSERT_OK(weft_scene_register(world));
    const weft_entity ship = WEFT_SPAWN(world, (Health, 1, 1)), gun = WEFT_SPAWN(world, (weft_parent, ship));
    const uint64_t before = weft_world_hash(world);
    ASSERT_OK(weft_transaction_begin(world, "turn"));
    ASSERT_OK(WEFT_SET(world, ship, Health, 2, 2));
    const weft_entity shot = weft_create(world);
    const uint64_t between = weft_world_hash(world);
    ASSERT_OK(weft_transaction_begin(world, "try"));
    TRANSACT("deeper", WEFT_SET(world, ship, Health, 3, 3); weft_create(world));
    ASSERT_OK(weft_destroy_many(world, (weft_entity[]){ship, shot}, 2));
    ASSERT_OK(weft_transaction_cancel(world));
    ASSERT_TRUE(weft_world_hash(world) == between && weft_alive(world, gun) && history(world).open == 1);
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_world_hash(world) == before && !weft_undo_count(world));
    ASSERT_OK(weft_redo(world));
    ASSERT_EQUAL(weft_world_hash(world), between);
    // The world's end closes those that are left open.
    ASSERT_TRUE(weft_transaction_begin(world, NULL) == WEFT_OK && weft_transaction_begin(world, NULL) == WEFT_OK);
    ASSERT_OK(weft_destroy(world, ship));
}

WORLD_TEST(undo, an_inner_transaction_that_cannot_be_cancelled_becomes_part_of_the_outer) {
    const uint64_t before = weft_world_hash(world);
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    size_t allowed = 0;
    for (; status != WEFT_OK; allowed++) {
        ASSERT_OK(weft_trim(world));
        ASSERT_OK(weft_transaction_begin(world, "turn"));
        const weft_entity ship = WEFT_SPAWN(world, Health);
        ASSERT_OK(weft_transaction_begin(world, "try"));
        ASSERT_OK(weft_destroy(world, ship));
        spawn_numbered(world, NULL, 1000);
        const uint64_t tried = weft_world_hash(world);
        heap_fail(&fixture.heap, allowed, SIZE_MAX);
        status = weft_transaction_cancel(world);
        heap_recover(&fixture.heap);
        ASSERT_TRUE(status == WEFT_OK ? weft_alive(world, ship) : weft_world_hash(world) == tried);
        ASSERT_OK(weft_transaction_commit(world));
        ASSERT_OK(weft_undo(world));
        ASSERT_EQUAL(weft_world_hash(world), before);
    }
    ASSERT_TRUE(allowed > 1);
}

typedef struct Total {
    float x;
} Total;
WEFT_REFLECT(Total, x);

static void push(Position *position, Total *total) {
    total->x += position->x++;
}
WEFT_SYSTEM(push, WEFT_WRITE(Position), WEFT_REDUCE(Total));

WORLD_TEST(undo, takes_back_what_parallel_systems_wrote) {
    spawn_numbered(world, NULL, 2000);
    ASSERT_OK(WEFT_REGISTER(world, Total));
    use_threads(world, 3);
    const weft_system system = WEFT_ADD_SYSTEM(world, push);
    ASSERT_OK(weft_run_system(world, system, 1));
    const uint64_t before = weft_world_hash(world);
    TRANSACT("run", weft_run_system(world, system, 1); weft_run_system(world, system, 1));
    const uint64_t after = weft_world_hash(world);
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_world_hash(world) == before && before != after);
    ASSERT_OK(weft_redo(world));
    ASSERT_EQUAL(weft_world_hash(world), after);
}

WORLD_TEST(undo, its_cost_follows_the_edit_and_not_the_world) {
    static weft_entity entities[100000];
    spawn_numbered(world, entities, COUNT_OF(entities));
    for (size_t i = 1; i < COUNT_OF(entities); i += 4) {
        ASSERT_OK(weft_set_parent(world, entities[i], entities[0]));
    }
    TRANSACT("edit", WEFT_SET(world, entities[70000], Position, 1, 1); weft_destroy(world, entities[501]));
    ASSERT_TRUE(history(world).bytes < 2048);
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(history(world).bytes < 2048 && weft_next_sibling(world, entities[497]).id == entities[501].id);
}

WORLD_TEST(undo, the_oldest_go_when_the_history_is_over_its_limit) {
    const weft_entity ship = WEFT_SPAWN(world, Big);
    ASSERT_OK(weft_history_set_limit(world, 8 * sizeof(Big)));
    for (int i = 1; i <= 40; i++) {
        TRANSACT("edit", WEFT_MODIFY(world, ship, Big)->numbers[0] = i);
        ASSERT_TRUE(history(world).bytes <= 8 * sizeof(Big));
    }
    const size_t kept = weft_undo_count(world);
    ASSERT_TRUE(kept > 2 && kept < 8);
    ASSERT_OK(weft_history_set_limit(world, 0));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(WEFT_GET(world, ship, Big)->numbers[0] == 39 && !weft_undo_count(world));
}

static void tell_notice(weft_world *world, const weft_notice *notice) {
    tell("%s%d%s ",
         notice->change == WEFT_ON_ADD   ? "add"
         : notice->change == WEFT_ON_SET ? "set"
                                         : "remove",
         ((const Health *)notice->value)->current, history(world).replaying ? "!" : "");
}

WORLD_TEST(undo, notifies_observers_and_the_instances_that_share_a_value) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", (Health, 1, 1));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    weft_entity ship;
    TRANSACT("make", ship = WEFT_INSTANTIATE(world, prefab));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, tell_notice, NULL, Health));
    TRANSACT("edit", WEFT_SET(world, prefab, Health, 2, 2));
    ASSERT_STORY("set2 set2 ");
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("set1! set1! ");
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("remove1! ");
    ASSERT_OK(weft_redo(world));
    ASSERT_STORY("add1! set1! ");
    ASSERT_TRUE(weft_is_shared(world, ship, WEFT_COMPONENT(Health)));
}

WORLD_TEST(undo, is_refused_whole_if_it_would_now_close_a_cycle) {
    const weft_entity a = weft_create(world), b = weft_create(world);
    ASSERT_OK(weft_set_parent(world, a, b));
    TRANSACT("detach", weft_set_parent(world, a, WEFT_NULL_ENTITY); WEFT_ADD(world, a, Frozen));
    ASSERT_OK(weft_set_parent(world, b, a));
    ASSERT_FAILS(weft_undo(world), WEFT_ERROR_CYCLE);
    ASSERT_TRUE(WEFT_HAS(world, a, Frozen) && weft_undo_count(world) == 1);
}

static void ignore(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)value, (void)world, (void)entity, (void)context;
}

WORLD_TEST(undo, a_change_that_cannot_be_recorded_is_refused) {
    const weft_component socket =
        weft_component_register(world, &(weft_component_desc){.name = "Socket", .size = 4, .hooks.destroy = ignore});
    const weft_entity ship = WEFT_SPAWN(world, Big);
    ASSERT_OK(weft_add(world, ship, socket));
    ASSERT_OK(weft_transaction_begin(world, NULL));
    ASSERT_FAILS(weft_destroy(world, ship), WEFT_ERROR_NOT_COPYABLE);
    ASSERT_FAILS(weft_remove(world, ship, socket), WEFT_ERROR_NOT_COPYABLE);
    assert_message_names("Socket");
    const weft_entity other = WEFT_SPAWN(world, Big);
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_OK(weft_transaction_begin(world, NULL));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_REFUSED(WEFT_MODIFY(world, other, Big), WEFT_ERROR_OUT_OF_MEMORY);
    heap_recover(&fixture.heap);
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_TRUE(weft_has(world, ship, socket) && weft_undo_count(world) == 1);
}

static void nudge(Position *position) {
    position->y++;
}
WEFT_SYSTEM(nudge, WEFT_WRITE(Position));

WORLD_TEST(undo, a_write_that_escaped_the_record_fails_the_commit_and_clears_the_history) {
    spawn_numbered(world, NULL, 3);
    const weft_system system = WEFT_ADD_SYSTEM(world, nudge);
    TRANSACT("first", weft_run_system(world, system, 1));
    ASSERT_OK(weft_transaction_begin(world, "second"));
    heap_fail(&fixture.heap, 0, SIZE_MAX);
    ASSERT_OK(weft_run_system(world, system, 1));
    heap_recover(&fixture.heap);
    ASSERT_FAILS(weft_transaction_commit(world), WEFT_ERROR_OUT_OF_MEMORY);
    ASSERT_EQUAL(weft_undo_count(world), 0);
}

WORLD_TEST(undo, a_restore_drops_later_history_and_keeps_the_earlier) {
    const weft_entity ship = WEFT_SPAWN(world, (Health, 1, 1));
    TRANSACT("before", weft_destroy(world, ship));
    weft_snapshot *snapshot = weft_snapshot_create(world);
    TRANSACT("during", weft_create(world));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(weft_undo_count(world) == 1 && !strcmp(weft_undo_name(world, 0), "before"));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_alive(world, ship));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(!weft_alive(world, ship) && !weft_undo_count(world) && !weft_redo_count(world));
}

WORLD_TEST(undo, brings_back_a_chain_of_any_depth) {
    ASSERT_OK(weft_scene_register(world));
    weft_entity root = weft_create(world), leaf = root;
    for (int i = 0; i < 20000; i++) {
        leaf = WEFT_SPAWN(world, (weft_parent, leaf));
    }
    const uint64_t before = weft_world_hash(world);
    TRANSACT("delete", weft_destroy(world, root));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_world_hash(world) == before && weft_has_ancestor(world, leaf, root));
}

typedef struct WideHealth {
    weft_string note;
    double max, current;
} WideHealth;
WEFT_REFLECT_AS("Health", WideHealth, note, max, current);

WORLD_TEST(undo, history_and_snapshots_outlive_a_layout) {
    const weft_entity ship = WEFT_SPAWN(world, (Health, 1, 2));
    TRANSACT("edit", WEFT_SET(world, ship, Health, 3, 4));
    weft_snapshot *snapshot = weft_snapshot_create(world);
    ASSERT_OK(WEFT_MIGRATE(world, NULL, WideHealth));
    ASSERT_OK(WEFT_SET(world, ship, WideHealth, WEFT_STRING("new"), 9, 9));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_TRUE(WEFT_GET(world, ship, WideHealth)->current == 3 && !WEFT_GET(world, ship, WideHealth)->note.length);
    ASSERT_OK(weft_undo(world));
    ASSERT_EXACTLY(WEFT_GET(world, ship, WideHealth)->max, 2);
    ASSERT_OK(weft_redo(world));
    ASSERT_EXACTLY(WEFT_GET(world, ship, WideHealth)->max, 4);
}

WORLD_TEST(undo, is_refused_if_two_prefabs_would_hold_each_other) {
    const weft_entity a = WEFT_PREFAB(world, "A"), b = WEFT_PREFAB(world, "B");
    const weft_entity nested = WEFT_INSTANTIATE(world, a, (weft_parent, b));
    TRANSACT("delete", weft_destroy(world, nested));
    ASSERT_MADE(WEFT_INSTANTIATE(world, b, (weft_parent, a)));
    ASSERT_FAILS(weft_undo(world), WEFT_ERROR_CYCLE);
}

WORLD_TEST(undo, an_instance_comes_back_without_what_its_prefab_no_longer_lends) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", (Health, 1, 1), (Position, 3, 4));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    const weft_entity ship = WEFT_INSTANTIATE(world, prefab);
    TRANSACT("delete", weft_destroy(world, ship));
    ASSERT_OK(WEFT_REMOVE(world, prefab, Health));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(!WEFT_HAS(world, ship, Health) && weft_get_prefab(world, ship).id == prefab.id);
    ASSERT_OK(weft_redo(world));
    ASSERT_OK(weft_destroy(world, prefab));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(!weft_get_prefab(world, ship).id && WEFT_GET(world, ship, Position)->y == 4);
}

WORLD_TEST(undo, a_prefab_comes_back_with_its_file) {
    weft_entity prefab;
    TRANSACT("make", prefab = WEFT_PREFAB(world, "Ship"); weft_prefab_set_file(world, prefab, "ship.json"));
    ASSERT_OK(weft_undo(world));
    ASSERT_OK(weft_redo(world));
    cr_assert_str_eq(weft_prefab_get_file(world, prefab), "ship.json");
}

WORLD_TEST(undo, one_that_destroys_a_child_keeps_the_history_whichever_allocation_fails) {
    ASSERT_OK(weft_scene_register(world));
    // Each number of records makes another of them the one that needs memory.
    for (size_t others = 0; others < 20; others++) {
        const weft_entity fleet = weft_create(world);
        WEFT_SPAWN(world, (weft_parent, fleet));
        TRANSACT(NULL, WEFT_SPAWN(world, (weft_parent, fleet)); spawn_numbered(world, NULL, others));
        const uint64_t before = weft_world_hash(world);
        for (size_t allowed = 0;; allowed++) {
            heap_fail(&fixture.heap, allowed, SIZE_MAX);
            const weft_status status = weft_undo(world);
            heap_recover(&fixture.heap);
            if (status == WEFT_OK) {
                break;
            }
            ASSERT_TRUE(weft_world_hash(world) == before && weft_undo_count(world) == others + 1);
        }
        ASSERT_OK(weft_redo(world));
    }
}

static void tell_health(weft_world *world, const weft_notice *notice) {
    (void)world;
    tell("%d ", notice->value ? ((const Health *)notice->value)->current : -1);
}

WORLD_TEST(undo, observers_are_given_the_shared_value_that_an_instance_loses) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship");
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
    TRANSACT(NULL, WEFT_SET(world, prefab, Health, 7, 7); WEFT_SHARE(world, prefab, Health));
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_health, NULL, Health));
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("7 7 7 ");
}

WORLD_TEST(undo, a_nested_prefab_that_it_destroys_closes_no_cycle) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_PREFAB(world, "Gun");
    const weft_entity nested = WEFT_INSTANTIATE(world, gun, (weft_parent, ship));
    TRANSACT(NULL, ASSERT_OK(weft_destroy(world, nested));
             ASSERT_MADE(WEFT_INSTANTIATE(world, ship, (weft_parent, gun))));
    ASSERT_OK(weft_undo(world));
    ASSERT_TRUE(weft_same(weft_first_child(world, ship), nested) && !weft_first_child(world, gun).id);
    ASSERT_OK(weft_redo(world));
}

WORLD_TEST(undo, a_restore_frees_the_indexes_that_were_kept_for_history_which_has_gone) {
    weft_entity ships[3];
    spawn_numbered(world, ships, COUNT_OF(ships));
    TRANSACT(NULL, weft_destroy(world, ships[1]));
    weft_create(world);
    const weft_snapshot *snapshot = weft_snapshot_create(world);
    ASSERT_OK(weft_history_clear(world));
    ASSERT_OK(weft_snapshot_restore(snapshot));
    ASSERT_EQUAL(weft_entity_index(weft_create(world)), weft_entity_index(ships[1]));
}

WEFT_VECTOR(Hosts, weft_entity, WEFT_RELATION(WEFT_DESTROY_SOURCE));

WORLD_TEST(undo, one_that_has_happened_succeeds_even_if_it_cannot_be_redone) {
    weft_component_desc unique = {.name = "Unique", .size = sizeof(Owned), .hooks = owned_hooks(&fixture.ledger)};
    unique.hooks.copy = NULL;
    ASSERT_OK(WEFT_REGISTER(world, Hosts));
    weft_entity host;
    TRANSACT(NULL, host = weft_create(world));
    const weft_entity guest = weft_create(world);
    ASSERT_OK(weft_add(world, guest, weft_component_register(world, &unique)));
    ASSERT_OK(WEFT_LINK(world, guest, Hosts, host));
    ASSERT_OK(weft_undo(world));
    assert_message_names("history has been cleared");
    ASSERT_TRUE(!weft_alive(world, host) && !weft_alive(world, guest) && weft_redo_count(world) == 0);
}

WORLD_TEST(undo, observers_are_given_the_shared_value_of_an_instance_that_dies_with_its_prefabs_tag) {
    ASSERT_OK(weft_scene_register(world));
    const weft_entity ship = weft_create(world);
    TRANSACT(NULL, WEFT_ADD(world, ship, weft_prefab); WEFT_SET(world, ship, Health, 7, 7);
             WEFT_SHARE(world, ship, Health); ASSERT_MADE(WEFT_INSTANTIATE(world, ship)));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_health, NULL, Health));
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("7 7 ");
}

WORLD_TEST(undo, observers_are_given_the_own_value_of_one_that_cannot_share_again) {
    const weft_entity prefab = WEFT_PREFAB(world, "Ship", (Health, 1, 1));
    ASSERT_OK(WEFT_SHARE(world, prefab, Health));
    const weft_entity ship = WEFT_INSTANTIATE(world, prefab);
    TRANSACT(NULL, WEFT_SET(world, ship, Health, 7, 7));
    ASSERT_OK(weft_unpack(world, ship));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_health, NULL, Health));
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("7 ");
}

static void tell_escort(weft_world *world, const weft_notice *notice) {
    tell("%s", weft_alive(world, ((const Escorts *)notice->value)->items[0]) ? "living" : "dead");
}

WORLD_TEST(undo, observers_are_given_the_link_that_they_knew_when_the_old_target_has_died) {
    ASSERT_OK(WEFT_REGISTER(world, Escorts));
    const weft_entity ship = weft_create(world), old = weft_create(world), current = weft_create(world);
    ASSERT_OK(WEFT_LINK(world, ship, Escorts, old));
    TRANSACT(NULL, WEFT_LINK(world, ship, Escorts, current); WEFT_UNLINK(world, ship, Escorts, old));
    ASSERT_OK(weft_destroy(world, old));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_REMOVE, tell_escort, NULL, Escorts));
    ASSERT_OK(weft_undo(world));
    ASSERT_STORY("living");
}

WORLD_TEST(undo, a_value_that_refers_to_a_node_which_a_redo_destroys_is_shared_again) {
    const weft_entity ship = WEFT_PREFAB(world, "Ship"), gun = WEFT_SPAWN(world, (weft_parent, ship));
    ASSERT_OK(WEFT_SET(world, ship, Target, gun));
    const weft_entity instance = WEFT_INSTANTIATE(world, ship);
    TRANSACT(NULL, weft_destroy(world, gun); WEFT_SHARE(world, ship, Target); WEFT_REVERT(world, instance, Target));
    ASSERT_TRUE(weft_is_shared(world, instance, WEFT_COMPONENT(Target)));
    const uint64_t after = weft_world_hash(world);
    ASSERT_OK(weft_undo(world));
    ASSERT_OK(weft_redo(world));
    ASSERT_EQUAL(weft_world_hash(world), after);
}
