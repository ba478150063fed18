// Fails each allocation of the scenario in turn. It needs no test framework.
#ifndef TESTS_ALLOCATION_FAILURE_H
#define TESTS_ALLOCATION_FAILURE_H

#include <weft/base.h>

typedef struct allocation_failure_result {
    char failure[512];  ///< Empty if each failure was reported and harmless.
    size_t allocations; ///< How many were failed.
} allocation_failure_result;

/// From the chosen allocation on, `failures_in_a_row` are refused, or all until the call returns.
allocation_failure_result allocation_failure_run(size_t failures_in_a_row);

#endif
