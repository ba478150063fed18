#include "base/sort.h"

typedef bool (*less_fn)(const void *a, const void *b);

static void swap_items(char *a, char *b, size_t size) {
    char kept[64];
    for (size_t at = 0; at < size; at += sizeof kept) {
        size_t piece = MIN(size - at, sizeof kept);
        memcpy(kept, a + at, piece);
        memcpy(a + at, b + at, piece);
        memcpy(b + at, kept, piece);
    }
}

static void sift_down(char *items, size_t parent, size_t count, size_t size, less_fn less) {
    for (size_t child; (child = parent * 2 + 1) < count; parent = child) {
        if (child + 1 < count && less(items + child * size, items + (child + 1) * size)) {
            child++;
        }
        if (!less(items + parent * size, items + child * size)) {
            return;
        }
        swap_items(items + parent * size, items + child * size, size);
    }
}

void weft_sort(void *items, size_t count, size_t size, less_fn less) {
    char *bytes = items;
    size_t ordered = 1;
    while (ordered < count && !less(bytes + ordered * size, bytes + (ordered - 1) * size)) {
        ordered++;
    }
    if (ordered >= count) {
        return;
    }
    for (size_t parent = count / 2; parent-- > 0;) {
        sift_down(bytes, parent, count, size, less);
    }
    for (size_t last = count - 1; last > 0; last--) {
        swap_items(bytes, bytes + last * size, size);
        sift_down(bytes, 0, last, size, less);
    }
}
