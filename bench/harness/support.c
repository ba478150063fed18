#include "harness/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_PAGE = 4096 };

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("weft-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void *bench_allocate(size_t count, size_t size) {
    char *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        bench_fail("no memory for %zu items of %zu bytes (try fewer --entities)", count, size);
    }
    for (size_t offset = 0; offset < count * size; offset += SMALLEST_PAGE) {
        ((volatile char *)memory)[offset] = 0;
    }
    return memory;
}

bool bench_list_has(const char *list, const char *name) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == strlen(name) && strncmp(list, name, length) == 0) {
            return true;
        }
        list += length + strspn(list + length, " ");
    }
    return false;
}
