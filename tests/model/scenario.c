#include "scenario.h"

#include "support/components.h"
#include "support/random.h"

typedef struct Bag {
    Owned items[2];
    Big padding;
} Bag;
WEFT_REFLECT(Bag, (items, Owned), (padding, Big));

weft_status outcome(const scenario *s, bool succeeded) {
    return succeeded ? WEFT_OK : weft_last_error(s->world);
}

// For a call that has no world in which to record its error.
static weft_status allocated(bool succeeded) {
    return succeeded ? WEFT_OK : WEFT_ERROR_OUT_OF_MEMORY;
}

static weft_status create_world(scenario *s) {
    s->world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&s->heap)});
    return allocated(s->world != NULL);
}

static weft_status register_owned(scenario *s) {
    return outcome(s, owned_register(s->world, &s->ledger, "Owned", WEFT_STORAGE_AUTO).id != 0);
}

static weft_status register_owned_pooled(scenario *s) {
    s->owned_pooled = owned_register(s->world, &s->ledger, "OwnedPooled", WEFT_STORAGE_POOLED);
    return outcome(s, s->owned_pooled.id != 0);
}

static const weft_register_fn_ reflected_types[] = {
    weft_register_of_Position, weft_register_of_Velocity, weft_register_of_Health, weft_register_of_Target,
    weft_register_of_Big,      weft_register_of_Rare,     weft_register_of_Frozen, weft_register_of_Bag};

static weft_status register_reflected(scenario *s) {
    return outcome(s, reflected_types[s->round](s->world).id != 0);
}

static weft_status register_late(scenario *s) {
    const char name[] = {'T', (char)('0' + s->round / 10), (char)('0' + s->round % 10), '\0'};
    return outcome(s, weft_component_register(s->world, &(weft_component_desc){.name = name, .size = 4}).id != 0);
}

static weft_status create_value(scenario *s) {
    s->value = weft_value_create(s->world, WEFT_COMPONENT(Bag));
    return outcome(s, s->value != NULL);
}

static weft_status destroy_value(scenario *s) {
    return weft_value_destroy(s->world, WEFT_COMPONENT(Bag), s->value);
}

static weft_status create(scenario *s) {
    s->created[s->round] = weft_create(s->world);
    return outcome(s, s->created[s->round].id != 0);
}

static weft_status set_plain(scenario *s) {
    return WEFT_SET(s->world, s->created[s->round], Position, (float)s->round, 1);
}

static weft_status add_pooled(scenario *s) {
    return weft_add(s->world, s->created[SCENARIO_FEW - 1 - s->round], s->owned_pooled);
}

static weft_status add_tag(scenario *s) {
    return WEFT_ADD(s->world, s->created[s->round], Frozen);
}

// The second round overwrites the first.
static weft_status set_nested(scenario *s) {
    return weft_set(s->world, s->created[s->round / 2], WEFT_COMPONENT(Bag), s->value);
}

static weft_status release_on_failure(scenario *s, Owned *value, weft_status status) {
    if (status != WEFT_OK) {
        owned_release(&s->ledger, value);
    }
    return status;
}

static weft_status set_moved(scenario *s) {
    Owned value;
    owned_init(&s->ledger, &value, s->round);
    return release_on_failure(s, &value, weft_set_moved(s->world, s->created[0], WEFT_COMPONENT(Owned), &value));
}

static weft_status spawn(scenario *s) {
    s->hero = WEFT_SPAWN(s->world, (Position, 1, 2), Health, Owned, Rare, Frozen, (Target, s->created[0]));
    return outcome(s, s->hero.id != 0);
}

static weft_status spawn_many(scenario *s) {
    return WEFT_SPAWN_MANY(s->world, SCENARIO_CROWD, s->crowd, Position, (Velocity, 1, 1), Owned, (Rare, 3));
}

static weft_status clone(scenario *s) {
    return outcome(s, weft_clone(s->world, s->round % 2 ? s->hero : s->created[0]).id != 0);
}

