// A script that uses every call that allocates. To add a call, write a step and list it in scenario.c's table.
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "support/heap.h"
#include "support/owned.h"

enum { SCENARIO_CROWD = 300, SCENARIO_FEW = 20, SCENARIO_READERS = 4, SCENARIO_SCENE_TYPES = 8 };

typedef struct scenario {
    test_heap heap;
    owned_ledger ledger;
    size_t round; ///< Counts the repeats of the step that is running.

    weft_world *world;
    weft_component owned_pooled;
    weft_entity created[SCENARIO_FEW];
    weft_entity crowd[SCENARIO_CROWD];
    weft_entity hero;
    weft_entity prefabs[2], instances[3];
    weft_entity provisional;
    weft_query query;
    weft_iter loops[2];
    weft_commands *commands;
    weft_system system;
    weft_observer observer;
    weft_query readers[SCENARIO_READERS];
    weft_freelist *freelist;
    void *value;
} scenario;

typedef enum step_kind {
    STEP_ATOMIC,  ///< A failure changes nothing, so the step is run again.
    STEP_RECORDS, ///< The same, and the next step that applies commands reports the failure too.
    STEP_APPLIES  ///< It carries on past a failure, so later steps must not depend on what it does.
} step_kind;

/// A step makes at most one call that allocates.
typedef struct scenario_step {
    const char *name;
    weft_status (*run)(scenario *s);
    size_t rounds;
    step_kind kind;
} scenario_step;

extern const scenario_step scenario_steps[];
extern const size_t scenario_step_count;

/// For a call that returns a handle or a pointer and records its error.
weft_status outcome(const scenario *s, bool succeeded);

// scenario_scene.c

weft_status register_scene(scenario *s);
weft_status register_scene_type(scenario *s);
weft_status set_label(scenario *s);
weft_status grow_label(scenario *s);
weft_status add_required(scenario *s);
weft_status set_name(scenario *s);
weft_status attach(scenario *s);
weft_status switch_subtree(scenario *s);
weft_status link_with_data(scenario *s);
weft_status clone_tree(scenario *s);
weft_status create_prefab(scenario *s);
weft_status share(scenario *s);
weft_status instantiate(scenario *s);
weft_status edit_prefab(scenario *s);
weft_status link_prefab(scenario *s);
weft_status add_node(scenario *s);
weft_status override(scenario *s);
weft_status revert(scenario *s);
weft_status unpack(scenario *s);
weft_status create_descent(scenario *s);
weft_status descend(scenario *s);
weft_status defer_scene_call(scenario *s);

// scenario_schedule.c

weft_status add_phase(scenario *s);
weft_status add_observer(scenario *s);
weft_status remove_observer(scenario *s);
weft_status create_reader(scenario *s);
weft_status read_all(scenario *s);
weft_status limit_events(scenario *s);
weft_status emit(scenario *s);
weft_status defer_emit(scenario *s);
weft_status defer_log(scenario *s);
weft_status add_reacting_system(scenario *s);
weft_status order_systems(scenario *s);
weft_status import_module(scenario *s);
weft_status remove_module(scenario *s);
weft_status start_profile(scenario *s);
weft_status begin_trace(scenario *s);
weft_status end_trace(scenario *s);
weft_status write_graph(scenario *s);
weft_status enable_checking(scenario *s);

#endif
