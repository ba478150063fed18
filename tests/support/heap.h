// An allocator that counts, fails on request and checks that its callers keep the allocator's contract.
#ifndef TESTS_HEAP_H
#define TESTS_HEAP_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

typedef struct test_heap {
    size_t bytes;
    size_t blocks;
    size_t allocations; ///< Those that succeeded.
    size_t frees;
    size_t refusals;
    size_t peak;       ///< The most that `bytes` has been, or would have been but for a refusal.
    const char *fault; ///< A breach of the contract, or NULL.

    size_t successes_left;
    size_t failures_left;
} test_heap;

/// Its blocks are full of garbage, and aligned no better than was asked.
weft_allocator heap_allocator(test_heap *heap);

/// Lets `successes` allocations through, then refuses `failures`.
void heap_fail(test_heap *heap, size_t successes, size_t failures);
void heap_recover(test_heap *heap);

/// What is wrong with a heap that should be empty, or NULL.
const char *heap_check_empty(const test_heap *heap);

WEFT_END_DECLS_

#endif
