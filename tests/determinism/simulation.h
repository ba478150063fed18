// What the parts of the determinism test share.
//
// generate.c makes a script for each system from the seed, and perform.c is the one function that plays them all.
// A new sort of term is a row in the table of generate.c, a new structural change is a row in the table of perform.c,
// and a new way of running is a row in compare.c. A feature that random choice could miss gets a line in FEATURES.
#ifndef TESTS_SIMULATION_H
#define TESTS_SIMULATION_H

#include "support/concurrent.h"
#include "support/random.h"

enum {
    CELL_TYPES = 6,
    TAG_TYPES = 2,
    EVENT_TYPES = 2,
    SINGLETON_TYPES = 2,
    SYSTEM_COUNT = 28,
    MAX_SCRIPT_TERMS = 10,
    POPULATION = 1800,
    LANDMARKS = 32,
    PREFABS = 3,
    FRAME_COUNT = 10
};

// clang-format off
#define FEATURES(X) \
    X(WRITE) X(MARKED_WRITE) X(LOOKUP) X(SINGLETON) X(REDUCTION) X(ADDED) X(CHANGED) \
    X(REMOVED) X(EVENT) X(EVENT_WITH_ID) X(STORED_ID) X(SPAWN) X(DESTROY) X(INTERVAL) \
    X(CONDITION) X(FIXED_STEP) X(PINNED) X(WORLD_SYSTEM) X(OBSERVER) X(DEFERRED_LOG) X(PARALLEL_LOG) \
    X(PARENT) X(SHARED) X(INSTANTIATE) X(REPARENT) X(LINK) X(OVERRIDE) X(PREFAB_EDIT) X(CONTAINERS) X(UNDO)
// clang-format on

#define FEATURE_ENUMERATOR(name) FEATURE_##name,
typedef enum feature { FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT } feature;

/// The layout of every type that has a value. `amount` is a float so that the order of additions shows.
typedef struct cell {
    uint64_t bits;
    float amount;
    weft_entity link;
} cell;

typedef struct Bond {
    weft_entity target;
    uint64_t bits;
} Bond, Leash;
WEFT_REFLECT(Bond, target, bits);
WEFT_VECTOR(Bonds, Bond, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_REFLECT(Leash, target, bits, WEFT_RELATION(WEFT_DESTROY_SOURCE));

typedef struct simulation simulation;

typedef struct script {
    simulation *simulation;
    uint64_t seed;
    size_t term_count;
    weft_term terms[MAX_SCRIPT_TERMS];
    size_t effect_odds; ///< One row in so many changes the structure. 0: none does.
    uint32_t features;  ///< Those that running at all proves.
    bool pinned;
    bool meets; ///< Its batches wait until two workers are in it.
} script;

typedef struct run_options {
    const char *name;
    uint32_t threads;
    bool host_jobs;
    job_timing timing;
    bool profiling;
    bool checking;
    bool rolls_back; ///< Some frames run twice, from a snapshot.
    bool timed;      ///< Weft decides what is worth sharing out.
} run_options;

typedef struct frame_record {
    uint64_t hash;
    uint64_t ids;     ///< Of the living, in iteration order.
    uint64_t story;   ///< Of what observers, pinned systems and the log were told.
    uint64_t dropped; ///< Commands.
} frame_record;

typedef struct run_result {
    frame_record frames[FRAME_COUNT];
    uint32_t features;
    char failure[300];
} run_result;

struct simulation {
    run_options options;
    uint64_t random;
    weft_world *world;
    const void *caller;

    weft_component cells[CELL_TYPES], tags[TAG_TYPES], events[EVENT_TYPES], singletons[SINGLETON_TYPES];
    weft_component totals[SYSTEM_COUNT];
    weft_entity landmarks[LANDMARKS]; ///< Entities for look-ups and commands to meet on.
    weft_entity prefabs[PREFABS];
    script scripts[SYSTEM_COUNT];

    guarded_heap heap;
    turnstile log_gate;
    job_system jobs;
    rendezvous workers;
    uint64_t story;
    uint64_t unordered_messages;
    atomic_uint features;
    _Atomic(const char *) fault;
};

/// Random changes may make a cycle, or override what an earlier one has removed.
static inline bool is_expected(weft_status status) {
    return status == WEFT_OK || status == WEFT_ERROR_CYCLE || status == WEFT_ERROR_NOT_FOUND;
}

// simulation.c

run_result simulation_run(uint64_t seed, run_options options);
bool runs_on_several_threads(const run_options *options);
/// Any thread may call these two.
void simulation_require(simulation *s, bool condition, const char *fault);
void simulation_reach(simulation *s, feature reached);

// generate.c

void generate_world(simulation *s);

// scenery.c

void generate_scenery(simulation *s);

// perform.c

cell cell_from(uint64_t noise, weft_entity link);
void perform_declared(const weft_step *step, const weft_batch *batch);
void perform_in_world(weft_world *world, const weft_batch *batch, void *context);
bool perform_condition(const weft_world *world, void *context);
void perform_combine(weft_component component, void *total, const void *partial, void *context);
void perform_observer(weft_world *world, const weft_notice *notice);

#endif
