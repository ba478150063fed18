// The three things that the harness knows of: a row of the table, a library's case for it, and the steps of a trial.
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include "workloads/inputs.h"

/// The library that every ratio is about.
#define BENCH_SUBJECT "weft"

typedef enum bench_unit {
    BENCH_NS_PER_ENTITY,
    BENCH_NS_PER_OPERATION,
    BENCH_NS_PER_FRAME,
    BENCH_BYTES,
    /// The longest call: see stall.h. Such a row runs at the greatest size, and at ten times that.
    BENCH_NS_AT_WORST,
} bench_unit;

/// One library's pass through one row, from set-up to tear-down.
typedef struct bench_trial {
    const bench_inputs *inputs;
    /// From the case.
    const struct bench_store *store;
    int setting;
    /// Two touched arrays with eight bytes for each entity. The harness owns them, so that no library is charged for
    /// the memory in which its user keeps handles.
    void *handles;
    void *spare_handles;
    /// Whatever the steps need to pass on, such as the world.
    void *state;
    /// For BENCH_NS_AT_WORST: the entities that this call of `run` is for.
    bench_indices block;
    /// What `run` has read. It is part of the checksum.
    uint64_t sum;
} bench_trial;

/// Only `run` is measured: its time or, for BENCH_BYTES, the heap that it leaves in use. The others may be NULL.
typedef struct bench_steps {
    void (*set_up)(bench_trial *trial);
    void (*run)(bench_trial *trial);
    uint64_t (*checksum)(bench_trial *trial);
    void (*tear_down)(bench_trial *trial);
} bench_steps;

typedef struct bench_row {
    const char *name;
    bench_unit unit;
    /// The libraries that count, separated by spaces. The ratio is against the cheapest; others are only shown.
    const char *rivals;
    double target;
    /// The steps of the cases that bring none.
    const bench_steps *steps;
    /// If `run` can be repeated on one set-up: how many entities or operations to time in a repetition.
    size_t repeat_until;
    /// If not zero, the row runs at this size alone and its target holds there.
    size_t only_entities;
    /// The share of the entities that a frame toggles.
    double churn;
    /// The row runs at ten times the greatest size. Each case runs at a tenth of that too, and Weft there is the rival.
    bool scales;
    /// If not zero, the ratio is against this cost and not a rival's.
    double budget;
} bench_row;

/// Cases that share a row and a library are variants: all are measured and the cheapest stands for the library.
typedef struct bench_case {
    /// Row names, separated by spaces. NULL ends a list of cases.
    const char *rows;
    const char *library;
    const char *variant;
    /// The adapter for the row's own steps.
    const struct bench_store *store;
    /// Replaces the row's steps, where libraries have too little in common to share them.
    const bench_steps *steps;
    /// Lets one adapter serve several configurations of its library. It means what the adapter likes.
    int setting;
    /// If not zero, the most entities that the library can hold.
    size_t max_entities;
} bench_case;

/// The cases of one source file.
typedef struct bench_suite {
    const char *name;
    /// NULL if the library was missing at build time.
    const bench_case *cases;
} bench_suite;

/// Both end with an element whose name is NULL.
extern const bench_row bench_rows[];
extern const bench_suite bench_suites[];

#endif
