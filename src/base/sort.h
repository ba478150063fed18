// Sorting in place. The C library's qsort may call malloc, which would go around the world's allocator.
#ifndef WEFT_SRC_BASE_SORT_H
#define WEFT_SRC_BASE_SORT_H

#include "base/config.h"

// O(n log n), and O(n) if the items are in order already. Not stable.
void weft_sort(void *items, size_t count, size_t size, bool (*less)(const void *a, const void *b));

#endif
