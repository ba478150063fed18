#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

/// Prints a printf-style message and exits with status 2.
_Noreturn void bench_fail(const char *format, ...);

/// Returns zeroed memory for `free`, with its pages already touched. Exits if there is none.
void *bench_allocate(size_t count, size_t size);

/// Tells whether `name` is one of the space-separated words of `list`.
bool bench_list_has(const char *list, const char *name);

#endif