static weft_status modify(scenario *s) {
    return outcome(s, WEFT_MODIFY(s->world, s->hero, Health) != NULL);
}

static weft_status find_field(scenario *s) {
    weft_field field;
    return weft_field_find(s->world, WEFT_COMPONENT(Bag), "items[1].payload", &field);
}

static weft_status add_singleton(scenario *s) {
    return WEFT_SINGLETON_ADD(s->world, Health);
}

static weft_status set_singleton(scenario *s) {
    return weft_singleton_set(s->world, WEFT_COMPONENT(Bag), s->value);
}

static weft_status move_singleton(scenario *s) {
    Owned value;
    owned_init(&s->ledger, &value, 5);
    return release_on_failure(s, &value, weft_singleton_set_moved(s->world, s->owned_pooled, &value));
}

static weft_status remove_singleton(scenario *s) {
    return WEFT_SINGLETON_REMOVE(s->world, Health);
}

static weft_status create_query(scenario *s) {
    s->query = WEFT_QUERY(s->world, WEFT_WRITE(Position), WEFT_READ_OPTIONAL(Rare), WEFT_ANY_OF(Velocity, Frozen));
    return outcome(s, s->query.id != 0);
}

static weft_status destroy_query(scenario *s) {
    return weft_query_destroy(s->world, s->query);
}

static weft_status open_loop(scenario *s) {
    weft_iter *loop = &s->loops[s->round];
    *loop = weft_iter_begin(s->world, s->query);
    (void)weft_iter_next(loop);
    return loop->status;
}

static weft_status add_in_loop(scenario *s) {
    return WEFT_ADD(s->world, s->crowd[s->round], Big);
}

static weft_status remove_one(scenario *s) {
    return WEFT_REMOVE(s->world, s->crowd[s->round], Rare);
}

static weft_status finish_loop(scenario *s) {
    weft_iter *loop = &s->loops[1 - s->round];
    while (weft_iter_next(loop)) {
        WEFT_ITER_MODIFY(*loop, Position)->y += 1;
    }
    return loop->status;
}

static weft_status clear(scenario *s) {
    return weft_clear(s->world, s->created[1]);
}

static weft_status destroy(scenario *s) {
    return weft_destroy(s->world, s->crowd[50 + 2 * s->round]);
}

static weft_status destroy_many(scenario *s) {
    return weft_destroy_many(s->world, &s->crowd[100], SCENARIO_CROWD - 100);
}

static weft_status compact(scenario *s) {
    return weft_compact(s->world);
}

static weft_status trim(scenario *s) {
    return weft_trim(s->world);
}

static weft_status create_commands(scenario *s) {
    s->commands = weft_commands_create(s->world);
    return outcome(s, s->commands != NULL);
}

static weft_status defer_spawn(scenario *s) {
    weft_entity next = WEFT_DEFER_SPAWN(s->commands, WEFT_FROM(Bag, (const Bag *)s->value), (Target, s->provisional));
    s->provisional = next.id ? next : s->provisional;
    return allocated(next.id != 0);
}

static weft_status defer_set(scenario *s) {
    return weft_defer_set(s->commands, s->crowd[s->round], WEFT_COMPONENT(Bag), s->value);
}

static weft_status defer_set_moved(scenario *s) {
    Owned value;
    owned_init(&s->ledger, &value, s->round);
    return release_on_failure(s, &value, weft_defer_set_moved(s->commands, s->provisional, s->owned_pooled, &value));
}

static weft_status defer_add(scenario *s) {
    return WEFT_DEFER_ADD(s->commands, s->crowd[s->round], Health);
}

static weft_status defer_remove(scenario *s) {
    return WEFT_DEFER_REMOVE(s->commands, s->crowd[s->round], Owned);
}

static weft_status defer_destroy(scenario *s) {
    return weft_defer_destroy(s->commands, s->created[10 + s->round]);
}

static weft_status flush(scenario *s) {
    return weft_commands_flush(s->commands);
}

