// A script that uses every call that allocates. To add a call, write a step in scenario.c and list it in the table.
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "support/heap.h"
#include "support/owned.h"

enum { SCENARIO_CROWD = 300, SCENARIO_FEW = 20 };

typedef struct scenario {
    test_heap heap;
    owned_ledger ledger;
    size_t round; ///< Counts the repeats of the step that is running.

    weft_world *world;
    weft_component owned_pooled;
    weft_entity created[SCENARIO_FEW];
    weft_entity crowd[SCENARIO_CROWD];
    weft_entity hero;
    weft_entity provisional;
    weft_query query;
    weft_iter loops[2];
    weft_commands *commands;
    weft_system system;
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

#endif
