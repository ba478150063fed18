// Control of the C library's heap, which every library under test allocates from. It needs glibc 2.33 or later.
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/// Stops freed memory from going back to the system, so that a row measures the library and not page faults.
void bench_heap_keep_warm(void);

/// Calls the function with a heap that has no memory yet and behaves as in a new program: first touches are page
/// faults, and `realloc` can remap a large block without copying it.
void bench_heap_run_cold(void (*function)(void *context), void *context);

/// Has the heap merge the blocks freed so far, so that the next library does not pay for it.
void bench_heap_settle(void);

bool bench_heap_is_measurable(void);

/// Bytes in use, with the allocator's headers. Only the difference of two readings means anything.
size_t bench_heap_in_use(void);

#endif