// It ignores a command that cannot be recorded, which the frame must report all the same.
static void shoot(const weft_step *step, weft_entity entity, Target *target) {
    target->entity = WEFT_DEFER_SPAWN(step->commands, (Velocity, 0, 1), Big);
    (void)WEFT_DEFER_ADD(step->commands, entity, Velocity);
}
WEFT_SYSTEM(shoot, WEFT_WRITE(Target));

static void thaw(weft_world *world, weft_entity entity) {
    (void)WEFT_REMOVE(world, entity, Frozen);
}
WEFT_WORLD_SYSTEM(thaw, WEFT_WITH(Frozen));

static weft_status add_declared_system(scenario *s) {
    s->system = WEFT_ADD_SYSTEM(s->world, shoot);
    return outcome(s, s->system.id != 0);
}

static weft_status add_world_system(scenario *s) {
    const char name[] = {'S', (char)('a' + s->round), '\0'};
    return outcome(s, WEFT_ADD_SYSTEM(s->world, thaw, .name = name, .phase = WEFT_POST_UPDATE).id != 0);
}

static weft_status remove_system(scenario *s) {
    return weft_system_remove(s->world, s->system);
}

static weft_status restore_system(scenario *s) {
    return weft_system_restore(s->world, s->system);
}

static weft_status run_system(scenario *s) {
    return weft_run_system(s->world, s->system, 1);
}

static weft_status run_phase(scenario *s) {
    return weft_run_phase(s->world, WEFT_ON_UPDATE, 1);
}

static weft_status progress(scenario *s) {
    return weft_progress(s->world, 1);
}

static weft_status create_freelist(scenario *s) {
    const weft_allocator allocator = heap_allocator(&s->heap);
    s->freelist = weft_freelist_create(&allocator, 2000, 64);
    return allocated(s->freelist != NULL);
}

static weft_status use_freelist(scenario *s) {
    return allocated(weft_freelist_allocate(s->freelist) != NULL);
}

static weft_status shut_down(scenario *s) {
    weft_freelist_destroy(s->freelist);
    weft_status status = weft_world_destroy(s->world);
    s->world = NULL;
    return status;
}

