// A growing array.
#ifndef RENDER_LIST_H
#define RENDER_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIST(T)                                                                                                        \
    struct {                                                                                                           \
        T *items;                                                                                                      \
        size_t count, capacity;                                                                                        \
    }

/// Makes room for `wanted` items, with any new room zeroed. False if memory ran out.
#define LIST_RESERVE(list, wanted)                                                                                     \
    ((wanted) <= (list).capacity || list_grow(&(list).items, &(list).capacity, wanted, sizeof *(list).items))

/// False if memory ran out.
#define LIST_PUSH(list, ...)                                                                                           \
    (LIST_RESERVE(list, (list).count + 1) && ((list).items[(list).count++] = __VA_ARGS__, true))

static inline bool list_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    char *block;
    memcpy(&block, items, sizeof block);
    size_t larger = wanted + wanted / 2;
    block = wanted < SIZE_MAX / 2 / size ? (char *)realloc(block, larger * size) : NULL;
    if (block) {
        memset(block + *capacity * size, 0, (larger - *capacity) * size);
        memcpy(items, &block, sizeof block);
        *capacity = larger;
    }
    return block != NULL;
}

static inline char *copy_text(const char *text, size_t length) {
    char *copy = (char *)calloc(length + 1, 1);
    return copy ? (char *)memcpy(copy, text, length) : NULL;
}

#endif
