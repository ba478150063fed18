// The tests in this folder go through docs/limits.md: each reaches a limit, and goes one past it.
#ifndef TESTS_LIMITS_EDGE_H
#define TESTS_LIMITS_EDGE_H

#include "persist/scenes.h"

/// The call records WEFT_ERROR_LIMIT with `words` in its message, allocates little, and leaves the world as it was.
#define ASSERT_PAST(call, words) (limit_approach(), (void)(call), limit_assert_refused(words, __FILE__, __LINE__))

/// For a limit that is too large to reach: at the limit, the call gets as far as asking for memory.
#define ASSERT_WANTS_MEMORY(call)                                                                                      \
    (heap_fail(&fixture.heap, 0, SIZE_MAX), ASSERT_STATUS(call, WEFT_ERROR_OUT_OF_MEMORY), heap_recover(&fixture.heap))

void limit_approach(void);
void limit_assert_refused(const char *words, const char *file, int line);

/// `before`, then `open` and `close` each `count` times around `middle`, then `after`. It lasts until the next call.
const char *repeated(const char *before, const char *open, size_t count, const char *middle, const char *close,
                     const char *after);

/// A name of `length` bytes, which lasts as long.
const char *name_of_length(size_t length);

#endif