#define STEP(function, rounds, kind)                                                                                   \
    { #function, function, rounds, STEP_##kind }

const scenario_step scenario_steps[] = {
    STEP(create_world, 1, ATOMIC),
    STEP(register_owned, 1, ATOMIC),
    STEP(register_owned_pooled, 1, ATOMIC),
    STEP(register_reflected, COUNT_OF(reflected_types), ATOMIC),
    STEP(create_value, 1, ATOMIC),
    STEP(create, SCENARIO_FEW, ATOMIC),
    STEP(set_plain, SCENARIO_FEW, ATOMIC),
    STEP(add_pooled, SCENARIO_FEW, ATOMIC),
    STEP(add_tag, 5, ATOMIC),
    STEP(set_nested, 4, ATOMIC),
    STEP(set_moved, 2, ATOMIC),
    STEP(spawn, 10, ATOMIC),
    STEP(spawn_many, 1, ATOMIC),
    STEP(clone, 6, ATOMIC),
    STEP(modify, 1, ATOMIC),
    STEP(find_field, 1, ATOMIC),
    STEP(add_singleton, 1, ATOMIC),
    STEP(set_singleton, 2, ATOMIC),
    STEP(move_singleton, 2, ATOMIC),
    STEP(remove_singleton, 1, ATOMIC),
    STEP(create_query, 10, ATOMIC),
    STEP(register_late, 60, ATOMIC),

    STEP(open_loop, 2, ATOMIC),
    STEP(destroy, 20, ATOMIC),
    STEP(add_in_loop, 3, ATOMIC),
    STEP(remove_one, 10, ATOMIC),
    STEP(spawn_many, 1, ATOMIC),
    STEP(clear, 1, ATOMIC),
    STEP(finish_loop, 2, ATOMIC),
    STEP(destroy_query, 1, ATOMIC),

    STEP(destroy_many, 1, ATOMIC),
    STEP(trim, 1, ATOMIC),
    STEP(compact, 1, ATOMIC),
    STEP(spawn, 3, ATOMIC),

    STEP(add_observer, 10, ATOMIC),
    STEP(remove_observer, 1, ATOMIC),
    STEP(create_reader, SCENARIO_READERS, ATOMIC),
    STEP(limit_events, 1, ATOMIC),
    STEP(emit, 20, ATOMIC),
    STEP(spawn_many, 1, ATOMIC),
    STEP(clone, 2, ATOMIC),
    STEP(read_all, SCENARIO_READERS, ATOMIC),
    STEP(compact, 1, ATOMIC),

    STEP(register_scene, 1, ATOMIC),
    STEP(register_scene_type, SCENARIO_SCENE_TYPES, ATOMIC),
    STEP(set_label, 2, ATOMIC),
    STEP(grow_label, 2, ATOMIC),
    STEP(add_required, 1, ATOMIC),
    STEP(set_name, 4, ATOMIC),
    STEP(attach, 3, ATOMIC),
    STEP(switch_subtree, 2, ATOMIC),
    STEP(link_with_data, 5, ATOMIC),
    STEP(clone_tree, 1, ATOMIC),
    STEP(create_prefab, 2, ATOMIC),
    STEP(share, 2, ATOMIC),
    STEP(instantiate, 1, ATOMIC),
    STEP(edit_prefab, 2, ATOMIC),
    STEP(link_prefab, 2, ATOMIC),
    STEP(add_node, 1, ATOMIC),
    STEP(override, 1, ATOMIC),
    STEP(revert, 1, ATOMIC),
    STEP(unpack, 1, ATOMIC),
    STEP(create_descent, 1, ATOMIC),
    STEP(descend, 1, ATOMIC),

    STEP(create_commands, 1, ATOMIC),
    STEP(defer_scene_call, 3, RECORDS),
    STEP(defer_spawn, 4, RECORDS),
    STEP(defer_set, 4, RECORDS),
    STEP(defer_set_moved, 4, RECORDS),
    STEP(defer_add, 10, RECORDS),
    STEP(defer_remove, 10, RECORDS),
    STEP(defer_destroy, 5, RECORDS),
    STEP(defer_emit, 3, RECORDS),
    STEP(defer_log, 20, RECORDS),
    STEP(flush, 1, APPLIES),

    STEP(add_declared_system, 1, ATOMIC),
    STEP(add_world_system, 10, ATOMIC),
    STEP(remove_system, 1, ATOMIC),
    STEP(restore_system, 1, ATOMIC),
    STEP(remove_system, 1, ATOMIC),
    STEP(add_declared_system, 1, ATOMIC),
    STEP(run_system, 1, APPLIES),
    STEP(run_phase, 1, APPLIES),
    STEP(progress, 1, APPLIES),

    STEP(add_phase, 10, ATOMIC),
    STEP(add_reacting_system, 2, ATOMIC),
    STEP(order_systems, 9, ATOMIC),
    STEP(write_graph, 1, ATOMIC),
    STEP(start_profile, 1, ATOMIC),
    STEP(progress, 1, APPLIES),
    // No frame is traced, because it is the trace's end that reports a lack of memory for its zones.
    STEP(begin_trace, 1, ATOMIC),
    STEP(end_trace, 1, ATOMIC),
    STEP(enable_checking, 1, ATOMIC),
    STEP(run_phase, 1, APPLIES),
    STEP(import_module, 1, ATOMIC),
    STEP(remove_module, 1, ATOMIC),

    STEP(create_freelist, 1, ATOMIC),
    STEP(use_freelist, 20, ATOMIC),
    // These commands are still pending at shutdown.
    STEP(defer_spawn, 2, RECORDS),
    STEP(destroy_value, 1, ATOMIC),
    STEP(shut_down, 1, ATOMIC),
};

const size_t scenario_step_count = COUNT_OF(scenario_steps);
